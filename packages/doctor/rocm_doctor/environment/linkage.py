"""The linkage check: every binary loads, completely, from inside the environment."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from rocm_doctor.environment import ldd
from rocm_doctor.environment.installation import Installation
from rocm_doctor.environment.manifest import Manifest
from rocm_doctor.results import Result, counted, reinstall

_SYMBOLS_SHOWN = 3


def check_linkage(installation: Installation, manifests: Sequence[Manifest]) -> list[Result]:
    users = {path: m.package for m in manifests for path in (*m.dlopen, *m.binaries)}
    if not users:
        return []
    files = (installation.prefix / path for path in users)
    traces = ldd.trace_all(files, os.environ.get("LD_LIBRARY_PATH"))
    # One fault shows in every binary above it; report it once.
    problems: dict[tuple[str, str], Result] = {}
    for path, package in users.items():
        found = traces[installation.prefix / path]
        for subject, problem in _problems(installation, path, package, found):
            problems.setdefault((problem.id, subject), problem)
    if problems:
        return list(problems.values())
    binaries = counted(len(users), "binary resolves", "binaries resolve")
    return [Result("linkage", "passed", "linkage-ok", f"{binaries} inside the environment.")]


def _problems(
    installation: Installation, path: str, package: str, found: ldd.Trace
) -> Iterator[tuple[str, Result]]:
    def failure(kind: str, name: str, message: str, *others: str) -> tuple[str, Result]:
        fix = reinstall(installation.owner(name) or package, *others)
        return name, Result("linkage", "failed", kind, message, fix)

    binary = installation.prefix / path
    if not os.path.exists(binary):  # noqa: PTH110 (Path.exists raises on a closed folder)
        yield failure("missing-library", binary.name, f"{path} is missing.")
        return
    outsiders = ldd.outsiders(found, installation.prefix)
    if found.error:
        # The loader's reason starts with the file at fault, when it knows one.
        culprit = Path(found.error.partition(": ")[0]).name if ": " in found.error else binary.name
        yield failure("broken-library", culprit, f"{path} cannot be loaded: {found.error}.")
    for name in found.missing:
        yield failure("missing-library", name, f"{name} is missing; {path} needs it.")
    for library in _first_causes(installation, outsiders):
        message = f"{path} would load {library.name} from outside the environment: {library.path}."
        yield failure("outside-library", library.name, message)
    if found.missing or outsiders or not found.unresolved:
        return  # After those, unresolved symbols would only repeat the cause.
    # Either side of an unresolved symbol may be the file that was replaced.
    providers = [owner for lib in found.loaded if (owner := installation.stack_owner(lib.name))]
    for needed_by in dict.fromkeys(entry.needed_by for entry in found.unresolved):
        symbols = [entry.symbol for entry in found.unresolved if entry.needed_by == needed_by]
        name = Path(needed_by).name
        message = f"{name} needs {some(symbols)}, which no library provides."
        yield failure("unresolved-symbol", name, message, *providers)


def _first_causes(installation: Installation, outsiders: list[ldd.Library]) -> list[ldd.Library]:
    """A system copy of one library brings its own dependencies, which are not at fault."""
    return [library for library in outsiders if installation.owner(library.name)] or outsiders


def some(symbols: Sequence[str]) -> str:
    rest = len(symbols) - _SYMBOLS_SHOWN
    return ", ".join(symbols[:_SYMBOLS_SHOWN]) + (f" and {rest} more" if rest > 0 else "")
