"""Which GPUs the visibility variables leave to HIP. Its two layers each have their own syntax."""

import re
from collections.abc import Mapping, Sequence

from rocm_doctor.machine.topology import Gpu
from rocm_doctor.machine.variables import ROCR_FILTER, hip_filter, shown
from rocm_doctor.results import Result

_SPACES = " \t\n\v\f\r"
_C_NUMBER = re.compile(r"([+-]?)(?:0X([0-9A-F]+)|(0[0-7]*)|([1-9][0-9]{0,18}))")


class EmptyEntryError(Exception):
    """The runtime aborts the program when it comes to an empty entry."""


def visible(gpus: Sequence[Gpu], variables: Mapping[str, str]) -> list[Gpu]:
    """HIP's devices, in its order, given the GPUs that the runtime opens."""
    return _hip_choice(_rocr_choice(gpus, variables), variables)


def _rocr_choice(gpus: Sequence[Gpu], variables: Mapping[str, str]) -> list[Gpu]:
    if ROCR_FILTER not in variables:
        return list(gpus)
    chosen: list[Gpu] = []
    for entry in _entries(variables[ROCR_FILTER])[: len(gpus)]:
        if not (entry := entry.strip(_SPACES).upper()):
            raise EmptyEntryError
        if entry.startswith("GPU-"):
            named = [gpu for gpu in gpus if _has_uuid(gpu) and _uuid(gpu).upper().startswith(entry)]
        else:
            named = [gpu for index, gpu in enumerate(gpus) if index == _c_number(entry)]
        if len(named) != 1 or named[0] in chosen or entry == "GPU-":
            break
        chosen += named
    return chosen


def _hip_choice(gpus: Sequence[Gpu], variables: Mapping[str, str]) -> list[Gpu]:
    if (name := hip_filter(variables)) is None:
        return list(gpus)
    chosen = []
    for entry in _entries(variables[name]):
        if entry.startswith("GPU-"):
            named = [gpu for gpu in gpus if _uuid(gpu).startswith(entry)]
        else:
            named = [gpu for index, gpu in enumerate(gpus) if str(index) == entry]
        if not named:
            break
        chosen.append(named[0])
    return list(dict.fromkeys(chosen))


def _entries(text: str) -> list[str]:
    return text.removesuffix(",").split(",") if text else []


def _c_number(text: str) -> int | None:
    if not (number := _C_NUMBER.fullmatch(text)):
        return None
    sign, hexadecimal, octal, decimal = number.groups()
    return int(sign + (hexadecimal or octal or decimal), 16 if hexadecimal else 8 if octal else 10)


def _has_uuid(gpu: Gpu) -> bool:
    return bool(gpu.properties.get("unique_id"))


def _uuid(gpu: Gpu) -> str:
    return f"GPU-{gpu.properties['unique_id']:016x}" if _has_uuid(gpu) else "GPU-XX"


def hidden(
    check: str, gpu: Gpu, gpus: Sequence[Gpu], variables: Mapping[str, str]
) -> Result | None:
    """Names every variable that must go before HIP sees this one of the opened GPUs."""
    remaining, culprits = dict(variables), []
    try:
        while gpu not in visible(gpus, remaining):
            passes_rocr = gpu in _rocr_choice(gpus, remaining)
            culprits.append(str(hip_filter(remaining)) if passes_rocr else ROCR_FILTER)
            del remaining[culprits[-1]]
    except EmptyEntryError:
        message = f"{shown(variables, ROCR_FILTER)} has an empty entry, on which ROCm aborts."
        fix, details = f"unset {ROCR_FILTER}", {"hidden_by": [ROCR_FILTER]}
        return Result(check, "failed", "bad-device-list", message, fix, details)
    if not culprits:
        return None
    message = f"{gpu} is hidden by {' and '.join(shown(variables, name) for name in culprits)}."
    fix = f"unset {' '.join(culprits)}"
    if culprits == ["CUDA_VISIBLE_DEVICES"]:
        everything = ",".join(map(str, range(len(visible(gpus, remaining)))))
        fix += f"; if it is meant for NVIDIA cards, export HIP_VISIBLE_DEVICES={everything}"
    if culprits[0] != ROCR_FILTER and re.search(r"\S\s|\s\S", variables[culprits[0]]):
        message += " HIP stops reading the list at an entry with a space."
    return Result(check, "skipped", "hidden-gpu", message, fix, {"hidden_by": culprits})
