"""The environment variables that steer ROCm, and what the self-test does with them."""

import re
from collections.abc import Mapping

from rocm_doctor.machine.variables import preloads
from rocm_doctor.results import Result
from rocm_doctor.selftest.libraries import known_tests

COPY_ENGINES = "HSA_ENABLE_SDMA"
ENGINES_OFF = f"export {COPY_ENGINES}=0 for every program, which switches the copy engines off"
_OVERRIDES = ("HSA_OVERRIDE_", *(s for test in known_tests().values() for s in test.overrides))
# What ROCm, its compiler, a library or the dynamic loader may read.
_STARTS = "|".join(
    ["HSA|HIP|ROC|AMD_|GPU_|DEBUG_(CLR|HIP)_|LLVM_|CLANG_|LD_"]
    + [start for test in known_tests().values() for start in test.suspects]
)
# These choose the GPUs and the folders, or are a cure.
_TRUSTED = rf"\w+_VISIBLE_DEVICES|ROCM_STACK_\w+|AMD_COMGR_CACHE(_DIR)?|{COPY_ENGINES}"
_SUSPECT = re.compile(rf"(?!({_TRUSTED})$)({_STARTS})\w*|C(_INCLUDE_)?PATH")
_VIRTUAL_DRIVER = "/librocm-vgpu.so"


def uses_engines(variables: Mapping[str, str]) -> bool:
    return variables.get(COPY_ENGINES) != "0"


def check_overrides(check: str, variables: Mapping[str, str]) -> list[Result]:
    if not (names := sorted(name for name in variables if name.startswith(_OVERRIDES))):
        return []
    message = f"the self-test runs without {', '.join(names)}, but your programs will not."
    return [Result(check, "warning", "override-set", message, f"unset {' '.join(names)}")]


def without_overrides(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if not name.startswith(_OVERRIDES)}


def without_suspects(variables: Mapping[str, str]) -> dict[str, str]:
    """Without all that could make a sound GPU fail the self-test."""
    kept = {name: value for name, value in variables.items() if not _SUSPECT.fullmatch(name)}
    drivers = [entry for entry in preloads(variables) if entry.endswith(_VIRTUAL_DRIVER)]
    return kept | {"LD_PRELOAD": ":".join(drivers)}


def suspects(variables: Mapping[str, str]) -> list[str]:
    kept = without_suspects(variables)
    names = without_overrides(variables).keys() - kept.keys()
    return sorted(names | ({"LD_PRELOAD"} if preloads(variables) != preloads(kept) else set()))
