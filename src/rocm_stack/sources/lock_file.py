"""sources.lock.yaml, which names every source by its content and never by host."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from pathlib import Path

from ruamel.yaml import YAML

from rocm_stack.config.yaml_file import Item, read_item
from rocm_stack.system.errors import UsageError

LOCK_FILE = "sources.lock.yaml"
FORMAT = 1
RUN_LOCK = "run `scripts/rocm-stack lock`"

_HEADER = "# Written by `rocm-stack lock`; do not edit. See docs/sources.md.\n"


@dataclass(frozen=True)
class Deb:
    package: str
    version: str
    suite: str
    path: str
    size: int
    sha256: str

    @property
    def cached_name(self) -> str:
        # No extension: conda-build unpacks a file named *.deb.
        return self.sha256


@dataclass(frozen=True)
class Sdist:
    package: str
    version: str
    size: int
    sha256: str
    llama_cpp_version: str
    ggml_version: str

    @property
    def cached_name(self) -> str:
        return f"{self.sha256}.tar.gz"


Source = Deb | Sdist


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


@dataclass(frozen=True)
class Lock:
    sdist: Sdist
    rocm: Mapping[str, Release]


def read_lock(root: Path) -> Lock:
    path = root / LOCK_FILE
    if not path.exists():
        raise UsageError(f"{path} is missing.", f"restore it with git, or {RUN_LOCK}.")
    file = read_item(path)
    file.require_format(FORMAT)
    file.require_keys(("format", "sdist", "rocm"))
    releases = {name: _release(item) for name, item in file["rocm"].mapping().items()}
    return Lock(_sdist(file["sdist"]), releases)


def render_lock(lock: Lock) -> str:
    yaml = YAML()
    yaml.width = 4096
    text = io.StringIO()
    yaml.dump({"format": FORMAT, **asdict(lock)}, text)
    return _HEADER + text.getvalue()


def _release(item: Item) -> Release:
    item.require_keys([field.name for field in fields(Release)])
    debs = {role: _deb(deb) for role, deb in item["debs"].mapping().items()}
    return Release(item["date"].text(), debs)


def _deb(item: Item) -> Deb:
    item.require_keys([field.name for field in fields(Deb)])
    return Deb(
        package=item["package"].text(),
        version=item["version"].text(),
        suite=item["suite"].text(),
        path=item["path"].text(),
        size=item["size"].integer(),
        sha256=_sha256(item["sha256"]),
    )


def _sdist(item: Item) -> Sdist:
    item.require_keys([field.name for field in fields(Sdist)])
    return Sdist(
        package=item["package"].text(),
        version=item["version"].text(),
        size=item["size"].integer(),
        sha256=_sha256(item["sha256"]),
        llama_cpp_version=item["llama_cpp_version"].text(),
        ggml_version=item["ggml_version"].text(),
    )


def _sha256(item: Item) -> str:
    # It becomes a file name in the cache.
    if not re.fullmatch(r"[0-9a-f]{64}", item.text()):
        raise item.error("is not 64 hex digits", "restore the file with git.")
    return item.text()
