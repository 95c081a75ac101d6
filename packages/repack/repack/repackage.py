"""Turns Debian packages into relocatable files in a conda prefix."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from repack import HelperError, cmake_configs, debian, floors, notice
from repack.elf import is_host_binary
from repack.linking import search_own_folder

# Where a recipe puts its sources, relative to the work folder.
_DEBS = Path("debs")
_BASE_FILES = Path("common-licenses.deb")


def unpack(prefix: Path, only: Sequence[str], skip: Sequence[str]) -> list[Path]:
    def wanted(path: str) -> bool:
        return any(fnmatchcase(path, p) for p in only or ["*"]) and not any(
            fnmatchcase(path, p) for p in skip
        )

    packages = [debian.unpack(deb, prefix, wanted) for deb in sorted(_DEBS.glob("*.deb"))]
    files = [file for package in packages for file in package.files]
    paths = [str(file.relative_to(prefix)) for file in files]
    for pattern in only or ["*"]:
        if not any(fnmatchcase(path, pattern) for path in paths):
            raise HelperError(f"the Debian packages have no file that matches {pattern}")
    notice.write(packages, debian.common_licenses(_BASE_FILES))
    return files


def relocate(files: Sequence[Path]) -> Iterator[str]:
    """Edit the files that need it, yielding a line for each edit."""
    for path in files:
        if path.is_symlink():
            continue
        if path.suffix == ".cmake":
            text = path.read_text()
            if (relocated := cmake_configs.relocate(text)) != text:
                path.write_text(relocated)
                yield f"{path.name}: paths follow the new layout"
        elif is_host_binary(path):
            # Builders export the variant keys that a recipe uses.
            glibc_floor = os.environ["c_stdlib_version"]  # noqa: SIM112
            for old, new in floors.lower(path, glibc_floor).items():
                yield f"{path.name}: the import of {old} binds to {new}, of any version"
            floors.bind_to_ours(path)
            yield f"{path.name}: the import of __gmon_start__ binds to rocm-compat"
            yield f"{path.name}: DT_RPATH is {search_own_folder(path)}"
