"""The kernel-file check. One GEMM reads few of these files, so each is compared with its hash."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from rocm_doctor.manifest import KernelFile, Manifest
from rocm_doctor.results import Result, counted, reinstall

_FILES_SHOWN = 5


def check_files(prefix: Path, manifests: Sequence[Manifest]) -> list[Result]:
    failures = []
    for manifest in manifests:
        faults = [f"{f.path} {fault}" for f in manifest.files if (fault := _fault(prefix, f))]
        if len(faults) > _FILES_SHOWN:
            faults[_FILES_SHOWN:] = [f"and {len(faults) - _FILES_SHOWN} more"]
        if faults:
            message, fix = ";\n  ".join(faults) + ".", reinstall(manifest.package)
            failures.append(Result("verify", "failed", "damaged-kernel-file", message, fix))
    total = sum(len(manifest.files) for manifest in manifests)
    if failures or not total:
        return failures
    files = counted(total, "kernel file is", "kernel files are")
    return [Result("verify", "passed", "files-ok", f"{files} intact.")]


def _fault(prefix: Path, expected: KernelFile) -> str | None:
    file = prefix / expected.path
    try:
        if (size := file.stat().st_size) != expected.size:
            return f"has {size} bytes, not {expected.size}"
        return None if _sha256(file) == expected.sha256 else "has the wrong sha256"
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read ({error.strerror})"


def _sha256(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
