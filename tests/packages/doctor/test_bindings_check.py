"""A llama-cpp-python that is not ours, and the repairs that the doctor gives."""

import json
import os
import shutil
import zipfile

import pytest

from packages.doctor.real_stack import assert_outcome, findings, run
from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.system.cache import Cache
from user import MICROMAMBA, micromamba_create
from user import run as shell


def pip_install(prefix, folder, version, *options, **variables):
    """With the real pip, a wheel that is laid out like upstream's CPU build."""
    name = f"llama_cpp_python-{version}"
    files = {
        "llama_cpp/__init__.py": "CPU_ONLY = True\n",
        "llama_cpp/lib/libllama.so": "",
        f"{name}.dist-info/METADATA": (
            f"Metadata-Version: 2.1\nName: llama_cpp_python\nVersion: {version}\n"
        ),
        f"{name}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{name}.dist-info/RECORD": "",
    }
    wheel = folder / f"{name}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    pip = prefix / "bin/python", "-m", "pip", "install", "--no-index"
    shell(*pip, *options, wheel, env=variables)


def follow_the_fix(prefix, channel, *, up_to=""):
    output = run(prefix, "bindings", vgpu=None).stdout
    fix = output.partition("Fix: ")[2].partition(up_to or "\n")[0]
    conda = 'conda() { "$client" "$@" -y -p "$prefix" --override-channels -c "$ours" -c "$forge"; }'
    variables = {
        "client": MICROMAMBA,
        "prefix": str(prefix),
        "ours": channel.as_uri(),
        "forge": conda_forge(),
        "CONDA_PKGS_DIRS": str(Cache.from_environment().root / "pkgs"),
        "ROCM_STACK_SELFTEST": "off",
    }
    shell("sh", "-c", f"{conda}\n{fix}", env=os.environ | variables)


def version_of_ours(prefix):
    (record,) = prefix.glob("conda-meta/llama-cpp-python-[0-9]*.json")
    return json.loads(record.read_text())["version"]


@pytest.mark.parametrize(
    ("folder", "place", "fix"),
    [
        (".local/lib/python3.11/site-packages", "your user site-packages", "PYTHONNOUSERSITE=1"),
        ("my path", "PYTHONPATH", "my path' out of PYTHONPATH"),
        ("work", "the current folder", "rename llama_cpp"),
    ],
)
def test_a_copy_that_shadows_ours_is_named(stack, tmp_path, folder, place, fix):
    (tmp_path / "work").mkdir()
    module = tmp_path / folder / "llama_cpp"
    module.mkdir(parents=True)
    (module / "__init__.py").write_text("raise SystemExit('it need not be run')")
    options = {"cwd": tmp_path / "work", "HOME": tmp_path, "PYTHONPATH": tmp_path / "my path"}
    process = run(stack, "bindings", vgpu=None, **options)
    assert_outcome(process, 1, "[bindings-shadowed]", f"{module}, through {place}", fix)


def test_a_folder_of_that_name_with_no_module_in_it_shadows_nothing(stack, tmp_path):
    (tmp_path / "llama_cpp").mkdir()
    assert_outcome(run(stack, "bindings", vgpu=None, cwd=tmp_path), 0, "bindings passed")


def test_a_variable_that_leads_the_bindings_to_another_library_is_named(stack):
    (finding,) = findings(stack, "bindings", vgpu=None, LLAMA_CPP_LIB_PATH="/opt/llama")
    assert (finding["id"], finding["fix"]) == ("other-libllama", "unset LLAMA_CPP_LIB_PATH")


def test_a_python_that_does_not_start_is_named(stack):
    process = run(stack, "bindings", vgpu=None, PYTHONHOME="/no/such/folder")
    assert_outcome(process, 1, "[python-broken]", "PYTHONHOME")


@pytest.mark.parametrize("same_version", [False, True])
@pytest.mark.full_for("True")
def test_the_repair_after_pip_has_overwritten_ours_works(
    scratch_stack, channel, tmp_path, same_version
):
    ours = version_of_ours(scratch_stack)
    pip_install(scratch_stack, tmp_path, ours if same_version else "0.3.16", "--force-reinstall")
    assert_outcome(run(scratch_stack, "bindings", vgpu=None), 1, "[bindings-overwritten]")
    follow_the_fix(scratch_stack, channel)
    assert findings(scratch_stack, "bindings", vgpu=None) == []
    versions = (
        "llama_cpp.__version__, *(d.version for d in m.distributions(name='llama_cpp_python'))"
    )
    script = f"import importlib.metadata as m, llama_cpp; print({versions})"
    assert shell(scratch_stack / "bin/python", "-c", script).stdout.split() == [ours, ours]


def test_what_pip_left_beside_ours_is_named_and_its_removal_works(scratch_stack, channel):
    site_packages = scratch_stack / "lib/python3.11/site-packages"
    (site_packages / "llama_cpp_python-0.3.16.dist-info").mkdir()
    (site_packages / "llama_cpp/lib").mkdir()
    assert_outcome(run(scratch_stack, "bindings", vgpu=None), 0, "[pip-leftovers]")
    follow_the_fix(scratch_stack, channel)
    assert_outcome(run(scratch_stack, "bindings", vgpu=None), 0, "bindings passed")


def test_a_build_from_pip_in_an_environment_without_ours_is_named(scratch_stack, tmp_path):
    for record in scratch_stack.glob("conda-meta/llama-cpp-python-*.json"):
        record.unlink()
    shutil.rmtree(scratch_stack / "lib/python3.11/site-packages/llama_cpp")
    assert findings(scratch_stack, "bindings", vgpu=None) == []
    pip_install(scratch_stack, tmp_path, "0.3.16")
    assert_outcome(run(scratch_stack, "bindings", vgpu=None), 0, "[bindings-not-ours]")


@pytest.mark.full
def test_conda_forges_cpu_build_is_named_and_the_repair_works(channel, tmp_path):
    prefix = tmp_path / "env"
    specs = "rocm-doctor", "rocm-compat", "llama-cpp-python=*=py3*", "llama.cpp=*=cpu*"
    micromamba_create(prefix, channel, "--channel-priority", "disabled", *specs)
    assert_outcome(run(prefix, "bindings", vgpu=None), 1, "[cpu-build]")
    follow_the_fix(prefix, channel, up_to=", with")
    assert_outcome(run(prefix, "bindings", vgpu=None), 0, "bindings passed")
