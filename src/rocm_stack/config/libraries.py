"""variants/libraries.yaml, the one table of libraries."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from rocm_stack.config.schema import RocmRange, Several, Truth, matching, validate
from rocm_stack.config.targets import Target
from rocm_stack.config.yaml_file import Item, read_table

KERNELS_RECIPE = "library-kernels"
SDIST = "sdist"

_NAME = r"[a-z][a-z0-9-]*"
_Name = Annotated[str, matching(_NAME, "a lower-case package name")]
_DebianName = Annotated[str, matching(r"[a-z0-9][a-z0-9.+-]*", "the name of a Debian package")]
_Folder = Annotated[str, matching(r"[a-z][a-z0-9.-]*", "the lower-case name of a folder")]
# These two become variant keys.
_Role = Annotated[str, matching(r"[a-z][a-z0-9_]*", "a role of lower-case letters, digits and _")]
_Column = Annotated[str, matching(r"[a-z][a-z0-9_]*_from", "a column whose name ends in _from")]
_Kind = Annotated[
    str, matching("library|headers|tool|extra|part", "library, headers, tool, extra or part")
]


@dataclass(frozen=True)
class Kernels:
    origin: _Column
    only: Several[_Name] = ()
    package: _Name = ""
    install: _Name = ""
    recipe: _Name = KERNELS_RECIPE
    license: str = ""


@dataclass(frozen=True)
class Projects:
    """On a Python index."""

    wheels: _Name = ""
    sdist: _Name = ""
    holds: _Folder = ""
    as_rocm: Truth = False

    def by_kind(self, pythons: Sequence[str]) -> dict[str, str]:
        """The project of each file that is needed: SDIST, and the wheel for each Python."""
        projects = {SDIST: self.sdist} | dict.fromkeys(pythons, self.wheels)
        return {kind: project for kind, project in projects.items() if project}

    def held_by(self, kind: str) -> set[str]:
        return {self.holds} if self.holds and kind == SDIST else set()


@dataclass(frozen=True)
class _Row:
    title: str
    kind: _Kind = "library"
    debian: Mapping[_Role, _DebianName] = field(default_factory=dict)
    rocm: RocmRange | None = None
    kernels: Kernels | None = None
    pypi: Projects | None = None


@dataclass(frozen=True)
class Library:
    name: str
    title: str
    debs: Mapping[str, str]
    """By role, the library's own first. Empty for one that we compile."""
    rocm: tuple[str, ...]
    kernels: Kernels | None
    kind: str
    pypi: Projects | None = None

    @property
    def stem(self) -> str:
        return stem_of(self.name)

    @property
    def self_test(self) -> str:
        """The name of its module in the doctor."""
        return self.stem

    @property
    def is_maths(self) -> bool:
        """Then rocm-libs-<gfx> brings it."""
        return bool(self.debs) and self.kind in ("library", "headers")

    @property
    def has_host(self) -> bool:
        """Otherwise its packages hold only kernels, for another row's library."""
        return self.kind not in ("extra", "part")

    def has_kernels(self, rocm: str, target: Target) -> bool:
        if not self.kernels or rocm not in self.rocm or rocm not in target.rocm:
            return False
        return not self.kernels.only or target.name in self.kernels.only


def stem_of(row: str) -> str:
    """A row's name as variant keys and Python's modules can have it."""
    return re.sub("[-.]", "_", row)


def read_libraries(path: Path, versions: Sequence[str]) -> dict[str, Library]:
    rows = read_table(path, "libraries")["libraries"].mapping()
    libraries = {name: _library(row, versions) for name, row in rows.items()}
    # Rows may share a role, but it is one variant key.
    packages: dict[str, str] = {}
    owners: dict[str, str] = {}
    for name, library in libraries.items():
        if library.kernels and (owner := owners.setdefault(library.kernels.package, name)) != name:
            raise rows[name]["kernels"].error(
                f"are in {library.kernels.package}-<gfx>, as those of {owner} are",
                "give one of them another `package`.",
            )
        for role, package in library.debs.items():
            if packages.setdefault(role, package) != package:
                raise rows[name]["debian"][role].error(f"is {packages[role]} in an earlier row")
    return libraries


def _library(item: Item, versions: Sequence[str]) -> Library:
    if not re.fullmatch(_NAME, item.name):
        raise item.error("is not a lower-case package name")
    row = validate(item, _Row, versions=versions)
    if row.pypi and not row.pypi.sdist and (row.pypi.holds or not row.pypi.wheels):
        raise item["pypi"].error("has no `sdist`", "name the project that has it.")
    if kernels := row.kernels:
        if (first := next(iter(row.debian.values()), "")).endswith("-dev"):
            raise item["debian"].error(
                f"starts with {first}, which has no kernels", "put the library's own package first."
            )
        package = kernels.package or item.name
        # Any other recipe states its own.
        license = item["kernels"]["license"].text() if kernels.recipe == KERNELS_RECIPE else ""
        kernels = replace(
            kernels, package=package, install=kernels.install or package, license=license
        )
    rocm = tuple(versions) if row.rocm is None else row.rocm
    return Library(item.name, row.title, row.debian, rocm, kernels, row.kind, row.pypi)
