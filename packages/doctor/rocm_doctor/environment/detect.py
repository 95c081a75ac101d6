"""The detect check: this machine's GPUs, and why any of them cannot be used."""

import os
from collections.abc import Mapping, Sequence
from typing import cast

from rocm_doctor.environment import gfx_override
from rocm_doctor.environment.installation import Installation
from rocm_doctor.environment.obstacles import CHECK, obstacles, opened
from rocm_doctor.machine.host import Host, read_host, unlisted_cards, why_no_gpu
from rocm_doctor.machine.topology import Gpu
from rocm_doctor.results import Result
from rocm_doctor.targets import row_of

LISTING = "detect"


def check_gpus(
    installation: Installation,
    gpus: Sequence[Gpu],
    variables: Mapping[str, str] = os.environ,
    host: Host | None = None,
) -> list[Result]:
    """One line for each GPU, then the findings."""
    host = host or read_host()
    if not gpus:
        return [why_no_gpu(LISTING, host)]
    blocked = {gpu: obstacles(installation, gpu, gpus, variables) for gpu in gpus}
    if not installation.manifests:  # Before an install, no kernels is no finding.
        blocked = {gpu: _without(blocked[gpu], "no-kernels") for gpu in gpus}
    spare = _spare(blocked)
    findings = [result for gpu in gpus if gpu not in spare for result in blocked[gpu]]
    findings += [r for gpu in spare for r in blocked[gpu] if r.id == "legacy-gpu"]
    findings += unlisted_cards(CHECK, host, gpus)
    if any(not blocked[gpu] for gpu in gpus if gpu not in spare):
        findings = [finding._replace(status="warning") for finding in findings]
    in_use = opened(installation, gpus)
    findings += gfx_override.malformed(in_use, variables)
    for gpu, names in gfx_override.names_by_gpu(in_use, variables).items():
        verdict = gfx_override.judge(installation, gpu, names, variables)
        if verdict and not _hidden_by(blocked[gpu]):
            findings.append(verdict)
    findings += gfx_override.unused(in_use, variables)
    listing = [_describe(installation, gpu, gpu in spare, blocked[gpu]) for gpu in gpus]
    return listing + list(dict.fromkeys(findings))


def wanted(gpus: Sequence[Gpu]) -> list[Gpu]:
    """An integrated GPU is left out beside a discrete one that we have packages for."""
    rows = [row_of(gpu.target) for gpu in gpus]
    discrete = any(row.rocm and not row.integrated for row in rows)
    return [gpu for gpu in gpus if not (discrete and row_of(gpu.target).integrated)]


def obstacle(
    check: str,
    installation: Installation,
    gpu: Gpu,
    gpus: Sequence[Gpu],
    variables: Mapping[str, str],
) -> Result | None:
    """Why the self-test cannot use this GPU, if that is so. Always a skip: detect judges."""
    found = obstacles(installation, gpu, gpus, variables)
    return found[0]._replace(check=check, status="skipped") if found else None


def explain(
    installation: Installation,
    gpus: Sequence[Gpu],
    variables: Mapping[str, str],
    host: Host | None = None,
) -> list[Result]:
    """Why a program with these variables gets no GPU."""
    if not gpus:
        return [why_no_gpu(LISTING, host or read_host())]
    in_use = opened(installation, gpus)
    if malformed := gfx_override.malformed(in_use, variables):
        return malformed
    blocked = {gpu: obstacles(installation, gpu, gpus, variables) for gpu in gpus}
    for gpu, names in gfx_override.names_by_gpu(in_use, variables).items():
        verdict = gfx_override.judge(installation, gpu, names, variables)
        if verdict and verdict.status == "failed":
            blocked[gpu].append(verdict)
        elif installation.has_kernels(str(gfx_override.taken_for(gpu, names, variables))):
            blocked[gpu] = _without(blocked[gpu], "no-kernels", "unsupported-gpu")
    if not all(blocked.values()):
        return []
    spare = _spare(blocked)
    reasons = [result for gpu in gpus if gpu not in spare for result in blocked[gpu]]
    return list(dict.fromkeys(reasons + unlisted_cards(CHECK, host or read_host(), gpus)))


def _without(results: Sequence[Result], *ids: str) -> list[Result]:
    return [result for result in results if result.id not in ids]


def _hidden_by(results: Sequence[Result]) -> list[str]:
    return [name for r in results for name in cast(list[str], r.details.get("hidden_by", []))]


def _spare(blocked: Mapping[Gpu, Sequence[Result]]) -> list[Gpu]:
    """The integrated GPUs that nobody needs to care about."""
    preferred = wanted(list(blocked))
    others = [gpu for gpu in blocked if gpu not in preferred]
    if not all(blocked[gpu] for gpu in preferred):
        return others
    # One that works stands in for the rest, and hiding the rest asks for it.
    asked_for = all(_hidden_by(blocked[gpu]) for gpu in preferred)
    return [gpu for gpu in others if blocked[gpu] and (_hidden_by(blocked[gpu]) or not asked_for)]


def _describe(installation: Installation, gpu: Gpu, spare: bool, found: Sequence[Result]) -> Result:
    row, packages = row_of(gpu.target), installation.packages_for(gpu.target)
    package = next(iter(packages), None)
    memory = f"{round(gpu.memory / 2**30, 1):g} GiB" if gpu.memory else "memory unknown"
    access = "no access" if gpu.denial else "accessible"
    if hidden_by := _hidden_by(found):
        access = f"hidden by {' and '.join(hidden_by)}"
    if not package:
        need = "it has no package"
    elif spare:
        need = f"it is integrated, so beside a discrete GPU it does not need {package}"
    elif installation.manifests:
        need = "it needs " + ", and ".join(
            f"{name}, which is {'installed' if installed else 'not installed'}"
            for name, installed in packages.items()
        )
    else:
        need = f"it needs {package}, with ROCm {' or '.join(row.rocm)}"
    details = {
        "node": gpu.node,
        "target": gpu.target,
        "name": gpu.name,
        "memory_bytes": gpu.memory,
        "integrated": row.integrated,
        "accessible": gpu.denial is None,
        "hidden_by": hidden_by,
        "package": package,
        "needed": bool(package) and not spare,
        "installed": packages.get(package or "", False),
        "rocm_versions": list(row.rocm),
    }
    return Result(
        LISTING, "passed", "gpu-found", f"{gpu}: {memory}, {access}; {need}.", None, details
    )
