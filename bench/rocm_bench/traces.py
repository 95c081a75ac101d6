"""What llama-bench has a virtual GPU do."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from rocm_bench.workshop import Workshop
from rocm_stack.system.errors import StackError
from rocm_stack.system.process import output_of

Work = Mapping[str, Mapping[str, int]]
"""By kernel, the sums of the trace's counts."""

_COUNTS = "instructions", "vector_multiply_adds", "matrix_multiply_adds"
_ONCE = "--n-gpu-layers", "999", "--repetitions", "1", "--no-warmup"


def work_of(
    shop: Workshop, gfx: str, llama_bench: Sequence[str | Path], folder: Path | None = None
) -> Work:
    """Without HIP's copies."""
    trace = shop.scratch / "trace.jsonl"
    command = [*shop.virtual_gpu(gfx), f"--trace={trace}", "--", *llama_bench, *_ONCE]
    output_of(command, shop.clean_variables(shop.scratch / "home"), folder)
    work: dict[str, dict[str, int]] = {}
    for dispatch in map(json.loads, trace.read_text().splitlines()):
        if not dispatch["kernel"].startswith("__amd_rocclr"):
            counts = work.setdefault(dispatch["kernel"], dict.fromkeys(_COUNTS, 0))
            counts.update({key: counts[key] + dispatch[key] for key in _COUNTS})
    if not work:
        raise StackError(
            f"llama-bench ran nothing on the virtual {gfx}.", "run rocm-doctor to see why."
        )
    return work
