"""Keeps a large Debian package's files in a form from which a few can be read quickly.

Its xz stream takes 20 s to get through, and every target's package needs a part of it.
"""

import fcntl
import hashlib
import io
import tarfile
import zlib
from pathlib import Path

import zstandard


def seekable_copy(deb_file: Path, data: tarfile.TarFile, folder: Path) -> tarfile.TarFile:
    """A plain tar of the same members, each one a zstd frame."""
    with deb_file.open("rb") as file:
        copy = folder / f"{hashlib.file_digest(file, 'sha256').hexdigest()}.tar"
    folder.mkdir(parents=True, exist_ok=True)
    with copy.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        seal = copy.with_suffix(".crc32")
        if not (copy.exists() and seal.exists() and seal.read_bytes() == _checksum(copy)):
            _write(data, copy.with_suffix(".part"))
            copy.with_suffix(".part").replace(copy)
            seal.write_bytes(_checksum(copy))
    return tarfile.open(copy)


def _checksum(path: Path) -> bytes:
    """A tar that is cut short reads as a whole one with fewer files."""
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return b"%08x" % crc


def _write(data: tarfile.TarFile, path: Path) -> None:
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True, threads=1)
    with tarfile.open(path, "w") as copy:
        for member in data:
            frame = io.BytesIO()
            if member.isreg() and (content := data.extractfile(member)):
                compressor.copy_stream(content, frame)
            header = member.replace()
            header.size = frame.tell()
            frame.seek(0)
            copy.addfile(header, frame)
