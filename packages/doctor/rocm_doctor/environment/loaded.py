"""The ROCm libraries in this process, as the dynamic loader lists them."""

import ctypes
import os
import re
from collections.abc import Iterable, Sequence

# A wheel's copy may have a hash in its name.
_AFTER_THE_STEM = r"(-[0-9a-f]+)?(\.[0-9a-f]+)*\.so(\..*)?"
_RTLD_DI_LINKMAP = 2


class _LinkMap(ctypes.Structure):
    _fields_ = (
        ("address", ctypes.c_void_p),
        ("name", ctypes.c_char_p),
        ("dynamic", ctypes.c_void_p),
        ("next", ctypes.c_void_p),
    )


def stem_of(path: str, stems: Iterable[str]) -> str | None:
    """Which of these libraries a file is, by its name."""
    name = path.rpartition("/")[2]
    return next((s for s in stems if re.fullmatch(re.escape(s) + _AFTER_THE_STEM, name)), None)


def already_loaded(soname: str) -> ctypes.CDLL | None:
    """The library that anything linked against this soname would get, if it is loaded."""
    try:
        return ctypes.CDLL(soname, os.RTLD_NOLOAD)
    except OSError:
        return None


def rocm_libraries(sonames: Sequence[str]) -> dict[str, bool]:
    """The path of each version of these libraries, and whether it has taken one of the sonames."""
    stems = [soname.partition(".so")[0] for soname in sonames]
    holders = {_link_map(library).name for library in map(already_loaded, sonames) if library}
    entry, found = _link_map(ctypes.CDLL(None)), {}
    while entry.next:
        entry = _LinkMap.from_address(entry.next)
        if stem_of(path := os.fsdecode(entry.name), stems):
            found[path] = entry.name in holders
    return found


def _link_map(library: ctypes.CDLL) -> _LinkMap:
    address = ctypes.c_void_p()
    handle = ctypes.c_void_p(library._handle)
    ctypes.CDLL(None).dlinfo(handle, _RTLD_DI_LINKMAP, ctypes.byref(address))
    return _LinkMap.from_address(address.value or 0)
