"""Mixed stacks are unsatisfiable. As a control, the same request succeeds without the pin."""

import pytest
from rattler import Version

from rocm_stack.build.recipes import name_of
from solver.clients import unsolvable


def unpinned(records, names):
    def others(specs):
        return [spec for spec in specs if name_of(spec) not in names]

    return {
        key: record | {field: others(record[field]) for field in ("depends", "constrains")}
        for key, record in records.items()
    }


def exactly(record):
    return "{name}={version}={build}".format(**record)


def assert_pin_forbids(user, channel, pinned, *specs):
    user.publish(*channel)
    result = user.create_carelessly(*specs)
    assert unsolvable(result), result.stdout
    user.publish(*(unpinned(records, pinned) for records in channel))
    result = user.create_carelessly(*specs)
    assert result.returncode == 0, result.stdout


def test_two_rocm_versions_do_not_mix(user, matrix):
    specs = exactly(matrix["6.4"]["llama-cpp-python"]), "rocm-gfx1100=7.2"
    assert_pin_forbids(user, matrix.values(), ["rocm-version"], *specs)


@pytest.mark.parametrize(
    ("kernels", "library"),
    [("ggml-hip-gfx1100", "ggml-hip"), ("rocblas-tensile-gfx1100", "rocblas")],
)
@pytest.mark.full_for("^conda")
def test_kernels_refuse_another_build_of_their_library(user, matrix, rebuilt, kernels, library):
    specs = exactly(matrix["7.2"][kernels]), exactly(rebuilt[library])
    assert_pin_forbids(user, [matrix["7.2"], rebuilt], [library], *specs)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("rocm-gfx1100", "llama.cpp"),
        ("rocm-gfx1100", "whisper.cpp"),
        ("rocm-gfx1100", "hip-runtime-amd"),
        ("cupy-gfx1100", "cupy-core"),
        pytest.param("rocm-gfx1100", "rocm-device-libs", marks=pytest.mark.full),
        pytest.param("rocm-gfx1100", "rocr-runtime", marks=pytest.mark.full),
    ],
)
def test_our_stack_refuses_conda_forges_package(user, matrix, forge_records, ours, theirs):
    candidates = [record for record in forge_records if record["name"] == theirs]
    newest = max(candidates, key=lambda record: Version(record["version"]))
    pinned = [theirs, *map(name_of, newest["depends"])]
    assert_pin_forbids(user, matrix.values(), pinned, ours, exactly(newest))


def test_another_releases_rocm_core_is_refused(user, matrix):
    assert_pin_forbids(user, matrix.values(), ["rocm-core"], "rocm-gfx1100=7.2", "rocm-core=7.0")


def test_ggml_refuses_another_channels_llama_cpp_for_rocm(user, matrix, forge_records):
    cpu = next(record for record in forge_records if record["name"] == "llama.cpp")
    theirs = cpu | {"build": "rocm_h1234567_0"}
    channel = [matrix["7.2"], {"theirs": theirs}]
    assert_pin_forbids(user, channel, ["llama.cpp"], "ggml", exactly(theirs))
