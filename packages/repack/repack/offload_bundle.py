"""Reads and edits clang's offload bundles: containers of one code object per GPU target."""

import hashlib
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import zstandard

from repack import RepackError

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


def _starts_with(data: memoryview, magic: bytes) -> bool:
    return data[: len(magic)] == magic


def _entries(plain: memoryview) -> Iterator[tuple[slice, slice]]:
    """Where each entry's id and code are."""
    at = len(PLAIN_MAGIC) + 8
    for _ in range(struct.unpack_from("<Q", plain, len(PLAIN_MAGIC))[0]):
        offset, size, id_size = struct.unpack_from("<QQQ", plain, at)
        at += 24 + id_size
        if max(at, offset + size) > len(plain):
            raise RepackError("an offload bundle is truncated")
        yield slice(at - id_size, at), slice(offset, offset + size)


def _device_entries(plain: memoryview) -> Iterator[tuple[str, slice, slice]]:
    for name, code in _entries(plain):
        if not (entry_id := str(plain[name], "utf-8")).startswith("host-"):
            yield entry_id, name, code


def _header_of(compressed: memoryview) -> struct.Struct:
    version, method = struct.unpack_from("<4xHH", compressed)
    if version not in _COMPRESSED_HEADERS or method != _ZSTD:
        raise RepackError(f"unknown compressed bundle: version {version}, method {method}")
    return _COMPRESSED_HEADERS[version]


def _first_bundle(data: memoryview) -> tuple[memoryview, int]:
    """Its plain form, and how many bytes of the data it takes."""
    if _starts_with(data, PLAIN_MAGIC):
        ends = (int(part.stop) for entry in _entries(data) for part in entry)
        return data, max(ends, default=len(PLAIN_MAGIC))
    header = _header_of(data)
    total, size, _ = header.unpack_from(data)
    plain = zstandard.ZstdDecompressor().decompressobj().decompress(data[header.size : total])
    if len(plain) != size or not plain.startswith(PLAIN_MAGIC):
        raise RepackError("a compressed offload bundle is damaged")
    return memoryview(plain), total


@contextmanager
def _reporting_damage(at: int) -> Iterator[None]:
    try:
        yield
    except (struct.error, UnicodeDecodeError, zstandard.ZstdError) as error:
        raise RepackError(f"the offload bundle at byte {at} is damaged: {error}") from None


def read_bundles(data: bytes | memoryview, gfx: str | None = None) -> Iterator[Bundle]:
    """The bundles of a .hip_fatbin section, or the one in a file; for one target or for all."""
    at = 0
    while rest := memoryview(data)[at:]:
        if _starts_with(rest, PLAIN_MAGIC) or _starts_with(rest, COMPRESSED_MAGIC):
            with _reporting_damage(at):
                plain, size = _first_bundle(rest)
                yield {
                    entry_id: bytes(plain[code])
                    for entry_id, _, code in _device_entries(plain)
                    if gfx in (None, target_of(entry_id))
                }
            at += size + -size % _ALIGNMENT
        elif any(rest[:_ALIGNMENT]):
            raise RepackError(f"no offload bundle at byte {at}")
        else:
            at += _ALIGNMENT


def edit_bundle(data: bytes, edit: Callable[[str, bytes], tuple[str, bytes]]) -> bytes:
    """Replace each entry's id and code by others of the same sizes."""
    with _reporting_damage(0):
        plain, _ = _first_bundle(memoryview(data))
        edited = memoryview(bytearray(plain))
        for entry_id, name, code in _device_entries(plain):
            new_id, new_code = edit(entry_id, bytes(plain[code]))
            edited[name], edited[code] = new_id.encode(), new_code
    if data.startswith(PLAIN_MAGIC):
        return bytes(edited)
    header, frame = _header_of(memoryview(data)), zstandard.compress(edited)
    # comgr's cache knows a compressed bundle by this hash alone.
    digest = int.from_bytes(hashlib.md5(edited, usedforsecurity=False).digest()[:8], "little")
    return data[:8] + header.pack(header.size + len(frame), len(edited), digest)[8:] + frame
