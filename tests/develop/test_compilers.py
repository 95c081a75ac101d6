"""Other people's HIP code, built in the activated environment with no flags."""

import re
import shutil
from pathlib import Path

import pytest

from user import activated, bare, micromamba_create, on_virtual, run

PROGRAMS = Path(__file__).with_name("programs")


def output_on_gpu(dev, program, gfx="gfx1100"):
    """With no activation, so that only the program's rpath finds its libraries."""
    return bare(*on_virtual(dev, gfx), program).stdout


def targets_in(file):
    return {name.decode() for name in re.findall(rb"amdhsa--(gfx\w+)", file.read_bytes())}


@pytest.fixture
def two_targets(scratch_dev):
    kernels = scratch_dev / "lib/hip-kernels"
    shutil.copytree(kernels / "gfx1100", kernels / "gfx1030")
    # What removing a package can leave.
    (kernels / "gfx906").mkdir()
    return scratch_dev


def test_hipcc_compiles_for_the_installed_targets(two_targets, tmp_path):
    activated(two_targets, "hipcc", PROGRAMS / "square.hip", "-o", tmp_path / "square")
    assert targets_in(tmp_path / "square") == {"gfx1030", "gfx1100"}
    for gfx in ("gfx1030", "gfx1100"):
        assert "square 144" in output_on_gpu(two_targets, tmp_path / "square", gfx)


def test_hipcc_compiles_where_it_was_installed_under_a_path_with_a_space(channel, tmp_path):
    micromamba_create(prefix := tmp_path / "my env", channel, "hipcc", "hip-devel")
    command = prefix / "bin/hipcc", "--offload-arch=gfx1100", PROGRAMS / "square.hip"
    bare(*command, cwd=tmp_path)
    assert targets_in(tmp_path / "a.out") == {"gfx1100"}
    shutil.rmtree(prefix)


def test_a_named_target_replaces_the_installed_ones(dev, tmp_path):
    command = "hipcc", "--offload-arch=gfx90a", "-Werror", "-c", PROGRAMS / "square.hip"
    assert activated(dev, *command, cwd=tmp_path).stdout == ""
    assert targets_in(tmp_path / "square.o") == {"gfx90a"}


def test_with_no_target_installed_it_takes_the_machines_or_warns(scratch_dev, tmp_path):
    shutil.rmtree(scratch_dev / "lib/hip-kernels")
    command = scratch_dev / "bin/hipcc", "-c", PROGRAMS / "square.hip"
    bare(*on_virtual(scratch_dev, "gfx1201"), *command, cwd=tmp_path)
    assert targets_in(tmp_path / "square.o") == {"gfx1201"}
    no_gpu = on_virtual(scratch_dev, "gfx1201", "--fault=no-driver")
    assert "Fix: conda install rocm-<gfx>" in bare(*no_gpu, *command, cwd=tmp_path).stdout


def test_cmake_builds_and_installs_programs_that_run(two_targets, tmp_path):
    steps = 'cmake -GNinja -S "$0" -B build && ninja -C build && cmake --install build --prefix .'
    output = activated(two_targets, "sh", "-c", steps, PROGRAMS, cwd=tmp_path).stdout
    assert "warning" not in output.lower()
    expected = {
        "square": "square 144",
        "square_as_cpp": "square 144",
        "blas": "scaled 42",
        "rtc": "sine 0.5\n",
    }
    for name, text in expected.items():
        assert text in output_on_gpu(two_targets, tmp_path / "bin" / name), name
    for name in ("square", "square_as_cpp"):
        assert targets_in(tmp_path / "bin" / name) == {"gfx1030", "gfx1100"}


