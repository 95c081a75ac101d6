"""The rules about what a binary loads, as the dynamic loader sees it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rocm_doctor.environment import ldd
from rocm_doctor.environment.linkage import some
from rocm_stack.audit.records import Environment, Package
from rocm_stack.audit.rules import Violation


def link_violations(
    environment: Environment, package: Package, file: Path, needed: Sequence[str]
) -> Iterator[Violation]:
    # Without LD_LIBRARY_PATH, which could supply what the package lacks.
    found = ldd.trace(file, library_path=None)
    if found.error:
        yield "broken-file", f"cannot be loaded: {found.error}"
    for name in found.missing:
        how = "needs" if name in needed else "one of its libraries needs"
        yield "missing-library", f"{how} {name}, which is not found"
    for library in ldd.outsiders(found, environment.prefix):
        yield "outside-library", f"loads {library.name} from {library.path}"
    if not found.missing:  # Else these would only repeat that.
        for needed_by in dict.fromkeys(entry.needed_by for entry in found.unresolved):
            symbols = [entry.symbol for entry in found.unresolved if entry.needed_by == needed_by]
            yield "missing-symbol", f"nothing defines {some(symbols)} for {Path(needed_by).name}"
    for library in found.loaded:
        if library.name in needed and ldd.is_inside(library.path, environment.prefix):
            yield from _undeclared(environment, package, Path(library.path))


def dlopen_violations(
    environment: Environment, package: Package, paths: Sequence[str]
) -> Iterator[Violation]:
    """No header shows what is loaded at run time; the package's manifest does."""
    for path in paths:
        if (environment.prefix / path).exists():
            yield from _undeclared(environment, package, environment.prefix / path)
        else:
            yield "missing-library", f"loads {path} at run time, which is not found"


def _undeclared(environment: Environment, package: Package, library: Path) -> Iterator[Violation]:
    owners = environment.owners_of(library)
    if not owners:
        yield "undeclared-dependency", f"needs {library.name}, which no package owns"
    elif not owners & environment.declared_by(package):
        detail = f"needs {library.name} of {' or '.join(sorted(owners))}, not a direct dependency"
        yield "undeclared-dependency", detail
