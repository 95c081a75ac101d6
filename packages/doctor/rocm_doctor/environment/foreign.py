"""Other ROCm installations that the variables or a module bring in, and whether they matter."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rocm_doctor.environment.installation import Installation
from rocm_doctor.environment.ldd import is_inside
from rocm_doctor.environment.loaded import rocm_libraries, stem_of
from rocm_doctor.machine.failed_gpus import RETEST
from rocm_doctor.machine.sysfs import entries
from rocm_doctor.machine.variables import preloads
from rocm_doctor.results import Result

CHECK = "environment"
_TOOLS = "HSA_TOOLS_LIB"
# Each row: a finding's id, its variables, and what they do.
_ROOT_VARIABLES = (
    (
        "other-rocm-path",
        ("ROCM_PATH", "ROCM_HOME", "ROCM_ROOT", "HIP_PATH", "HSA_PATH", "HIP_CLANG_PATH"),
        "Our libraries still load from here, but CMake and other build tools look there.",
    ),
    (
        "other-device-libs",
        ("HIP_DEVICE_LIB_PATH",),
        "Our runtime ignores it, but a compiler fails unless the files there fit it.",
    ),
    (
        "other-llvm",
        ("LLVM_PATH",),
        "Our runtime ignores it, but any other ROCm takes its compiler's settings from there.",
    ),
)
_RUNTIME = {"libamdhip64": "HIP", "libhsa-runtime64": "HSA runtime", "libamd_comgr": "comgr"}


class Copy(NamedTuple):
    """A library of another ROCm in a process."""

    library: str
    path: str
    ours: str
    replaces: bool


def our_libraries(installation: Installation) -> dict[str, tuple[str, Path]]:
    """The title and the file of each, by stem."""
    libraries = filter(None, (manifest.library for manifest in installation.manifests.values()))
    titles = _RUNTIME | {library.file: library.title for library in libraries}
    return {s: (title, path) for s, title in titles.items() if (path := installation.library(s))}


def copies_among(installation: Installation, loaded: Mapping[str, bool]) -> list[Copy]:
    """Those of a process's `rocm_libraries` that are not ours."""
    ours, copies = our_libraries(installation), []
    for path, has_our_soname in loaded.items():
        if stem := stem_of(path, ours):
            title, file = ours[stem]
            # Not by inode: another environment's hard link to it has other kernels beside it.
            if os.path.realpath(path) != os.path.realpath(file):
                copies.append(Copy(title, os.path.normpath(path), str(file), has_our_soname))
    return copies


def preloaded_copies(installation: Installation) -> list[Copy]:
    """The doctor itself loads no ROCm, so any in this process came through a preload."""
    sonames = [path.name for _, path in our_libraries(installation).values()]
    return copies_among(installation, rocm_libraries(sonames))


def describe_copies(check: str, cause: str, copies: Sequence[Copy], fix: str) -> list[Result]:
    results = []
    for replaces, kind, effect, relation in (
        (True, "rocm-replaced", "which has our sonames and so replaces ours", "instead of"),
        (False, "second-rocm", "which sits beside ours; ours stays in use", "beside"),
    ):
        if group := [copy for copy in copies if copy.replaces == replaces]:
            lines = [f"{copy.library}: {copy.path} {relation} {copy.ours}" for copy in group]
            message = "\n  ".join([f"{cause} loads another ROCm, {effect}:", *lines])
            details = {"copies": [copy._asdict() for copy in group]}
            results.append(Result(check, "warning", kind, message, fix, details))
    return results


def check_preloads(installation: Installation, variables: Mapping[str, str]) -> list[Result]:
    source = "LD_PRELOAD" if variables.get("LD_PRELOAD") else "/etc/ld.so.preload"
    fix = f"take that library, or the one that needs it, out of {source}"
    return describe_copies(CHECK, source, preloaded_copies(installation), fix)


def without_other_rocm(installation: Installation, variables: Mapping[str, str]) -> dict[str, str]:
    """Without what would make our libraries run another ROCm's code."""
    kept = {n: value for n, value in variables.items() if n != _TOOLS}
    ours = our_libraries(installation)
    return kept | {"LD_PRELOAD": ":".join(e for e in preloads(variables) if not stem_of(e, ours))}


def check_library_path(installation: Installation, variables: Mapping[str, str]) -> list[Result]:
    if not (value := variables.get("LD_LIBRARY_PATH")):
        return []
    results = []
    # To the loader, an empty entry is the current folder.
    for folder in dict.fromkeys(Path(entry) for entry in re.split("[:;]", value)):
        files = dict.fromkeys(map(str, entries(folder.absolute())), False)
        if names := dict.fromkeys(copy.library for copy in copies_among(installation, files)):
            message = (
                f"LD_LIBRARY_PATH holds another ROCm ({', '.join(names)}) in {folder.absolute()}. "
                "Our libraries do not look there, but another module may load it first."
            )
            fix = f"take {shlex.quote(str(folder))} out of LD_LIBRARY_PATH"
            details = {"path": str(folder.absolute())}
            results.append(Result(CHECK, "warning", "rocm-on-library-path", message, fix, details))
    return results


def check_root_variables(installation: Installation, variables: Mapping[str, str]) -> list[Result]:
    results, prefix = [], Path(os.path.realpath(installation.prefix))
    for kind, names, effect in _ROOT_VARIABLES:
        paths = {name: path for name in names if (path := variables.get(name, "").strip())}
        if outside := {
            n: p for n, p in paths.items() if not is_inside(os.path.realpath(p), prefix)
        }:
            settings = ", ".join(f"{name}={path}" for name, path in outside.items())
            message = f"{settings}: not this environment's ROCm. {effect}"
            fix = f"unset {' '.join(outside)}"
            results.append(Result(CHECK, "warning", kind, message, fix, {"variables": outside}))
    return results


def check_leftover_variables(
    variables: Mapping[str, str], of_libraries: Mapping[str, tuple[str, str]]
) -> Iterator[Result]:
    """`of_libraries` gives a finding's id and the effect for each of theirs."""
    leftovers = {name: of_libraries[name] for name in of_libraries if name in variables}
    if variables.get(_TOOLS, "").strip():
        effect = "ROCm runs that library in every program, and one made for another ROCm may crash."
        leftovers[_TOOLS] = "hsa-tools", effect
    if variables.get(RETEST) == "1":
        leftovers[RETEST] = "retest-set", "Programs use a GPU that has failed the self-test."
    for name, (kind, effect) in leftovers.items():
        message = f"{name}={variables[name]} is set, and nothing here needs it. {effect}"
        details = {"variables": {name: variables[name]}}
        yield Result(CHECK, "warning", kind, message, f"unset {name}", details)
