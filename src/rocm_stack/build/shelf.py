"""Which of the cache's packages a command uses, since each builder makes its own."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rocm_stack.build.plan import Build
from rocm_stack.system.cache import Cache

DEFAULT_BUILDER = "rattler-build"


@dataclass(frozen=True)
class Shelf:
    cache: Cache
    builder: str = DEFAULT_BUILDER
    asked_for: frozenset[str] = frozenset()
    """The keys of the builds that must be this builder's. What they need may be the default's."""

    def place(self, build: Build) -> str:
        return build.key if self.builder == DEFAULT_BUILDER else f"{build.key}-{self.builder}"

    def takes(self, build: Build) -> bool:
        """Whether the default builder's package will do."""
        return self.builder == DEFAULT_BUILDER or build.key not in self.asked_for

    def find(self, build: Build) -> Path | None:
        own = self.cache.package_of(self.place(build))
        return own if own or not self.takes(build) else self.cache.package_of(build.key)

    def files(self, builds: Iterable[Build]) -> list[Path]:
        return list(filter(None, map(self.find, builds)))

    def missing(self, builds: Iterable[Build]) -> list[Build]:
        return [build for build in builds if not self.find(build)]
