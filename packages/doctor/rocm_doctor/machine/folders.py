"""The folders that comgr writes to when HIP starts: a temporary one, and a cache."""

import os
import pwd
import tempfile
from collections.abc import Mapping
from pathlib import Path

from rocm_doctor.results import Result

CHECK = "environment"
TEMPORARY_VARIABLES = ("TMPDIR", "TMP", "TEMP", "TEMPDIR")  # In LLVM's order.
CACHE_VARIABLES = ("AMD_COMGR_CACHE_DIR", "XDG_CACHE_HOME", "HOME")


def check_folders(variables: Mapping[str, str]) -> list[Result]:
    return _check_temporary(variables) + _check_cache(variables)


def _check_temporary(variables: Mapping[str, str]) -> list[Result]:
    name = next(filter(variables.get, TEMPORARY_VARIABLES), None)
    folder = variables[name] if name else "/tmp"
    if not (fault := _fault(Path(folder))):
        return []
    message = (
        f"the temporary folder {f'{name}=' if name else ''}{folder} {fault}. "
        "HIP compiles there as it starts: ours looks for another folder, and other ROCms crash."
    )
    fix = "export TMPDIR=<a folder that you can write to>"
    return [Result(CHECK, "warning", "tmpdir-unusable", message, fix, {"path": folder})]


def _check_cache(variables: Mapping[str, str]) -> list[Result]:
    if variables.get("AMD_COMGR_CACHE") == "0":
        return []
    name = next(filter(variables.get, CACHE_VARIABLES), None)
    folder = variables[name] if name else _recorded_home()
    if folder is None:
        subject, fault = "the home folder", "is unknown, as HOME is not set"
    elif name in ("HOME", None):
        subject, cache = f"the home folder {folder}", Path(folder, ".cache/comgr")
        # comgr would make a cache's folders, but a home that is not there is a mistake.
        fault = _fault(_nearest(cache) if os.path.lexists(folder) else Path(folder))
    else:
        subject, fault = f"the cache folder {name}={folder}", _fault(_nearest(Path(folder)))
    if not fault:
        return []
    message = f"{subject} {fault}. HIP caches what it compiles there, and is slower without."
    fix = "export AMD_COMGR_CACHE_DIR=<a folder that you can write to>"
    return [Result(CHECK, "warning", "cache-unusable", message, fix, {"path": folder})]


def _recorded_home() -> str | None:
    try:
        return pwd.getpwuid(os.getuid()).pw_dir
    except KeyError:
        return None


def _nearest(folder: Path) -> Path:
    return next(filter(os.path.lexists, (folder, *folder.parents)), folder)


def _fault(folder: Path) -> str:
    # Only writing tells: root passes every permission test on a read-only file system.
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"x")
    except OSError as error:
        if not os.path.lexists(folder):
            return "does not exist"
        # /proc refuses a new file with ENOENT, which would mislead.
        reason = "" if isinstance(error, FileNotFoundError) else f" ({error.strerror})"
        return f"cannot be written to{reason}"
    return ""
