"""Our stack beside a module that bundles a whole other ROCm, as a ROCm build of torch does."""

import shutil
from pathlib import Path

import pytest

from matrix_cases import case
from packages.doctor.real_stack import results
from repack.linking import needed, patchelf
from stack.llm import assert_offloaded, complete, tracing
from user import ROOT, bare, on_virtual

# These name the bundled ROCm. Ours is the `stack`.
pytestmark = pytest.mark.parametrize(("rocm", "gpus"), [case("6.4", "gfx1100")])

ONE_GEMM = ROOT / "tests/stack/matrix/one_gemm.py"
RIGHT = "the GEMM is right"
ROCM = "libhipblas", "librocblas", "libamdhip64", "libhsa-runtime64", "libamd_comgr"
MODULE = """
import ctypes, os
from pathlib import Path
libraries = [ctypes.CDLL(Path(__file__).parent / "lib" / name, ctypes.{scope}) for name in {names}]
if {starts}:
    count = ctypes.c_int()
    libraries[0].hipGetDeviceCount(ctypes.byref(count))
    print("the guest has", count.value, "GPUs")
"""
ORDERS = pytest.mark.parametrize("order", ["before", "after"])
SCOPES = pytest.mark.parametrize("scope", ["RTLD_LOCAL", "RTLD_GLOBAL"])


def soname(prefix, stem):
    return next(prefix.glob(f"lib/{stem}.so.?")).name


@pytest.fixture
def bundle(blas, stack, tmp_path):
    """Makes the module `guest`, and returns the variables under which Python finds it."""
    namings = {
        # As a wheel is repaired.
        "private": lambda stem: f"{stem}-0123abcd.so",
        # Then its HSA runtime and comgr have our sonames.
        "its own": lambda stem: soname(blas, stem),
        "ours": lambda stem: soname(stack, stem),
    }

    def make(naming, scope, starts=False):
        folder = tmp_path / "site/guest/lib"
        names = {soname(blas, stem): namings[naming](stem) for stem in ROCM}
        for data in ("lib/rocblas", "lib/hip-kernels", "share/rocm-stack"):
            shutil.copytree(blas / data, folder.parent / data, copy_function=link)
        waiting = list(names)
        for name in waiting:
            copy = Path(shutil.copy(blas / "lib" / name, folder / names.get(name, name)))
            needs = [need for need in needed(copy) if (blas / "lib" / need).exists()]
            waiting += [need for need in needs if need not in waiting]
            renamed = [need for need in needs if names.get(need, need) != need]
            for need in renamed:
                patchelf(copy, "--replace-needed", need, names[need])
            if copy.name != name:
                patchelf(copy, "--set-soname", copy.name)
        module = MODULE.format(scope=scope, names=list(names.values()), starts=starts)
        (folder.parent / "__init__.py").write_text(module)
        return {"PYTHONPATH": str(tmp_path / "site")}

    yield make
    shutil.rmtree(tmp_path / "site")


def link(source, destination):
    Path(destination).hardlink_to(source)


def gemm(stack, *arguments, **variables):
    command = stack / "bin/python", ONE_GEMM, *arguments
    return bare(*on_virtual(stack, "gfx1100"), *command, env=variables, check=False)


@ORDERS
@SCOPES
@pytest.mark.parametrize("naming", ["private", "its own"])
@pytest.mark.full_for("its own.*after")
def test_a_gemm_in_that_process_is_right(stack, bundle, naming, scope, order):
    result = gemm(stack, f"--{order}", "guest", **bundle(naming, scope))
    assert (result.returncode, RIGHT in result.stdout) == (0, True), result.stdout


@pytest.mark.parametrize("naming", ["private", "its own"])
def test_of_two_runtimes_only_the_first_starts_and_both_are_named(stack, bundle, naming, tmp_path):
    variables = bundle(naming, "RTLD_GLOBAL", starts=True)
    assert RIGHT in gemm(stack, "--after", "guest", **variables).stdout
    result = gemm(stack, "--before", "guest", **variables)
    assert result.returncode == 1, result.stdout
    assert (
        f"{stack}/lib/libhsa-runtime64.so.1 cannot start, "
        f"and this process also holds {tmp_path}/site/guest/lib/libhsa-runtime64"
    ) in result.stdout


@SCOPES
def test_with_all_our_sonames_it_is_right_after_ours(stack, bundle, scope):
    result = gemm(stack, "--after", "guest", **bundle("ours", scope))
    assert (result.returncode, RIGHT in result.stdout) == (0, True), result.stdout


@SCOPES
def test_with_all_our_sonames_before_ours_both_paths_are_named(stack, bundle, scope, tmp_path):
    result = gemm(stack, "--before", "guest", **bundle("ours", scope))
    hip = soname(stack, "libamdhip64")
    assert f"{tmp_path}/site/guest/lib/{hip}" in result.stdout
    assert f"{stack}/lib/{hip}" in result.stdout
    assert (result.returncode, RIGHT in result.stdout) == (0, True), result.stdout


@pytest.mark.parametrize("naming", ["private", "its own"])
@pytest.mark.full_for("private")
def test_the_model_is_offloaded_after_it(stack, bundle, model, trace, naming):
    variables, under = bundle(naming, "RTLD_GLOBAL"), tracing(stack, "gfx1100", trace)
    assert_offloaded(
        complete(stack, model, under=under, first="import guest", env=variables), trace
    )


@pytest.mark.parametrize(("naming", "setting"), [("private", "None"), ("its own", "b'0'")])
def test_comgrs_cache_is_off_only_where_the_other_comgr_serves_us(stack, bundle, naming, setting):
    script = (
        f"import guest, ctypes as c; c.CDLL('{stack}/lib/libamdhip64.so.7').hipInit(0)\n"
        "print(c.CFUNCTYPE(c.c_char_p, c.c_char_p)(('getenv', c.CDLL(None)))(b'AMD_COMGR_CACHE'))"
    )
    command = *on_virtual(stack, "gfx1100"), stack / "bin/python", "-c", script
    assert bare(*command, env=bundle(naming, "RTLD_LOCAL")).stdout.endswith(f"{setting}\n")


def test_the_doctor_names_every_second_copy(stack, bundle):
    report = results(stack, "detect", "--import", "guest", **bundle("private", "RTLD_GLOBAL"))
    by_id = {result["id"]: result for result in report if result["check"] == "import"}
    assert set(by_id) == {"second-rocm", "import-ok"}
    assert by_id["import-ok"]["details"]["orders"] == ["before", "after"]
    copies = {Path(copy["path"]).name for copy in by_id["second-rocm"]["details"]["copies"]}
    assert copies == {f"{stem}-0123abcd.so" for stem in ROCM}


def test_ours_loads_whatever_the_variables_point_at(stack, blas):
    variables = {"LD_LIBRARY_PATH": blas / "lib", "ROCM_PATH": blas, "HIP_PATH": blas}
    result = gemm(stack, **variables, LD_DEBUG="files")
    assert RIGHT in result.stdout
    assert f"calling init: {stack}/lib/libamdhip64" in result.stdout
    assert f"calling init: {blas}/" not in result.stdout


def test_a_gemm_is_right_under_a_preload_of_the_other_hip(stack, blas):
    result = gemm(stack, LD_PRELOAD=blas / "lib" / soname(blas, "libamdhip64"))
    assert (result.returncode, RIGHT in result.stdout) == (0, True), result.stdout
