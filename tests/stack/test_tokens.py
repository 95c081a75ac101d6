"""The real model computes on a virtual gfx1100 what it computes on the CPU."""

import pytest

from damaged_code import misread_signs
from stack.llm import BY_LAYER, BY_TENSOR
from stack.tokens import BATCHED_PROMPT, PROMPT, UNQUANTISED, compare, requantised
from user import bare


def test_q8_0(stack, model, tmp_path):
    compare(stack, "gfx1100", model, tmp_path).assert_same()


@pytest.mark.full
@pytest.mark.parametrize("flash_attn", [False, True], ids=["plain", "flash"])
@pytest.mark.parametrize("prompt", [PROMPT, BATCHED_PROMPT], ids=["short", "batched"])
@pytest.mark.parametrize("kind", ["Q8_0", "Q4_K_M"])
def test_each_kind_of_kernel(stack, model, tmp_path, kind, prompt, flash_attn):
    with requantised(stack, model, kind, tmp_path / "model.gguf") as file:
        run = compare(stack, "gfx1100", file, tmp_path, prompt=prompt, flash_attn=flash_attn)
    run.assert_same()
    assert bool(run.ran("flash_attn")) == flash_attn
    assert bool(run.ran("mul_mat_q")) == (prompt == BATCHED_PROMPT)
    # The mangled name of GGML_TYPE_Q4_K.
    assert bool(run.ran("ggml_type12E")) == (kind == "Q4_K_M")


@pytest.mark.full
def test_with_no_quantisation_the_logits_nearly_agree(stack, model, tmp_path):
    with requantised(stack, model, "F32", tmp_path / "model.gguf") as file:
        compare(stack, "gfx1100", file, tmp_path).assert_same(UNQUANTISED)


@pytest.mark.parametrize(
    ("gpus", "split_mode", "count"),
    [
        (2, BY_LAYER, 1),
        pytest.param(2, BY_LAYER, 8, marks=pytest.mark.full),
        # Two GPUs add up their parts with a kernel, and more with copies.
        (2, BY_TENSOR, 1),
        pytest.param(3, BY_TENSOR, 1, marks=pytest.mark.full),
    ],
)
def test_split_over_gpus_that_corrupt_direct_copies(
    stack, model, tmp_path, gpus, split_mode, count
):
    options = {"split_mode": split_mode, "flash_attn": split_mode == BY_TENSOR, "count": count}
    run = compare(
        stack, ",".join(["gfx1100"] * gpus), model, tmp_path, fault="peer-copy", **options
    )
    run.assert_same()
    assert {kernel["device"] for kernel in run.ran("mul_mat")} == set(range(gpus))


@pytest.mark.full
def test_one_damaged_instruction_fails_the_comparison(scratch_stack, model, tmp_path):
    sound = compare(scratch_stack, "gfx1100", model, tmp_path, count=1)
    sound.assert_same()
    misread_signs(scratch_stack, sound.ran("mul_mat_vec_q")[0]["kernel"])
    assert "intact" in bare(scratch_stack / "bin/rocm-doctor", "files").stdout
    damaged = compare(scratch_stack, "gfx1100", model, tmp_path, count=1)
    assert len(damaged.kernels) == len(sound.kernels)
    with pytest.raises(AssertionError):
        damaged.assert_same()
