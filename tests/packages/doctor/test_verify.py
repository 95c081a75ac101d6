"""rocm-doctor verify on virtual GPUs, and the reading of ggml's test results."""

import csv
import io
import json
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from packages.doctor.real_stack import ONE_GPU, replace_text, run
from rocm_doctor.selftest.backend_tests import SEED_VARIABLE, Tally, count_cases
from rocm_stack.config.derived.hardware_records import read_runs
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError
from user import ROOT

SMALL = "verify", "--max-size", "4200"


def by_check(record, check):
    return [result for result in record["results"] if result["check"] == check]


def test_the_record_describes_the_machine_and_no_table_takes_it(stack, tmp_path):
    process = run(stack, *SMALL)
    assert process.returncode == 0, process.stderr
    record = json.loads(process.stdout)
    (gpu,), (tests,) = record["gpus"], by_check(record, "backend-tests")
    assert (gpu["target"], gpu["virtual"], gpu["passed"]) == ("gfx1100", True, True)
    assert "7900" in gpu["card"]
    assert record["rocm"] == "7.2" and record["driver"]["kfd_interface"] > 100
    assert record["packages"]["ggml-hip-gfx1100"].split()[1].startswith("rocm72_h")
    assert tests["details"]["passed"] > 10 and tests["details"]["left_out"] > 1000
    assert str(stack) not in process.stdout

    variants = Variants.load(ROOT)
    (tmp_path / "hardware").mkdir()
    (tmp_path / "hardware/mine.json").write_text(process.stdout)
    with pytest.raises(UsageError, match="made on a virtual GPU"):
        read_runs(replace(variants, root=tmp_path))


def test_a_gpu_that_fails_the_self_test_does_not_pass(scratch_stack):
    process = run(scratch_stack, *SMALL, vgpu=f"{ONE_GPU} --fault wrong-result")
    record = json.loads(process.stdout)
    assert (process.returncode, record["gpus"][0]["passed"]) == (1, False)
    assert [result["id"] for result in by_check(record, "backend-tests")] == ["backend-untested"]


def test_with_no_gpu_the_record_is_a_skip(stack):
    process = run(stack, *SMALL, vgpu=f"{ONE_GPU} --fault no-gpu")
    assert (process.returncode, json.loads(process.stdout)["gpus"]) == (77, [])


def wrap_the_tests(prefix, launcher):
    program = prefix / "bin/test-backend-ops"
    real = program.rename(program.with_name("real"))
    program.write_text(f'#!/bin/sh\n{launcher} {real} "$@"\n')
    program.chmod(0o755)
    manifest = prefix / "share/rocm-stack/manifests/ggml-backend-tests.json"
    replace_text(manifest, program.name, real.name)


def test_a_case_that_only_ggmls_tests_reach_fails_the_record(scratch_stack):
    # Only the tests' own process gets a GPU that computes wrongly.
    faulty = f"{scratch_stack}/bin/rocm-vgpu {ONE_GPU} --fault wrong-result"
    wrap_the_tests(scratch_stack, f"unset LD_PRELOAD; exec {faulty} --")
    process = run(scratch_stack, *SMALL)
    record = json.loads(process.stdout)
    (tests,) = by_check(record, "backend-tests")
    assert (process.returncode, record["gpus"][0]["passed"]) == (1, False)
    assert tests["id"] == "wrong-result" and tests["details"]["failed"][0] in tests["message"]


def test_a_seed_gives_a_case_the_same_data_alone_as_among_others(stack):
    def errors(seed, *selection):
        """On a GPU that computes wrongly, the size of each error tells of the data."""
        faulty = stack / "bin/rocm-vgpu", *ONE_GPU.split(), "--fault", "wrong-result", "--"
        command = *faulty, stack / "bin/test-backend-ops", "-b", "ROCm0", "--output", "csv"
        variables = {SEED_VARIABLE: seed} if seed else {}
        done = subprocess.run([*command, *selection], env=variables, capture_output=True, text=True)
        return {line for line in done.stdout.splitlines() if "ERR = " in line}

    alone = "-o", "SQR", "--max-size", "4200"
    assert set() < errors("1", *alone) < errors("1", "-o", "ADD,SQR", "--max-size", "4200")
    assert errors("1", *alone) != errors("2", *alone)
    assert errors(None, *alone) != errors(None, *alone)


def test_verify_gives_its_seed_to_ggmls_tests(scratch_stack, tmp_path):
    wrap_the_tests(scratch_stack, f'echo "${SEED_VARIABLE}" > {tmp_path}/seed; :')
    record = json.loads(run(scratch_stack, *SMALL, "--seed", "7").stdout)
    assert (tmp_path / "seed").read_text() == "7\n"
    assert by_check(record, "backend-tests")[0]["details"]["seed"] == 7


def test_it_names_the_package_that_it_needs(scratch_stack):
    (scratch_stack / "share/rocm-stack/manifests/ggml-backend-tests.json").unlink()
    process = run(scratch_stack, "verify")
    assert process.returncode == 2
    assert process.stderr.endswith("Fix: conda install ggml-backend-tests\n")


@pytest.mark.parametrize("size", ["0", "-5", "1e6", "", "9" * 30])
def test_a_bad_size_is_refused_at_once(stack, size):
    process = run(stack, "verify", f"--max-size={size}")
    assert (process.returncode, process.stdout) == (2, "")
    assert "Fix: give --max-size" in process.stderr


OUTCOMES = {
    "passed": ("1", ""),
    "failed": ("1", "test failed"),
    "unsupported": ("0", "not supported"),
    "left_out": ("0", "left out"),
}


@given(st.lists(st.tuples(st.sampled_from(list(OUTCOMES)), st.text('ab=,[]" 1'))))
def test_every_row_is_counted_whatever_is_printed_around_it(cases):
    output, expected = io.StringIO(), Tally()
    rows = csv.writer(output, quoting=csv.QUOTE_ALL, lineterminator="\n")
    output.write("ggml_cuda_init: found 1 ROCm devices\n")
    rows.writerow(["op_name", "op_params", "supported", "error_message"])
    for outcome, parameters in cases:
        if outcome == "failed":
            output.write("[ROPE] ERR = 0.5 > 0.1 ")
            expected.failed.append(f"ROPE({parameters})")
        else:
            setattr(expected, outcome, getattr(expected, outcome) + 1)
        rows.writerow(["ROPE", parameters, *OUTCOMES[outcome]])
    assert count_cases(output.getvalue()) == expected
