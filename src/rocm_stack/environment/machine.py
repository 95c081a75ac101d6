"""What `install` picks for this machine's GPUs, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from rocm_doctor.environment.detect import wanted
from rocm_doctor.machine.access import denied
from rocm_doctor.machine.host import Host, unlisted_cards, why_no_gpu
from rocm_doctor.machine.topology import Gpu
from rocm_doctor.results import Result
from rocm_stack.config.variants import Variants

_CHECK = "install"


@dataclass(frozen=True)
class Choice:
    rocm: str
    targets: list[str]
    notes: list[str]


def choose(variants: Variants, rocm: str | None, gpus: Sequence[Gpu], host: Host) -> Choice:
    """A GPU that cannot be opened still gets its package, since access is easily put right."""
    rocm = rocm or variants.best_rocm([gpu.target for gpu in wanted(gpus)])
    built = [gpu for gpu in gpus if gpu.target in variants.targets_of(rocm)]
    chosen = wanted(built)
    notes = [
        f"Found {gpu}." if gpu in chosen else f"Leaving out {gpu}: {_why_not(variants, rocm, gpu)}"
        for gpu in gpus
    ]
    problems = unlisted_cards(_CHECK, host, gpus) if gpus else [why_no_gpu(_CHECK, host)]
    problems += [denied(_CHECK, str(gpu), gpu.denial) for gpu in chosen if gpu.denial]
    notes += map(_sentence, problems)
    if targets := list(dict.fromkeys(str(gpu.target) for gpu in chosen)):
        notes.append(f"Installing for {', '.join(targets)} with ROCm {rocm}.")
    else:
        targets = variants.select_gfx(None, rocm)
        notes.append(f"Installing for the default target, {targets[0]}. Pass --gfx for another.")
    return Choice(rocm, targets, notes)


def _why_not(variants: Variants, rocm: str, gpu: Gpu) -> str:
    if gpu.target is None:
        return "the driver does not name its target. Update the Linux kernel, or pass --gfx."
    versions = target.rocm if (target := variants.targets.get(gpu.target)) else ()
    if rocm in versions:
        return f"it is integrated, and there is a discrete GPU. To add it, pass --gfx {gpu.target}."
    if versions:
        return f"ROCm {rocm} has no packages for it. For those, pass --rocm {versions[-1]}."
    return "no ROCm version here has packages for it."


def _sentence(result: Result) -> str:
    text = result.cause_and_fix()
    return text[0].upper() + text[1:]
