"""Stands between the doctor and a worker, and ends the worker with all that it started.

The doctor cannot do that itself if it is killed, and a process group would miss a daemon.
"""

import contextlib
import ctypes
import os
import select
import signal
import time

from rocm_doctor.processes import children_of

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_POLL_SECONDS = 0.02


def fork_worker() -> int:
    """As `os.fork`, but the worker's orphans become this process's children."""
    prctl = ctypes.CDLL(None).prctl
    prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    if not (worker := os.fork()):
        prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    return worker


def wait_for(worker: int, lifeline: int, timeout: float) -> int | None:
    """The worker's return code; None if the time ran out, or the doctor closed the lifeline."""
    deadline = time.monotonic() + timeout
    doctor = select.poll()
    doctor.register(lifeline)
    while time.monotonic() < deadline and not doctor.poll(_POLL_SECONDS * 1000):
        ended, status = os.waitpid(worker, os.WNOHANG)
        if ended:
            return os.waitstatus_to_exitcode(status)
    return None


def end_descendants() -> None:
    with contextlib.suppress(ChildProcessError):  # None is left.
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for child in children_of(os.getpid()):
                    os.kill(child, signal.SIGKILL)
                time.sleep(_POLL_SECONDS)
