"""What stands between one GPU and this environment's ROCm."""

from collections.abc import Iterator, Mapping, Sequence

from rocm_doctor.environment.installation import Installation
from rocm_doctor.machine import failed_gpus
from rocm_doctor.machine.access import denied
from rocm_doctor.machine.topology import NODES, Gpu
from rocm_doctor.machine.visibility import hidden
from rocm_doctor.results import Result
from rocm_doctor.targets import row_of, version_of

# Not the check of the listing, so that a listed GPU never counts as a finding's pass.
CHECK = "gpu"


def obstacles(
    installation: Installation, gpu: Gpu, gpus: Sequence[Gpu], variables: Mapping[str, str]
) -> list[Result]:
    """All of them. One has failed if something is broken, and is a skip if it is only lacking."""
    results = [*_unreachable(installation, gpu, gpus), *_unfit(installation, gpu)]
    if gpu.target and gpu.address:
        name = failed_gpus.name_of(gpu.target, gpu.address)
        results += filter(None, [failed_gpus.refusal(CHECK, installation.prefix, name, variables)])
    others = opened(installation, gpus)
    if gpu in others and (result := hidden(CHECK, gpu, others, variables)):
        results.append(result)
    return results


def opened(installation: Installation, gpus: Sequence[Gpu]) -> list[Gpu]:
    """The GPUs that the runtime opens. It numbers them as if there were no others."""
    return [gpu for gpu in gpus if not gpu.denial and not _is_left_out(installation, gpu)]


def _is_left_out(installation: Installation, gpu: Gpu) -> bool:
    """rocm-compat hides from the runtime each GPU on which it would die."""
    return (gpu.complete and gpu.target is None) or _is_too_old(installation, gpu)


def _is_too_old(installation: Installation, gpu: Gpu) -> bool:
    """ROCm 7 dropped the kind of doorbell that the chips before gfx900 have."""
    runtime = installation.manifests.get("rocr-runtime")
    dropped = runtime is not None and not runtime.version.startswith("6.")
    return dropped and gpu.target is not None and version_of(gpu.target)[0] < 9


def _unreachable(installation: Installation, gpu: Gpu, gpus: Sequence[Gpu]) -> Iterator[Result]:
    if gpu.denial:
        # A denial of /dev/kfd is every GPU's, and reads the same so that it is told once.
        shared = len(gpus) > 1 and all(other.denial == gpu.denial for other in gpus)
        yield denied(CHECK, "any GPU" if shared else str(gpu), gpu.denial)
    for other in gpus:
        matters = not gpu.denial and not _is_left_out(installation, other)
        if matters and other.denial and other.denial.stops_runtime:
            yield denied(CHECK, f"{other}, without which ROCm starts no GPU", other.denial)
        if not other.complete:
            message = f"/{NODES}/{other.node}/properties is incomplete, so ROCm starts no GPU."
            fix = "look for amdgpu errors in `sudo dmesg` and reboot; if it stays, update Linux"
            yield Result(CHECK, "failed", "bad-topology", message, fix)


def _unfit(installation: Installation, gpu: Gpu) -> Iterator[Result]:
    if gpu.target is None:
        if gpu.complete:
            message = (
                f"the amdgpu driver is too old to name the target of {gpu}, so it is left out."
            )
            yield Result(CHECK, "skipped", "unknown-target", message, "update the Linux kernel")
        return
    row, fix = row_of(gpu.target), installation.fix_for(gpu.target)
    if _is_too_old(installation, gpu):
        message = (
            f"{gpu} is too old for ROCm 7. This environment leaves it out; every other ROCm 7 "
            "on this machine, such as PyTorch's, finds no GPU at all while it is there."
        )
        way_out = "remove the card, or give their container only the other GPUs' render nodes"
        yield Result(CHECK, "failed", "legacy-gpu", message, f"{fix}; for the others, {way_out}")
    elif not row.rocm:
        yield Result(CHECK, "skipped", "unsupported-gpu", f"{gpu} is not supported.", fix)
    elif broken := [name for name in installation.unreadable if name.endswith(f"-{gpu.target}")]:
        yield from (installation.unreadable[name]._replace(check=CHECK) for name in broken)
    elif fix:
        yield Result(
            CHECK, "skipped", "no-kernels", f"{gpu} has no kernels in this environment.", fix
        )
    if (need := row.driver_need) and gpu.complete:
        # The interface's version is unknown, not old, when /dev/kfd would not tell.
        unknown = need.at_least if need.property == "interface" else 0
        if gpu.properties.get(need.property, unknown) < need.at_least:
            message = f"the amdgpu driver is too old for {gpu}: {need.otherwise}."
            fix = f"update the Linux kernel to at least {need.linux}; in a container, the host's"
            yield Result(CHECK, "failed", "driver-too-old", message, fix)
