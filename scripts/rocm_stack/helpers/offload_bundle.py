"""Reads clang's offload bundles: containers of one code object per GPU target."""

import struct
from collections.abc import Iterator

import zstandard

from . import HelperError

PLAIN_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
COMPRESSED_MAGIC = b"CCOB"

# After the magic, version and method: the total size, the unpacked size and a hash.
_COMPRESSED_HEADERS = {2: struct.Struct("<8xIIQ"), 3: struct.Struct("<8xQQQ")}
_ZSTD = 1
_ALIGNMENT = 4096

Bundle = dict[str, bytes]
"""Code objects by entry id, such as hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-."""


def target_of(entry_id: str) -> str:
    return entry_id.partition("--")[2].partition(":")[0]


def _plain(data: bytes, start: int) -> tuple[Bundle, int]:
    at = start + len(PLAIN_MAGIC)
    (count,) = struct.unpack_from("<Q", data, at)
    at += 8
    bundle, end = {}, at
    for _ in range(count):
        offset, size, id_size = struct.unpack_from("<QQQ", data, at)
        at += 24 + id_size
        end = max(end, at, start + offset + size)
        if end > len(data):
            raise HelperError("an offload bundle is truncated")
        entry_id = data[at - id_size : at].decode()
        if not entry_id.startswith("host-"):
            bundle[entry_id] = data[start + offset : start + offset + size]
    return bundle, end


def _compressed(data: bytes, start: int) -> tuple[Bundle, int]:
    version, method = struct.unpack_from("<4xHH", data, start)
    header = _COMPRESSED_HEADERS.get(version)
    if header is None or method != _ZSTD:
        raise HelperError(f"unknown compressed bundle: version {version}, method {method}")
    total, size, _ = header.unpack_from(data, start)
    frame = data[start + header.size : start + total]
    plain = zstandard.ZstdDecompressor().decompressobj().decompress(frame)
    if len(plain) != size or not plain.startswith(PLAIN_MAGIC):
        raise HelperError("a compressed offload bundle is damaged")
    return _plain(plain, 0)[0], start + total


def read_bundles(data: bytes) -> Iterator[Bundle]:
    """The bundles of a .hip_fatbin section, or the one in a file from the compiler."""
    at = 0
    while at < len(data):
        try:
            if data.startswith(PLAIN_MAGIC, at):
                bundle, end = _plain(data, at)
            elif data.startswith(COMPRESSED_MAGIC, at):
                bundle, end = _compressed(data, at)
            elif any(data[at : at + _ALIGNMENT]):
                raise HelperError(f"no offload bundle at byte {at}")
            else:
                at += _ALIGNMENT
                continue
        except (struct.error, UnicodeDecodeError, zstandard.ZstdError) as error:
            raise HelperError(f"the offload bundle at byte {at} is damaged: {error}") from None
        yield bundle
        at = end + -end % _ALIGNMENT
