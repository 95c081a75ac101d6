"""Orders the builds, and names each by a hash of everything that goes into it."""

import difflib
import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from pathlib import Path

from rocm_stack.build.recipes import CACHE_KEY, Package
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError

HASH_LENGTH = 10


@dataclass(frozen=True, eq=False)
class Build:
    package: Package
    rocm: str
    inputs_hash: str
    dependencies: tuple["Build", ...]
    """The packages of ours that it needs, directly or not."""
    inputs: tuple["Build", ...] = ()
    """Those of them that decide what is in it."""

    @property
    def key(self) -> str:
        return f"{self.package.name}-{self.inputs_hash}"

    def values(self, variants: Variants) -> dict[str, str]:
        """The variant keys to build it with."""
        own = {**self.package.overrides, "inputs_hash": self.inputs_hash}
        return variants.values(self.rocm) | own

    def __str__(self) -> str:
        python = self.package.variant.get("python_version")
        return f"{self.package.name} {self.package.version}" + (
            f" for Python {python}" if python else ""
        )


def _file_hashes(source: Path) -> Iterator[tuple[str, str]]:
    files = sorted(source.rglob("*")) if source.is_dir() else [source]
    for file in files:
        name = file.relative_to(source)
        if file.is_file() and "__pycache__" not in name.parts:
            yield str(name), hashlib.sha256(file.read_bytes()).hexdigest()


def inputs_hash(package: Package, built_with: Iterable[Build]) -> str:
    """Contents only, never places or times, so that every clone agrees."""
    inputs = [
        [list(_file_hashes(source)) for source in (package.recipe, *package.local_sources)],
        {key: value for key, value in package.variant.items() if key != CACHE_KEY},
        sorted(other.key for other in built_with),
    ]
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:HASH_LENGTH]


def order(packages: Sequence[Package], rocm: str) -> list[Build]:
    """One ROCm version's builds, each after its dependencies."""
    # A name has several packages where there is one for each Python.
    by_name: dict[str, list[Package]] = {}
    for package in packages:
        by_name.setdefault(package.name, []).append(package)
    graph = {name: sorted(same[0].needs & by_name.keys()) for name, same in by_name.items()}
    try:
        names = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        raise UsageError(
            f"These packages need each other: {' -> '.join(error.args[1])}.",
            "remove one of those requirements from its recipe.",
        ) from None
    builds: dict[str, list[Build]] = {name: [] for name in names}
    for name in names:
        needed = tuple(with_dependencies(chain(*(builds[other] for other in graph[name]))))
        for package in by_name[name]:
            inputs = tuple(dict.fromkeys(_installed(package.built_with, builds)))
            builds[name].append(Build(package, rocm, inputs_hash(package, inputs), needed, inputs))
    return [*chain(*builds.values())]


def _installed(names: Collection[str], builds: Mapping[str, Sequence[Build]]) -> Iterator[Build]:
    """These and what they bring. What they export is in their own hashes already."""
    for build in chain(*(builds.get(name, ()) for name in sorted(names))):
        if build.package.affects_builds:
            yield build
            yield from _installed(build.package.brings, builds)


def with_dependencies(builds: Iterable[Build]) -> list[Build]:
    """Each once, after its dependencies."""
    ordered = (each for build in builds for each in (*build.dependencies, build))
    return list({build.key: build for build in ordered}.values())


def named(builds: Sequence[Build], names: Collection[str]) -> list[Build]:
    """The builds with these recipe or package names."""
    chosen = []
    for name in names:
        word = Path(name).name.lower()  # A shell completes recipes/hipcc/.
        found = [b for b in builds if word in (b.package.recipe.name, b.package.name)]
        if not found:
            recipes = sorted({build.package.recipe.name for build in builds})
            close = difflib.get_close_matches(word, recipes, n=1)
            raise UsageError(
                f"There is no recipe '{name}' for this --gfx and --rocm."
                + (f" Did you mean {close[0]}?" if close else ""),
                f"choose from: {', '.join(recipes)}.",
            )
        chosen += found
    return chosen
