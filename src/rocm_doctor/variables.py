"""The environment variables that steer ROCm, and what the self-test does with them."""

from collections.abc import Mapping

_OVERRIDES = ("HSA_OVERRIDE_", "ROCBLAS_")
_HIP_FILTERS = ("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")  # The first one that is set wins.


def overrides(variables: Mapping[str, str]) -> list[str]:
    return sorted(name for name in variables if name.startswith(_OVERRIDES))


def without_overrides(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if not name.startswith(_OVERRIDES)}


def device_filters(variables: Mapping[str, str]) -> list[str]:
    return [name for name in ("ROCR_VISIBLE_DEVICES", *_HIP_FILTERS) if name in variables]


def only_device(variables: Mapping[str, str], index: int) -> dict[str, str]:
    """The variables under which HIP sees nothing but what is now its device `index`."""
    chosen = next((variables[name] for name in _HIP_FILTERS if variables.get(name)), "")
    entries = list(dict.fromkeys(entry for entry in chosen.split(",") if entry))
    entry = entries[index] if index < len(entries) else str(index)
    return {**variables, "HIP_VISIBLE_DEVICES": entry}
