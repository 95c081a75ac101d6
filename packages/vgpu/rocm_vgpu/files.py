"""Every file that describes a virtual machine, and the settings of its driver."""

import errno
from collections.abc import Iterable, Mapping

from rocm_vgpu import pci, topology
from rocm_vgpu.machine import Gpu, Machine, Tree
from rocm_vgpu.targets import Target

_MARKERS = {"container": "/.dockerenv", "wsl": "/dev/dxg"}


def of(machine: Machine, known: Iterable[Target]) -> Tree:
    devices = _devices(machine)
    return {
        "/settings": _settings(machine, known, devices),
        **dict.fromkeys(devices, ""),
        **{path: "" for fault, path in _MARKERS.items() if fault in machine.faults},
        **pci.files(machine),
        **(topology.files(machine) if machine.has_driver else {}),
    }


def _devices(machine: Machine) -> dict[str, int]:
    """The device files, each with the errno that opening it gives, or 0."""
    devices = {
        f"/dev/dri/renderD{gpu.render_minor}": _refusal(gpu.faults, "render-denied")
        for gpu in machine.gpus
        if gpu.has_driver and "no-render-node" not in gpu.faults
    }
    if machine.has_driver and "no-kfd" not in machine.faults:
        devices["/dev/kfd"] = _refusal(machine.faults, "no-access")
    return devices


def _refusal(faults: frozenset[str], denying: str) -> int:
    # The kernel looks at the permission bits before it asks the cgroup.
    if denying in faults:
        return errno.EACCES
    return errno.EPERM if "not-granted" in faults else 0


def _settings(machine: Machine, known: Iterable[Target], devices: Mapping[str, int]) -> str:
    """What driver/settings.cpp reads. Records end in NUL, which no path can hold."""
    records = [f"execute {machine.execute:d}", f"group {machine.device_group}"]
    records.append(f"max-instructions {machine.max_instructions}")
    records.append(f"wave-order {machine.wave_order}")
    records += [f"refuse {error} {path}" for path, error in devices.items() if error]
    records += [f"target {target.machine} {target.name}" for target in known]
    for gpu in machine.gpus:
        if gpu.has_readable_node:
            records += _gpu_records(gpu)
    if machine.trace:
        records.append(f"trace {machine.trace}")
    return "".join(f"{record}\0" for record in records)


def _gpu_records(gpu: Gpu) -> list[str]:
    target = gpu.target
    return [
        f"gpu {gpu.index} {gpu.gpu_id} {gpu.render_minor} {target.machine} {target.version} "
        f"{target.family} {target.vram_bytes} {target.name}",
        *(f"feature {feature}" for feature in target.features),
        *(f"fault {fault}" for fault in sorted(gpu.faults)),
    ]
