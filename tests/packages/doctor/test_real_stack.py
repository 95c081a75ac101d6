"""The self-test, by the installed rocm-doctor and the real ROCm libraries, on virtual GPUs."""

import hashlib
import io
import json
import re
import zlib

import pytest
import zstandard
from elftools.elf.elffile import ELFFile

from damaged_code import misread_signs
from packages.doctor.real_stack import (
    ONE_GPU,
    TWO_GPUS,
    assert_outcome,
    explanation,
    findings,
    nothing_is_left,
    remembered,
    results,
    run,
)
from user import dispatches

KERNELS, GGML_KERNELS = "rocblas-tensile-gfx1100", "ggml-hip-gfx1100"
LINK_SCRIPT = ("post-link", KERNELS)
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def test_a_healthy_stack_gives_no_finding_and_every_gpu_is_tested(stack, tmp_path):
    trace = tmp_path / "trace"
    process = run(stack, vgpu=f"--gfx gfx1100,gfx1036,gfx1100 --trace {trace}")
    assert_outcome(process, 0, "\nSummary: no findings. 2 GPUs passed the self-test.\n")
    checks = {line.partition(" passed: ")[0] for line in process.stdout.splitlines()[:-2]}
    files, gpus = (
        {"linkage", "files", "environment", "bindings"},
        {"matmul", "backend", "peer-copy"},
    )
    assert checks == {"detect", *files, *gpus}
    for device in (0, 2):
        kernels = [d["kernel"] for d in dispatches(trace) if d["device"] == device]
        assert sum(kernel.startswith("Cijk_") for kernel in kernels) >= 3
        assert any("gemv" in kernel for kernel in kernels)
    assert not [d for d in dispatches(trace) if d["device"] == 1]


def test_an_obstacle_that_two_checks_meet_is_reported_once(stack):
    process = run(stack, vgpu="--gfx gfx1031")
    assert process.stdout.count("[no-kernels]") == 1
    assert process.stdout.endswith("(no-kernels). No GPU passed the self-test.\n")


def test_rocblas_link_script_passes_despite_overrides(stack):
    # The virtual GPU stops a program that runs another target's code.
    variables = {"HSA_OVERRIDE_GFX_VERSION": "10.3.0", "ROCBLAS_TENSILE_LIBPATH": "/no/such/folder"}
    vgpu = "--gfx gfx1036,gfx1100"
    process = run(stack, *LINK_SCRIPT, vgpu=vgpu, ROCM_STACK_SELFTEST=" Require ", **variables)
    assert_outcome(process, 0, "matmul passed", f"unset {' '.join(variables)}")


def test_ggmls_link_script_runs_its_matmul_and_repeats_no_gemm(stack, tmp_path):
    trace = tmp_path / "trace"
    process = run(stack, "post-link", GGML_KERNELS, vgpu=f"{ONE_GPU} --trace {trace}")
    assert_outcome(process, 0, "files passed", "ggml's Q8_0 matmul matches the CPU")
    assert [d["executed"] for d in dispatches(trace) if "mul_mat_vec_q" in d["kernel"]] == [True]
    assert not [d for d in dispatches(trace) if d["kernel"].startswith("Cijk_")]


def test_ggmls_link_script_finds_one_wrong_instruction(scratch_stack, tmp_path):
    trace = tmp_path / "trace"
    run(scratch_stack, "post-link", GGML_KERNELS, vgpu=f"{ONE_GPU} --trace {trace}")
    (kernel,) = [d["kernel"] for d in dispatches(trace) if "mul_mat_vec_q" in d["kernel"]]
    misread_signs(scratch_stack, kernel)
    process = run(scratch_stack, "post-link", GGML_KERNELS)
    fix = f"--force-reinstall {GGML_KERNELS}"
    assert_outcome(process, 1, "files passed", "ggml_mul_mat got", "[wrong-result]", fix)


