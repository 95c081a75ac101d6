"""The runner of AMD's tests, on a made-up program that talks as GoogleTest and HIP do."""

import gzip
import io
import json
import struct
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocm_doctor.cli import main
from rocm_doctor.upstream import gtest, records
from rocm_doctor.upstream.cases import NO_WORK, Case
from rocm_doctor.upstream.runner import Job, SuiteError, run_suite
from rocm_doctor.upstream.suites import SUITES

KERNEL = ":3:rocvirtual.cpp           :3631: 12763436263 us:  ShaderName : "
PROGRAM = f"""#!{sys.executable} -Su
import json, os, sys, time
home = os.path.dirname(sys.argv[0])
cases, (option, _, value) = json.load(open(home + "/cases")), sys.argv[-1].partition("=")
print("rocSOLVER version 3.")
if option == "--gtest_list_tests":
    for name, (size, _) in cases.items():
        print("%s.\\n  %s  # GetParam() = ({{ %d, 10 }}, L)" % (*name.split("."), size))
    sys.exit()
chosen = [name for name in cases if name in value.split(":")]
for name in chosen:
    print(name, file=open(home + "/ran", "a"))
    print("[ RUN      ]", name)
    does = cases[name][1]
    print({KERNEL!r} + ("__amd_rocclr_copyBuffer" if does == "idles" else "potf2"))
    if does == "crashes":
        os.abort()
    if does == "hangs":
        time.sleep(600)
    print({{"fails": "it differs", "hides a skip": "Skipped test due to RAM"}}.get(does, ""))
    print("[ %s ]" % {{"fails": "FAILED", "skips": "SKIPPED"}}.get(does, "OK"), name, "(1 ms)")
done = [cases[name][1] for name in chosen]
sys.exit(139 if "spoils the exit" in done else "fails" in done)
"""


def run(home, routines, share=1, seed=1, lacking=(), patience=60):
    """Each routine has cases of a size and a behaviour."""
    cases = {
        f"checkin_lapack/{routine}.__float/{index}": case
        for routine, own in routines.items()
        for index, case in enumerate(own)
    }
    (home / "cases").write_text(json.dumps(cases))
    (home / "ran").write_text("")
    (home / "rocsolver-test").write_text(PROGRAM)
    (home / "rocsolver-test").chmod(0o755)
    tally = run_suite(Job("rocsolver", "gfx1100", home, share, seed, "", lacking, patience), {})
    failed_cases = tally.failed.keys() & cases
    assert tally.passed + len(failed_cases) + tally.left_out.total() == len(cases)
    return tally


def test_each_routine_gets_its_share_of_small_cases_and_the_seed_chooses_them(tmp_path):
    cases = [(-1, "fails"), (0, "fails"), *[(20, "passes")] * 30, (500, "fails")]
    routines, drawn = {"POTRF": cases, "GETRF": cases}, []
    for seed in (1, 1, 2):
        tally = run(tmp_path, routines, share=3, seed=seed)
        assert (tally.passed, tally.failed, tally.reached) == (6, {}, {"POTRF", "GETRF"})
        assert tally.left_out == {"no-work": 4, "not-drawn": 54, "large": 2}
        drawn.append((tmp_path / "ran").read_text())
    assert drawn[0] == drawn[1] != drawn[2]


def test_a_routine_with_only_large_cases_gets_its_smallest(tmp_path):
    tally = run(tmp_path, {"GEMM": [(900, "fails"), (200, "passes"), (300, "fails")]})
    assert (tally.passed, tally.failed) == (1, {})


@pytest.mark.parametrize(
    ("does", "reason"), [("idles", "no-work"), ("skips", "skipped"), ("hides a skip", "skipped")]
)
def test_a_case_that_did_not_compute_is_no_pass_and_another_is_drawn(tmp_path, does, reason):
    tally = run(tmp_path, {"POTRF": [*[(20, does)] * 5, (60, "passes")], "GETRF": [(20, does)]})
    assert (tally.passed, tally.left_out) == (1, {reason: 6})
    assert tally.unreached() == {"GETRF": reason}


@pytest.mark.parametrize(
    ("does", "cause"), [("fails", "it differs"), ("crashes", "signal 6"), ("hangs", "it hung")]
)
def test_the_other_cases_run_after_one_that(tmp_path, does, cause):
    routines = {"A": [(20, "passes")], "B": [(20, does)], "C": [(20, "passes")]}
    tally = run(tmp_path, routines, patience=3 if does == "hangs" else 60)
    assert (tally.passed, list(tally.failed)) == (2, ["checkin_lapack/B.__float/0"])
    assert cause in tally.failed["checkin_lapack/B.__float/0"]


def test_more_names_than_an_argument_holds_all_run(tmp_path):
    tally = run(tmp_path, {"R" * 500: [(20, "passes")] * 400}, share=400)
    assert (tally.passed, tally.failed) == (400, {})


