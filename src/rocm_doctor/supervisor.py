"""Runs the HIP worker under a time-out, and leaves no process behind."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_WORKER = Path(__file__).with_name("hip_worker.py")
_LINES_SHOWN = 8
_SECONDS_TO_DIE = 5


class WorkerError(Exception):
    def __init__(self, kind: str, cause: str, stderr: bytes | None) -> None:
        lines = [line for line in (stderr or b"").decode(errors="replace").split("\n") if line]
        super().__init__("\n  | ".join([f"{cause}.", *lines[-_LINES_SHOWN:]]))
        self.kind = kind


def ask_worker(request: Mapping[str, object], variables: Mapping[str, str], timeout: float) -> Any:
    """The worker's reply. Raises WorkerError if it reports an error, crashes or hangs."""
    worker = subprocess.Popen(
        [sys.executable, "-I", _WORKER],
        env=variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        stdout, stderr = worker.communicate(json.dumps(request).encode(), timeout)
    except subprocess.TimeoutExpired as expired:
        raise WorkerError("hang", f"no answer within {timeout:g} s", expired.stderr) from None
    finally:
        _stop(worker)
    try:
        reply = json.loads(stdout)
    except ValueError:
        reply = None
    if reply and "error" in reply:
        raise WorkerError("runtime-error", reply["error"], stderr)
    if reply and "memory_full" in reply:
        return reply  # However the runtime then ended, that was the cause.
    if worker.returncode or reply is None:
        raise WorkerError("crash", f"the test crashed ({_ending(worker.returncode)})", stderr)
    return reply


def _stop(worker: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(worker.pid, signal.SIGKILL)
    # A process stuck inside the driver cannot die, and must not hang the install.
    with contextlib.suppress(subprocess.TimeoutExpired):
        worker.communicate(timeout=_SECONDS_TO_DIE)


def _ending(returncode: int) -> str:
    return str(signal.strsignal(-returncode)) if returncode < 0 else f"exit code {returncode}"
