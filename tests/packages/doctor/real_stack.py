"""Runs the installed rocm-doctor on virtual GPUs, and reads its report."""

import json
import shutil
import subprocess
import time
from pathlib import Path

from packages.doctor.tiny_stack import compile_library, processes_with

ONE_GPU, TWO_GPUS = "--gfx gfx1100", "--gfx gfx1100,gfx1100"
RECORDS = "var/lib/rocm-stack/failed-gpus"


def command(prefix: Path, *arguments: str, vgpu: str | None = ONE_GPU):
    launcher = [prefix / "bin/rocm-vgpu", *vgpu.split(), "--"] if vgpu else []
    return [*launcher, prefix / "bin/rocm-doctor", *arguments]


def run(prefix: Path, *arguments: str, vgpu: str | None = ONE_GPU, cwd=None, **variables):
    """A GPU that fails is remembered in the prefix, so such a test needs a copy of its own."""
    return subprocess.run(
        command(prefix, *arguments, vgpu=vgpu),
        # With a warm cache, comgr would not read a damaged code object.
        env={"AMD_COMGR_CACHE": "0", **variables},
        cwd=cwd,
        capture_output=True,
        text=True,
    )


def assert_outcome(process, code: int, *words: str):
    absent = [text for text in words if text not in process.stdout]
    assert (process.returncode, absent) == (code, []), process.stdout + process.stderr


def explanation(prefix: Path, **options) -> str:
    """Silence counts only from a doctor that has run to its end."""
    process = run(prefix, "explain", **options)
    assert (process.returncode, process.stderr) == (0, "")
    return process.stdout


def results(prefix: Path, *arguments: str, **options) -> list[dict]:
    process = run(prefix, *arguments, "--json", **options)
    assert process.stdout, process.stderr
    return json.loads(process.stdout)["results"]


def findings(prefix: Path, *arguments: str, **options) -> list[dict]:
    return [r for r in results(prefix, *arguments, **options) if r["status"] != "passed"]


def remembered(prefix: Path) -> dict[str, str]:
    return {file.name: file.read_text() for file in (prefix / RECORDS).glob("*")}


def replace_text(file: Path, old: str, new: str):
    """In a file that is a hard link."""
    text = file.read_text()
    assert old in text
    file.unlink()
    file.write_text(text.replace(old, new))


def aborting_library(folder: Path, *functions: str) -> Path:
    source = "".join(f"void {name}(void) {{ __builtin_abort(); }}" for name in functions)
    return compile_library(folder / "libtool.so", source)


def copy_of_hip(prefix: Path, folder: Path, soname: str | None = None) -> Path:
    return copy_of("libamdhip64", prefix, folder, soname)


def copy_of(stem: str, prefix: Path, folder: Path, soname: str | None = None) -> Path:
    """Another ROCm's library: a real copy of ours, under our soname or the given one."""
    (ours,) = prefix.glob(f"lib/{stem}.so.?")
    folder.mkdir(parents=True, exist_ok=True)
    copy = Path(shutil.copy(ours, folder / (soname or ours.name)))
    subprocess.run(["patchelf", "--set-soname", copy.name, copy], check=True)
    subprocess.run(["patchelf", "--force-rpath", "--set-rpath", ours.parent, copy], check=True)
    return copy


def wait_until(condition, seconds: float = 120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return outcome


def nothing_is_left(mark: Path) -> bool:
    return processes_with(f"MARK={mark}") == []
