"""A library that lacks the GPU's kernels returns an error, and names the package."""

from pathlib import Path

import pytest

from user import ROOT, bare, on_virtual, scratch_copy

FIRST_TO_FAIL = {
    "rocsolver": "rocsolver_sgesv",
    "rocsparse": "rocsparse_create_handle",
    "rocrand": "rocrand_",
    "rocfft": "rocfft_plan_create",
    "hipblaslt": "hipblasLtCreate",
}


def one_call(prefix, gfx, name, library=None, **variables):
    program = prefix / "bin/python", Path(__file__).parent / "programs/one_call.py"
    variables["PYTHONPATH"] = str(ROOT / "packages/doctor")
    return bare(*on_virtual(prefix, gfx), *program, name, f"lib{library or name}", env=variables)


@pytest.fixture
def scratch(maths, tmp_path):
    with scratch_copy(maths, tmp_path / "env") as prefix:
        yield prefix


@pytest.mark.parametrize("name", FIRST_TO_FAIL)
def test_without_its_package_the_first_call_fails(scratch, name):
    (scratch / f"share/rocm-stack/manifests/{name}-gfx1100.json").unlink()
    for file in scratch.glob(
        f"lib/{'hipblaslt/*/*gfx*' if 'lt' in name else f'*/*/lib{name}.pack'}"
    ):
        file.unlink()
    output = one_call(scratch, "gfx1100", name).stdout
    assert f"ERROR {FIRST_TO_FAIL[name]}" in output
    assert output.count(f"Fix: conda install {name}-gfx1100\n") == 1


def test_a_damaged_file_of_hipblaslt_is_named(scratch):
    file = scratch / "lib/hipblaslt/library/TensileLibrary_lazy_gfx1100.dat"
    content = file.read_bytes()
    file.unlink()
    file.write_bytes(content[:-1] + b"?")
    output = one_call(scratch, "gfx1100", "hipblaslt").stdout
    assert "ERROR hipblasLtCreate" in output and f"{file} is damaged" in output


def test_hipblaslt_takes_no_other_installs_files(maths, tmp_path):
    output = one_call(maths, "gfx1100", "hipblaslt", HIPBLASLT_TENSILE_LIBPATH=str(tmp_path)).stdout
    assert output == "FAULTS []\n"


@pytest.mark.parametrize("home", [{}, {"HOME": "/nonexistent"}, {"HOME": "/proc"}])
def test_rocfft_needs_no_home(maths, home):
    assert one_call(maths, "gfx1100", "rocfft", **home).stdout == "FAULTS []\n"
