"""Changes what a library links to."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from repack import RepackError
from repack.elf import Elf
from repack.symbol_versions import unversion


def patchelf(library: Path, *arguments: str) -> str:
    result = subprocess.run(["patchelf", *arguments, library], capture_output=True, text=True)
    if result.returncode:
        raise RepackError(f"patchelf failed on {library.name}: {result.stderr.strip()}")
    return result.stdout


def needed(library: Path) -> list[str]:
    return patchelf(library, "--print-needed").split()


def add_needed(library: Path, soname: str) -> None:
    if soname not in needed(library):
        patchelf(library, "--add-needed", soname)


def search_lib(binary: Path, prefix: Path) -> str:
    """Have it find libraries in lib/, wherever the prefix is. Returns the search path."""
    lib = os.path.relpath((prefix / "lib").resolve(), binary.parent.resolve())
    rpath = f"$ORIGIN/{lib}".removesuffix("/.")
    # DT_RPATH, unlike DT_RUNPATH, is inherited and wins over LD_LIBRARY_PATH.
    patchelf(binary, "--force-rpath", "--set-rpath", rpath)
    return rpath


def weaken_imports(library: Path, pattern: str) -> None:
    """Let the library load where these are missing."""
    elf = Elf.read(library)
    symbols = [s for s in elf.dynamic_symbols() if not s.defined and fnmatchcase(s.name, pattern)]
    if not symbols:
        raise RepackError(f"{library.name} imports nothing that matches {pattern}")
    for symbol in symbols:
        elf.weaken(symbol)
    elf.write(library)


def redirect_imports(library: Path, replacements: Mapping[str, str]) -> None:
    """Point imports at other symbols, of whatever version."""
    elf = Elf.read(library)
    unversion(elf, replacements)
    elf.write(library)
    renames = "".join(f"{old} {new}\n" for old, new in replacements.items() if old != new)
    if renames:
        with tempfile.NamedTemporaryFile("w") as table:
            table.write(renames)
            table.flush()
            patchelf(library, "--rename-dynamic-symbols", table.name)
