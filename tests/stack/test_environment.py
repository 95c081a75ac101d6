"""The installed environment, wherever it is and whatever surrounds it."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from user import (
    LAUNCHER,
    MICROMAMBA,
    ROOT,
    bare,
    copy_checkout,
    dispatches,
    micromamba_create,
    on_virtual,
    run,
)


def assert_healthy(prefix, model, trace, env=None):
    doctor = *on_virtual(prefix, "gfx1100"), prefix / "bin/rocm-doctor"
    assert "linkage passed" in bare(*doctor, "linkage", env=env or {}).stdout
    assert "matmul passed" in bare(*doctor, "matmul", env=env or {}).stdout
    tracing = on_virtual(prefix, "gfx1100", "--no-execute", "--trace", trace)
    load = "import sys, llama_cpp; llama_cpp.Llama(sys.argv[1], n_gpu_layers=-1)('a', max_tokens=1)"
    output = bare(*tracing, prefix / "bin/python", "-c", load, model, env=env or {}).stdout
    assert "offloaded 31/31 layers" in output
    assert any("mul_mat" in dispatch["kernel"] for dispatch in dispatches(trace))
    devices = bare(*tracing, prefix / "bin/llama-cli", "--list-devices", env=env or {}).stdout
    assert "ROCm0: Virtual" in devices


def test_create_on_a_gpu_prints_both_checks(stack, channel, tmp_path):
    under = on_virtual(stack, "gfx1100")
    output = micromamba_create(tmp_path / "env", channel, "rocm-gfx1100", under=under).stdout
    assert "hipblas: linkage passed" in output
    assert "rocblas-tensile-gfx1100: matmul passed" in output


@pytest.mark.skipif(Path("/dev/kfd").exists(), reason="this machine has an AMD GPU")
@pytest.mark.full
def test_create_with_no_gpu_says_why_the_matmul_was_skipped(channel, tmp_path):
    output = micromamba_create(tmp_path / "env", channel, "rocm-gfx1100").stdout
    assert "hipblas: linkage passed" in output
    assert "matmul skipped: no AMD GPU" in output


def test_survives_a_move_to_an_awkward_folder(channel, model, tmp_path):
    specs = "llama-cpp-python", "rocm-gfx1100", "rocm-vgpu"
    micromamba_create(tmp_path / "env", channel, *specs)
    (tmp_path / "llm [old]").mkdir()
    moved = (tmp_path / "env").rename(tmp_path / "llm [old]/env")
    assert_healthy(moved, model, tmp_path / "trace")


def test_works_as_symlinks_into_a_package_cache(channel, model, tmp_path):
    prefix = tmp_path / "env"
    specs = "llama-cpp-python", "rocm-gfx1100", "rocm-vgpu"
    micromamba_create(prefix, channel, "--always-softlink", *specs)
    assert not (prefix / "lib/libggml-hip.so").resolve().is_relative_to(prefix)
    assert_healthy(prefix, model, tmp_path / "trace")


def test_ignores_broken_libraries_on_ld_library_path(stack, model, tmp_path):
    decoys = tmp_path / "decoys"
    decoys.mkdir()
    for manifest in stack.glob("share/rocm-stack/manifests/*.json"):
        for path in json.loads(manifest.read_text())["binaries"]:
            for name in stack.glob(f"{path}*"):
                (decoys / name.name).write_text("not a library")
    assert (decoys / "libamd_comgr.so.3").exists()
    assert_healthy(stack, model, tmp_path / "trace", env={"LD_LIBRARY_PATH": str(decoys)})


def test_every_library_loads_on_the_glibc_of_our_floor(stack):
    # The sysroot has the real thing, which this machine's newer glibc would paper over.
    glibc = Path(sys.prefix) / "x86_64-conda-linux-gnu/sysroot/lib64"
    script = """
import ctypes, json, os, pathlib, sys
for manifest in pathlib.Path(sys.argv[1]).glob("share/rocm-stack/manifests/*.json"):
    for path in json.loads(manifest.read_text())["binaries"]:
        if path.startswith("lib/"):
            print(ctypes.CDLL(f"{sys.argv[1]}/{path}", os.RTLD_NOW)._name)
