"""Gets a link script's words to the user of each installer, once."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from rocm_doctor.processes import parent_of

_SHELLS = ("sh", "bash", "dash", "zsh", "busybox")


def tell_user(lines: Sequence[str], variables: Mapping[str, str]) -> None:
    """conda hides a script's output, and shows and deletes .messages.txt after each script.

    mamba shows the output, and never deletes that file: it would repeat it after every later
    script, in later installs too.
    """
    text = "".join(f"{line}\n" for line in lines)
    if _is_link_script(variables) and "mamba" not in _installer():
        with contextlib.suppress(OSError):
            messages = Path(variables["PREFIX"], ".messages.txt")
            messages.write_text(text, encoding="utf-8", errors="backslashreplace")
            return
    print(text, end="")


def installer_rolls_back(variables: Mapping[str, str]) -> bool:
    """Only conda undoes an install whose script fails. It is a Python program, or frozen."""
    return _is_link_script(variables) and _installer().lstrip("_").startswith(("python", "conda"))


def _is_link_script(variables: Mapping[str, str]) -> bool:
    return bool(variables.get("PREFIX") and variables.get("PKG_NAME"))


def _installer() -> str:
    """The nearest ancestor that is not a shell. No variable tells: they are inherited."""
    process = os.getppid()
    try:
        while (program := Path(f"/proc/{process}/exe").readlink().name) in _SHELLS:
            process = parent_of(process)
    except OSError:
        return ""
    return program
