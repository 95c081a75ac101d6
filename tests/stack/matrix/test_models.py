"""The real model on every target, with all of rocm-<gfx> built and installed."""

import pytest

from matrix_cases import WHOLE
from stack.llm import kernels_run
from stack.matrix.virtual_records import recorded
from stack.tokens import ALL_FLOATS, BATCHED_PROMPT, FLOAT_CACHE, compare, requantised
from user import LAUNCHER, ROOT, bare, on_virtual, run

pytestmark = pytest.mark.full

# Nobody picked these words for what the model makes of them.
ANY_PROMPT = " ".join((ROOT / "LICENSE").read_text().split()[-16:])
GENERATE = """
import sys, llama_cpp
llama_cpp.Llama(sys.argv[1], n_gpu_layers=-1)("Lyon is a city. " * 20, max_tokens=2)
"""


@pytest.mark.parametrize(("rocm", "gfx"), WHOLE)
def test_the_tokens_and_the_logits_are_the_cpus(whole, rocm, gfx, model, tmp_path):
    def computed(kind, prompt, **options):
        with requantised(whole, model, kind, tmp_path / "model.gguf") as file:
            result = compare(whole, gfx, file, tmp_path, prompt=prompt, **options)
        assert {kernel["code_gfx"] for kernel in result.kernels} == {gfx}
        assert result.ran("mul_mat_vec") and (
            result.ran("mul_mat_q") or result.ran("Cijk_") or result.ran("mul_mat_f")
        )
        assert bool(result.ran("flash_attn")) == options.get("flash_attn", False)
        return result

    with recorded(whole, "tokens", rocm, gfx) as record:
        errors = record["errors"] = {}
        errors["Q8_0"] = computed("Q8_0", BATCHED_PROMPT, count=4).assert_same()
        errors["Q4_K_M"] = computed(
            "Q4_K_M", BATCHED_PROMPT, count=4, flash_attn=True
        ).assert_same()
        errors["F32"] = computed("F32", ANY_PROMPT, count=2, **FLOAT_CACHE).assert_close(ALL_FLOATS)


@pytest.mark.parametrize(("rocm", "gfx"), [("7.2", "gfx1100")])
def test_a_second_card_is_added_and_each_runs_its_own_code(whole, model, tmp_path, trace):
    run(LAUNCHER, "install", "--gfx", "gfx1031", cwd=tmp_path, timeout=None)
    for gpus in ("gfx1100,gfx1031", "gfx1031,gfx1100"):
        under = on_virtual(whole, gpus, "--no-execute", "--trace", trace)
        output = bare(*under, whole / "bin/python", "-c", GENERATE, model).stdout
        assert "offloaded 31/31 layers to GPU" in output
        ran = {(d["device"], d["code_gfx"]) for d in kernels_run(trace) if "mul_mat" in d["kernel"]}
        assert ran == set(enumerate(gpus.split(",")))
