"""The manifest that each package ships, which is readable before conda-meta is written."""

import json
import re
from pathlib import PurePosixPath
from typing import Any, NamedTuple, TypeVar

FORMAT = 1
T = TypeVar("T")


class KernelFile(NamedTuple):
    path: str
    size: int
    sha256: str


class Kernels(NamedTuple):
    """A library's device code, which is in one package for each target."""

    title: str
    file: str
    host: str  # The library's own package.
    package: str
    install: str  # Users name <install>-<gfx>, which may bring other libraries' kernels too.
    origin: str  # The key of a target's `origins` that says whose code it gets.
    only: tuple[str, ...]  # The targets that have a package, if not all do.
    self_test: str
    part: bool = False  # Of another's kernels. Packages that need it bring it, so none is missed.

    def package_for(self, target: str) -> str:
        return f"{self.package}-{target}"

    def exist_for(self, target: str) -> bool:
        return not self.only or target in self.only


class Library(NamedTuple):
    title: str
    file: str  # Its name before .so.
    kernels: Kernels | None = None


class Manifest(NamedTuple):
    package: str
    version: str
    binaries: tuple[str, ...]
    dlopen: tuple[str, ...]
    gfx: str | None
    files: tuple[KernelFile, ...]
    library: Library | None = None


def parse_manifest(content: bytes) -> Manifest:
    """Raises ValueError, saying what is wrong."""
    data = _typed(json.loads(content), dict, "the top level")
    if data.get("format") != FORMAT:
        raise ValueError(f"its format is {data.get('format')!r}; this rocm-doctor reads {FORMAT}")
    gfx = data.get("gfx")
    if gfx is not None and not re.fullmatch(r"gfx[0-9a-f]+", _typed(gfx, str, "gfx")):
        raise ValueError(f"{gfx!r} is not a gfx target")
    files = _typed(data.get("files", {}), dict, "files")
    package, library = _typed(data.get("package"), str, "package"), data.get("library")
    return Manifest(
        package=package,
        version=_typed(data.get("version"), str, "version"),
        binaries=tuple(map(_path, _typed(data.get("binaries", []), list, "binaries"))),
        dlopen=tuple(map(_path, _typed(data.get("dlopen", []), list, "dlopen"))),
        gfx=gfx,
        files=tuple(_kernel_file(path, entry) for path, entry in files.items()),
        library=None if library is None else _library(package, _typed(library, dict, "library")),
    )


def _library(host: str, row: dict[str, Any]) -> Library:
    title, file = (_typed(row.get(key), str, f"the library's {key}") for key in ("title", "file"))
    if row.get("kernels") is None:
        return Library(title, file)
    kernels = _typed(row["kernels"], dict, "kernels")
    package, install, origin, self_test = (
        _typed(kernels.get(key), str, f"the kernels' {key}")
        for key in ("package", "install", "origin", "self_test")
    )
    only = tuple(_typed(gfx, str, "a target") for gfx in _typed(kernels.get("only"), list, "only"))
    part = _typed(kernels.get("part", False), bool, "the kernels' part")
    return Library(
        title, file, Kernels(title, file, host, package, install, origin, only, self_test, part)
    )


def _kernel_file(path: str, entry: Any) -> KernelFile:
    entry = _typed(entry, dict, path)
    size = _typed(entry.get("size"), int, f"the size of {path}")
    return KernelFile(_path(path), size, _typed(entry.get("sha256"), str, f"the sha256 of {path}"))


def _path(value: Any) -> str:
    text = _typed(value, str, "a path")
    path = PurePosixPath(text)
    if not path.parts or path.is_absolute() or ".." in path.parts or not text.isprintable():
        raise ValueError(f"{text!r} is not a path inside the environment")
    return text


def _typed(value: Any, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise ValueError(f"{what} is missing or has the wrong type")
    return value
