"""The test command: lint, types and tests."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.errors import StackError
from rocm_stack.system.files import sha256_of
from rocm_stack.system.made_once import pip_folder

_COMPILER_PREFIX = Path(sys.prefix) / "bin/x86_64-conda-linux-gnu-"
_NOTHING_LEFT_TO_RUN = 5  # pytest's exit code


def _run(
    root: Path, command: Sequence[str], good: Collection[int] = (0,), **variables: str
) -> None:
    say(f"$ {' '.join(command[:4])}")
    environment = dict(os.environ, CC=f"{_COMPILER_PREFIX}gcc", CXX=f"{_COMPILER_PREFIX}g++")
    # The tests run other Pythons, which must see only their own environments.
    environment.pop("PYTHONPATH", None)
    # They start the tool hundreds of times.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    if subprocess.call(command, cwd=root, env={**environment, **variables}) not in good:
        raise StackError(f"{command[0]} found problems.", "correct what it reports above.")


def _lint_imports(root: Path, cache: Cache) -> None:
    # conda-forge does not have it.
    linter = pip_folder(cache, Path(sys.prefix), "import-linter==2.18")
    path = linter, root / "src", root / "bench", *root.glob("packages/*")
    command = ["python", str(linter / "bin/lint-imports"), "--no-cache", "--no-logo"]
    _run(root, command, PYTHONPATH=os.pathsep.join(map(str, path)))


def lint(root: Path, cache: Cache) -> None:
    scripts = [
        str(file.relative_to(root))
        for folder in (".github", "scripts", "recipes", "packages", "tests")
        for file in sorted((root / folder).rglob("*.sh"))
    ]
    folders = ["src", "scripts", "bench", "packages", "recipes", "tests"]
    _run(root, ["ruff", "check", *folders])
    _run(root, ["ruff", "format", "--check", *folders])
    _run(root, ["mypy"])
    _lint_imports(root, cache)
    _run(root, ["shellcheck", "--external-sources", "scripts/rocm-stack", ".ci/run", *scripts])
    workflows = sorted(root.glob(".github/workflows/*.yml"))
    _run(root, ["actionlint", *(str(file.relative_to(root)) for file in workflows)])


def run_quick_tests(root: Path) -> None:
    _run(root, ["pytest", "-m", "not (full or built or builder)", "--numprocesses=auto"])


def run_tests(root: Path) -> None:
    _run(root, ["pytest", "-m", "not full", "--numprocesses=2", "--dist=loadfile"])


def run_full_tests(root: Path, cache: Cache, targets: Collection[str], resume: bool) -> None:
    """One at a time: their compiles use every core, and hold the cache for long."""
    passed = cache.root / "test/passed" / _fingerprint(root)
    passed.parent.mkdir(parents=True, exist_ok=True)
    if resume and passed.exists():
        say(f"{len(passed.read_text().splitlines())} tests have already passed on these files.")
    else:
        passed.write_text("")
        if resume:
            say("No run was started on these files, so this one starts from the first test.")
    options = f"--passed={passed}", f"--gfx={','.join(targets)}"
    _run(root, ["pytest", *options], good=(0, _NOTHING_LEFT_TO_RUN))


def _fingerprint(root: Path) -> str:
    """A pass counts only for the files that it was made with."""
    listing = "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"
    digest = hashlib.sha256()
    for name in sorted(subprocess.check_output(listing, cwd=root, text=True).split("\0")):
        if (root / name).is_file():
            digest.update(f"{name}{sha256_of(root / name)}".encode())
    return digest.hexdigest()[:16]
