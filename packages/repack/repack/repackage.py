"""Turns Debian packages into relocatable files in a conda prefix."""

import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from repack import RepackError, cmake_configs, debian, floors, notice
from repack.elf import is_host_binary
from repack.linking import search_lib

_COMMON_LICENSES = "share/debian-licenses"
_DEB_MAGIC = b"!<arch>\ndebian-binary"


def _debs() -> Iterator[Path]:
    """A recipe's sources lie in the work folder, under names that the builder chooses."""
    for file in filter(Path.is_file, sorted(Path().iterdir())):
        with file.open("rb") as content:
            if content.read(len(_DEB_MAGIC)) == _DEB_MAGIC:
                yield file


def install_common_licenses(prefix: Path) -> None:
    (base_files,) = _debs()
    texts = debian.common_licenses(base_files)
    notice.write([debian.unpack(base_files, prefix, lambda _: False)], texts)
    (prefix / _COMMON_LICENSES).mkdir(parents=True)
    for name, text in texts.items():
        (prefix / _COMMON_LICENSES / name).write_bytes(text)


def unpack(prefix: Path, only: Sequence[str], skip: Sequence[str]) -> list[Path]:
    def wanted(path: str) -> bool:
        return any(fnmatchcase(path, p) for p in only or ["*"]) and not any(
            fnmatchcase(path, p) for p in skip
        )

    packages = [debian.unpack(deb, prefix, wanted) for deb in _debs()]
    files = [file for package in packages for file in package.files]
    for package in packages:
        for path in package.unplaced:
            print(f"{package.name}: /{path} has no place in a prefix, and is left out")
    paths = [str(file.relative_to(prefix)) for file in files]
    for pattern in only or ["*"]:
        if not any(fnmatchcase(path, pattern) for path in paths):
            raise RepackError(f"the Debian packages have no file that matches {pattern}")
    if not (texts := [*Path(sys.prefix, _COMMON_LICENSES).glob("*")]):
        raise RepackError("add debian-licenses to the recipe's build requirements")
    notice.write(packages, {file.name: file.read_bytes() for file in texts})
    return files


def relocate(files: Sequence[Path], prefix: Path) -> Iterator[str]:
    """Edit the files that need it, yielding a line for each edit."""
    for path in files:
        if path.is_symlink():
            continue
        if path.suffix == ".cmake":
            text = path.read_text()
            moved_up = not path.is_relative_to(prefix / "share")
            if (relocated := cmake_configs.relocate(text, moved_up)) != text:
                path.write_text(relocated)
                yield f"{path.name}: paths follow the new layout"
        elif is_host_binary(path):
            # Our recipe writes it, from c_stdlib_version.
            glibc_floor = Path(__file__).with_name("glibc-floor").read_text()
            for old, new in floors.lower(path, glibc_floor).items():
                yield f"{path.name}: the import of {old} binds to {new}, of any version"
            floors.bind_to_ours(path)
            yield f"{path.name}: the import of __gmon_start__ binds to rocm-compat"
            yield f"{path.name}: DT_RPATH is {search_lib(path, prefix)}"
