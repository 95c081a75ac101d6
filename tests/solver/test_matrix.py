"""Every target and ROCm version, in rattler's solver, which needs no process for each."""

import asyncio

import pytest
import rattler
from rattler.exceptions import SolverError

from solver.empty_packages import write_channel
from solver.expected import LLAMA, NATIVE, NEUTRAL, kernel_packages
from solver.forge_slice import OF_ONE_RELEASE, SAME_FILES

# Upstream's names, whether or not conda-forge builds them today.
UPSTREAM = (
    *("rocr-runtime", "rocm-comgr", "rocm-device-libs", "hip-runtime-amd", "hip-devel", "hipcc"),
    *("rocminfo", "rocblas", "hipblas", *LLAMA),
)


@pytest.fixture(scope="module")
def solve(tmp_path_factory, matrix, rebuilt, forge_records):
    """Returns the builds of a solution by name, or None."""
    folder = tmp_path_factory.mktemp("matrix")
    ours = [record for records in matrix.values() for record in records.values()]
    lookalikes = [
        matrix["7.2"][name] | {"build": "rocm_h1234567_0", "depends": [], "constrains": []}
        for name in UPSTREAM
    ]
    on_our_ggml = {"name": "whisper.cpp", "build": "rocm_h0_0", "depends": ["ggml"]}
    lookalikes.append(lookalikes[0] | on_our_ggml)
    contents = {
        "ours": ours,
        "forge": forge_records,
        "rebuilt": rebuilt.values(),
        "lookalikes": lookalikes,
    }
    urls = {name: write_channel(folder / name, each).as_uri() for name, each in contents.items()}
    gateway = rattler.Gateway(folder / "cache")

    def solve(*specs, also=()):
        solving = rattler.solve(
            [urls[name] for name in ("ours", "forge", *also)],
            specs,
            gateway=gateway,
            virtual_packages=rattler.VirtualPackage.detect(),
            channel_priority=rattler.ChannelPriority.Disabled,
        )
        try:
            return {record.name.normalized: record.build for record in asyncio.run(solving)}
        except SolverError:
            return None

    return solve


def exactly(record):
    return "{name} =={version} {build}".format(**record)


def assert_builds(solution, records, names):
    assert {name: build for name, build in solution.items() if name in records} == {
        name: records[name]["build"] for name in names
    }


def test_each_target_solves_to_its_own_kernels_in_the_versions_that_have_it(
    solve, matrix, variants
):
    for rocm, records in matrix.items():
        for name, target in variants.targets.items():
            solution = solve(f"rocm-{name}", f"rocm-version {rocm}.*")
            if rocm in target.rocm:
                assert_builds(solution, records, {*NATIVE, *kernel_packages([name])})
            else:
                assert solution is None, (name, rocm)


def test_each_target_gets_the_newest_rocm_that_has_it(solve, matrix, variants):
    for name, target in variants.targets.items():
        names = {*NATIVE, *LLAMA, *kernel_packages([name])}
        assert_builds(solve("llama-cpp-python", f"rocm-{name}"), matrix[target.rocm[-1]], names)


def test_all_targets_solves_to_every_target_of_its_version(solve, matrix, variants):
    for rocm, records in matrix.items():
        names = {*NATIVE, "rocm-all-targets", *kernel_packages(variants.targets_of(rocm))}
        assert_builds(solve(f"rocm-all-targets {rocm}.*"), records, names)


@pytest.mark.parametrize("name", NEUTRAL)
def test_a_package_that_pins_no_rocm_is_one_build_for_all(matrix, name):
    assert len({records[name]["build"] for records in matrix.values()}) == 1


def test_a_package_built_for_one_rocm_installs_with_no_other(solve, matrix):
    for rocm, records in matrix.items():
        for name, record in records.items():
            for other in matrix:
                solution = solve(exactly(record), f"rocm-version {other}.*")
                assert bool(solution) == (other == rocm or name in NEUTRAL), (name, rocm, other)


def test_each_kernel_package_takes_only_its_own_build_of_the_library(
    solve, matrix, rebuilt, variants
):
    old = matrix["7.2"]
    for target in variants.targets_of("7.2"):
        for kernels, library in (
            (f"ggml-hip-{target}", "ggml-hip"),
            (f"rocblas-tensile-{target}", "rocblas"),
            (f"rocm-{target}", f"ggml-hip-{target}"),
            (f"rocm-{target}", f"rocblas-tensile-{target}"),
        ):
            assert solve(exactly(rebuilt[kernels]), exactly(rebuilt[library]), also=["rebuilt"])
            mixed = solve(exactly(rebuilt[kernels]), exactly(old[library]), also=["rebuilt"])
            assert mixed is None, (kernels, library)


