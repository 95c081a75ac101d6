"""Keeps the outcome of a target's test for the manual's tables, if ROCM_STACK_RECORD is set."""

import fcntl
import os
from contextlib import contextmanager
from datetime import UTC, datetime

from rocm_stack.channel.repodata import FileName
from rocm_stack.config.derived.virtual_runs import RUNS, VirtualRun, parse_runs
from rocm_stack.environment.install import installed_records
from user import ROOT


@contextmanager
def recorded(prefix, test, rocm, gfx, order="forward", file=ROOT / RUNS):
    """Gives the record's further fields, to fill. A run that is interrupted leaves none."""
    details = {}

    def save(passed):
        if os.environ.get("ROCM_STACK_RECORD"):
            date, builds = datetime.now(UTC).date().isoformat(), _builds(prefix, gfx)
            _replace(file, VirtualRun(test, rocm, gfx, order, passed, date, builds, **details))

    try:
        yield details
    except Exception:
        save(passed=False)
        raise
    save(passed=True)


def _builds(prefix, gfx):
    return {
        name: f"{record['version']} {record['build']}"
        for name, record in sorted(installed_records(prefix).items())
        if FileName.parse(record["fn"]) and ("-gfx" not in name or name.endswith(gfx))
    }


def _replace(path, run):
    with path.open("r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        runs = {each.key: each for each in [*parse_runs(file.read()), run]}
        file.seek(0)
        file.writelines(runs[key].as_line() for key in sorted(runs))
        file.truncate()
