"""The installed rocm-doctor and the real ROCm libraries, on virtual GPUs."""

import io
import json
import re
import subprocess
from pathlib import Path

import pytest
import zstandard
from elftools.elf.elffile import ELFFile

from doctor.tiny_stack import processes_with
from rocm_doctor.topology import read_gpus

KERNELS = "rocblas-tensile-gfx1100"
LINK_SCRIPT = ("post-link", KERNELS)
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def run(prefix: Path, *arguments: str, vgpu: str | None = "--gfx gfx1100", **variables: str):
    launcher = [prefix / "bin/rocm-vgpu", *vgpu.split(), "--"] if vgpu else []
    return subprocess.run(
        [*launcher, prefix / "bin/rocm-doctor", *arguments],
        # With a warm cache, comgr would not read a damaged code object.
        env={"AMD_COMGR_CACHE": "0", **variables},
        capture_output=True,
        text=True,
    )


def assert_outcome(process, code: int, words: str):
    assert (process.returncode, words in process.stdout) == (code, True), (
        process.stdout + process.stderr
    )


def test_a_healthy_stack_passes_every_check(stack):
    process = run(stack, "--json")
    assert_outcome(process, 0, "Virtual")
    ids = [result["id"] for result in json.loads(process.stdout)["results"]]
    assert ids == ["gpu-found", "linkage-ok", "files-ok", "matmul-ok"]


@pytest.mark.parametrize("package", [KERNELS, "ggml-hip-gfx1100"])
def test_a_kernel_packages_link_script_passes_despite_overrides(stack, package):
    variables = {"HSA_OVERRIDE_GFX_VERSION": "10.3.0", "ROCBLAS_TENSILE_LIBPATH": "/no/such/folder"}
    process = run(stack, "post-link", package, ROCM_STACK_SELFTEST="require", **variables)
    assert_outcome(process, 0, "matmul passed")
    assert "unset HSA_OVERRIDE_GFX_VERSION ROCBLAS_TENSILE_LIBPATH" in process.stdout


@pytest.mark.parametrize(
    ("targets", "variables", "device"),
    [
        ("gfx1100,gfx1036", {}, 0),
        ("gfx1036,gfx1100", {}, 1),
        ("gfx1036,gfx1100", {"HIP_VISIBLE_DEVICES": "1"}, 0),
        ("gfx1100,gfx1036", {"ROCR_VISIBLE_DEVICES": "1,0", "CUDA_VISIBLE_DEVICES": "1"}, 0),
    ],
)
def test_the_gpu_with_kernels_is_tested_beside_one_with_none(stack, targets, variables, device):
    process = run(stack, "matmul", vgpu=f"--gfx {targets}", **variables)
    assert_outcome(process, 0, f"(gfx1100, HIP device {device}): SGEMM, HGEMM and SGEMV match")
    assert "conda install rocm-gfx1036" in process.stdout


@pytest.mark.parametrize(
    ("vgpu", "variables", "words"),
    [
        pytest.param(
            None,
            {},
            "no AMD GPU",
            marks=pytest.mark.skipif(bool(read_gpus()), reason="there is a GPU"),
        ),
        ("--gfx gfx1100 --fault no-access", {}, "no access to gfx1100"),
        ("--gfx gfx1100 --fault memory-full", {}, "its memory is full"),
        ("--gfx gfx1036", {}, "conda install rocm-gfx1036"),
        ("--gfx gfx1100", {"CUDA_VISIBLE_DEVICES": "-1"}, "hidden by CUDA_VISIBLE_DEVICES=-1"),
        ("--gfx gfx1100", {"ROCR_VISIBLE_DEVICES": ""}, "hidden by ROCR_VISIBLE_DEVICES="),
    ],
)
def test_a_skip_says_why_and_lets_the_install_succeed(stack, vgpu, variables, words):
    assert_outcome(run(stack, "matmul", vgpu=vgpu, **variables), 77, words)
    process = run(stack, *LINK_SCRIPT, vgpu=vgpu, **variables)
    assert_outcome(process, 0, words)
    assert "matmul skipped" in process.stdout


def test_a_hung_gpu_fails_and_leaves_no_process(stack, tmp_path):
    variables = {"ROCM_STACK_SELFTEST_TIMEOUT": "6", "MARK": str(tmp_path)}
    process = run(stack, *LINK_SCRIPT, vgpu="--gfx gfx1100 --fault hang", **variables)
    assert_outcome(process, 1, "no answer within 6 s")
    assert processes_with(f"MARK={tmp_path}") == []


@pytest.mark.parametrize(
    ("pattern", "package"),
    [("libamd_comgr.so*", "rocm-comgr"), ("libhsa-runtime64.so*", "rocr-runtime")],
)
def test_a_deleted_library_is_named(scratch_stack, pattern, package):
    for file in (scratch_stack / "lib").glob(pattern):
        file.unlink()
    for command in (["linkage"], ["post-link", "hip-runtime-amd"]):
        process = run(scratch_stack, *command, vgpu=None)
        assert_outcome(process, 1, pattern.rstrip("*"))
        assert f"--force-reinstall {package}\n" in process.stdout


def test_a_crash_in_rocblas_fails_with_its_last_words(scratch_stack):
    next(scratch_stack.glob("lib/**/TensileLibrary_lazy_gfx1100.dat")).unlink()
    process = run(scratch_stack, *LINK_SCRIPT)
    assert_outcome(process, 1, "the test crashed")
    assert "| rocBLAS error" in process.stdout
    assert "TensileLibrary_lazy_gfx1100.dat is missing" in process.stdout


def test_corrupt_gemm_instructions_give_a_wrong_result(scratch_stack):
    (file,) = scratch_stack.glob("lib/**/TensileLibrary_Type_SS_*_Ailk_Bljk_*gfx1100.co")
    compressed = file.read_bytes()
    bundle = zstandard.decompress(compressed[compressed.index(ZSTD_MAGIC) :])
    # The matmul reads no checksum, so the same code in another form passes.
    file.unlink()
    file.write_bytes(bundle)
    assert_outcome(run(scratch_stack, "matmul"), 0, "matmul passed")

    file.write_bytes(without_accumulation(bundle))
    process = run(scratch_stack, "matmul")
    assert_outcome(process, 1, "hipblasSgemm got")
    assert "hipblasSgemv" not in process.stdout
    assert_outcome(run(scratch_stack, *LINK_SCRIPT), 1, "hipblasSgemm got")


def without_accumulation(bundle: bytes) -> bytes:
    """Turn v_fmac_f32 into v_mul_f32. Only runs of them are taken: a lone match may be data."""
    elf_start = bundle.index(b"\x7fELF")
    text = ELFFile(io.BytesIO(bundle[elf_start:])).get_section_by_name(".text")
    start = elf_start + text["sh_offset"]
    top_bytes = slice(start + 3, start + text["sh_size"], 4)  # Each has the opcode, shifted by 1.
    to_multiply = bytes.maketrans(b"\x56\x57", b"\x10\x11")
    corrupt = bytearray(bundle)
    corrupt[top_bytes] = re.sub(
        rb"[\x56\x57]{2,}", lambda match: match[0].translate(to_multiply), bundle[top_bytes]
    )
    return bytes(corrupt)