def test_a_crash_after_the_last_case_is_a_failure(tmp_path):
    tally = run(tmp_path, {"A": [(20, "spoils the exit")]})
    assert "code 139" in tally.failed["rocsolver-test"]


def test_a_program_that_always_crashes_is_given_up(tmp_path):
    tally = run(tmp_path, {f"R{number}": [(20, "crashes")] for number in range(20)})
    assert (len(tally.failed), tally.left_out) == (5, {"abandoned": 15})


def test_routines_that_need_absent_kernels_are_left_out(tmp_path):
    routines = {"CSRRF_SOLVE": [(20, "fails")], "POTRF": [(20, "passes")]}
    tally = run(tmp_path, routines, lacking=["rocsparse"])
    assert (tally.passed, tally.unreached()) == (1, {"CSRRF_SOLVE": "no-kernels"})


@pytest.mark.parametrize(
    "content", [None, b"text", gzip.compress(b"rocBLAS\0" + bytes(2000), mtime=0)]
)
def test_a_damaged_data_file_is_named(tmp_path, content):
    if content:
        (tmp_path / "rocblas.data.gz").write_bytes(content)
    with pytest.raises(SuiteError, match=r"data\.gz cannot be read"):
        run_suite(Job("rocblas", "gfx1100", tmp_path, 1, 1, "", (), 60), {})


HEADER = b"rocBLAS\0" + bytes(16) + b"ROCblas\0"
LAYOUT = records.Layout(16, "ci", lambda name, n: Case(str(name), n, NO_WORK if n < 1 else None))


@given(st.lists(st.tuples(st.sampled_from([b"a", b"b", b"c"]), st.integers(-1, 3))), st.integers())
def test_a_sample_has_the_smallest_records_of_every_routine_that_computes(rows, seed):
    whole = [struct.pack("<ci3xq", *row, index) for index, row in enumerate(rows)]
    found = records.sample(io.BytesIO(HEADER + b"".join(whole)), LAYOUT, 2, seed)
    assert found.content.startswith(HEADER)
    assert found.taken.total() + found.rest.total() == len(rows)
    taken = list(struct.iter_unpack("<ci3xq", found.content[len(HEADER) :]))
    assert len(set(taken)) == len(taken) and all(rows[at] == (name, n) for name, n, at in taken)
    for routine in (b"a", b"b", b"c"):
        sizes = [n for name, n in rows if name == routine and n > 0]
        expected = [n for n in sizes if n == min(sizes)][:2]
        assert [n for name, n, _ in taken if name == routine] == expected


@given(st.binary(max_size=80), st.integers(0, len(HEADER)))
def test_other_bytes_are_refused_or_read(tail, kept):
    try:
        found = records.sample(io.BytesIO(HEADER[:kept] + tail), LAYOUT, 2, 1)
    except ValueError:
        return
    assert (len(found.content) - len(HEADER)) % LAYOUT.size == 0


NOISE = st.text("ab []:.#=/-019,", max_size=30)


@given(st.lists(st.tuples(st.sampled_from(["OK", "FAILED", "SKIPPED"]), st.booleans(), NOISE)))
def test_every_case_is_counted_whatever_is_printed_around_it(cases):
    lines, expected = [], {}
    for index, (word, computes, noise) in enumerate(cases):
        name = f"a/b.c/{index}"
        lines += [f"[ RUN      ] {name}", KERNEL + ("gemm" if computes else "__amd_rocclr_fill")]
        lines += [noise, f"{noise}[  {word} ] {name}, where GetParam() = 1 (0 ms)"]
        expected[name] = word.lower() if word != "OK" else "passed" if computes else "idle"
    outcomes, unfinished = gtest.read_outcomes([*lines, "[  FAILED  ] a/b.c/0, where"])
    assert ({name: each.verdict for name, each in outcomes.items()}, unfinished) == (expected, None)


@given(st.sampled_from(["rocsolver", "hipsparse", "rocfft", "rocrand", "hipblaslt"]), NOISE)
def test_any_parameter_gives_a_case(suite, parameter):
    lines = ["Device 0.1: a GPU.", "a/b.", f"  c/0  # GetParam() = {parameter}"]
    (listed,) = gtest.read_listing(lines)
    assert (listed.name, listed.parameter) == ("a/b.c/0", parameter)
    assert isinstance(SUITES[suite].describe(listed), Case)


@pytest.mark.parametrize(
    "option", ["--share=0", "--share=many", "--seed=-1", "--seed=", "--suite=cublas", "--suite="]
)
def test_a_bad_option_is_refused_at_once(option, tmp_path, capsys):
    assert main(["verify", option, "--prefix", str(tmp_path)]) == 2
    assert f"\nFix: give {option.partition('=')[0]} " in capsys.readouterr().err


def test_with_no_ggml_verify_names_amds_tests(tmp_path, capsys):
    assert main(["verify", "--prefix", str(tmp_path)]) == 2
    assert capsys.readouterr().err.endswith("Fix: conda install rocm-upstream-tests\n")
