"""The files that remember a failed self-test. The kernel loader refuses a GPU that has one."""

import contextlib
import fcntl
import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from rocm_doctor.machine.sysfs import read_text
from rocm_doctor.results import Result

FOLDER = "var/lib/rocm-stack/failed-gpus"
RETEST = "ROCM_STACK_RETEST"
ID = "failed-self-test"
# Every program that meets the GPU prints the file, so an entry is short.
_CAUSE_BYTES, _FIX_BYTES = 400, 350
_VIRTUAL = " on a virtual GPU"
_ENTRY = re.compile(rf"^.* failed the self-test of (\S+)({_VIRTUAL})?, so .*\nFix: .*\n", re.M)


def name_of(target: str, address: str) -> str:
    """Without the PCI function, which HIP does not report."""
    return f"{target}-{address.partition('.')[0]}"


def entry(name: str, package: str, virtual: bool, cause: str, fix: str) -> str:
    """One package's failure. The file is nothing but these."""
    target, _, address = name.partition("-")
    return (
        f"{target} (PCI {address}) failed the self-test of {package}{_VIRTUAL * virtual}, so this "
        f"environment does not use it: {_one_line(cause, _CAUSE_BYTES)}\n"
        f"Fix: {_one_line(fix, _FIX_BYTES)}; then run rocm-doctor, to test it again\n"
    )


def refusal(check: str, prefix: Path, name: str, variables: Mapping[str, str]) -> Result | None:
    """What the loader would say of this GPU."""
    file = prefix / FOLDER / name
    if variables.get(RETEST) == "1" or not os.access(file, os.F_OK):
        return None
    cause, found, fix = read_text(file).strip().rpartition("\nFix: ")
    if not found:
        cause, fix = f"{name} has failed the self-test.", "run rocm-doctor, to test it again"
    return Result(check, "failed", ID, cause, fix, {"record": name})


def update(
    prefix: Path,
    name: str,
    package: str,
    virtual: bool,
    failure: str | None,
    stays: Callable[[str], bool],
) -> None:
    """Replaces this package's entry, and keeps the others that `stays` accepts. Raises OSError."""
    file = prefix / FOLDER / name
    if not failure and not os.access(file, os.F_OK):
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    with _locked(file.parent):
        before = file.read_text(encoding="utf-8", errors="replace") if file.exists() else ""
        entries = {
            old[1]: old[0]
            for old in _ENTRY.finditer(before)
            # A virtual GPU may have a real one's address, and says nothing about that one.
            if (old[1] != package and stays(old[1])) or (virtual and not old[2])
        }
        entries.setdefault(package, failure or "")
        if not (text := "".join(entries.values())):
            file.unlink(missing_ok=True)
        elif text != before:
            _replace(file, text)


def _one_line(text: str, size: int) -> str:
    whole = " ".join(text.split()).encode(errors="replace")
    return (whole if len(whole) <= size else whole[:size] + b" ...").decode(errors="ignore")


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


def _replace(file: Path, text: str) -> None:
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8") as stream:
            os.fchmod(stream.fileno(), 0o644)  # Every user's loader reads it.
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())  # A hung GPU is often followed by a reset.
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
