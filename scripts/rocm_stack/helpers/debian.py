"""Installs the files of Debian packages into a conda prefix."""

import re
import shutil
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from debian.debfile import DebFile

from . import HelperError

# The first that matches wins. Anything else (manuals, changelogs) stays behind.
_LAYOUT = [
    (r"usr/lib/llvm-\d+/lib/clang/\d+/amdgcn/", "amdgcn/"),
    (r"usr/lib/llvm-\d+/lib/", "lib/"),
    (r"usr/lib/x86_64-linux-gnu/", "lib/"),
    (r"usr/include/", "include/"),
    (r"usr/share/hip/", "share/hip/"),
]


@dataclass(frozen=True)
class Unpacked:
    origin: str
    name: str
    copyright: str
    files: list[Path]


def conda_path(debian_path: str) -> str | None:
    for pattern, folder in _LAYOUT:
        if match := re.match(pattern, debian_path):
            return folder + debian_path[match.end() :]
    return None


def _members(deb: DebFile) -> Iterator[tuple[str, tarfile.TarInfo]]:
    for member in deb.data.tgz():
        if not member.isdir():
            yield str(PurePosixPath(member.name)), member


def _read(deb: DebFile, member: tarfile.TarInfo) -> bytes:
    content = deb.data.tgz().extractfile(member)
    assert content is not None
    return content.read()


def unpack(deb_file: Path, prefix: Path, wanted: Callable[[str], bool]) -> Unpacked:
    """Unpack the wanted files in one pass: seeking back in xz data starts it over."""
    with DebFile(deb_file) as deb:
        control = deb.debcontrol()
        name, version = control["Package"], control["Version"]
        files, copyright_text = [], None
        for debian_path, member in _members(deb):
            if debian_path == f"usr/share/doc/{name}/copyright":
                copyright_text = _read(deb, member).decode()
            path = conda_path(debian_path)
            if path is None or not wanted(path):
                continue
            if member.islnk():
                original = conda_path(str(PurePosixPath(member.linkname)))
                shutil.copy(prefix / str(original), prefix / path)
            else:
                deb.data.tgz().extract(member.replace(name=path), prefix, filter="data")
            files.append(prefix / path)
    if copyright_text is None:
        raise HelperError(f"{name} has no copyright file")
    # Source is "name", or "name (version)" where the binary's version differs.
    source, _, source_version = control.get("Source", name).partition(" ")
    origin = f"{name} {version}, built from source {source} {source_version.strip('()') or version}"
    return Unpacked(origin, name, copyright_text, files)


def common_licenses(base_files: Path) -> dict[str, bytes]:
    """The licence texts that Debian's copyright files only point to."""
    with DebFile(base_files) as deb:
        return {
            PurePosixPath(path).name: _read(deb, member)
            for path, member in _members(deb)
            if path.startswith("usr/share/common-licenses/")
        }