print(os.confstr("CS_GNU_LIBC_VERSION"))
"""
    loader = glibc / "ld-linux-x86-64.so.2", "--library-path", glibc
    output = bare(*loader, (stack / "bin/python").resolve(), "-c", script, stack).stdout
    assert "libamd_comgr_llvm" in output
    assert output.endswith("glibc 2.34\n")


def test_the_audit_finds_nothing(stack, dev):
    for prefix in (stack, dev):
        assert "no findings" in run(LAUNCHER, "audit", prefix).stdout


def test_the_audit_exits_1_and_names_the_rule(scratch_stack):
    next(scratch_stack.glob("lib/libhsa-runtime64.so.1.*")).unlink()
    result = run(LAUNCHER, "audit", scratch_stack, check=False)
    assert result.returncode == 1
    assert "missing-library: hip-runtime-amd" in result.stdout


def test_install_works_from_and_into_awkward_folders(channel, tmp_path):
    home = tmp_path / "llm [old]"
    shutil.copytree(channel, home / "channel", copy_function=os.link)
    output = run(LAUNCHER, "install", "hipblas", cwd=home).stdout
    assert "linkage passed" in output
    assert (home / "env/lib/hip-kernels/gfx1100/librocblas.pack").exists()


def test_install_adds_to_an_environment_and_keeps_the_users_files(scratch_stack, channel):
    (scratch_stack / "notes.txt").write_text("mine")
    run(LAUNCHER, "install", "--prefix", scratch_stack, "--channel", channel, "rocm-all-targets")
    assert (scratch_stack / "notes.txt").read_text() == "mine"
    assert list(scratch_stack.glob("conda-meta/rocm-all-targets-*.json"))
    assert (scratch_stack / "bin/llama-cli").exists()


def test_install_again_moves_the_environment_to_the_new_builds(scratch_stack, channel, tmp_path):
    clone = copy_checkout(tmp_path / "clone")
    plan = run(clone / "scripts/rocm-stack", "build", "--dry-run", cwd=clone).stdout
    assert {line.split()[0] for line in plan.splitlines()} == {"cached"}
    recipe = clone / "recipes/rocm-target/recipe.yaml"
    recipe.write_text(recipe.read_text() + "# A newer recipe.\n")
    (old,) = scratch_stack.glob("conda-meta/rocm-gfx1100-*.json")
    run(clone / "scripts/rocm-stack", "install", "--prefix", scratch_stack, cwd=clone)
    (new,) = scratch_stack.glob("conda-meta/rocm-gfx1100-*.json")
    assert new != old
    assert (scratch_stack / "bin/rocm-vgpu").exists()


def test_removing_a_target_leaves_a_stack_that_says_what_to_add(scratch_stack):
    names = "rocm-gfx1100", "ggml-hip-gfx1100", "rocblas-tensile-gfx1100"
    run(MICROMAMBA, "remove", "--yes", "-p", scratch_stack, "--no-prune-deps", *names)
    assert not list(scratch_stack.rglob("*gfx1100*"))
    under = on_virtual(scratch_stack, "gfx1100")
    output = bare(*under, scratch_stack / "bin/llama-cli", "--list-devices").stdout
    assert "Fix: conda install rocm-gfx1100" in output


def test_the_example_environment_file_solves_to_our_packages(channel, tmp_path):
    (tmp_path / "channel").symlink_to(channel)
    create = MICROMAMBA, "create", "--dry-run", "--json", "-p", tmp_path / "env"
    output = run(*create, "-f", ROOT / "examples/gfx1100.yml", cwd=tmp_path).stdout
    assert "ggml-hip-gfx1100" in output


def test_install_fails_when_the_self_test_does(stack, channel, tmp_path):
    under = on_virtual(stack, "gfx1100", "--fault", "hang")
    command = LAUNCHER, "install", "--prefix", tmp_path / "env", "--channel", channel, "hipblas"
    result = run(
        *under, *command, env=os.environ | {"ROCM_STACK_SELFTEST_TIMEOUT": "3"}, check=False
    )
    assert result.returncode == 1
    assert "Found gfx1100" in result.stdout
    assert "failed its self-test" in result.stdout
