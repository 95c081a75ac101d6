"""The PCI bus in sysfs, and the DRM devices on it."""

from rocm_vgpu.chip import AMD
from rocm_vgpu.machine import Gpu, Link, Machine, Tree

_ROOT = "/sys/devices/pci0000:00"
_DRIVER = "/sys/bus/pci/drivers/amdgpu"
_HOST_BRIDGE, _VGA, _DISPLAY, _AUDIO = 0x060000, 0x030000, 0x038000, 0x040300
# Instinct cards have no outputs, so neither VGA nor sound.
_HEADLESS = {"gfx908", "gfx90a", "gfx942"}
_REVISION = 0xC1


def files(machine: Machine) -> Tree:
    tree = _function("0000:00:00.0", 0x1022, 0x14D8, _HOST_BRIDGE)
    for gpu in machine.gpus:
        if gpu.is_on_bus:
            tree.update(_card(gpu))
    return tree


def _card(gpu: Gpu) -> Tree:
    slot = f"0000:{gpu.bus:02x}:00"
    if gpu.target.name in _HEADLESS:
        tree = _function(f"{slot}.0", AMD, gpu.target.device_id, _DISPLAY)
    else:
        tree = _function(f"{slot}.0", AMD, gpu.target.device_id, _VGA)
        tree |= _function(f"{slot}.1", AMD, 0xAB30, _AUDIO)
    return tree | _binding(f"{slot}.0", gpu) if gpu.has_driver else tree


def _function(address: str, vendor: int, device: int, kind: int) -> Tree:
    folder = f"{_ROOT}/{address}"
    return {
        f"/sys/bus/pci/devices/{address}": Link(folder),
        f"{folder}/vendor": f"{vendor:#06x}\n",
        f"{folder}/device": f"{device:#06x}\n",
        f"{folder}/revision": f"{_REVISION:#04x}\n",
        f"{folder}/class": f"{kind:#08x}\n",
    }


def _binding(address: str, gpu: Gpu) -> Tree:
    folder, vram = f"{_ROOT}/{address}", gpu.target.vram_bytes
    tree: Tree = {
        "/sys/module/amdgpu/initstate": "live\n",
        f"{_DRIVER}/{address}": Link(folder),
        f"{folder}/driver": Link(_DRIVER),
        f"{folder}/mem_info_vram_total": f"{vram}\n",
        f"{folder}/mem_info_vram_used": f"{vram if 'memory-full' in gpu.faults else 0}\n",
    }
    for kind, minor in (("card", gpu.index), ("renderD", gpu.render_minor)):
        node = f"{folder}/drm/{kind}{minor}"
        tree[f"{node}/dev"] = f"226:{minor}\n"
        tree[f"{node}/device"] = Link(folder)
        tree[f"/sys/class/drm/{kind}{minor}"] = Link(node)
    return tree
