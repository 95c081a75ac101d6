"""Whether `import llama_cpp` gives the user this stack's bindings and library."""

import json
import os
import shlex
import subprocess
from collections.abc import Mapping
from pathlib import Path

from rocm_doctor.environment.conda_records import Record, read_records
from rocm_doctor.environment.kernel_files import sha256
from rocm_doctor.environment.ldd import is_inside
from rocm_doctor.machinery import raise_shortage
from rocm_doctor.results import Result, quoted, reinstall

CHECK = "bindings"
PACKAGE, LIBRARY_VARIABLE = "llama-cpp-python", "LLAMA_CPP_LIB_PATH"
# Finds the module without running it. The current folder may hold a json.py.
_FIND = """\
import site, sys
users, sys.path[:] = sys.path[:], [p for p in sys.path if p.startswith(sys.base_prefix)]
import importlib.util, json
sys.path[:] = users
spec = importlib.util.find_spec("llama_cpp")
print("\\n" + json.dumps([spec and spec.origin, site.USER_SITE]))
"""


def check_bindings(prefix: Path, variables: Mapping[str, str], timeout: float) -> list[Result]:
    records = {record.name: record for record in read_records(prefix, "llama*")}
    builds = [records[name] for name in (PACKAGE, "llama.cpp") if name in records]
    if others := [record for record in builds if "rocm" not in record.build]:
        return [_other_build(others)]
    if not (prefix / "bin/python").exists():
        return []
    try:
        origin, user_site = _find(prefix, variables, timeout)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        raise_shortage(error)
        output = quoted(getattr(error, "stderr", None) or b"")
        message = f"this environment's python does not start with your variables.{output}"
        fix = "check PYTHONHOME, PYTHONPATH and any sitecustomize.py"
        return [Result(CHECK, "failed", "python-broken", message, fix)]
    if PACKAGE not in records:
        return [_not_ours(origin)] if origin else []
    record = records[PACKAGE]
    ours = prefix / next((f for f in record.files if f.endswith("/llama_cpp/__init__.py")), "")
    results = _check_files(record, ours.parents[1]) + _check_library(prefix, variables)
    if origin and os.path.realpath(origin) != os.path.realpath(ours):
        results.append(_shadow(prefix, Path(origin), user_site, variables))
    message = f"`import llama_cpp` gives this stack's {PACKAGE} {record.version}."
    return results or [Result(CHECK, "passed", "bindings-ok", message)]


def _find(prefix: Path, variables: Mapping[str, str], timeout: float) -> list[str | None]:
    python = subprocess.run(
        [prefix / "bin/python", "-c", _FIND],
        env=variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
        timeout=timeout,
    )
    return list(json.loads(python.stdout.rstrip().rpartition(b"\n")[2]))


def _our_build(package: str) -> str:
    return shlex.quote(f"{package}=*=*rocm*")


def _other_build(records: list[Record]) -> Result:
    builds = " and ".join(f"{r.name} {r.version} {r.build}" for r in records)
    message = f"{builds}: another channel's build, which cannot use an AMD GPU through this stack."
    specs = " ".join(_our_build(record.name) for record in records)
    fix = f"conda install {specs}, with this stack's channel before conda-forge"
    return Result(CHECK, "failed", "cpu-build", message, fix)


def _not_ours(origin: str) -> Result:
    message = (
        f"`import llama_cpp` gives {origin}, which is not this stack's. "
        "A build from pip runs on the CPU unless it was compiled for HIP."
    )
    fix = f"python -m pip uninstall -y {PACKAGE} && conda install {_our_build(PACKAGE)}"
    return Result(CHECK, "warning", "bindings-not-ours", message, fix, {"path": origin})


def _check_files(record: Record, site_packages: Path) -> list[Result]:
    hashes = {path: h for path, h in record.python_hashes.items() if path.endswith(".py")}
    changed = [path for path, wanted in hashes.items() if not _has(site_packages / path, wanted)]
    own = {path.partition("/")[0] for path in record.python_hashes}
    metadata = [p for p in site_packages.glob("llama_cpp_python-*-info") if p.name not in own]
    leftovers = sorted([*metadata, *site_packages.glob("llama_cpp/lib")])
    # conda removes only the files that it installed.
    removal = [shlex.join(["rm", "-r", *map(str, leftovers)])] if leftovers else []
    if changed:
        message = (
            f"pip or another tool has replaced or removed {len(changed)} of this stack's "
            f"{PACKAGE} files, such as {site_packages / changed[0]}."
        )
        fix = " && ".join([*removal, reinstall(_our_build(PACKAGE))])
        return [Result(CHECK, "failed", "bindings-overwritten", message, fix)]
    if leftovers:
        message = f"a {PACKAGE} from pip has left files beside ours, so pip may act on them."
        return [Result(CHECK, "warning", "pip-leftovers", message, removal[0])]
    return []


def _has(file: Path, digest: str) -> bool:
    try:
        return sha256(file) == digest
    except OSError as error:
        raise_shortage(error)
        return False


def _check_library(prefix: Path, variables: Mapping[str, str]) -> list[Result]:
    folder = variables.get(LIBRARY_VARIABLE)
    if folder is None or os.path.realpath(folder) == os.path.realpath(prefix / "lib"):
        return []
    message = f"{LIBRARY_VARIABLE}={folder} makes the bindings load another libllama than ours."
    return [Result(CHECK, "warning", "other-libllama", message, f"unset {LIBRARY_VARIABLE}")]


def _shadow(
    prefix: Path, origin: Path, user_site: str | None, variables: Mapping[str, str]
) -> Result:
    module = origin.parent if origin.stem == "__init__" else origin
    folder = os.path.realpath(module.parent)
    python_path = variables["PYTHONPATH"].split(":") if variables.get("PYTHONPATH") else []
    uninstall = f"{shlex.quote(str(prefix / 'bin/python'))} -m pip uninstall -y {PACKAGE}"
    if user_site and is_inside(folder, Path(os.path.realpath(user_site))):
        place, fix = "your user site-packages", f"export PYTHONNOUSERSITE=1, or {uninstall}"
    elif folder in map(os.path.realpath, python_path):
        place, fix = "PYTHONPATH", f"take {shlex.quote(str(module.parent))} out of PYTHONPATH"
    elif folder == os.path.realpath(os.curdir):
        place, fix = "the current folder", f"work in another folder, or rename {module.name}"
    else:
        place = "a .pth file or an editable install"
        fix = f"{uninstall} && {reinstall(_our_build(PACKAGE))}"
    message = f"`import llama_cpp` gives {module}, through {place}, and not this stack's."
    return Result(CHECK, "failed", "bindings-shadowed", message, fix, {"path": str(module)})
