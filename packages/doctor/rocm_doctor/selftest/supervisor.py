"""Runs workers side by side under a time-out, and reads what became of each."""

import contextlib
import json
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from rocm_doctor import machinery
from rocm_doctor.results import DOCTOR_FAILED, quoted
from rocm_doctor.selftest.worker import Step

_START = (
    "import sys; users, sys.path[:], sys.argv[1:] = sys.path[:], sys.argv[1:], []; "
    "from rocm_doctor.selftest.worker import main; main(users)"
)
# A process that is stuck inside the driver cannot die, and must not hang an install.
_SECONDS_TO_START_AND_DIE = 5
_STARTING = "starting Python"
# No fault of a GPU raises these: the kernel is short of memory, or somebody ended the process.
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGXCPU)


class Request(NamedTuple):
    steps: Sequence[Step]
    variables: Mapping[str, str]
    as_users_python: bool = False


class Failure(NamedTuple):
    id: str
    cause: str
    on_gpu: bool = False


class Reply(NamedTuple):
    facts: Mapping[str, Any]
    failure: Failure | None


def ask_workers(requests: Sequence[Request], timeout: float) -> list[Reply]:
    lifeline, held = os.pipe()
    pool = ThreadPoolExecutor(machinery.room_for_children(len(requests)))
    # However this ends, `held` is closed first, which tells every keeper to clean up.
    with os.fdopen(lifeline), pool, os.fdopen(held, "w"):
        return list(pool.map(lambda request: _ask(request, lifeline, timeout), requests))


def read_reply(replies: bytes, output: bytes, timeout: float) -> Reply:
    facts: dict[str, Any] = {"step": _STARTING}
    for line in replies.split(b"\n"):
        # A sitecustomize or a preload may print before the worker has taken stdout.
        with contextlib.suppress(ValueError, TypeError):
            facts |= json.loads(line)
    code = facts.get("returncode")
    if "error" in facts:
        kind, cause = facts["error"]  # However the runtime then ended, that was the cause.
    elif code is None:
        kind, cause = "hang", f"no answer within {timeout:g} s"
    elif code or "finished" not in facts:
        kind, cause = "crash", f"the test crashed ({_ending(code)})"
    else:
        return Reply(facts, None)
    cause = f"{cause}, while {facts['step']}.{quoted(output)}"
    if kind in ("crash", "hang", "runtime-error", "memory-full") and _is_inconclusive(facts, cause):
        kind = DOCTOR_FAILED
    return Reply(facts, Failure(kind, cause, bool(facts.get("on_gpu"))))


def _is_inconclusive(facts: Mapping[str, Any], cause: str) -> bool:
    return (
        facts["step"] == _STARTING
        or -(facts.get("returncode") or 0) in _FROM_OUTSIDE
        or machinery.tells_of_shortage(cause)
        or bool(machinery.tight_limits())
    )


def _ask(request: Request, lifeline: int, timeout: float) -> Reply:
    flags = [] if request.as_users_python else ["-I"]
    own_path = [*sys.path, str(Path(__file__).parents[2])]
    try:
        keeper = subprocess.run(
            [sys.executable, *flags, "-u", "-c", _START, *own_path],
            env=request.variables,
            input=pickle.dumps((request.steps, lifeline, timeout)),
            capture_output=True,
            pass_fds=[lifeline],
            start_new_session=True,
            timeout=timeout + _SECONDS_TO_START_AND_DIE,
        )
    except subprocess.TimeoutExpired as expired:
        return read_reply(expired.stdout or b"", expired.stderr or b"", timeout)
    except OSError as error:
        return Reply({"step": _STARTING}, Failure(DOCTOR_FAILED, f"no test could start: {error}."))
    reply = read_reply(keeper.stdout, keeper.stderr, timeout)
    if "returncode" in reply.facts:
        return reply
    cause = f"the process that watches the test died ({_ending(keeper.returncode)})."
    return Reply(reply.facts, Failure(DOCTOR_FAILED, cause + quoted(keeper.stderr)))


def _ending(returncode: int) -> str:
    if returncode >= 0:
        return f"exit code {returncode}"
    name = next((known.name for known in signal.Signals if known == -returncode), "a signal")
    return f"{name}: {signal.strsignal(-returncode)}"
