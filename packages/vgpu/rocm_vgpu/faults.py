"""What `--fault NAME[=GPU]` can break."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from rocm_vgpu.errors import LaunchError

OF_THE_MACHINE = {
    "no-access": "/dev/kfd is there, but permission is denied",
    "no-kfd": "/dev/kfd is absent",
    "container": "/.dockerenv is there",
    "wsl": "there is /dev/dxg, and neither an AMD card nor KFD",
}
OF_A_GPU = {
    "no-render-node": "the render node is absent",
    "render-denied": "the render node is there, but permission is denied",
    "not-granted": "a device cgroup refuses the GPU; with no =GPU, /dev/kfd too",
    "no-gpu": "the card is not in the machine",
    "no-driver": "the card is on the PCI bus, with no driver",
    "no-node": "amdgpu drives the card, but KFD has no node for it",
    "old-kernel": "the node gives neither its target nor cwsr_size",
    "no-cwsr": "the node gives no cwsr_size",
    "unreadable-node": "reading the node's files is not permitted",
    "partial-node": "the node's properties are cut short",
    "memory-full": "allocations of video memory fail",
    "hang": "a dispatch never completes",
    "crash": "a dispatch ends the process with SIGSEGV",
    "wrong-result": "each kernel stores one wrong value",
    "peer-copy": "direct copies to and from other GPUs are corrupted",
    "copy-engine-hang": "a large copy to or from the host hangs, unless HSA_ENABLE_SDMA=0",
    "copy-engine-corrupt": "such a copy gets one byte wrong, unless HSA_ENABLE_SDMA=0",
    "peer-engine-corrupt": "the same, for a large copy between GPUs",
}
EFFECTS = OF_THE_MACHINE | OF_A_GPU


@dataclass(frozen=True)
class Fault:
    name: str
    gpu: int | None = None  # None: every GPU, or the machine.


def parse(text: str, gpu_count: int) -> Fault:
    name, equals, gpu = (part.strip() for part in text.lower().partition("="))
    if name not in EFFECTS:
        close = difflib.get_close_matches(name, EFFECTS, n=1)
        hint = f" (did you mean {close[0]}?)" if close else ""
        raise LaunchError(
            f"there is no fault {name!r}{hint}.", f"give each --fault one of {', '.join(EFFECTS)}"
        )
    if not equals:
        return Fault(name)
    if name in OF_THE_MACHINE:
        raise LaunchError(f"{name} is a fault of the machine, not of one GPU.", f"--fault {name}")
    if not re.fullmatch(r"[0-9]{1,9}", gpu) or int(gpu) >= gpu_count:
        raise LaunchError(
            f"there is no GPU {gpu!r} for the fault {name}.",
            f"after the =, give one position in --gfx, from 0 to {gpu_count - 1}",
        )
    return Fault(name, int(gpu))


def names_for(gpu: int | None, faults: Iterable[Fault]) -> frozenset[str]:
    """The faults of that GPU; for None, those that were given with no GPU."""
    return frozenset(fault.name for fault in faults if fault.gpu in (None, gpu))
