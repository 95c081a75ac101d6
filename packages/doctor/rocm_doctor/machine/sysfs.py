"""Reading the kernel's small files, any of which may be missing or refused."""

import re
from pathlib import Path

from rocm_doctor.machinery import raise_shortage


def read_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        raise_shortage(error)
        return ""


def read_hex(file: Path) -> int | None:
    number = re.fullmatch(r"0x[0-9a-f]+", read_text(file).strip())
    return int(number[0], 16) if number else None


def entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError as error:
        raise_shortage(error)
        return []
