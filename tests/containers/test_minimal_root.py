"""The Dockerfile's steps and a packed environment, where there is no compiler, ROCm or conda."""

import json
import os
import re
import shlex
import shutil
import ssl
from pathlib import Path

import pytest

from containers import debian_root
from containers.debian_root import inside
from rocm_stack.build.forge_mirror import conda_forge
from solver.clients import certificates
from user import MICROMAMBA, ROOT, micromamba_create, run


@pytest.fixture(scope="module")
def base_image(tmp_path_factory):
    if run("bwrap", "--unshare-user", "--dev-bind", "/", "/", "true", check=False).returncode:
        pytest.skip("this machine does not let bubblewrap make a user namespace")
    folder = tmp_path_factory.mktemp("debian")
    debian_root.create(folder)
    assert inside(folder, "sh", "-c", "command -v cc ld python3 conda", check=False).stdout == ""
    return folder


@pytest.fixture
def new_root(base_image, tmp_path):
    yield lambda name: shutil.copytree(base_image, tmp_path / name, symlinks=True)
    shutil.rmtree(tmp_path)


def instructions(keyword):
    text = re.sub(r"\\\n", "", (ROOT / "examples/Dockerfile").read_text())
    return re.findall(rf"^{keyword} (.*)", text, re.M)


def run_installer_stage(root, channel, **build_arguments):
    """The root stands for the micromamba image: it gets that program, and the network."""
    defaults = dict(shlex.split(line)[0].partition("=")[::2] for line in instructions("ARG"))
    (step,) = instructions("RUN")
    target, script = re.fullmatch(r"--mount=type=bind,target=(\S+) (.*)", step).groups()
    bundle = certificates().get("MAMBA_SSL_VERIFY") or ssl.get_default_verify_paths().cafile
    network = [Path("/etc/hosts"), Path("/etc/resolv.conf"), Path.home() / ".condarc"]
    shared = {
        target: channel,
        "/usr/local/bin/micromamba": shutil.which(MICROMAMBA),
        "/etc/ssl/certs/ca-certificates.crt": bundle,
        **{str(f).replace(str(Path.home()), "/root"): f for f in network if f.exists()},
    }
    variables = {
        **{name: value for name, value in os.environ.items() if "proxy" in name.lower()},
        **{"MAMBA_SSL_VERIFY": "/etc/ssl/certs/ca-certificates.crt", **defaults},
        **{"CONDA_FORGE": conda_forge(), **build_arguments},
    }
    options = {"shared": shared, "variables": variables, "network": True, "check": False}
    return inside(root, "/bin/sh", "-c", script, **options)


def test_the_image_needs_its_target(new_root, channel):
    result = run_installer_stage(new_root("installer"), channel)
    assert result.returncode and "Pass --build-arg GFX=" in result.stdout


def test_the_dockerfiles_steps_give_an_image_that_computes(new_root, channel):
    installer, image = new_root("installer"), new_root("image")
    packages = "llama-cpp-python rocm-vgpu"
    result = run_installer_stage(installer, channel, GFX="GFX1100", PACKAGES=packages)
    assert result.returncode == 0, result.stdout[-3000:]
    ((_, source, target),) = map(str.split, instructions("COPY"))
    (image / target[1:]).parent.mkdir(exist_ok=True)
    (installer / source[1:]).rename(image / target[1:])

    lines = [line.replace("$PATH", debian_root.PATH) for line in instructions("ENV")]
    variables = dict(line.split("=") for line in lines)
    (command,) = map(json.loads, instructions("CMD"))
    withheld = "rocm-vgpu", "--gfx", "gfx1100", "--fault=container", "--fault=no-kfd", "--"
    without_gpu = inside(image, *withheld, *command, variables=variables, check=False)
    assert without_gpu.returncode and "--device /dev/kfd --device /dev/dri" in without_gpu.stdout
    inside(image, "rocm-vgpu", "--gfx", "gfx1100", "--", *command, variables=variables)
    inside(image, "python", "-c", "import llama_cpp", variables=variables)


def test_the_development_environment_needs_no_compiler_of_the_machines(new_root, dev):
    steps = """
        export PATH=$CONDA_PREFIX/bin:$PATH && . "$CONDA_PREFIX/etc/conda/activate.d/hipcc.sh"
        mkdir /work && cd /work
        hipcc -fgpu-rdc -c /programs/square.hip && hipcc -fgpu-rdc square.o -o square
        cmake -GNinja /programs -B build && ninja -C build rtc square_as_cpp
        for program in ./square build/rtc; do rocm-vgpu --gfx gfx1100 -- $program; done
    """
    shared = {dev: dev, "/programs": ROOT / "tests/develop/programs"}
    options = {"shared": shared, "variables": {"CONDA_PREFIX": dev}}
    output = inside(new_root("root"), "sh", "-ec", steps, **options).stdout
    assert "square 144" in output and "sine 0.5\n" in output


def test_a_packed_environment_works_after_unpacking(new_root, channel, tmp_path):
    specs = "llama-cpp-python", "rocm-gfx1100", "rocm-vgpu"
    micromamba_create(tmp_path / "env", channel, *specs)
    run("conda-pack", "--quiet", "--prefix", tmp_path / "env", "--output", tmp_path / "env.tar")
    root = new_root("root")
    steps = """
        mkdir /llm && tar -xf /env.tar -C /llm && /llm/bin/python /llm/bin/conda-unpack
        /llm/bin/rocm-vgpu --gfx gfx1100 -- /llm/bin/rocm-doctor
        /llm/bin/python -c 'import llama_cpp'
        /llm/bin/rocm-vgpu --gfx gfx1100 -- /llm/bin/llama-cli --list-devices
    """
    output = inside(root, "sh", "-ec", steps, shared={"/env.tar": tmp_path / "env.tar"}).stdout
    assert "ROCm0" in output
