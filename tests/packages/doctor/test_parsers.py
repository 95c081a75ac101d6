import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocm_doctor.environment.conda_records import parse_record
from rocm_doctor.environment.ldd import Library, Trace, Unresolved, parse_trace
from rocm_doctor.environment.loaded import stem_of
from rocm_doctor.environment.manifest import parse_manifest
from rocm_doctor.machine.topology import NODES, parse_properties, read_gpus, target_name
from rocm_doctor.machine.variables import only_devices
from rocm_doctor.selftest.blas_problem import expected, mismatches
from rocm_doctor.selftest.libraries import ggml_hip, rocblas
from rocm_doctor.selftest.supervisor import read_reply

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)
names = st.from_regex(r"[a-z_][a-z0-9_.+]{0,12}", fullmatch=True)
folders = st.lists(st.sampled_from(["/", "a", " ", " => ", "(0x1)", "[é]", ":"])).map("".join)
json_values = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner, max_size=2),
    max_leaves=4,
)
MANIFEST = {"format": 1, "package": "a", "version": "1", "binaries": [], "dlopen": [], "gfx": None}


@quick
@given(names, names, names, folders)
def test_a_trace_is_read_whatever_the_folder_is_called(found, missing, symbol, folder):
    path = f"/{folder}/{found}"
    output = (
        f"\t{found} => {path} (0x00007f)\n\t{missing} => not found\n\t{path} (0x00007f)\n"
        f"undefined symbol: {symbol}, version V1\t({path})\n"
    )
    assert parse_trace(output) == Trace(
        (Library(found, path),) * 2, (missing,), (Unresolved(f"{symbol}@V1", path),)
    )


@quick
@given(st.sampled_from([*MANIFEST, "files", "library"]), json_values)
def test_a_manifest_with_any_value_is_refused_or_well_typed(key, value):
    try:
        manifest = parse_manifest(json.dumps(MANIFEST | {key: value}).encode())
    except ValueError:
        return
    texts = (manifest.package, manifest.version, *manifest.binaries, *manifest.dlopen)
    assert all(isinstance(text, str) for text in texts)


@pytest.mark.parametrize("path", ["/lib/a.so", "../a.so", "", "a\0"])
def test_a_manifest_names_only_paths_inside_the_environment(path):
    with pytest.raises(ValueError, match="inside the environment"):
        parse_manifest(json.dumps(MANIFEST | {"binaries": [path]}).encode())


@quick
@given(st.dictionaries(st.sampled_from("abc"), st.integers(0, 2**64 - 1)), st.text())
def test_properties_are_read_after_any_junk(values, junk):
    text = junk + "\n" + "".join(f"{name} {value}\n" for name, value in values.items())
    assert values.items() <= parse_properties(text).items()


@pytest.mark.parametrize(
    ("version", "name"), [(90010, "gfx90a"), (100306, "gfx1036"), (110000, "gfx1100"), (0, None)]
)
def test_target_names(version, name):
    assert target_name(version) == name


def test_gpus_are_listed_in_numeric_order_with_their_access(tmp_path):
    nodes = {
        "0": "simd_count 0",
        "10": "simd_count 4\ngfx_target_version 100306\ndrm_render_minor 129",
        "2": "simd_count 192\ngfx_target_version 110000\ndrm_render_minor 128",
        "3": None,
    }
    for node, properties in nodes.items():
        (tmp_path / NODES / node).mkdir(parents=True)
        if properties:
            (tmp_path / NODES / node / "properties").write_text(properties)
    assert [gpu.denial.device for gpu in read_gpus(tmp_path)] == ["/dev/kfd", "/dev/kfd"]
    (tmp_path / "dev/dri").mkdir(parents=True)
    (tmp_path / "dev/kfd").touch()
    (tmp_path / "dev/dri/renderD128").touch()
    first, second = read_gpus(tmp_path)
    assert (first.node, first.target, first.denial) == (2, "gfx1100", None)
    assert (second.node, second.denial.device) == (10, "/dev/dri/renderD129")


@pytest.mark.parametrize(
    ("variables", "entry"),
    [
        ({}, "1"),
        ({"ROCR_VISIBLE_DEVICES": "3,2"}, "1"),
        ({"CUDA_VISIBLE_DEVICES": "3,2"}, "2"),
        ({"HIP_VISIBLE_DEVICES": "4,4,0", "CUDA_VISIBLE_DEVICES": "3,2"}, "0"),
    ],
)
def test_the_second_visible_device_is_selected_within_the_users_choice(variables, entry):
    assert only_devices(variables, [1]) == variables | {"HIP_VISIBLE_DEVICES": entry}


@quick
@given(st.sampled_from(["name", "build", "files", "paths_data"]), json_values)
def test_a_conda_record_with_any_value_is_ignored_or_well_typed(key, value):
    record = parse_record(json.dumps({"name": "a", "files": []} | {key: value}).encode())
    assert not record or all(isinstance(t, str) for t in (record.name, record.build, *record.files))


@quick
@given(st.binary(), st.binary())
def test_a_workers_reply_is_read_after_any_junk(junk, output):
    lines = b'\n{"step": "adding"}\n{"returncode": -11}\n'
    failure = read_reply(junk + lines, output, 60).failure
    assert failure.id == "crash"
    assert "(SIGSEGV: Segmentation fault), while adding." in failure.cause


@pytest.mark.parametrize(
    ("path", "stem"),
    [
        ("/opt/rocm/lib/libamdhip64.so.6.4.60403", "libamdhip64"),
        ("torch/lib/librocblas.so", "librocblas"),
        ("x.libs/libhsa-runtime64-1a2b3c4d.so.1", "libhsa-runtime64"),
        ("libamd_comgr_llvm.so.22", None),
        ("libhipblaslt.so.0", None),
        ("/librocblas.so/other.so", None),
    ],
)
def test_a_rocm_library_is_known_by_any_of_its_file_names(path, stem):
    stems = "libamdhip64", "librocblas", "libhsa-runtime64", "libamd_comgr", "libhipblas"
    assert stem_of(path, stems) == stem


@pytest.mark.parametrize("routine", rocblas.ROUTINES)
def test_the_inputs_expose_a_transposed_matrix_an_idle_kernel_and_a_nan(routine):
    problem = rocblas.problem_for(routine)
    m, k, right = problem.m, problem.k, expected(problem)
    transposed = [
        problem.a[i - i % (m * k) + i % m * k + i % (m * k) // m] for i in range(len(problem.a))
    ]
    assert mismatches(problem, right) == []
    assert mismatches(problem, expected(problem._replace(a=transposed)))
    assert mismatches(problem, problem.c)
    assert f"1 of {len(right)} values wrong" in mismatches(problem, [*right[:-1], math.nan])[0]


@pytest.mark.parametrize(("warps", "lanes"), [(2, 64), (4, 32), (8, 32), (8, 64)])
def test_ggmls_rows_expose_a_kernel_that_lacks_its_last_warp(warps, lanes):
    # The warps take turns along a row, and each lane takes 8 weights in a turn.
    problem = ggml_hip.problem()
    token = [0.0 if i // (8 * lanes) % warps == warps - 1 else b for i, b in enumerate(problem.b)]
    assert mismatches(problem, expected(problem._replace(b=token)))
