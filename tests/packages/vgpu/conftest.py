"""Running commands on the virtual GPU, and compiling programs for it."""

import hashlib
import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

import user
from rocm_stack.system.cache import Cache, locked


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
    """Compiles one of programs/ for the given targets, once for each source and compiler."""
    sources = Path(__file__).parent / "programs"
    inputs = [
        sorted(file.name for file in dev.glob("conda-meta/*.json")),
        [file.read_bytes() for file in sorted(sources.glob("*.h*"))],
    ]

    def run(name: str, targets: list[str], *flags: str) -> Path:
        options = ["-O2", "-std=c++17", *(f"--offload-arch={gfx}" for gfx in targets), *flags]
        key = hashlib.sha256(repr([inputs, options]).encode()).hexdigest()[:12]
        kept = Cache.from_environment().root / f"test/programs/{name}-{key}.o"
        with locked(kept.with_suffix(".lock"), name):
            if not kept.exists():
                new = kept.with_suffix(".new")
                user.run(dev / "bin/hipcc", *options, "-c", sources / f"{name}.hip", "-o", new)
                new.replace(kept)
        # Linked each time, since it finds its libraries in this run's environment.
        program = tmp_path_factory.mktemp("hip") / name
        user.run(dev / "bin/hipcc", *options, kept, "-o", program)
        return program

    return run
