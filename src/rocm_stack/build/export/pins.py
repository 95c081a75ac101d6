"""pin_subpackage, worked out: in meta.yaml only a recipe with outputs can call it."""

from collections.abc import Mapping
from typing import Any


def pinned(pin: Mapping[str, Any], version: str, build: str) -> str:
    """A bound is a version, or like x.x the number of this version's parts to keep."""
    if pin.get("exact"):
        return f"{pin['name']} =={version} {build}"
    parts, bounds = version.split("."), []
    if lower := pin.get("lower_bound"):
        bounds.append(">=" + (".".join(parts[: lower.count("x")]) or lower))
    if (upper := pin.get("upper_bound")) and "x" in upper:
        *kept, last = [*parts, *["0"] * len(upper)][: upper.count("x")]
        bounds.append(f"<{'.'.join([*kept, str(int(last) + 1)])}.0a0")
    elif upper:
        bounds.append(f"<{upper}")
    return f"{pin['name']} {','.join(bounds)}".strip()
