"""The rule that no file, text or binary, holds a secret of the user's settings."""

import mmap
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from rocm_stack.audit.rules import Violation


def secret_violations(file: Path, secrets: Mapping[str, str]) -> Iterator[Violation]:
    if not secrets or not file.stat().st_size:
        return
    with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, prot=mmap.PROT_READ) as content:
        for secret, setting in secrets.items():
            if content.find(os.fsencode(secret)) >= 0:
                yield "secret", f"holds a secret from {setting}"
