"""The child process in which ROCm is loaded, because it may crash or hang.

It reads one pickled request from stdin. It replies on stdout with a JSON object for each thing
that it learns, so that a crash loses nothing.
"""

import importlib
import json
import os
import pickle
import resource
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rocm_doctor.environment.loaded import rocm_libraries
from rocm_doctor.results import DOCTOR_FAILED
from rocm_doctor.selftest import keeper
from rocm_doctor.selftest.hip import Hip, StepError


class Step(NamedTuple):
    description: str  # It follows "while".
    call: Callable[..., Iterable[object] | None]  # With the worker's Hip, then the arguments.
    arguments: tuple[object, ...] = ()
    on_gpu: bool = False  # Whether a crash or a hang here is the GPU's.
    fact: str = "faults"  # The list in the reply to which its answers are added.


def import_module(_: Hip, module: str) -> None:
    try:
        importlib.import_module(module)
    except BaseException as error:  # A module may call exit().
        # Not with the traceback module, whose import would slow every worker's start.
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
        raise StepError("import-failed", f"it raised {type(error).__name__}") from None


def list_libraries(_: Hip, sonames: Sequence[str]) -> Iterable[tuple[str, bool]]:
    return rocm_libraries(sonames).items()


def _run(steps: Sequence[Step]) -> Iterator[dict[str, object]]:
    hip = Hip()
    answers: dict[str, list[object]] = {}
    try:
        for step in steps:
            yield {"step": step.description, "on_gpu": step.on_gpu}
            for answer in step.call(hip, *step.arguments) or ():
                answers.setdefault(step.fact, []).append(answer)
                yield {step.fact: answers[step.fact]}
        yield {"step": "exiting", "on_gpu": False, "finished": True}
    except StepError as error:
        yield {"error": error.args}
    except (OSError, AttributeError) as error:  # A library or a symbol is missing.
        yield {"error": ["runtime-error", str(error)]}
    except Exception as error:
        yield {"error": [DOCTOR_FAILED, repr(error)]}


def main(users_path: Sequence[str]) -> None:
    steps, lifeline, timeout = pickle.load(sys.stdin.buffer)
    # The steps' own imports must not come from the user's folders; a module under test must.
    sys.path[:] = users_path
    replies = os.dup(1)
    os.dup2(2, 1)  # ROCm's libraries log to stdout too.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def tell(facts: dict[str, object]) -> None:
        os.write(replies, json.dumps(facts).encode() + b"\n")

    if worker := keeper.fork_worker():
        try:
            tell({"returncode": keeper.wait_for(worker, lifeline, timeout)})
        finally:  # There may be no doctor left to tell.
            keeper.end_descendants()
            os._exit(0)
    for facts in _run(steps):
        tell(facts)
    if threading.active_count() > 1:
        os._exit(0)  # Python would wait for a thread that an imported module started.
