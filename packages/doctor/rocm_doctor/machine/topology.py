"""The GPUs that the kernel driver (KFD) lists, read without loading ROCm."""

import fcntl
import re
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rocm_doctor.machine.access import KFD, Denial, read_denial
from rocm_doctor.machine.cards import read_free_memory, read_name
from rocm_doctor.machine.pci_ids import target_of_device
from rocm_doctor.machine.sysfs import entries, read_text
from rocm_doctor.targets import row_of

NODES = "sys/class/kfd/kfd/topology/nodes"
_VIDEO_HEAPS = (1, 2)
_GET_VERSION = 0x80084B01


@dataclass(frozen=True)
class Gpu:
    node: int
    target: str | None  # None if the kernel reports none, and ROCm does not know the PCI id.
    denial: Denial | None
    name: str | None = None
    memory: int | None = None
    address: str | None = None
    complete: bool = True
    earlier_cpus: int = 1
    free_memory: int | None = None
    # They hold the card's serial number, so they are never shown.
    properties: Mapping[str, int] = field(default_factory=dict, hash=False, repr=False)

    def __str__(self) -> str:
        name = f"{self.name}, " if self.name else ""
        return f"{self.target or 'the GPU'} ({name}node {self.node})"


def parse_properties(text: str) -> dict[str, int]:
    pairs = (re.fullmatch(r"(\w+) +([0-9]{1,20})", line.strip()) for line in text.split("\n"))
    return {pair[1]: int(pair[2]) for pair in pairs if pair}


def target_name(version: int) -> str | None:
    """90010 is gfx90a: the minor version and the stepping are written in hex."""
    major, minor, stepping = version // 10000, version // 100 % 100, version % 100
    # KFD begins at gfx700, so a smaller number was cut short.
    return f"gfx{major}{minor:x}{stepping:x}" if major >= 7 and max(minor, stepping) < 16 else None


def read_gpus(root: Path = Path("/")) -> list[Gpu]:
    gpus, cpus = [], 0
    for folder, properties in _nodes(root).items():
        if properties.get("simd_count"):
            gpus.append(_gpu(root, folder, properties, cpus))
        elif properties:
            cpus += 1
    return gpus


def unreadable_nodes(root: Path) -> int:
    """A container or a job is refused the nodes of the GPUs that it was not given."""
    return sum(not properties for properties in _nodes(root).values())


def _nodes(root: Path) -> dict[Path, dict[str, int]]:
    folders = [folder for folder in entries(root / NODES) if folder.name.isdecimal()]
    folders.sort(key=lambda folder: int(folder.name))
    return {folder: parse_properties(read_text(folder / "properties")) for folder in folders}


def _gpu(root: Path, folder: Path, properties: Mapping[str, int], cpus: int) -> Gpu:
    version, device = (properties.get(key, 0) for key in ("gfx_target_version", "device_id"))
    target = target_of_device(device, version) or target_name(version)
    minor, address = properties.get("drm_render_minor"), _pci_address(properties)
    name = read_name(root, address or "", device)
    return Gpu(
        node=int(folder.name),
        target=target,
        denial=read_denial(root, [KFD, f"dev/dri/renderD{minor}"] if minor else [KFD]),
        name=name or next((f"{card} or similar" for card in row_of(target).cards), None),
        memory=_memory(folder),
        address=address,
        complete=bool(minor),
        earlier_cpus=cpus,
        free_memory=read_free_memory(root, address) if address else None,
        properties={**properties, **_interface(root)},
    )


def _pci_address(properties: Mapping[str, int]) -> str | None:
    if (place := properties.get("location_id")) is None:
        return None
    return f"{properties.get('domain', 0):04x}:{place >> 8:02x}:{place >> 3 & 31:02x}.{place & 7}"


def _memory(folder: Path) -> int | None:
    files = (bank / "properties" for bank in entries(folder / "mem_banks"))
    banks = [parse_properties(read_text(file)) for file in files]
    video = [bank for bank in banks if bank.get("heap_type") in _VIDEO_HEAPS]
    return sum(bank.get("size_in_bytes", 0) for bank in video) or None


def _interface(root: Path) -> dict[str, int]:
    """The version of the driver's interface, as one more property: 104 is 1.4."""
    try:
        with (root / KFD).open("r+b", buffering=0) as device:
            major, minor = struct.unpack("II", fcntl.ioctl(device, _GET_VERSION, bytes(8)))
    except OSError:
        return {}
    return {"interface": 100 * major + minor}
