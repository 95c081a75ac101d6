"""Lowers Debian's binaries to our glibc and libstdc++ floors."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path

from repack import RepackError
from repack.elf import Elf
from repack.linking import add_needed, needed, patchelf, redirect_imports
from repack.symbol_versions import imports

# What GCC 12's libstdc++ provides. The glibc floor is c_stdlib_version.
LIBSTDCXX_FLOOR = {"GLIBCXX": "3.4.30", "CXXABI": "1.3.13"}

COMPAT_LIBRARY = "librocm_compat.so.1"
ON_LOAD = "rocm_compat_on_load"

# Add a symbol only after reading how the two differ.
_REVIEWED = {
    # The C23 forms only add the 0b prefix to what they parse.
    "__isoc23_fscanf": "__isoc99_fscanf",
    "__isoc23_scanf": "__isoc99_scanf",
    "__isoc23_sscanf": "__isoc99_sscanf",
    "__isoc23_strtol": "strtol",
    "__isoc23_strtoll": "strtoll",
    "__isoc23_strtoul": "strtoul",
    "__isoc23_strtoull": "strtoull",
    # The new versions only drop SVID error handling.
    "fmod": "fmod",
    "fmodf": "fmodf",
    "hypot": "hypot",
    "hypotf": "hypotf",
    "sqrtf": "sqrtf",
    # These have no older form.
    "arc4random": "rocm_compat_arc4random",
    "__cxa_call_terminate": "rocm_compat_call_terminate",
    "_ZSt21ios_base_library_initv": "rocm_compat_init_streams",
    "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE15_M_replace_coldEPcmPKcmm": (
        "rocm_compat_replace_in_place"
    ),
}


def is_above_floor(version: str, glibc_floor: str) -> bool:
    family, _, number = version.partition("_")
    floor = {"GLIBC": glibc_floor, **LIBSTDCXX_FLOOR}.get(family)
    if floor is None or not re.fullmatch(r"[\d.]+", number):
        return False
    return [int(n) for n in number.split(".")] > [int(n) for n in floor.split(".")]


def lower(library: Path, glibc_floor: str) -> dict[str, str]:
    """Replace every import above the floors, and return the replacements."""
    too_new = {
        name: version
        for name, version in imports(Elf.read(library)).items()
        if version and is_above_floor(version, glibc_floor)
    }
    if unknown := [f"{name}@{too_new[name]}" for name in too_new if name not in _REVIEWED]:
        raise RepackError(
            f"{library.name} needs {', '.join(unknown)}, above the floor and not reviewed. "
            "Add a replacement to repack/floors.py."
        )
    replacements = {name: _REVIEWED[name] for name in sorted(too_new)}
    if replacements:
        redirect_imports(library, replacements)
    if any(name.startswith("rocm_compat_") for name in replacements.values()):
        add_needed(library, COMPAT_LIBRARY)
    return replacements


def stand_in(library: Path, name: str, replacement: str) -> None:
    """Point one import at a function of rocm-compat."""
    if name not in imports(Elf.read(library)):
        raise RepackError(f"{library.name} does not import {name}")
    redirect_imports(library, {name: replacement})
    add_needed(library, COMPAT_LIBRARY)


def bind_to_ours(library: Path) -> None:
    """Have rocm-compat undo any binding to another ROCm, before the library's constructors run."""
    # Every library calls this profiling hook first, if anything defines it.
    stand_in(library, "__gmon_start__", ON_LOAD)


def drop_dependencies(
    library: Path, dependencies: Collection[str], patterns: Collection[str], stub: str
) -> list[str]:
    """Unlink dependencies, pointing the imports that match at a stub. Returns those imports."""
    sonames = [soname for soname in needed(library) if soname.partition(".so")[0] in dependencies]
    names = [
        name
        for name in imports(Elf.read(library))
        if any(fnmatchcase(name, pattern) for pattern in patterns)
    ]
    if names:
        redirect_imports(library, dict.fromkeys(names, stub))
        add_needed(library, COMPAT_LIBRARY)
    for soname in sonames:
        patchelf(library, "--remove-needed", soname)
    return names
