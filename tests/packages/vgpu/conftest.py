"""Running commands on the virtual GPU, and compiling programs for it."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest


@dataclass(frozen=True)
class Run:
    code: int
    out: str
    err: str
    trace: list[dict[str, Any]]


@pytest.fixture
def vgpu(stack: Path, tmp_path: Path) -> Callable[..., Run]:
    """vgpu("--gfx gfx1100", *command), with a trace and no variables but the given ones."""

    def run(options: str, *command: str | Path, **variables: str) -> Run:
        trace = tmp_path / "trace.jsonl"
        done = subprocess.run(
            [stack / "bin/rocm-vgpu", "--trace", trace, *options.split(), "--", *command],
            env={"AMD_COMGR_CACHE": "0", **variables},
            capture_output=True,
            text=True,
            timeout=120,
        )
        lines = trace.read_text().splitlines() if trace.exists() else []
        return Run(done.returncode, done.stdout, done.stderr, [json.loads(line) for line in lines])

    return run


@pytest.fixture(scope="session")
def compile_hip(dev: Path, tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Path]:
    """Compiles one of programs/ for the given targets."""

    def run(name: str, targets: list[str], *flags: str) -> Path:
        source = Path(__file__).parent / "programs" / f"{name}.hip"
        output = tmp_path_factory.mktemp("hip") / name
        arches = [f"--offload-arch={target}" for target in targets]
        command = [dev / "bin/hipcc", "-O2", "-std=c++17", *arches, *flags, source, "-o", output]
        subprocess.run([str(word) for word in command], check=True)
        return output

    return run
