"""The kernel-file check. A self-test reads few of them, so each is compared with its hash."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rocm_doctor.environment.conda_records import read_records
from rocm_doctor.environment.installation import Installation
from rocm_doctor.environment.manifest import KernelFile, Manifest
from rocm_doctor.machinery import raise_shortage
from rocm_doctor.results import Result, abridged, counted, reinstall

_FILES_SHOWN = 5


def check_files(
    prefix: Path, manifests: Sequence[Manifest], *, sizes_only: bool = False
) -> list[Result]:
    failures = []
    for manifest in manifests:
        faults = {f.path: fault for f in manifest.files if (fault := _fault(prefix, f, sizes_only))}
        if faults:
            failures.append(_damaged(manifest.package, faults))
    total = sum(len(manifest.files) for manifest in manifests)
    if failures or not total:
        return failures
    files = counted(total, "kernel file is", "kernel files are")
    return [Result("files", "passed", "files-ok", f"{files} intact.")]


def check_parts(installation: Installation) -> list[Result]:
    """ggml does without these kernels, so nothing else would show that they were removed."""
    results = []
    for record in read_records(installation.prefix, "rocm-gfx*"):
        target = record.name.removeprefix("rocm-")
        needed = {kernels.package_for(target) for kernels in installation.kernels()}
        for name in record.depends:
            if name.endswith(f"-{target}") and name not in needed and not installation.has(name):
                message = f"{record.name} brings {name}, which has been removed."
                fix = f"conda install {name}"
                results.append(Result("files", "warning", "kernels-removed", message, fix))
    return results


def _damaged(package: str, faults: Mapping[str, str]) -> Result:
    lines = abridged([f"{path} {fault}" for path, fault in faults.items()], _FILES_SHOWN)
    files = counted(len(faults), "kernel file", "kernel files")
    heading = f"{package} has {files} missing, damaged or from another build:"
    message = f"{heading}\n  " + ";\n  ".join(lines) + "."
    details = {"package": package, "files": list(faults)}
    return Result("files", "failed", "damaged-kernel-file", message, reinstall(package), details)


def _fault(prefix: Path, expected: KernelFile, sizes_only: bool) -> str | None:
    file = prefix / expected.path
    try:
        if (size := file.stat().st_size) != expected.size:
            return f"has {size} bytes, not {expected.size}"
        return None if sizes_only or sha256(file) == expected.sha256 else "has the wrong sha256"
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        raise_shortage(error)
        return f"cannot be read ({error.strerror})"


def sha256(file: Path) -> str:
    import hashlib  # It loads OpenSSL, and most link scripts have nothing to hash.

    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
