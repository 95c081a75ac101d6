"""Runs ggml's own tests of its operations on one GPU, and counts what became of the cases."""

import csv
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

from rocm_doctor.results import Result, counted
from rocm_doctor.selftest.gpu_test import DIAGNOSE, Bench, Device, failed
from rocm_doctor.selftest.hip import Hip, StepError
from rocm_doctor.selftest.supervisor import Request, ask_workers
from rocm_doctor.selftest.worker import Step

CHECK, PACKAGE = "backend-tests", "ggml-backend-tests"
SEED_VARIABLE = "TEST_ARG_SEED"
# What a transformer's layers are made of.
OPERATIONS = ("MUL_MAT", "RMS_NORM", "ROPE", "SOFT_MAX", "GET_ROWS", "CPY", "FLASH_ATTN_EXT")
# Thousands of cases, each also computed on the CPU.
_TIMES_THE_TIMEOUT = 120
_CASES_SHOWN = 5


@dataclass
class Tally:
    passed: int = 0
    failed: list[str] = field(default_factory=list)
    unsupported: int = 0
    left_out: int = 0


def rows_of(output: str) -> list[dict[str, str]]:
    """Of `--output csv`. A failing case prints its reason before its row, on the same line."""
    rows = [line[line.index('"') :] for line in output.split("\n") if line.endswith('"')]
    return list(csv.DictReader(rows))


def count_cases(output: str) -> Tally:
    tally = Tally()
    for row in rows_of(output):
        if row["error_message"] == "left out":
            tally.left_out += 1
        elif row["supported"] == "0":
            tally.unsupported += 1
        elif row["error_message"] == "":
            tally.passed += 1
        else:
            tally.failed.append(f"{row['op_name']}({row['op_params']})")
    return tally


def _run(_: Hip, command: list[str]) -> Iterator[str]:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, errors="replace")
    yield done.stdout
    if done.returncode:
        raise StepError("crash", f"it ended with code {done.returncode}")


def check_backend(
    bench: Bench, device: Device, is_sound: bool, max_size: int | None, seed: int
) -> Result:
    if not is_sound:
        message = f"{device}: ggml's matmul has not passed on it."
        return Result(CHECK, "skipped", "backend-untested", message)
    print(f"Running ggml's backend tests on {device}. That takes minutes.", file=sys.stderr)
    program = str(bench.installation.prefix / "bin/test-backend-ops")
    command = [program, "-b", "ROCm0", "-o", ",".join(OPERATIONS), "--output", "csv"]
    command += ["--max-size", str(max_size)] if max_size else []
    step = Step("running test-backend-ops", _run, (command,), fact="output")
    variables = bench.variables(device) | {SEED_VARIABLE: str(seed)}
    (reply,) = ask_workers([Request([step], variables)], bench.timeout * _TIMES_THE_TIMEOUT)
    tally = count_cases("".join(reply.facts.get("output", ())))
    details = {"device": device.index, "operations": OPERATIONS, "seed": seed, **asdict(tally)}
    if tally.failed:
        cases = counted(len(tally.failed), "case differs", "cases differ")
        lines = [f"{device}: {cases} from the CPU, among them:", *tally.failed[:_CASES_SHOWN]]
        return Result(CHECK, "failed", "wrong-result", "\n  ".join(lines), DIAGNOSE, details)
    if reply.failure:
        return failed(CHECK, bench, device, reply.failure)._replace(details=details)
    message = (
        f"{device}: {tally.passed} cases match the CPU; {tally.left_out} were left out as too "
        f"large, and ggml does not support {tally.unsupported}."
    )
    return Result(CHECK, "passed", "backend-tests-ok", message, None, details)
