"""The doctor knows of a library only what its manifest and its one module say."""

import json
import shutil

import pytest

from packages.doctor.real_stack import (
    ONE_GPU,
    TWO_GPUS,
    assert_outcome,
    copy_of,
    findings,
    remembered,
    replace_text,
    run,
)
from packages.doctor.tiny_stack import CHECKOUT, described, doctor, row, write_manifest
from rocm_doctor.environment.detect import check_gpus
from rocm_doctor.environment.installation import MANIFESTS, read_installation
from rocm_doctor.environment.manifest import parse_manifest
from rocm_doctor.machine.host import Host
from rocm_doctor.machine.topology import Gpu
from rocm_doctor.report.privacy import relevant_variables
from rocm_doctor.results import Result, summary
from rocm_doctor.selftest.libraries import known_tests, rocrand
from rocm_doctor.selftest.runner import lacks
from rocm_doctor.selftest.variables import suspects, without_overrides
from user import dispatches, micromamba_create, scratch_copy

RAND_KERNELS = "rocrand-gfx1100"
HERE = ["gfx1100"]


def detect(libraries, target, **variables):
    return check_gpus(described(libraries), [Gpu(1, target, None)], variables, Host())


def test_every_library_with_kernels_has_a_self_test_and_a_check_of_its_own():
    rows = [row(file.parent.name) for file in CHECKOUT.glob("recipes/*/library.json")]
    assert {r["kernels"]["self_test"] for r in rows if "kernels" in r} == set(known_tests())
    assert len({test.check for test in known_tests().values()}) == len(known_tests())


def test_philox_gives_the_known_answers_of_its_authors():
    assert rocrand.philox(0, 0) == (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)
    assert rocrand.philox(2**128 - 1, 2**64 - 1) == (0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD)


@pytest.mark.parametrize("value", [None, 1, {}])
@pytest.mark.parametrize("key", row("rocrand")["kernels"])
def test_a_manifest_with_a_damaged_row_is_refused(key, value):
    library = row("rocrand")
    library["kernels"][key] = value
    manifest = {"format": 1, "package": "rocrand", "version": "1", "library": library}
    with pytest.raises(ValueError, match=key):
        parse_manifest(json.dumps(manifest).encode())


@pytest.mark.parametrize(
    ("libraries", "target", "fix"),
    [
        (["rocrand"], "gfx1100", "conda install rocrand-gfx1100"),
        (["rocrand", "ggml-hip", "rocblas"], "gfx1100", "install rocm-gfx1100 rocrand-gfx1100"),
        (["hipblaslt", "rocblas"], "gfx1031", "conda install rocblas-tensile-gfx1031"),
        (["hipblaslt"], "gfx1031", "none yet; rocm-stack has no kernels of hipBLASLt for gfx1031"),
    ],
)
def test_the_fix_names_the_packages_that_the_installed_libraries_have(libraries, target, fix):
    _, finding = detect(dict.fromkeys(libraries, ()), target)
    assert (finding.id, finding.fix.endswith(fix)) == ("no-kernels", True), finding


def test_the_listing_says_of_each_package_whether_it_is_installed():
    (gpu,) = detect({"rocblas": [], "ggml-hip": [], "rocrand": HERE}, "gfx1100")
    assert (gpu.details["package"], gpu.details["installed"]) == ("rocm-gfx1100", False)
    assert "not installed, and rocrand-gfx1100, which is installed." in gpu.message


@pytest.mark.parametrize(
    ("library", "target", "kind", "status", "fix"),
    [
        ("ggml-hip", "gfx1100", "no-ggml-kernels", "failed", "conda install rocm-gfx1100"),
        ("rocrand", "gfx1100", "no-kernels", "warning", "conda install rocrand-gfx1100"),
        ("hipblaslt", "gfx1031", "no-kernels", "warning", "none yet; it is not built"),
    ],
)
def test_a_library_that_lacks_kernels_beside_one_that_has_them(library, target, kind, status, fix):
    (lack,) = lacks(described({"rocblas": [target], library: []}), [target, target])
    assert (lack.id, lack.status, lack.fix) == (kind, status, fix)


def test_a_library_that_is_never_relabelled_accepts_no_override():
    libraries = {"rocblas": ["gfx1102"], "hipblaslt": ["gfx1102"]}
    *_, finding = detect(libraries, "gfx1103", HSA_OVERRIDE_GFX_VERSION="11.0.2")
    assert (finding.id, "hipBLASLt refuses the GPU" in finding.message) == ("override-wrong", True)


def test_the_libraries_variables_are_removed_suspected_and_reported():
    variables = dict.fromkeys(["ROCBLAS_LAYER", "GGML_CUDA_P2P", "TENSILE_DB", "EDITOR"], "1")
    assert variables.keys() - without_overrides(variables).keys() == {"ROCBLAS_LAYER"}
    assert suspects(variables) == ["GGML_CUDA_P2P", "TENSILE_DB"]
    assert list(relevant_variables(variables)) == ["GGML_CUDA_P2P", "ROCBLAS_LAYER"]


