"""Which ROCm versions have packages for which targets. The data is derived from variants/."""

import json
from functools import cache
from pathlib import Path


@cache
def _versions() -> dict[str, list[str]]:
    table = json.loads(Path(__file__).with_name("targets.json").read_bytes())["targets"]
    return {name: row["rocm"] for name, row in table.items()}


def kernels_fix(target: str, rocm: str | None) -> str:
    """How to get a target's kernels, given the environment's ROCm version if it has one."""
    versions = _versions().get(target)
    if not versions:
        return f"none yet; no ROCm version in rocm-stack has kernels for {target}"
    if rocm is None or rocm in versions:
        return f"conda install rocm-{target}"
    return (
        f"ROCm {rocm} lacks {target}, so use another environment: "
        f"conda create -n {target} rocm-{target} rocm-version={versions[-1]}"
    )
