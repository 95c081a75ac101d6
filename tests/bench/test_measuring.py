"""That bench measures the real thing. No test here judges a time."""

import json
import subprocess

import pytest

from rocm_bench.kernel_metadata import in_library
from rocm_bench.matrix_cores import matrix_share
from rocm_bench.scale import enlarged
from rocm_bench.start_up import Contender, compile_program, one_start
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import StackError
from user import LAUNCHER, ROOT, activated, on_virtual, run

# More values are live than a wave of this size has registers.
SPILLING = """
#include <hip/hip_runtime.h>
template <int N> __global__ __launch_bounds__(1024) void hold(volatile float *p) {
    float values[N];
    _Pragma("unroll") for (int i = 0; i < N; i++) values[i] = p[threadIdx.x];
    _Pragma("unroll") for (int i = 0; i < N; i++) p[threadIdx.x] = values[i];
}
template __global__ void hold<4>(volatile float *);
template __global__ void hold<300>(volatile float *);
"""


def bench(*arguments, under=()):
    command = [*map(str, (*under, LAUNCHER, "bench", "--json", "--runs=1", *arguments))]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert "Traceback" not in result.stderr, result.stderr
    return result, json.loads(result.stdout)["benchmarks"]


def test_a_run_gives_a_table_and_json_and_an_exit_code_that_agree(channel, tmp_path):
    result, benchmarks = bench("Detect", "--chart", tmp_path / "chart.svg")
    (figure,) = benchmarks["detect"]["figures"]
    assert figure["ours"] > 0 and len(figure["details"]["our_runs"]) == 1
    assert result.returncode == (0 if figure["met"] else 1)
    assert f"| {figure['name']} " in result.stderr
    assert figure["name"] in (tmp_path / "chart.svg").read_text()


def test_a_wrong_gemm_is_no_measurement(stack, tmp_path):
    program, ours = compile_program(tmp_path), Contender(stack / "lib")
    start = one_start(program, on_virtual(stack, "gfx1100"), ours, tmp_path)
    assert start.seconds > 0 and start.peak_megabytes > 50
    with pytest.raises(StackError, match="its result is wrong"):
        one_start(program, on_virtual(stack, "gfx1100", "--fault=wrong-result"), ours, tmp_path)


def test_spills_are_read_from_real_code(dev, tmp_path):
    (tmp_path / "hold.hip").write_text(SPILLING)
    activated(dev, "hipcc", "-O3", "-shared", "-fPIC", "hold.hip", "-o", "hold.so", cwd=tmp_path)
    kernels = in_library(tmp_path / "hold.so", "gfx1100")
    small, large = kernels["hold<4>"], kernels["hold<300>"]
    assert (small.spilled_registers, small.scratch_bytes) == (0, 0)
    assert large.scratch_bytes >= 4 * large.spilled_registers > 0
    assert large.vector_registers > small.vector_registers


def test_the_enlarged_checkout_has_ten_times_the_variants(tmp_path):
    today = Variants.load(ROOT)
    few, many = (
        [(rocm, gfx) for rocm in each.rocm_versions for gfx in each.targets_of(rocm)]
        for each in (today, enlarged(today, tmp_path / "copy"))
    )
    assert len(many) == 10 * len(few)


def test_hardware_names_the_gpu_that_each_program_found(stack, model):
    options = "--prefix", stack, "--model", model, "--hardware", stack / "bin/llama-bench"
    result, benchmarks = bench(*options, under=on_virtual(stack, "gfx1100", "--no-execute"))
    assert result.returncode == 0
    prompt, generation = benchmarks["hardware"]["figures"]
    assert prompt["name"].count("on Virtual gfx1100") == 2
    assert generation["ours"] > 0 and generation["peer"] > 0


def test_hardware_does_not_pass_the_cpu_off_as_a_gpu(stack, model):
    no_gpu = on_virtual(stack, "gfx1100", "--fault=no-gpu")
    result, benchmarks = bench("--prefix", stack, "--model", model, "--hardware", under=no_gpu)
    assert result.returncode == 1
    assert benchmarks["hardware"]["figures"] == []
    assert "has no usable GPU" in benchmarks["hardware"]["error"]


def test_hardware_refuses_what_is_no_program(stack, model):
    options = "--prefix", stack, "--model", model, "--hardware", model
    result = run(LAUNCHER, "bench", *options, check=False)
    assert result.returncode == 2 and "is not a program" in result.stdout


def test_a_kernel_with_any_matrix_instruction_counts_with_all_its_multiply_adds():
    def kernel(vector, matrix):
        return {"vector_multiply_adds": vector, "matrix_multiply_adds": matrix}

    assert matrix_share({"attention": kernel(15, 60), "fallback": kernel(25, 0)}) == 75
