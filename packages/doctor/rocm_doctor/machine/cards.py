"""AMD's cards on the PCI bus, whether or not a driver runs them, and their names."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from rocm_doctor.machine.sysfs import entries, read_hex, read_text

DEVICES = "sys/bus/pci/devices"
_AMD = 0x1002
_GPU_CLASSES = (0x03, 0x12)  # Display controllers, and accelerators such as the MI300.
_NAME_LIST = "share/libdrm/amdgpu.ids"


@dataclass(frozen=True)
class Card:
    address: str
    name: str
    driver: str | None

    def __str__(self) -> str:
        return f"{self.name} (PCI {self.address})"


def read_cards(root: Path) -> list[Card]:
    cards = []
    for folder in entries(root / DEVICES):
        if read_hex(folder / "vendor") != _AMD:
            continue
        if (read_hex(folder / "class") or 0) >> 16 in _GPU_CLASSES:
            device = read_hex(folder / "device") or 0
            name = read_name(root, folder.name, device) or f"AMD device {device:04x}"
            cards.append(Card(folder.name, name, _driver(folder)))
    return cards


def read_name(root: Path, address: str, device: int) -> str | None:
    revision = read_hex(root / DEVICES / address / "revision")
    lists = (read_text(prefix / _NAME_LIST) for prefix in (Path(sys.prefix), root / "usr"))
    return next(filter(None, (find_name(text, device, revision) for text in lists)), None)


def read_free_memory(root: Path, address: str) -> int | None:
    folder = root / DEVICES / address
    total, used = (read_text(folder / f"mem_info_vram_{n}").strip() for n in ("total", "used"))
    known = total.isdecimal() and used.isdecimal() and int(total)
    return max(0, int(total) - int(used)) if known else None


def find_name(name_list: str, device: int, revision: int | None) -> str | None:
    """Several products share a device id, and only the revision tells them apart."""
    rows = re.findall(rf"\n{device:04X},\t([0-9A-F]{{2}}),\t([^\n]+)", name_list)
    names = {name for number, name in rows if int(number, 16) == revision}
    names = names or {name for _, name in rows}
    return str(names.pop()).strip() if len(names) == 1 else None


def _driver(folder: Path) -> str | None:
    try:
        return (folder / "driver").readlink().name
    except OSError:
        return None
