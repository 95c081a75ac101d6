"""Keeps a large Debian package's files in a form from which a few can be read quickly.

Its xz stream takes 20 s to get through, and every target's package needs a part of it.
"""

import fcntl
import hashlib
import io
import tarfile
from pathlib import Path

import zstandard


def seekable_copy(deb_file: Path, data: tarfile.TarFile, folder: Path) -> tarfile.TarFile:
    """A plain tar of the same members, each one a zstd frame."""
    with deb_file.open("rb") as file:
        copy = folder / f"{hashlib.file_digest(file, 'sha256').hexdigest()}.tar"
    folder.mkdir(parents=True, exist_ok=True)
    with copy.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not copy.exists():
            _write(data, copy.with_suffix(".part"))
            copy.with_suffix(".part").replace(copy)
    return tarfile.open(copy)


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
