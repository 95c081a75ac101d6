"""Why the driver lists no GPU, or not every card."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rocm_doctor.machine.access import CONTAINER_OPTIONS, GRANT, in_container
from rocm_doctor.machine.cards import Card, read_cards
from rocm_doctor.machine.sysfs import read_text
from rocm_doctor.machine.topology import Gpu, unreadable_nodes
from rocm_doctor.results import Result, counted


@dataclass(frozen=True)
class Host:
    wsl: bool = False
    container: bool = False
    cards: Sequence[Card] = ()
    unreadable_nodes: int = 0


def read_host(root: Path = Path("/")) -> Host:
    kernel = read_text(root / "proc/sys/kernel/osrelease")
    wsl = os.access(root / "dev/dxg", os.F_OK) or "microsoft" in kernel.lower()
    return Host(wsl, in_container(root), read_cards(root), unreadable_nodes(root))


def why_no_gpu(check: str, host: Host) -> Result:
    if host.wsl:
        message = "WSL2 is not supported: it offers GPUs as /dev/dxg, and this ROCm needs /dev/kfd."
        fix = "run the stack on native Linux, or use AMD's own ROCm packages for WSL"
        return Result(check, "skipped", "wsl", message, fix)
    if host.unreadable_nodes:
        listed = f"the driver lists {counted(host.unreadable_nodes, 'GPU', 'GPUs')}"
        if host.container:
            message = f"{listed} that this container was not given."
            return Result(check, "skipped", "container-no-device", message, CONTAINER_OPTIONS)
        message = f"{listed} that this job or service was not granted."
        return Result(check, "skipped", "not-granted", message, GRANT)
    if host.cards:
        return _idle(check, min(host.cards, key=_has_other_driver), host)
    if host.container:
        message = "no AMD GPU is visible in this container."
        return Result(
            check, "skipped", "no-gpu", message, f"if the host has one, {CONTAINER_OPTIONS}"
        )
    return Result(check, "skipped", "no-gpu", "no AMD GPU was found, not even on the PCI bus.")


def unlisted_cards(check: str, host: Host, gpus: Sequence[Gpu]) -> list[Result]:
    """The cards that the driver should list beside these GPUs, and does not."""
    if host.unreadable_nodes or not all(gpu.address for gpu in gpus):
        return []  # There is no telling which cards those nodes are.
    # A partitioned card's nodes differ in the address's last digit.
    listed = {str(gpu.address)[:-1] for gpu in gpus}
    cards = [card for card in host.cards if card.address[:-1] not in listed]
    return [_idle(check, card, host) for card in cards if not _has_other_driver(card)]


def _has_other_driver(card: Card) -> bool:
    return card.driver not in (None, "amdgpu")


def _idle(check: str, card: Card, host: Host) -> Result:
    if card.driver is None:
        kind, cause = "no-driver", "the amdgpu driver is not loaded for it"
        fix = (
            "sudo modprobe amdgpu; if it stays away, look for nomodeset in /proc/cmdline and "
            "a blacklist in /etc/modprobe.d, and update the Linux kernel and linux-firmware"
        )
    elif card.driver == "amdgpu":
        kind, cause = "no-kfd-node", "amdgpu offers it for graphics only (it has no KFD node)"
        fix = (
            'read `sudo dmesg | grep -i kfd`; for "PCI rejects atomics", move the card to a slot '
            "wired to the CPU; else update Linux (built with CONFIG_HSA_AMD) and linux-firmware"
        )
    else:
        kind, cause = "other-driver", f"its driver is {card.driver}, not amdgpu"
        fix = (
            "none; the cards that the radeon driver runs are too old for ROCm"
            if card.driver == "radeon"
            else f"take it from {card.driver} (see /etc/modprobe.d and /proc/cmdline), and reboot"
        )
    place = "on the container's host: " if host.container else ""
    return Result(check, "skipped", kind, f"{card} is present, but {cause}.", place + fix)
