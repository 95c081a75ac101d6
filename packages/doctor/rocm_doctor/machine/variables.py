"""The environment variables that choose the GPUs, and the preloaded libraries."""

import re
from collections.abc import Iterable, Mapping

ROCR_FILTER = "ROCR_VISIBLE_DEVICES"
_HIP_FILTERS = ("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")


def preloads(variables: Mapping[str, str]) -> list[str]:
    return list(filter(None, re.split("[: ]", variables.get("LD_PRELOAD", ""))))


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
