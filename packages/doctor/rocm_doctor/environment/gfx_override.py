"""HSA_OVERRIDE_GFX_VERSION, which makes the runtime take a GPU for another chip."""

import re
from collections.abc import Mapping, Sequence

from rocm_doctor.environment.installation import Installation
from rocm_doctor.environment.obstacles import CHECK
from rocm_doctor.machine.topology import Gpu
from rocm_doctor.machine.variables import shown
from rocm_doctor.results import Result, Status
from rocm_doctor.targets import row_of, version_of

VARIABLE = "HSA_OVERRIDE_GFX_VERSION"
# The runtime reads it with scanf, which takes spaces and a sign before each number.
_VERSION = re.compile(r"\.".join([r"\s*(?:\+|-(?=0+\b))?0*([0-9]{1,3})"] * 3), re.ASCII)
_LIMITS = (63, 255, 255)

Version = tuple[int, ...]


def parse_version(text: str) -> Version | None:
    match = _VERSION.fullmatch(text)
    version = tuple(map(int, match.groups())) if match else ()
    return version if match and all(map(int.__le__, version, _LIMITS)) else None


def names_by_gpu(opened: Sequence[Gpu], variables: Mapping[str, str]) -> dict[Gpu, list[str]]:
    """The variables that are set for each GPU. The first one counts."""
    own = _own_variables(opened)
    return {gpu: [name for name in (own[gpu], VARIABLE) if name in variables] for gpu in opened}


def _own_variables(opened: Sequence[Gpu]) -> dict[Gpu, str]:
    # The number is the node's, counting only CPUs and the GPUs that the runtime opens.
    return {gpu: f"{VARIABLE}_{gpu.earlier_cpus + index}" for index, gpu in enumerate(opened)}


def taken_for(gpu: Gpu, names: Sequence[str], variables: Mapping[str, str]) -> str | None:
    """The target that the runtime reports for this GPU."""
    version = parse_version(variables[names[0]]) if names else None
    if version is None or not any(version):
        return gpu.target
    major, minor, stepping = version
    if max(minor, stepping) > 15:
        return f"version {major}.{minor}.{stepping}"
    return f"gfx{major}{minor:x}{stepping:x}"


def malformed(opened: Sequence[Gpu], variables: Mapping[str, str]) -> list[Result]:
    """One that applies to any GPU that the runtime opens, hidden or not, stops them all."""
    results = []
    for name in sorted({names[0] for names in names_by_gpu(opened, variables).values() if names}):
        if parse_version(variables[name]) is None:
            message = (
                f"{shown(variables, name)} is not three numbers such as 10.3.0, with nothing "
                "after them, so ROCm finds no GPU."
            )
            results.append(Result(CHECK, "failed", "override-malformed", message, f"unset {name}"))
    return results


def unused(opened: Sequence[Gpu], variables: Mapping[str, str]) -> list[Result]:
    own = _own_variables(opened)
    choices = ", ".join(f"{name} for {gpu.target}" for gpu, name in own.items())
    results = []
    for name in sorted(variables):
        if own and re.fullmatch(rf"{VARIABLE}_[0-9]+", name) and name not in own.values():
            message = f"{shown(variables, name)} applies to no GPU; ROCm would read {choices}."
            results.append(Result(CHECK, "warning", "override-unused", message, f"unset {name}"))
    return results


def judge(
    installation: Installation, gpu: Gpu, names: Sequence[str], variables: Mapping[str, str]
) -> Result | None:
    """What a well-formed override does to this GPU. It has failed if the GPU cannot work so."""
    target, other = gpu.target, taken_for(gpu, names, variables)
    if not names or not target or not other or parse_version(variables[names[0]]) is None:
        return None

    def finding(status: Status, kind: str, verdict: str) -> Result:
        message = f"{shown(variables, names[0])} {verdict}."
        return Result(CHECK, status, kind, message, f"unset {' '.join(names)}")

    if other == target:
        return finding("warning", "override-needless", f"is needless: it changes nothing for {gpu}")
    wrong = f"is wrong for {gpu}: ROCm takes it for {other}"
    if not other.startswith("gfx") or _generation(other) != _generation(target):
        return finding("failed", "override-wrong", f"{wrong}, whose code it cannot run")
    if library := _refusing_library(installation, target, other):
        refusal = f"{wrong}, whose code is built for another chip, so {library} refuses the GPU"
        return finding("failed", "override-wrong", refusal)
    if installation.has_kernels(target) and not installation.has_kernels(other):
        return finding("failed", "override-wrong", f"{wrong}, whose kernels are not installed")
    return finding("warning", "override-needless", f"is needless: {gpu} has its own package")


def _refusing_library(installation: Installation, target: str, other: str) -> str | None:
    """The kernel loader's rule: the two targets' code must have one origin in the table."""
    own, pretended = row_of(target).origins, row_of(other).origins
    shared = [
        key for key in {*own, *pretended} if own.get(key, target) == pretended.get(key, other)
    ]
    if not shared:
        return "every library"
    refusing = (k for k in installation.kernels() if k.only or k.origin not in shared)
    return next((kernels.title for kernels in refusing), None)


def _generation(target: str) -> Version:
    major, minor, _ = version_of(target)
    # RDNA 1 and 2 are both gfx10, and CDNA 3 is gfx94x.
    return (major, minor) if major <= 10 else (major,)
