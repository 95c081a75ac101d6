"""The table of gfx targets, as the package ships it."""

import difflib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rocm_vgpu.errors import LaunchError

# The runtime accepts render nodes 128 to 255.
MAX_GPUS = 128
# What amdgpu calls every chip that describes itself to the driver.
_UNNAMED_ASIC = "ip discovery"


@dataclass(frozen=True)
class Target:
    name: str
    machine: int
    asic: str
    family: int
    device_id: int
    vram_mib: int
    simds: int
    arrays: int
    revision: int = 0
    vgpr_kib: int = 256
    dies: int = 1
    features: Sequence[str] = ()
    gfx_target_version: int | None = None  # What the driver reports, if not the truth.
    svm: int = 0  # 1 if it offers shared virtual memory.

    @property
    def vram_bytes(self) -> int:
        return self.vram_mib << 20

    @property
    def version(self) -> int:
        """As KFD writes it: 90010 for gfx90a."""
        digits = self.name.removeprefix("gfx")
        return int(digits[:-2]) * 10000 + int(digits[-2], 16) * 100 + int(digits[-1], 16)


def parse_table(text: str) -> dict[str, Target]:
    return {name: _target(name, row) for name, row in json.loads(text)["targets"].items()}


def _target(name: str, row: Mapping[str, Any]) -> Target:
    features = [*["integrated"] * row.get("integrated", False), *row["node"].get("features", ())]
    asic = row.get("asics", [_UNNAMED_ASIC])[0]
    return Target(name, row["machine"], asic, **row["node"] | {"features": features})


def select(request: str, table: Mapping[str, Target]) -> list[Target]:
    """One GPU for each name in `request`, in order; a name may repeat."""
    names = re.findall(r"[^,;\s]+", request.lower())
    known = ", ".join(table)
    if not 0 < len(names) <= MAX_GPUS:
        raise LaunchError(f"--gfx names {len(names)} GPUs.", f"name 1 to {MAX_GPUS} of {known}")
    for name in names:
        if name not in table:
            close = difflib.get_close_matches(name, table, n=1)
            hint = f" (did you mean {close[0]}?)" if close else ""
            raise LaunchError(f"there is no virtual {name}{hint}.", f"choose from {known}")
    return [table[name] for name in names]
