"""A real model through llama-cpp-python, on the CPU and offloaded to virtual GPUs."""

import re
import shutil

import pytest

from matrix_cases import VARIANTS
from repack.kernel_pack import Entry, decode, encode
from repack.relabel import Relabel
from repack.split import Descriptor
from stack.llm import LONG_PROMPT, PROMPT, assert_offloaded, complete, tracing
from user import bare, dispatches


def test_with_no_gpu_the_cpu_answers(stack, model):
    assert "TEXT  Paris" in complete(stack, model)


@pytest.mark.parametrize("prompt", [PROMPT, LONG_PROMPT], ids=["short", "long"])
def test_every_layer_is_offloaded(stack, model, trace, prompt):
    output = complete(stack, model, under=tracing(stack, "gfx1100", trace), prompt=prompt)
    assert_offloaded(output, trace)


def test_offloads_after_pips_torch_has_loaded_the_systems_libstdcxx(stack, model, pip_torch, trace):
    first = f"""
import sys
sys.path.insert(0, {str(pip_torch)!r})
import torch
(libstdcxx,) = {{line.split()[-1] for line in open("/proc/self/maps") if "libstdc++" in line}}
assert not libstdcxx.startswith(sys.prefix), libstdcxx
"""
    output = complete(stack, model, under=tracing(stack, "gfx1100", trace), first=first)
    assert_offloaded(output, trace)


@pytest.mark.parametrize("gpus", ["gfx1100,gfx1031", "gfx1031,gfx1100"])
@pytest.mark.full_for("^gfx1100")
def test_a_gpu_with_no_kernels_is_left_out(stack, model, trace, gpus):
    output = complete(stack, model, under=tracing(stack, gpus, trace), prompt=LONG_PROMPT)
    assert_offloaded(output, trace, device=gpus.split(",").index("gfx1100"))
    assert "warning: not using GPU" in output
    assert "Fix: conda install rocm-gfx1031" in output


@pytest.mark.parametrize("gpus", ["gfx1100,gfx1036", "gfx1036,gfx1100", "gfx803,gfx1100"])
@pytest.mark.full_for("^gfx1100")
def test_an_integrated_or_legacy_gpu_does_not_disturb_the_other(stack, model, trace, gpus):
    output = complete(stack, model, under=tracing(stack, gpus, trace), prompt=LONG_PROMPT)
    assert_offloaded(output, trace, device=gpus.split(",").index("gfx1100"))
    assert "warning:" not in output


@pytest.mark.parametrize("gpus", ["gfx1100,gfx1036", "gfx1036,gfx1100"])
@pytest.mark.full_for("^gfx1100")
def test_an_integrated_gpu_with_kernels_gets_no_work_either(scratch_stack, model, trace, gpus):
    # Another generation's code is good enough to be loaded and traced, and takes no compile.
    relabel = Relabel("gfx1100", "gfx1036", VARIANTS.targets["gfx1036"].machine)
    for pack in scratch_stack.glob("lib/hip-kernels/gfx1100/*.pack"):
        host = Descriptor.read(scratch_stack / f"lib/{pack.stem}.so")
        entries = [
            Entry(relabel.name(entry.entry_id), entry.unit, relabel.code_object(entry.code))
            for entry in decode(pack.read_bytes())
        ]
        copy = scratch_stack / "lib/hip-kernels/gfx1036" / pack.name
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(encode("gfx1036", host.fingerprint, entries))
    manifest = scratch_stack / "share/rocm-stack/manifests/rocblas-tensile-gfx1100.json"
    shutil.copy(manifest, manifest.with_stem("rocblas-tensile-gfx1036"))
    under = tracing(scratch_stack, gpus, trace)
    output = complete(scratch_stack, model, under=under, prompt=LONG_PROMPT)
    assert "found 2 ROCm devices" in output
    assert_offloaded(output, trace, device=gpus.split(",").index("gfx1100"))


@pytest.mark.parametrize("layers", [0, -1])
@pytest.mark.full_for("^0")
def test_with_only_such_a_gpu_a_long_prompt_runs_on_the_cpu(stack, model, trace, layers):
    under = tracing(stack, "gfx1036", trace)
    output = complete(stack, model, under=under, layers=layers, prompt=LONG_PROMPT, verbose=False)
    assert "TEXT  Paris" in output
    assert "Fix: conda install rocm-gfx1036" in output
    assert dispatches(trace) == []


def test_a_truncated_pack_is_named_and_the_cpu_answers(scratch_stack, model, trace):
    pack = scratch_stack / "lib/hip-kernels/gfx1100/libggml-hip.pack"
    start = pack.read_bytes()[:1_000_000]
    pack.unlink()
    pack.write_bytes(start)
    output = complete(scratch_stack, model, under=tracing(scratch_stack, "gfx1100", trace))
    assert str(pack) in output
    assert "--force-reinstall ggml-hip-gfx1100" in output
    assert "TEXT  Paris" in output


def test_a_backend_that_fails_to_load_is_reported(scratch_stack, model):
    (loader,) = scratch_stack.glob("lib/libhip_kernel_loader.so.?")
    loader.unlink()
    report = f"{loader.name}: cannot open"
    assert report in complete(scratch_stack, model, verbose=False)
    command = scratch_stack / "bin/llama-cli", "-m", model, "--single-turn", "-n", "1", "-p", "Hi"
    assert report in bare(*command).stdout


def test_guidance_from_pypi_generates_text(stack, model, pip_guidance, trace):
    script = """
import sys, guidance
lm = guidance.models.LlamaCpp(sys.argv[1], echo=False, n_gpu_layers=-1, verbose=True)
print("TEXT", (lm + sys.argv[2] + guidance.gen("city", max_tokens=4, temperature=0))["city"])
"""
    command = stack / "bin/python", "-c", script, model, PROMPT
    variables = {"PYTHONPATH": pip_guidance}
    assert re.search("TEXT .*Paris", bare(*command, env=variables).stdout)
    assert_offloaded(bare(*tracing(stack, "gfx1100", trace), *command, env=variables).stdout, trace)


def test_backends_in_the_current_folder_are_not_loaded(stack, model, tmp_path):
    shutil.copy(stack / "lib/libggml-cpu-x64.so", tmp_path / "libggml-vulkan.so")
    output = complete(stack, model, cwd=tmp_path)
    assert f"loaded CPU backend from {stack}/lib/" in output
    assert "libggml-vulkan" not in output
