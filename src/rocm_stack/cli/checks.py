"""The test command: lint, types and tests."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.errors import StackError
from rocm_stack.system.made_once import pip_folder

_COMPILER_PREFIX = Path(sys.prefix) / "bin/x86_64-conda-linux-gnu-"


def _run(root: Path, command: Sequence[str], **variables: str) -> None:
    say(f"$ {' '.join(command[:4])}")
    environment = dict(os.environ, CC=f"{_COMPILER_PREFIX}gcc", CXX=f"{_COMPILER_PREFIX}g++")
    # The tests run other Pythons, which must see only their own environments.
    environment.pop("PYTHONPATH", None)
    if subprocess.call(command, cwd=root, env={**environment, **variables}):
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
        for folder in ("recipes", "packages", "tests")
        for file in sorted((root / folder).rglob("*.sh"))
    ]
    folders = ["src", "bench", "packages", "tests"]
    _run(root, ["ruff", "check", *folders])
    _run(root, ["ruff", "format", "--check", *folders])
    _run(root, ["mypy"])
    _lint_imports(root, cache)
    _run(root, ["shellcheck", "--external-sources", "scripts/rocm-stack", ".ci/run", *scripts])
    workflows = sorted(root.glob(".github/workflows/*.yml"))
    _run(root, ["actionlint", *(str(file.relative_to(root)) for file in workflows)])


def run_tests(root: Path, full: bool) -> None:
    # The full tests run one at a time: their compiles use every core, and hold the cache for long.
    quick = ["-m", "not full", "--numprocesses=2", "--dist=loadfile"]
    _run(root, ["pytest", *([] if full else quick)])