def test_ggmls_link_script_skips_a_full_gpu(stack):
    process = run(stack, "post-link", GGML_KERNELS, vgpu=f"{ONE_GPU} --fault memory-full")
    assert_outcome(process, 0, "backend skipped", "its memory is full")


def test_a_pack_that_ggml_refuses_is_named(scratch_stack):
    pack = scratch_stack / "lib/hip-kernels/gfx1100/libggml-hip.pack"
    pack.unlink()
    pack.symlink_to("librocblas.pack")
    (finding,) = findings(scratch_stack, "matmul")
    assert finding["id"] == "backend-refused"
    assert "libggml-hip.pack" in finding["message"]
    assert GGML_KERNELS in finding["fix"]


def test_missing_ggml_kernels_are_named_also_by_explain(scratch_stack):
    (scratch_stack / f"share/rocm-stack/manifests/{GGML_KERNELS}.json").unlink()
    (scratch_stack / "lib/hip-kernels/gfx1100/libggml-hip.pack").unlink()
    assert_outcome(run(scratch_stack, "matmul"), 1, "[no-ggml-kernels]")
    assert run(scratch_stack, "explain").stdout == (
        f"{GGML_KERNELS} is not installed, so llama.cpp cannot use gfx1100.\n"
        "Fix: conda install rocm-gfx1100\n"
    )


def test_explain_is_silent_unless_it_knows_a_reason(stack):
    assert explanation(stack) == ""
    assert_outcome(
        run(stack, "explain", vgpu="--gfx gfx1031"), 0, "Fix: conda install rocm-gfx1031"
    )


@pytest.mark.parametrize(
    ("targets", "variables"),
    [
        ("gfx1036,gfx1100", {"HIP_VISIBLE_DEVICES": "1"}),
        ("gfx1100,gfx1036", {"ROCR_VISIBLE_DEVICES": "1,0", "CUDA_VISIBLE_DEVICES": "1"}),
    ],
)
def test_the_self_test_keeps_to_the_users_choice_of_gpus(stack, targets, variables):
    process = run(stack, *LINK_SCRIPT, vgpu=f"--gfx {targets}", **variables)
    assert_outcome(process, 0, "(gfx1100, HIP device 0): SGEMM, HGEMM and SGEMV match")


@pytest.mark.parametrize(
    ("vgpu", "variables", "words"),
    [
        (f"{ONE_GPU} --fault no-gpu", {}, "no AMD GPU"),
        (f"{ONE_GPU} --fault no-access", {}, "/dev/kfd"),
        (f"{ONE_GPU} --fault memory-full", {}, "its memory is full"),
        ("--gfx gfx1036", {}, "conda install rocm-gfx1036"),
        (ONE_GPU, {"CUDA_VISIBLE_DEVICES": "-1"}, "CUDA_VISIBLE_DEVICES=-1"),
    ],
)
def test_a_skip_says_why_and_lets_the_install_succeed(stack, vgpu, variables, words):
    assert_outcome(run(stack, "matmul", vgpu=vgpu, **variables), 77, words)
    assert_outcome(run(stack, *LINK_SCRIPT, vgpu=vgpu, **variables), 0, "matmul skipped", words)


def test_a_gpu_that_a_container_was_not_given_is_not_missed(stack):
    vgpu = f"{TWO_GPUS} --fault container --fault not-granted=0"
    process = run(stack, *LINK_SCRIPT, vgpu=vgpu, ROCM_STACK_SELFTEST="require")
    assert_outcome(process, 0, "matmul passed")
    assert "skipped" not in process.stdout


def test_require_is_met_by_one_gpu_beside_a_hidden_one(stack):
    variables = {"ROCM_STACK_SELFTEST": "require", "HIP_VISIBLE_DEVICES": "1"}
    assert_outcome(run(stack, *LINK_SCRIPT, vgpu=TWO_GPUS, **variables), 0, "matmul passed")


