"""variants/libraries.yaml, the one table of libraries."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rocm_stack.config.targets import Target, is_true, versions_in_range
from rocm_stack.config.yaml_file import Item, read_item

KERNELS_RECIPE = "library-kernels"


@dataclass(frozen=True)
class Kernels:
    origin: str
    relabelled: bool
    package: str
    install: str
    recipe: str
    license: str


@dataclass(frozen=True)
class Library:
    name: str
    title: str
    debs: Mapping[str, str]
    """By role, the library's own first. Empty for one that we compile."""
    rocm: tuple[str, ...]
    kernels: Kernels | None

    def has_kernels(self, rocm: str, target: Target) -> bool:
        if not self.kernels or rocm not in self.rocm or rocm not in target.rocm:
            return False
        return self.kernels.relabelled or self.kernels.origin not in target.origins


def read_libraries(path: Path, versions: Sequence[str]) -> dict[str, Library]:
    file = read_item(path)
    file.require_format(1)
    file.require_keys(("format", "libraries"))
    return {name: _library(row, versions) for name, row in file["libraries"].mapping().items()}


def _library(row: Item, versions: Sequence[str]) -> Library:
    if not re.fullmatch(r"[a-z][a-z0-9-]*", row.name):
        raise row.error("is not a lower-case package name")
    row.require_keys(("title", "debian", "rocm", "kernels"))
    fields = row.mapping()
    debs = fields["debian"].mapping() if "debian" in fields else {}
    return Library(
        name=row.name,
        title=row["title"].text(),
        debs={role: item.text() for role, item in debs.items()},
        rocm=versions_in_range(fields["rocm"], versions) if "rocm" in fields else tuple(versions),
        kernels=_kernels(fields["kernels"], row.name) if "kernels" in fields else None,
    )


def _kernels(item: Item, library: str) -> Kernels:
    item.require_keys(("origin", "relabelled", "package", "install", "recipe", "license"))
    given = {key: field.text() for key, field in item.mapping().items()}
    package, recipe = given.get("package", library), given.get("recipe", KERNELS_RECIPE)
    return Kernels(
        origin=item["origin"].text(),
        relabelled="relabelled" not in given or is_true(item["relabelled"]),
        package=package,
        install=given.get("install", package),
        recipe=recipe,
        license=item["license"].text() if recipe == KERNELS_RECIPE else "",
    )