def test_a_gpu_has_passed_only_if_every_library_passed_on_it():
    outcomes = [("a", "passed", 0), ("b", "passed", 0), ("a", "passed", 1), ("b", "failed", 1)]
    results = [Result(c, status, c, f"{gpu}", None, {"device": gpu}) for c, status, gpu in outcomes]
    assert summary(results).endswith("1 GPU passed the self-test.")


def test_a_pack_without_its_manifest_names_the_package_of_any_library(tiny):
    write_manifest(tiny, "rocrand", library=row("rocrand"))
    (tiny / "lib/hip-kernels/gfx1100").mkdir(parents=True)
    (tiny / "lib/hip-kernels/gfx1100/librocrand.pack").touch()
    assert list(read_installation(tiny).unreadable) == [RAND_KERNELS]


@pytest.mark.parametrize(("mode", "code"), [("", 0), ("require", 1)])
@pytest.mark.parametrize("is_described", [True, False])
def test_a_link_script_says_that_an_unknown_library_is_untested(tiny, is_described, mode, code):
    library = json.loads(json.dumps(row("rocrand")).replace("rocrand", "novel"))
    write_manifest(tiny, "novel", library=library if is_described else None)
    write_manifest(tiny, "novel-gfx1100", gfx="gfx1100", files=["lib/kernels.dat"])
    process = doctor(tiny, "post-link", "novel-gfx1100", ROCM_STACK_SELFTEST=mode)
    assert_outcome(process, code, "self-test skipped: novel-gfx1100 is untested", "[no-self-test]")


@pytest.fixture(scope="module")
def rand(tmp_path_factory, channel):
    """rocRAND and no other library."""
    prefix = tmp_path_factory.mktemp("rand") / "env"
    micromamba_create(prefix, channel, RAND_KERNELS, "rocm-vgpu")
    yield prefix
    shutil.rmtree(prefix)


@pytest.fixture
def scratch_rand(rand, tmp_path):
    with scratch_copy(rand, tmp_path / "env") as prefix:
        yield prefix


@pytest.mark.parametrize("command", [(), ("post-link", RAND_KERNELS)], ids=str)
def test_rocrand_alone_is_healthy_and_generates_the_cpus_numbers(rand, tmp_path, command):
    assert not [*rand.glob("lib/librocblas*"), *rand.glob("lib/libggml*")]
    process = run(rand, *command, vgpu=f"{ONE_GPU} --trace {tmp_path}/trace")
    assert_outcome(process, 0, "random passed", "Philox numbers match the CPU's")
    assert "Fix" not in process.stdout
    launches = dispatches(tmp_path / "trace")
    assert [d["executed"] for d in launches if "philox" in d["kernel"]] == [True]


def test_a_library_that_may_be_unused_does_not_explain_a_lost_gpu(scratch_stack, rand):
    for file in (*rand.glob("lib/librocrand.so*"), rand / MANIFESTS / "rocrand.json"):
        shutil.copy(file, scratch_stack / file.relative_to(rand), follow_symlinks=False)
    assert_outcome(run(scratch_stack, "matmul"), 0, f"{RAND_KERNELS} is not installed")
    assert run(scratch_stack, "explain").stdout == ""


def test_one_gpu_that_passes_with_rocrand_is_enough_beside_a_hidden_one(rand):
    process = run(rand, vgpu=TWO_GPUS, HIP_VISIBLE_DEVICES="1")
    assert_outcome(process, 0, "[hidden-gpu]", "1 GPU passed")


def test_wrong_random_numbers_fail_and_are_remembered_until_they_are_right(scratch_rand):
    process = run(scratch_rand, "post-link", RAND_KERNELS, vgpu=f"{ONE_GPU} --fault wrong-result")
    assert_outcome(process, 1, "rocrand_generate got", f"--force-reinstall {RAND_KERNELS}")
    assert [RAND_KERNELS in text for text in remembered(scratch_rand).values()] == [True]
    assert_outcome(run(scratch_rand), 0, "1 GPU passed")
    assert remembered(scratch_rand) == {}


def test_a_module_is_imported_beside_rocrand_and_its_second_copy_is_named(rand, tmp_path):
    other = copy_of("librocrand", rand, tmp_path, "librocrand.so.99")
    (tmp_path / "guest.py").write_text(f"import ctypes; ctypes.CDLL({str(other)!r})")
    process = run(rand, "detect", "--import", "guest", cwd=tmp_path)
    assert f"rocRAND: {other} beside" in process.stdout


def test_a_library_is_untested_until_the_one_file_of_its_self_test_is_there(scratch_rand):
    manifest = scratch_rand / MANIFESTS / "rocrand.json"
    replace_text(manifest, '"self_test": "rocrand"', '"self_test": "novel"')
    assert_outcome(run(scratch_rand), 77, f"{RAND_KERNELS} is untested", "No GPU passed")
    folder = next(scratch_rand.glob("lib/python3*/site-packages/rocm_doctor/selftest/libraries"))
    text = (folder / "rocrand.py").read_text()
    (folder / "novel.py").write_text(text.replace('check="random"', 'check="novel"'))
    assert_outcome(run(scratch_rand), 0, "novel passed", "1 GPU passed")
    assert findings(scratch_rand) == []