def test_hipconfig_describes_this_environment(dev):
    assert activated(dev, "hipconfig", "--rocmpath").stdout == str(dev)
    version = activated(dev, "hipconfig", "--version").stdout
    assert re.fullmatch(r"7\.2\.\d+-0", version)
    assert activated(dev, "hipcc", "--short-version").stdout == f"{version}\n"
    assert "clang version" in activated(dev, "hipcc", "-v").stdout
    assert activated(dev, "hipconfig", "--check").stdout.endswith("on PATH: good\n")
    assert f"HIP version: {version}\nclang version" in activated(dev, "hipcc", "--version").stdout


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_deactivating_gives_back_what_the_user_had(dev, shell):
    mine = {"CONDA_PREFIX": str(dev), "ROCM_PATH": "/my $own `rocm`", "HIP_PATH": "", "CC": "tcc"}

    def variables(*changes):
        script = "".join(f'. "$CONDA_PREFIX/etc/conda/{c}.d/hipcc.sh"; ' for c in changes)
        lines = run(f"/bin/{shell}", "-euc", script + "/usr/bin/env", env=mine).stdout.splitlines()
        return dict(line.split("=", 1) for line in lines)

    active = variables("activate")
    assert (active["ROCM_PATH"], active["CC"], active["CXX"]) == (str(dev), "tcc", "hip-clang++")
    assert variables("activate", "activate", "deactivate") == variables()


def test_rocminfo_lists_the_gpu(dev):
    output = bare(*on_virtual(dev, "gfx1100"), dev / "bin/rocminfo").stdout
    assert re.search(r"Name: +amdgcn-amd-amdhsa--gfx1100", output)


def test_another_rocms_variables_do_not_mix_it_in(dev, tmp_path):
    others = dict.fromkeys(["ROCM_PATH", "HIP_PATH", "HSA_PATH"], str(tmp_path))
    assert bare(dev / "bin/hipconfig", "-R", "-n", "-p", env=others).stdout == f"{dev}\n{dev}"
    variables = others | {"HCC_AMDGPU_TARGET": "gfx906, gfx1201", "HIPCC_VERBOSE": "7"}
    output = bare(dev / "bin/hipcc", "-c", PROGRAMS / "square.hip", cwd=tmp_path, env=variables)
    assert f"hipcc-cmd: {dev}/lib/llvm/bin/clang++" in output.stdout
    assert targets_in(tmp_path / "square.o") == {"gfx906", "gfx1201"}


@pytest.mark.parametrize("name", ["HIP_PLATFORM", "HIPCC_VERBOSE", "HIP_CLANG_PATH"])
def test_a_variable_that_cannot_be_followed_is_named(dev, name):
    result = bare(dev / "bin/hipcc", "--version", env={name: "nvidia"}, check=False)
    assert result.returncode == 2 and name in result.stdout and "Fix: " in result.stdout


def ordered(dev, folder, *flags, arguments=()):
    source = PROGRAMS / "order_main.hip"
    assert not bare(dev / "bin/hipcc", "-O3", *flags, source, "-lhiprtc", cwd=folder).stdout
    program = *on_virtual(dev, "gfx1100"), folder / "a.out", *arguments
    return bare(*program, env={"AMD_COMGR_CACHE": "0"}).stdout


@pytest.mark.parametrize("flags", ["", "-fgpu-rdc", "-fgpu-rdc --offload-new-driver"])
@pytest.mark.full_for("new-driver")
def test_a_kernel_that_llvm_22_miscompiles_is_right(dev, tmp_path, flags):
    assert ordered(dev, tmp_path, *flags.split()) == "0 wrong\n"


def test_without_the_plugin_that_kernel_is_wrong_but_not_from_hiprtc(scratch_dev, tmp_path):
    config = scratch_dev / "etc/hipcc/clang.cfg"
    kept = [line for line in config.read_text().splitlines(True) if "no_hoisting" not in line]
    config.unlink()
    config.write_text("".join(kept))
    assert re.fullmatch(r"[1-9]\d* wrong\n", ordered(scratch_dev, tmp_path))
    assert ordered(scratch_dev, tmp_path, arguments=[PROGRAMS / "order.hip"]) == "0 wrong\n"
