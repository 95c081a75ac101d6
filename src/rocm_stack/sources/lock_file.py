"""sources.lock.yaml, which names every source by its content and never by host."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Annotated

from ruamel.yaml import YAML

from rocm_stack.config.schema import Whole, matching, validate
from rocm_stack.config.yaml_file import FORMAT, read_table
from rocm_stack.system.errors import UsageError

LOCK_FILE = "sources.lock.yaml"
RUN_LOCK = "run `scripts/rocm-stack lock`"

_HEADER = "# Written by `rocm-stack lock`; do not edit. See docs/building.md.\n"
# It becomes a file name in the cache.
_Sha256 = Annotated[str, matching(r"[0-9a-f]{64}", "64 hex digits")]
# These become paths in an exported folder.
_FileName = Annotated[str, matching(r"\w[\w.+-]*", "the name of a file")]
_PoolPath = Annotated[str, matching(r"pool(/[^/.][^/]*)+", "a path under pool/")]


@dataclass(frozen=True)
class Deb:
    package: str
    version: str
    suite: str
    path: _PoolPath
    size: Whole
    sha256: _Sha256

    @property
    def cached_name(self) -> str:
        # No extension: conda-build unpacks a file named *.deb.
        return self.sha256


@dataclass(frozen=True)
class Sdist:
    package: str
    version: str
    size: Whole
    sha256: _Sha256
    llama_cpp_version: str
    ggml_version: str

    @property
    def cached_name(self) -> str:
        return f"{self.sha256}.tar.gz"

    @property
    def path(self) -> str:
        """In an exported folder. The name is one that pip's find-links knows too."""
        return f"sdist/{self.package.replace('-', '_')}-{self.version}.tar.gz"


@dataclass(frozen=True)
class PythonFile:
    """A wheel or an sdist of a row of variants/libraries.yaml."""

    package: str
    version: str
    file: _FileName
    size: Whole
    sha256: _Sha256
    holds: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The version of each project that an sdist has a copy of."""

    @property
    def cached_name(self) -> str:
        # The builders unpack an sdist, and leave a wheel to the recipe.
        return f"{self.sha256}.tar.gz" if self.file.endswith(".tar.gz") else self.sha256

    @property
    def path(self) -> str:
        return f"sdist/{self.file}"


@dataclass(frozen=True)
class PagePackages:
    """One archive of the npm packages that llama-server's page is built with."""

    version: str
    """Of the sdist, which names each of them by checksum."""
    size: Whole
    sha256: _Sha256

    @property
    def package(self) -> str:
        return "llama-server's npm packages"

    @property
    def cached_name(self) -> str:
        return self.sha256

    @property
    def path(self) -> str:
        return f"npm/page-packages-{self.sha256[:12]}.tar"


Source = Deb | Sdist | PythonFile | PagePackages


@dataclass(frozen=True)
class Suite:
    """What a Debian suite offered on one day, by package name."""

    date: str
    debs: Mapping[str, Deb]
    targets: Mapping[str, Sequence[str]]
    """The gfx targets that each package says it was built for."""
    valid_until: datetime | None = None


@dataclass(frozen=True)
class Release:
    """One ROCm version's packages by role, and a day on which Debian had them all."""

    date: str
    debs: Mapping[str, Deb]
    pypi: Mapping[str, Mapping[str, PythonFile]] = field(default_factory=dict)
    """By row, then by the version of Python or "sdist"."""

    @property
    def python_files(self) -> list[PythonFile]:
        return [file for files in self.pypi.values() for file in files.values()]


@dataclass(frozen=True)
class Lock:
    sdist: Sdist
    rocm: Mapping[str, Release]
    page_packages: PagePackages | None = None

    @property
    def shared_sources(self) -> list[Source]:
        """Those of every ROCm version."""
        return [self.sdist, *filter(None, [self.page_packages])]


def read_lock(root: Path) -> Lock:
    path = root / LOCK_FILE
    if not path.exists():
        raise UsageError(f"{path} is missing.", f"restore it with git, or {RUN_LOCK}.")
    return validate(read_table(path, "sdist", "rocm", "page_packages"), Lock, beside=["format"])


def render_lock(lock: Lock) -> str:
    yaml = YAML()
    yaml.width = 4096
    text = io.StringIO()
    filled = asdict(
        lock, dict_factory=lambda pairs: {k: v for k, v in pairs if v not in ({}, None)}
    )
    yaml.dump({"format": FORMAT, **filled}, text)
    return _HEADER + text.getvalue()
