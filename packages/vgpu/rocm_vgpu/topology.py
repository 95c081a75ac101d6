"""KFD's topology in sysfs."""

from collections.abc import Mapping, Sequence

from rocm_vgpu import chip
from rocm_vgpu.machine import Gpu, Link, Machine, Tree

_KFD = "/sys/devices/virtual/kfd/kfd"
_HEAP_SYSTEM, _HEAP_VISIBLE_VRAM = 0, 1
_LINK_PCIE = 2
# preload/paths.cpp lets this file be opened and fails every read, as KFD does under a cgroup.
_UNREADABLE = "/unreadable"
_SAVE_AREA = ("cwsr_size", "ctl_stack_size")
_LEFT_OUT = {"no-cwsr": _SAVE_AREA, "old-kernel": ("gfx_target_version", "num_xcc", *_SAVE_AREA)}

Properties = Mapping[str, int]


def files(machine: Machine) -> Tree:
    # Node 0 is the CPU, and a card with no node takes no number.
    nodes = dict(enumerate((gpu for gpu in machine.gpus if gpu.has_node), start=1))
    tree: Tree = {
        _UNREADABLE: "",
        "/sys/class/kfd/kfd": Link(_KFD),
        f"{_KFD}/topology/generation_id": "1\n",
        f"{_KFD}/topology/system_properties": _lines(
            {"platform_oem": 0, "platform_id": 0, "platform_rev": 0}
        ),
        **_cpu_node(machine, list(nodes)),
    }
    for number, gpu in nodes.items():
        node = _gpu_node(number, gpu, [peer for peer in nodes if peer != number])
        tree.update(node if gpu.has_readable_node else dict.fromkeys(node, Link(_UNREADABLE)))
    return tree


def _cpu_node(machine: Machine, gpu_nodes: Sequence[int]) -> dict[str, str]:
    properties = {"cpu_cores_count": machine.cpu_cores, "simd_count": 0, "gfx_target_version": 0}
    parts = {
        "mem_banks": [_bank(_HEAP_SYSTEM, machine.memory_bytes)],
        "caches": [],
        "io_links": [_link(0, node, 20) for node in gpu_nodes],
        "p2p_links": [],
    }
    return _node(0, 0, "", _as_the_kernel_has_them(properties, machine.faults), parts)


def _gpu_node(number: int, gpu: Gpu, peers: Sequence[int]) -> dict[str, str]:
    first_simd = 0x8000_0000 + 0x1000 * gpu.index
    properties = {
        "cpu_cores_count": 0,
        "simd_id_base": first_simd,
        **chip.properties(gpu.target),
        "vendor_id": chip.AMD,
        "location_id": gpu.bus << 8,
        "domain": 0,
        "drm_render_minor": gpu.render_minor,
        "hive_id": 0,
        "unique_id": gpu.gpu_id,
        "max_slots_scratch_cu": 32,
        "max_engine_clk_fcompute": 2000,
        "local_mem_size": 0,
        "fw_version": 1000,
        "num_cp_queues": 8,
        # With no copy engines the runtime copies with kernels, so one kind of queue is enough.
        "num_sdma_engines": 0,
        "num_sdma_xgmi_engines": 0,
    }
    parts = {
        "mem_banks": [_bank(_HEAP_VISIBLE_VRAM, gpu.target.vram_bytes)],
        "caches": [_cache(first_simd, 1, 32), _cache(first_simd, 2, 4096)],
        "io_links": [_link(number, 0, 20)],
        "p2p_links": [_link(number, peer, 40) for peer in peers],
    }
    known = _as_the_kernel_has_them(properties, gpu.faults)
    node = _node(number, gpu.gpu_id, gpu.target.asic, known, parts)
    if "partial-node" in gpu.faults:
        path = f"{_folder(number)}/properties"
        # In the middle of the last value before the ids, which is the target's if there is one.
        node[path] = node[path].partition("\ndevice_id ")[0][:-2]
    return node


def _as_the_kernel_has_them(properties: Properties, faults: frozenset[str]) -> Properties:
    left_out = {key for fault in faults for key in _LEFT_OUT.get(fault, ())}
    return {key: value for key, value in properties.items() if key not in left_out}


def _folder(number: int) -> str:
    return f"{_KFD}/topology/nodes/{number}"


def _node(
    number: int,
    gpu_id: int,
    name: str,
    properties: Properties,
    parts: Mapping[str, Sequence[Properties]],
) -> dict[str, str]:
    folder = _folder(number)
    counts = {f"{kind}_count": len(entries) for kind, entries in parts.items()}
    return {
        f"{folder}/gpu_id": f"{gpu_id}\n",
        f"{folder}/name": f"{name}\n",
        f"{folder}/properties": _lines({**counts, **properties}),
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
        "min_bandwidth": 0,
        "max_bandwidth": 0,
        "flags": 1,  # enabled
    }


def _lines(properties: Properties) -> str:
    return "".join(f"{key} {value}\n" for key, value in properties.items())
