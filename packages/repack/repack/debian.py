"""Installs the files of Debian packages into a conda prefix."""

import os
import re
import shutil
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

import zstandard
from debian.debfile import DebFile

from repack import RepackError
from repack.deb_cache import seekable_copy

_WORTH_CACHING_BYTES = 20_000_000

# The first that matches wins. Anything else stays behind.
_LAYOUT = [
    (r"usr/lib/llvm-\d+/lib/clang/\d+/amdgcn/", "amdgcn/"),
    (r"usr/lib/llvm-\d+/lib/", "lib/"),
    (r"usr/lib/x86_64-linux-gnu/", "lib/"),
    (r"usr/libexec/(?=rocm/|rocm_smi/)", "libexec/"),
    (r"usr/bin/(?=rocminfo$)", "bin/"),
    (r"usr/bin/(?=hipify-perl$)", "libexec/"),
    (r"usr/include/", "include/"),
    (r"usr/share/(?=cmake/|hip/|hipblaslt/|lib\w+-tests/)", "share/"),
]
_PAPERWORK = re.compile(r"usr/share/(bug|doc|doc-base|lintian|man)/")


@dataclass(frozen=True)
class Unpacked:
    origin: str
    source: str
    """As apt-get source takes it."""
    name: str
    copyright: str
    files: list[Path]
    unplaced: list[str]
    """Its files that have no place in a prefix, manuals and the like apart."""


def conda_path(debian_path: str) -> str | None:
    for pattern, folder in _LAYOUT:
        if match := re.match(pattern, debian_path):
            return folder + debian_path[match.end() :]
    return None


def _members(deb_file: Path) -> Iterator[tuple[str, tarfile.TarInfo, Callable[[], IO[bytes]]]]:
    """Each file's path and header, and a way to read it. In order: xz cannot seek back."""
    with DebFile(deb_file) as deb:
        data = deb.data.tgz()
        # Builders export the variant keys that a recipe uses.
        cache = os.environ.get("cache")  # noqa: SIM112
        if cached := cache and deb_file.stat().st_size > _WORTH_CACHING_BYTES:
            data = seekable_copy(deb_file, data, Path(str(cache), "debs"))

        def read(member: tarfile.TarInfo) -> IO[bytes]:
            content = data.extractfile(member)
            assert content is not None
            return zstandard.ZstdDecompressor().stream_reader(content) if cached else content

        with data:
            for member in data:
                if not member.isdir():
                    yield str(PurePosixPath(member.name)), member, partial(read, member)


def _extract(member: tarfile.TarInfo, read: Callable[[], IO[bytes]], prefix: Path) -> Path:
    member = tarfile.data_filter(member, str(prefix))
    file = prefix / member.name
    file.parent.mkdir(parents=True, exist_ok=True)
    if member.issym():
        file.symlink_to(member.linkname)
    elif member.islnk():
        shutil.copy(prefix / str(conda_path(str(PurePosixPath(member.linkname)))), file)
    else:
        with file.open("wb") as output:
            shutil.copyfileobj(read(), output, 1 << 20)
        file.chmod(member.mode)
    return file


def unpack(deb_file: Path, prefix: Path, wanted: Callable[[str], bool]) -> Unpacked:
    with DebFile(deb_file) as deb:
        control = deb.debcontrol()
    name, version = control["Package"], control["Version"]
    files, unplaced, copyright_text = [], [], None
    for debian_path, member, read in _members(deb_file):
        if debian_path == f"usr/share/doc/{name}/copyright":
            copyright_text = read().read().decode()
        if (path := conda_path(debian_path)) and wanted(path):
            files.append(_extract(member.replace(name=path), read, prefix))
        elif not path and not _PAPERWORK.match(debian_path):
            unplaced.append(debian_path)
    if copyright_text is None:
        raise RepackError(f"{name} has no copyright file")
    # Source is "name", or "name (version)" where the binary's version differs.
    source, _, source_version = control.get("Source", name).partition(" ")
    source += f"={source_version.strip('()') or version}"
    return Unpacked(f"{name} {version}", source, name, copyright_text, files, unplaced)


def common_licenses(base_files: Path) -> dict[str, bytes]:
    """The licence texts that Debian's copyright files only point to."""
    return {
        PurePosixPath(path).name: read().read()
        for path, _, read in _members(base_files)
        if path.startswith("usr/share/common-licenses/")
    }
