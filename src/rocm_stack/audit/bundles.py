"""Finds clang offload bundles. HIP, comgr and LLVM hold the magic words too, as mere strings."""

import mmap
import re

# The magic, the number of entries, then the first entry: offset, size, id length and id.
_PLAIN = re.compile(
    rb"__CLANG_OFFLOAD_BUNDLE__[^\0]\0{7}.{16}[^\0]\0{7}(host|hip|hipv4|hcc|openmp)-", re.DOTALL
)
# The magic, the version, the method, sizes and a hash, then the start of a zlib or zstd stream.
_COMPRESSED = re.compile(
    rb"CCOB(\x01\0[\0\x01]\0.{12}|\x02\0[\0\x01]\0.{16}|\x03\0[\0\x01]\0.{24})"
    rb"(\x78[\x01\x5e\x9c\xda]|\x28\xb5\x2f\xfd)",
    re.DOTALL,
)


def find_bundle(data: bytes | mmap.mmap) -> int | None:
    """The offset of a bundle in the data, if there is one."""
    match = _PLAIN.search(data) or _COMPRESSED.search(data)
    return match.start() if match else None
