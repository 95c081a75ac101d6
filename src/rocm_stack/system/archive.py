"""Judges a .conda file by itself: whether it is whole, and whether it holds a secret."""

import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import zstandard

from rocm_stack.system.credentials import has_credentials, secrets

# What the builder writes. A recipe's own files may well show a login as an example.
_BUILDERS_FILES = re.compile(r"info/(\w+\.json|recipe/(rendered_recipe|meta|\w+_config)\.yaml)")
_UNREADABLE = (
    *(zipfile.BadZipFile, tarfile.TarError, zstandard.ZstdError, zlib.error),
    *(EOFError, KeyError, OSError, RuntimeError, ValueError),
)


def fault(file: Path) -> str | None:
    """Why it must not be handed on, as the end of a sentence."""
    if is_damaged(file):
        return "is damaged"
    return next((f"{detail}, in {path}" for path, detail in leaks(file)), None)


def is_damaged(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            archive.getinfo(f"pkg-{file.stem}.tar.zst")
            return archive.testzip() is not None or "info/index.json" not in dict(_info(file))
    except PermissionError:
        raise
    except _UNREADABLE:
        return True


def leaks(file: Path) -> Iterator[tuple[str, str]]:
    """The files in its info/ that hold a secret, each with what it holds."""
    known = secrets()
    for path, content in _info(file):
        text = os.fsdecode(content)
        if setting := next((known[secret] for secret in known if secret in text), None):
            yield path, f"holds a secret from {setting}"
        elif _BUILDERS_FILES.fullmatch(path) and has_credentials(text):
            yield path, "holds a URL with a login or a token"


def _info(file: Path) -> Iterator[tuple[str, bytes]]:
    with (
        zipfile.ZipFile(file) as archive,
        archive.open(f"info-{file.stem}.tar.zst") as packed,
        tarfile.open(fileobj=zstandard.ZstdDecompressor().stream_reader(packed), mode="r|") as tar,
    ):
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                yield member.name, content.read()
