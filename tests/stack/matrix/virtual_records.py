"""Keeps the outcome of a target's test for the manual's tables, if ROCM_STACK_RECORD is set."""

from contextlib import contextmanager
from datetime import UTC, datetime

from rocm_stack.config.derived.virtual_runs import RUNS, VirtualRun
from rocm_stack.environment.install import our_records
from stack.records import is_recording, keep
from user import ROOT


@contextmanager
def recorded(prefix, test, rocm, gfx, order="forward", file=ROOT / RUNS):
    """Gives the record's further fields, to fill. A run that is interrupted leaves none."""
    details = {}

    def save(passed):
        if is_recording():
            date, builds = datetime.now(UTC).date().isoformat(), _builds(prefix, gfx)
            run = VirtualRun(test, rocm, gfx, order, passed, date, builds, **details)
            keep(file, run.as_line(), "test", "rocm", "target", "order")

    try:
        yield details
    except Exception:
        save(passed=False)
        raise
    save(passed=True)


def _builds(prefix, gfx):
    return {
        name: f"{record['version']} {record['build']}"
        for name, record in sorted(our_records(prefix).items())
        if "-gfx" not in name or name.endswith(gfx)
    }
