"""Records of the longest tests of each target, on the virtual GPU. Only they fill the tables."""

import json
from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import TypeAdapter, ValidationError

from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError

RUNS = "docs/virtual-runs.jsonl"
Order = Literal["forward", "reverse"]
ORDERS: tuple[Order, ...] = get_args(Order)


@dataclass(frozen=True)
class Counts:
    """Of test-backend-ops' cases."""

    max_size: int
    operations: int
    passed: int
    failed: list[str]
    unsupported: int
    left_out: int


@dataclass(frozen=True)
class VirtualRun:
    test: Literal["blas", "tokens", "operations"]
    rocm: str
    target: str
    order: Order
    passed: bool
    date: str
    builds: dict[str, str]
    """The version and build string of each package of ours that it had."""
    errors: dict[str, tuple[float, float]] | None = None
    """For each kind of weights, the largest and the root-mean-square error of the logits."""
    counts: Counts | None = None

    def as_line(self) -> str:
        return json.dumps(_ADAPTER.dump_python(self, exclude_none=True)) + "\n"


_ADAPTER = TypeAdapter(VirtualRun)


def parse_runs(text: str | bytes) -> list[VirtualRun]:
    return [_ADAPTER.validate_json(line) for line in text.splitlines() if line.strip()]


def read_virtual_runs(variants: Variants) -> list[VirtualRun]:
    file = variants.root / RUNS
    try:
        runs = parse_runs(file.read_bytes())
    except OSError as error:
        cause = str(error.strerror)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"]), first["msg"]])
    else:
        if not (unnamed := next((run for run in runs if _kernels(run) not in run.builds), None)):
            return runs
        cause = f"a run on {unnamed.target} names no build of {_kernels(unnamed)}"
    raise UsageError(
        f"{file} does not hold records of runs: {cause}.",
        "restore it, for example with git restore.",
    )


def _kernels(run: VirtualRun) -> str:
    return f"{'rocblas-tensile' if run.test == 'blas' else 'ggml-hip'}-{run.target}"
