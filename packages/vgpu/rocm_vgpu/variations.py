"""`--node [GPU:]KEY=VALUE,...`: another card than the one in the target's row."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rocm_vgpu.errors import LaunchError
from rocm_vgpu.targets import Target

# The width of each in the driver's interface.
BITS = {"family": 32, "revision": 4, "device_id": 16, "gfx_target_version": 32, "svm": 1}


@dataclass(frozen=True)
class Variation:
    values: Mapping[str, int]
    gpu: int | None = None  # None: every GPU.


def parse(text: str, gpu_count: int) -> Variation:
    gpu, colon, pairs = (part.strip() for part in text.lower().rpartition(":"))
    if colon and (not re.fullmatch(r"[0-9]{1,9}", gpu) or int(gpu) >= gpu_count):
        raise LaunchError(
            f"there is no GPU {gpu!r} for --node.",
            f"before the colon, give one position in --gfx, from 0 to {gpu_count - 1}",
        )
    return Variation(dict(map(_pair, pairs.split(","))), int(gpu) if colon else None)


def applied(target: Target, gpu: int, variations: Iterable[Variation]) -> Target:
    for variation in variations:
        if variation.gpu in (None, gpu):
            values: dict[str, Any] = dict(variation.values)
            target = replace(target, **values)
    return target


def _pair(text: str) -> tuple[str, int]:
    key, _, value = (part.strip() for part in text.partition("="))
    if key not in BITS:
        raise LaunchError(
            f"--node has no key {key!r}.", f"give KEY=VALUE, with one of {', '.join(BITS)}"
        )
    if re.fullmatch(r"[0-9]{1,10}|0x[0-9a-f]{1,8}", value):
        number = int(value, 16 if "x" in value else 10)
        if number < 1 << BITS[key]:
            return key, number
    raise LaunchError(
        f"{value!r} is no {key}.",
        f"give a number from 0 to {(1 << BITS[key]) - 1}, in decimal or after 0x",
    )
