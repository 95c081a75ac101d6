"""Runs AMD's tests on a virtual GPU as the manual's table states them, and records the counts."""

import json
import subprocess

from rocm_stack.config.derived.upstream_table import RUNS
from stack.records import is_recording, keep
from user import ROOT, on_virtual

SHARE, SEED = 1, 1


def verify(prefix, target, *options, vgpu=(), **variables):
    """The exit code, and the record."""
    # A virtual GPU on a busy machine may be silent for long.
    doctor = prefix / "bin/rocm-doctor", "verify", "--timeout", "600", *options
    command = [*on_virtual(prefix, target, *vgpu), *doctor]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def run_share(prefix, suite, target, order, caches):
    options = f"--suite={suite}", f"--share={SHARE}", f"--seed={SEED}"
    # The orders of one target compile the same kernels.
    kept = {"AMD_COMGR_CACHE_DIR": caches, "ROCFFT_RTC_CACHE_PATH": caches / "rocfft.db"}
    _, record = verify(prefix, target, *options, vgpu=("--wave-order", order), **kept)
    (result,) = record["results"]
    if is_recording() and "ran" in result["details"]:
        run = {"suite": suite, "target": target, "order": order, "share": SHARE, "seed": SEED}
        run |= {"date": record["date"], "tests": record["packages"]["rocm-upstream-tests"]}
        run |= {key: value for key, value in result["details"].items() if key != "device"}
        keep(ROOT / RUNS, json.dumps(run), "suite", "target", "order")
    return result