def test_no_colliding_package_of_conda_forge_installs_beside_a_target(solve, matrix, forge_records):
    rivals = {*matrix["7.2"], *SAME_FILES}
    theirs = [exactly(record) for record in forge_records if record["name"] in rivals]
    installable = list(filter(solve, theirs))
    assert {spec.split()[0] for spec in installable} >= {"hip-runtime-amd", *LLAMA}
    # CuPy for CUDA shares no file with llama.cpp's stack, and a machine may have both makes.
    for_cuda = [spec for spec in installable if spec.startswith("cupy")]
    assert for_cuda and [spec for spec in for_cuda if solve(spec, "cupy-gfx1100")] == []
    assert [spec for spec in installable if solve(spec, "rocm-gfx1100")] == for_cuda


@pytest.mark.parametrize(
    ("user", "library"),
    [
        *((name, "ggml") for name in ("llama.cpp", "ggml-hip", "ggml-backend-tests")),
        ("llama-cpp-python", "llama.cpp"),
        *(("hip-devel", name) for name in ("hip-runtime-amd", "rocm-comgr", "rocr-runtime")),
        ("rocblas-tensile-gfx1100", "rocblas-tensile-common"),
        # These two are ours alone, and their version never says what changed.
        *((name, "hip-kernel-loader") for name in ("rocblas", "ggml-hip")),
        *((name, "rocm-compat") for name in ("hip-runtime-amd", "rocr-runtime", "rocblas")),
    ],
)
def test_a_package_takes_only_the_build_whose_abi_it_was_made_for(
    solve, matrix, rebuilt, user, library
):
    old = matrix["7.2"]
    for ours, other in ((old, rebuilt), (rebuilt, old)):
        assert solve(exactly(ours[user]), exactly(ours[library]), also=["rebuilt"])
        assert solve(exactly(ours[user]), exactly(other[library]), also=["rebuilt"]) is None


def test_conda_forges_rocm_packages_install_only_beside_their_own_release(
    solve, matrix, forge_records
):
    theirs = [record for record in forge_records if record["name"] in OF_ONE_RELEASE]
    theirs = [record for record in theirs if solve(exactly(record))]
    assert {record["name"] for record in theirs} == {*OF_ONE_RELEASE}
    for rocm in matrix:
        beside = [r for r in theirs if solve(exactly(r), f"rocm-gfx1100 {rocm}.*")]
        assert beside == [r for r in theirs if r["version"].startswith(f"{rocm}.")]
    assert solve("rocm-core", "rocm-gfx1100 7.2.*")


@pytest.mark.parametrize("name", UPSTREAM)
def test_a_foreign_rocm_build_of_our_own_version_is_kept_out(solve, name):
    assert solve(f"{name} * rocm_h*", also=["lookalikes"])
    assert solve(f"{name} * rocm_h*", "rocm-version", also=["lookalikes"]) is None


@pytest.mark.parametrize("theirs", ["whisper.cpp * h*", "llama.cpp * cpu*"])
def test_ggml_alone_keeps_out_other_owners_of_its_files(solve, theirs):
    assert solve(theirs)
    assert solve("ggml")
    assert solve("ggml", theirs) is None


def test_a_whisper_that_was_built_on_our_ggml_installs(solve):
    assert solve("whisper.cpp * rocm_h0_0", "rocm-gfx1100", also=["lookalikes"])


def test_a_target_selects_our_whisper_and_needs_no_more_kernels(solve, matrix):
    solution, without = solve("whisper.cpp", "rocm-gfx1100"), solve("rocm-gfx1100")
    assert solution["whisper.cpp"] == matrix["7.2"]["whisper.cpp"]["build"]
    assert solution.keys() - without.keys() == {"whisper.cpp"}


def test_a_librarys_kernels_bring_that_library_and_no_other(solve, matrix):
    solution = solve("rocrand-gfx1100")
    assert solution["rocrand"] == matrix["7.2"]["rocrand"]["build"]
    assert not {"rocblas", "ggml", "repack"} & solution.keys()
