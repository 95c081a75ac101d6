"""Runs one of rattler-build's uploaders, in a way that cannot replace a file."""

import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from rocm_stack.system.console import say
from rocm_stack.system.credentials import UNWRAPPED
from rocm_stack.system.errors import StackError, UsageError

# Those whose service writes the index once it has the package.
_NAMES = ("anaconda", "artifactory", "cloudsmith", "prefix", "quetz")
# Also behind other short options that take no value, as in -vf.
_FORCE_OPTION = re.compile(r"--force(=|$)|-[qsv]*f")
_FORCE_VARIABLE = re.compile(rf"({'|'.join(_NAMES)})_FORCE", re.I)


@dataclass(frozen=True)
class Uploader:
    words: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Uploader":
        try:
            words = shlex.split(text)
        except ValueError as error:
            raise UsageError(f"--upload cannot be read: {error}.", "correct its quotes.") from None
        if not words or words[0] not in _NAMES:
            raise UsageError("--upload names no uploader.", f"start it with: {', '.join(_NAMES)}.")
        if any(map(_FORCE_OPTION.match, words)):
            raise UsageError("--force, or -f, would replace published files.", "leave it out.")
        return cls(tuple(words))

    @property
    def overwrites(self) -> bool:
        """Artifactory's sends a plain PUT, which needs no option to replace a file."""
        return self.words[0] == "artifactory"

    def upload(self, file: Path) -> None:
        say(f"Uploading {file.name}")
        variables = {k: v for k, v in os.environ.items() if not _FORCE_VARIABLE.fullmatch(k)}
        # Captured, since it prints the URL that it was given.
        result = subprocess.run(
            ["rattler-build", "upload", *self.words, str(file)],
            env={**variables, **UNWRAPPED},
            capture_output=True,
            errors="replace",
        )
        if output := (result.stdout + result.stderr).strip():
            say(output)
        if not result.returncode:
            return
        # rattler-build's own advice is --force.
        if "already exists" in output:
            raise StackError(
                f"The service has a {file.name} that its index does not list. It was kept.",
                "run this again once the index lists it. If it was withdrawn, raise the build "
                "`number` in its recipe, and run build.",
            )
        raise StackError(
            f"{file.name} could not be uploaded.",
            "correct what rattler-build reports above. The same command goes on from here.",
        )
