"""The environment variables that steer ROCm, and what the self-test does with them."""

import re
from collections.abc import Iterable, Mapping

ROCR_FILTER = "ROCR_VISIBLE_DEVICES"
_HIP_FILTERS = ("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")
_OVERRIDES = ("HSA_OVERRIDE_", "ROCBLAS_")
COPY_ENGINES = "HSA_ENABLE_SDMA"
# What ROCm, its compiler, ggml or the dynamic loader may read.
_STEERING = re.compile(
    r"(HSA|HIP|ROC|AMD_|GPU_|DEBUG_(CLR|HIP)_|TENSILE_|GGML_|LLVM_|CLANG_|LD_)\w*|C(_INCLUDE_)?PATH"
)
# These choose the GPUs and the folders, or are a cure.
_TRUSTED = re.compile(rf"\w+_VISIBLE_DEVICES|ROCM_STACK_\w+|AMD_COMGR_CACHE(_DIR)?|{COPY_ENGINES}")
_VIRTUAL_DRIVER = "/librocm-vgpu.so"


def overrides(variables: Mapping[str, str]) -> list[str]:
    return sorted(name for name in variables if name.startswith(_OVERRIDES))


def without_overrides(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if not name.startswith(_OVERRIDES)}


def preloads(variables: Mapping[str, str]) -> list[str]:
    return list(filter(None, re.split("[: ]", variables.get("LD_PRELOAD", ""))))


def without_suspects(variables: Mapping[str, str]) -> dict[str, str]:
    """Without all that could make a sound GPU fail the self-test."""
    kept = {
        name: value
        for name, value in variables.items()
        if not _STEERING.fullmatch(name) or _TRUSTED.fullmatch(name)
    }
    drivers = [entry for entry in preloads(variables) if entry.endswith(_VIRTUAL_DRIVER)]
    return kept | {"LD_PRELOAD": ":".join(drivers)}


def suspects(variables: Mapping[str, str]) -> list[str]:
    kept = without_suspects(variables)
    names = without_overrides(variables).keys() - kept.keys()
    return sorted(names | ({"LD_PRELOAD"} if preloads(variables) != preloads(kept) else set()))


def device_filters(variables: Mapping[str, str]) -> list[str]:
    return [name for name in (ROCR_FILTER, *_HIP_FILTERS) if name in variables]


def hip_filter(variables: Mapping[str, str]) -> str | None:
    """The one that HIP reads: the first that is set, even to nothing."""
    return next((name for name in _HIP_FILTERS if name in variables), None)


def only_devices(variables: Mapping[str, str], indexes: Iterable[int]) -> dict[str, str]:
    """The variables under which HIP sees nothing but these of its present devices, in order."""
    name = hip_filter(variables)
    entries = list(dict.fromkeys(variables[name].split(","))) if name else []
    chosen = (entries[index] if index < len(entries) else str(index) for index in indexes)
    return {**variables, _HIP_FILTERS[0]: ",".join(chosen)}


def shown(variables: Mapping[str, str], name: str) -> str:
    """NAME=value on one line of a report. A GPU's UUID is its serial number, so it is left out."""
    value = re.sub(r"(?i)\b(GPU|MIG)-[0-9a-f-]+", r"\1-...", variables[name])
    return f"{name}={value}" if re.fullmatch(r"[\w.,-]+", value, re.ASCII) else f"{name}={value!a}"
