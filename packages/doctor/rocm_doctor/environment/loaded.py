"""The ROCm libraries in this process, as the dynamic loader lists them."""

import ctypes
import os
import re
from collections.abc import Iterable

CORE = {
    "libamdhip64": "HIP",
    "libhsa-runtime64": "HSA runtime",
    "libamd_comgr": "comgr",
    "librocblas": "rocBLAS",
    "libhipblas": "hipBLAS",
}
# A wheel's copy may have a hash in its name.
_FILE_NAME = re.compile(rf"({'|'.join(CORE)})(-[0-9a-f]+)?(\.[0-9a-f]+)*\.so(\..*)?")
_RTLD_DI_LINKMAP = 2


class _LinkMap(ctypes.Structure):
    _fields_ = (
        ("address", ctypes.c_void_p),
        ("name", ctypes.c_char_p),
        ("dynamic", ctypes.c_void_p),
        ("next", ctypes.c_void_p),
    )


def stem_of(path: str) -> str | None:
    """Which of the core libraries this file is, by its name."""
    match = _FILE_NAME.fullmatch(path.rpartition("/")[2])
    return match[1] if match else None


def already_loaded(soname: str) -> ctypes.CDLL | None:
    """The library that anything linked against this soname would get, if it is loaded."""
    try:
        return ctypes.CDLL(soname, os.RTLD_NOLOAD)
    except OSError:
        return None


def rocm_libraries(sonames: Iterable[str]) -> dict[str, bool]:
    """The path of each, and whether it has taken one of these sonames."""
    holders = {_link_map(library).name for library in map(already_loaded, sonames) if library}
    entry, found = _link_map(ctypes.CDLL(None)), {}
    while entry.next:
        entry = _LinkMap.from_address(entry.next)
        if stem_of(path := os.fsdecode(entry.name)):
            found[path] = entry.name in holders
    return found


def _link_map(library: ctypes.CDLL) -> _LinkMap:
    address = ctypes.c_void_p()
    handle = ctypes.c_void_p(library._handle)
    ctypes.CDLL(None).dlinfo(handle, _RTLD_DI_LINKMAP, ctypes.byref(address))
    return _LinkMap.from_address(address.value or 0)