def test_a_wrong_result_is_reported_for_each_routine_on_the_faulty_gpu_alone(scratch_stack):
    report = results(scratch_stack, "matmul", vgpu=f"{TWO_GPUS} --fault wrong-result=1")
    assert [result["id"] for result in report] == ["matmul-ok", "wrong-result", "backend-ok"]
    assert "HIP device 1" in report[1]["message"]
    for routine in ("Sgemm", "Hgemm", "Sgemv", "SgemmStridedBatched"):
        assert f"hipblas{routine} got" in report[1]["message"]


def test_a_crash_is_reported_with_what_was_running(scratch_stack, tmp_path):
    process = run(scratch_stack, *LINK_SCRIPT, vgpu=f"{ONE_GPU} --fault crash", MARK=tmp_path)
    assert_outcome(process, 1, "the test crashed", "while running hipblasSgemm. [crash]")
    assert nothing_is_left(tmp_path)


def test_hung_gpus_fail_and_leave_no_process(stack, tmp_path):
    vgpu = f"{TWO_GPUS} --fault hang"
    process = run(stack, "matmul", "--timeout", "6", vgpu=vgpu, MARK=tmp_path)
    assert_outcome(
        process, 1, *(f"HIP device {i}): no answer within 6 s" for i in (0, 1)), "[hang]"
    )
    assert nothing_is_left(tmp_path)


def test_a_corrupted_peer_copy_is_reported_and_counts_against_no_gpu(scratch_stack):
    # llama.cpp no longer reads this variable, so it must hide nothing.
    variables = {"vgpu": f"{TWO_GPUS} --fault peer-copy", "GGML_CUDA_NO_PEER_COPY": "1"}
    process = run(scratch_stack, "matmul", **variables)
    directions = "from HIP device 0 to 1: 4 KiB", "from HIP device 1 to 0: 5 MiB"
    assert_outcome(process, 1, "[peer-copy-corrupt]", *directions, "call hipMemcpyPeer")
    assert "HSA_ENABLE_SDMA" not in process.stdout
    assert remembered(scratch_stack) == {}


def test_a_copy_engine_that_corrupts_peer_copies_is_found_and_its_cure_works(stack):
    vgpu = f"{TWO_GPUS} --fault peer-engine-corrupt"
    process = run(stack, "matmul", vgpu=vgpu)
    assert_outcome(process, 1, "[peer-copy-corrupt]", "5 MiB", "Fix: export HSA_ENABLE_SDMA=0")
    assert_outcome(run(stack, "matmul", vgpu=vgpu, HSA_ENABLE_SDMA="0"), 0, "peer-copy passed")


def test_a_corrupting_copy_engine_is_found_and_its_cure_works(scratch_stack):
    vgpu = f"{ONE_GPU} --fault copy-engine-corrupt"
    process = run(scratch_stack, *LINK_SCRIPT, vgpu=vgpu)
    assert_outcome(process, 1, "in 256 KiB", "in 5 MiB", "[copy-corrupt]", "HSA_ENABLE_SDMA=0")
    (text,) = remembered(scratch_stack).values()
    assert "Fix: export HSA_ENABLE_SDMA=0" in text
    process = run(scratch_stack, *LINK_SCRIPT, vgpu=vgpu, HSA_ENABLE_SDMA="0")
    assert_outcome(process, 0, "copies arrive intact")
    assert remembered(scratch_stack) == {}


def test_a_hanging_copy_engine_is_found_and_its_cure_named(stack):
    vgpu = f"{ONE_GPU} --fault copy-engine-hang"
    process = run(stack, "matmul", "--timeout", "12", vgpu=vgpu)
    assert_outcome(process, 1, "while copying 256 KiB", "[hang]", "Fix: export HSA_ENABLE_SDMA=0")


