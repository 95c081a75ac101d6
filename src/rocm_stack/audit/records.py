"""The packages of an environment and the paths that they own, from conda-meta."""

import json
import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from rattler import MatchSpec
from rattler.exceptions import InvalidMatchSpecError

from rocm_stack.system.errors import UsageError

_ANCHORS = frozenset({"rocm-version", "rocm-doctor"})


@dataclass(frozen=True)
class Package:
    name: str
    depends: frozenset[str]
    files: tuple[str, ...]

    @property
    def is_ours(self) -> bool:
        return self.name in {*_ANCHORS, "rocm-vgpu"} or bool(self.depends & _ANCHORS)


@dataclass(frozen=True)
class Environment:
    prefix: Path
    packages: Mapping[str, Package]
    owners: Mapping[str, Collection[str]]

    def select(self, names: Collection[str] | None) -> list[Package]:
        if names is None:
            return [package for package in self.packages.values() if package.is_ours]
        if absent := sorted(set(names) - set(self.packages)):
            raise UsageError(
                f"{', '.join(absent)} is not installed in {self.prefix}.",
                "name packages that `conda list` shows there.",
            )
        return [self.packages[name] for name in sorted(set(names))]

    def declared_by(self, package: Package) -> set[str]:
        """Itself and its direct dependencies. A metapackage stands for what it depends on."""
        declared, pending = {package.name}, set(package.depends)
        while pending:
            declared.add(name := pending.pop())
            if name in self.packages and not self.packages[name].files:
                pending |= self.packages[name].depends - declared
        return declared

    def owners_of(self, file: Path) -> set[str]:
        """Who ships this file or, if it is a link such as libgomp.so.1, its target."""
        paths = (
            os.path.relpath(file, self.prefix),
            os.path.relpath(file.resolve(), self.prefix.resolve()),
        )
        return {owner for path in paths for owner in self.owners.get(path, ())}


def read_environment(prefix: Path) -> Environment:
    prefix = Path(os.path.normpath(prefix.absolute()))
    if not (prefix / "conda-meta").is_dir():
        raise UsageError(
            f"{prefix} is not a conda environment: it has no conda-meta folder.",
            "give the folder of an installed environment, such as ./env.",
        )
    packages = [_read_package(file) for file in sorted((prefix / "conda-meta").glob("*.json"))]
    owners = defaultdict(set)
    for package in packages:
        for path in package.files:
            owners[path].add(package.name)
    return Environment(prefix, {package.name: package for package in packages}, dict(owners))


def _read_package(file: Path) -> Package:
    try:
        record = json.loads(file.read_bytes())
        name = str(record["name"])
        depends = frozenset(MatchSpec(spec).name.normalized for spec in record.get("depends", []))
        # rattler moves the loser of a conflict aside, and records the new place.
        files = tuple(path.removeprefix(f"__clobbers__/{name}/") for path in record["files"])
    except (OSError, ValueError, KeyError, TypeError, AttributeError, InvalidMatchSpecError) as e:
        raise UsageError(
            f"{file} is not a package record ({type(e).__name__}: {e}).",
            "create the environment again.",
        ) from None
    return Package(name, depends, files)
