"""The GPUs that the kernel driver (KFD) lists, read without loading ROCm."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

NODES = "sys/class/kfd/kfd/topology/nodes"


@dataclass(frozen=True)
class Denial:
    """Why a device file cannot be opened."""

    device: str
    reason: str
    absent: bool


@dataclass(frozen=True)
class Gpu:
    node: int
    target: str | None  # Old kernels do not say.
    denial: Denial | None

    def __str__(self) -> str:
        return f"{self.target or 'the GPU'} (node {self.node})"


def parse_properties(text: str) -> dict[str, int]:
    pairs = (re.fullmatch(r"(\w+) +([0-9]{1,20})", line.strip()) for line in text.split("\n"))
    return {pair[1]: int(pair[2]) for pair in pairs if pair}


def target_name(version: int) -> str | None:
    """90010 is gfx90a: the minor version and the stepping are written in hex."""
    return f"gfx{version // 10000}{version // 100 % 100:x}{version % 100:x}" if version else None


def read_gpus(root: Path = Path("/")) -> list[Gpu]:
    try:
        names = [node.name for node in (root / NODES).iterdir()]
    except OSError:
        return []
    gpus = []
    for node in sorted(int(name) for name in names if name.isdecimal()):
        try:
            text = (root / NODES / str(node) / "properties").read_text(errors="replace")
        except OSError:
            continue  # A container is refused the nodes of GPUs that it was not given.
        properties = parse_properties(text)
        if properties.get("simd_count"):
            render_node = f"dev/dri/renderD{properties.get('drm_render_minor', 0)}"
            denial = _denial(root, "dev/kfd") or _denial(root, render_node)
            gpus.append(Gpu(node, target_name(properties.get("gfx_target_version", 0)), denial))
    return gpus


def _denial(root: Path, device: str) -> Denial | None:
    # Only opening tells: a device cgroup refuses what the permission bits allow.
    try:
        os.close(os.open(root / device, os.O_RDWR))
    except OSError as error:
        return Denial(f"/{device}", str(error.strerror), isinstance(error, FileNotFoundError))
    return None
