"""The files that describe a virtual machine: KFD's topology, and the driver's settings."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rocm_vgpu import chip
from rocm_vgpu.targets import Target

FAULTS = {
    "hang": "a dispatch never completes",
    "no-access": "/dev/kfd is there, but permission is denied",
    "memory-full": "allocations of video memory fail",
}

_TOPOLOGY = "kfd/kfd/topology"
_HEAP_SYSTEM, _HEAP_VISIBLE_VRAM = 0, 1
_LINK_PCIE = 2

Properties = Mapping[str, int]


@dataclass(frozen=True)
class Gpu:
    index: int
    target: Target

    @property
    def node(self) -> int:
        return self.index + 1

    @property
    def gpu_id(self) -> int:
        return 1000 + self.index

    @property
    def render_minor(self) -> int:
        return 128 + self.index


@dataclass(frozen=True)
class Machine:
    gpus: Sequence[Gpu]
    cpu_cores: int
    memory_bytes: int
    execute: bool
    trace: Path | None
    faults: Sequence[str]


def files(machine: Machine, known: Iterable[Target]) -> dict[str, bytes]:
    """Contents by path, relative to the folder that the preloaded library is in."""
    texts = {
        "settings": _settings(machine, known),
        "dev/kfd": "",
        f"{_TOPOLOGY}/generation_id": "1\n",
        f"{_TOPOLOGY}/system_properties": _lines(
            {"platform_oem": 0, "platform_id": 0, "platform_rev": 0}
        ),
        **_cpu_node(machine),
    }
    for gpu in machine.gpus:
        texts[f"dev/dri/renderD{gpu.render_minor}"] = ""
        texts.update(_gpu_node(gpu, machine))
    return {path: os.fsencode(text) for path, text in texts.items()}


def _settings(machine: Machine, known: Iterable[Target]) -> str:
    """What driver/settings.cpp reads. Records end in NUL, which no path can hold."""
    records = [f"execute {machine.execute:d}"]
    records += [f"fault {fault}" for fault in machine.faults]
    records += [f"target {target.machine} {target.name}" for target in known]
    for gpu in machine.gpus:
        target = gpu.target
        records.append(
            f"gpu {gpu.gpu_id} {gpu.render_minor} {target.machine} {target.version} "
            f"{target.family} {target.vram_bytes} {target.name}"
        )
        records += [f"feature {feature}" for feature in target.features]
    if machine.trace:
        records.append(f"trace {machine.trace}")
    return "".join(f"{record}\0" for record in records)


def _cpu_node(machine: Machine) -> dict[str, str]:
    properties = {"cpu_cores_count": machine.cpu_cores, "simd_count": 0, "gfx_target_version": 0}
    parts = {
        "mem_banks": [_bank(_HEAP_SYSTEM, machine.memory_bytes)],
        "caches": [],
        "io_links": [_link(0, gpu.node, 20) for gpu in machine.gpus],
        "p2p_links": [],
    }
    return _node(0, 0, "", properties, parts)


def _gpu_node(gpu: Gpu, machine: Machine) -> dict[str, str]:
    first_simd = 0x8000_0000 + 0x1000 * gpu.index
    properties = {
        "cpu_cores_count": 0,
        "simd_id_base": first_simd,
        "vendor_id": 0x1002,
        "location_id": (3 + gpu.index) << 8,
        "domain": 0,
        "drm_render_minor": gpu.render_minor,
        "unique_id": gpu.gpu_id,
        "max_slots_scratch_cu": 32,
        "max_engine_clk_fcompute": 2000,
        "local_mem_size": 0,
        "fw_version": 1000,
        "num_cp_queues": 8,
        # With no copy engines the runtime copies with kernels, so one kind of queue is enough.
        "num_sdma_engines": 0,
        "num_sdma_xgmi_engines": 0,
        **chip.properties(gpu.target),
    }
    parts = {
        "mem_banks": [_bank(_HEAP_VISIBLE_VRAM, gpu.target.vram_bytes)],
        "caches": [_cache(first_simd, 1, 32), _cache(first_simd, 2, 4096)],
        "io_links": [_link(gpu.node, 0, 20)],
        "p2p_links": [_link(gpu.node, peer.node, 40) for peer in machine.gpus if peer != gpu],
    }
    return _node(gpu.node, gpu.gpu_id, f"Virtual {gpu.target.name}", properties, parts)


def _node(
    number: int,
    gpu_id: int,
    name: str,
    properties: Properties,
    parts: Mapping[str, Sequence[Properties]],
) -> dict[str, str]:
    folder = f"{_TOPOLOGY}/nodes/{number}"
    counts = {f"{kind}_count": len(entries) for kind, entries in parts.items()}
    return {
        f"{folder}/gpu_id": f"{gpu_id}\n",
        f"{folder}/name": f"{name}\n",
        f"{folder}/properties": _lines({**properties, **counts}),
        **{
            f"{folder}/{kind}/{index}/properties": _lines(entry)
            for kind, entries in parts.items()
            for index, entry in enumerate(entries)
        },
    }


def _bank(heap: int, size: int) -> Properties:
    return {"heap_type": heap, "size_in_bytes": size, "flags": 0, "width": 64, "mem_clk_max": 1000}


def _cache(first_simd: int, level: int, kib: int) -> Properties:
    return {
        "processor_id_low": first_simd,
        "level": level,
        "size": kib,
        "cache_line_size": 128,
        "type": 9,  # data, of a compute unit
    }


def _link(source: int, destination: int, weight: int) -> Properties:
    return {
        "type": _LINK_PCIE,
        "node_from": source,
        "node_to": destination,
        "weight": weight,
        "flags": 1,  # enabled
    }


def _lines(properties: Properties) -> str:
    return "".join(f"{key} {value}\n" for key, value in properties.items())
