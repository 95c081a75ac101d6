"""Checksums of files, and writes that are whole or absent."""

import hashlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from rocm_stack.system.errors import StackError


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file before replacing any, so that a full disk changes nothing."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            path = path.resolve()
            staged[path] = path.with_name(f".{path.name}.{os.getpid()}")
            staged[path].write_bytes(content)
            if path.exists():
                shutil.copymode(path, staged[path])
        for path, new in staged.items():
            new.replace(path)
    except OSError as error:
        for new in filter(Path.exists, staged.values()):
            new.unlink()
        raise StackError(
            f"Cannot write {path}: {error.strerror}.",
            "make its folder writable, or free some space there, and run again.",
        ) from None
