"""A virtual machine, and which parts of it its faults leave."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rocm_vgpu.targets import Target


@dataclass(frozen=True)
class Link:
    target: str


# Contents by the absolute path at which a program finds them.
Tree = dict[str, str | Link]


@dataclass(frozen=True)
class Gpu:
    index: int
    target: Target
    faults: frozenset[str]

    @property
    def gpu_id(self) -> int:
        return 1000 + self.index

    @property
    def bus(self) -> int:
        return 3 + self.index

    @property
    def render_minor(self) -> int:
        return 128 + self.index

    @property
    def is_on_bus(self) -> bool:
        return self.faults.isdisjoint({"no-gpu", "wsl"})

    @property
    def has_driver(self) -> bool:
        return self.is_on_bus and "no-driver" not in self.faults

    @property
    def has_node(self) -> bool:
        return self.has_driver and "no-node" not in self.faults

    @property
    def has_readable_node(self) -> bool:
        return self.has_node and self.faults.isdisjoint({"unreadable-node", "not-granted"})


@dataclass(frozen=True)
class Machine:
    gpus: Sequence[Gpu]
    device_group: int
    cpu_cores: int
    memory_bytes: int
    execute: bool
    wave_order: str
    max_instructions: int
    trace: Path | None
    faults: frozenset[str]

    @property
    def has_driver(self) -> bool:
        """KFD is part of amdgpu, which is loaded for the first card that it drives."""
        return any(gpu.has_driver for gpu in self.gpus)