def test_the_runtime_is_not_started_for_a_gpu_that_the_driver_shows_full(stack, tmp_path):
    logging = {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": tmp_path / "log"}
    process = run(stack, "matmul", vgpu=f"{ONE_GPU} --fault memory-full", **logging)
    assert_outcome(process, 77, "its memory is full")
    loaded = "".join(file.read_text() for file in tmp_path.glob("log.*"))
    assert ("libc.so" in loaded, "libhsa-runtime64" in loaded) == (True, False)


def test_a_gpu_is_tested_beside_a_full_one(stack):
    process = run(stack, *LINK_SCRIPT, vgpu=f"{TWO_GPUS} --fault memory-full=0")
    assert_outcome(process, 0, "[memory-full]", "HIP device 1): SGEMM")
    assert process.stdout.count("[memory-full]") == 1


@pytest.mark.parametrize("package", [KERNELS, GGML_KERNELS, "rocblas-tensile-common"])
def test_a_package_whose_manifest_is_missing_is_named(scratch_stack, package):
    (scratch_stack / f"share/rocm-stack/manifests/{package}.json").unlink()
    (finding,) = findings(scratch_stack)
    assert (finding["id"], finding["status"]) == ("bad-manifest", "failed")
    assert finding["fix"] == f"conda install --force-reinstall {package}"
    assert run(scratch_stack, "explain").stdout == f"{finding['message']}\nFix: {finding['fix']}\n"


@pytest.mark.parametrize(
    ("pattern", "package", "damage"),
    [
        ("TensileLibrary_lazy_gfx1100.dat", KERNELS, None),
        ("*_fallback.dat", "rocblas-tensile-common", lambda data: data[:100]),
        ("libggml-hip.pack", GGML_KERNELS, lambda data: data[: len(data) // 2]),
        ("librocblas.pack", KERNELS, lambda data: data[::-1]),
    ],
    ids=["missing", "truncated Tensile file", "truncated pack", "other content of the same size"],
)
def test_a_damaged_kernel_file_is_one_finding_with_its_package(
    scratch_stack, pattern, package, damage
):
    file = next(scratch_stack.glob(f"lib/**/{pattern}"))
    content = file.read_bytes()
    file.unlink()
    if damage:
        file.write_bytes(damage(content))
    (finding,) = findings(scratch_stack)
    assert finding["id"] == "damaged-kernel-file"
    assert file.name in finding["message"]
    assert finding["fix"] == f"conda install --force-reinstall {package}"
    if not damage or file.stat().st_size != len(content):
        assert_outcome(run(scratch_stack, "explain"), 0, file.name, finding["fix"])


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
    assert_outcome(run(scratch_stack, "explain"), 0, f"--force-reinstall {package}\n")


def test_corrupt_gemm_instructions_give_a_wrong_result(scratch_stack):
    (file,) = scratch_stack.glob("lib/**/TensileLibrary_Type_SS_*_Ailk_Bljk_*gfx1100.co")
    compressed = file.read_bytes()
    bundle = zstandard.decompress(compressed[compressed.index(ZSTD_MAGIC) :])

    def install(code):
        """As a faulty build would: its manifest vouches for it."""
        path = scratch_stack / f"share/rocm-stack/manifests/{KERNELS}.json"
        manifest = json.loads(path.read_text())
        entry = manifest["files"][str(file.relative_to(scratch_stack))]
        entry.update(size=len(code), sha256=hashlib.sha256(code).hexdigest())
        entry["crc32"] = zlib.crc32(code)
        for changed, content in ((path, json.dumps(manifest).encode()), (file, code)):
            changed.unlink()
            changed.write_bytes(content)

    install(bundle)
    assert_outcome(run(scratch_stack, "matmul"), 0, "matmul passed")

    install(without_accumulation(bundle))
    process = run(scratch_stack, "matmul")
    assert_outcome(process, 1, "hipblasSgemm got")
    assert "hipblasSgemv" not in process.stdout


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
