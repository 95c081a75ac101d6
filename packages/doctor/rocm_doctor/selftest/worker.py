"""The child process in which ROCm is loaded, because it may crash or hang.

It reads one JSON request from stdin. It replies on stdout with a JSON object for each thing that
it learns, so that a crash loses nothing.
"""

import importlib
import json
import os
import resource
import sys
import threading
from typing import Any

from rocm_doctor.environment.loaded import rocm_libraries
from rocm_doctor.results import DOCTOR_FAILED
from rocm_doctor.selftest import keeper
from rocm_doctor.selftest.ggml import Ggml
from rocm_doctor.selftest.hip import Hip, StepError


class Job:
    """Each step of a request is a call of one of these methods."""

    def __init__(self, replies: int) -> None:
        self._replies = replies
        self._values: list[list[float]] = []
        self._wrong_bytes: list[int] = []
        self._hip: Hip
        self._ggml: Ggml

    def tell(self, **facts: object) -> None:
        os.write(self._replies, json.dumps(facts).encode() + b"\n")

    def load(self, library: str) -> None:
        self._hip = Hip(library)

    def list_devices(self) -> None:
        self.tell(devices=self._hip.devices())

    def select(self, target: str) -> None:
        # No kernel may run on a GPU that has none, or that an override has disguised.
        if (targets := [device["target"] for device in self._hip.devices()]) != [target]:
            raise StepError(
                "runtime-error", f"HIP offered {targets} where one {target} was selected"
            )

    def solve(self, problem: Any) -> None:
        self._values.append(self._hip.solve(problem))
        self.tell(values=self._values)

    def start_ggml(self) -> None:
        self._hip.require_memory()
        self._ggml = Ggml(self._hip.library)

    def multiply(self, problem: Any) -> None:
        self.tell(values=[self._ggml.multiply(problem)])

    def run_program(self, command: list[str]) -> None:
        import subprocess

        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, errors="replace")
        self.tell(output=done.stdout)
        if done.returncode:
            raise StepError("crash", f"it ended with code {done.returncode}")

    def round_trip(self, size: int) -> None:
        self._wrong_bytes.append(self._hip.wrong_bytes_in_round_trip(size))
        self.tell(wrong_bytes=self._wrong_bytes)

    def copy(self, pairs: list[list[int]], size: int, access: bool) -> None:
        self._wrong_bytes += [self._hip.wrong_bytes_in_copy(a, b, size, access) for a, b in pairs]
        self.tell(wrong_bytes=self._wrong_bytes)

    def import_module(self, module: str) -> None:
        try:
            importlib.import_module(module)
        except BaseException as error:  # A module may call exit().
            # Not with the traceback module, whose import would slow every worker's start.
            print(f"{type(error).__name__}: {error}", file=sys.stderr)
            raise StepError("import-failed", f"it raised {type(error).__name__}") from None

    def list_libraries(self, sonames: list[str]) -> None:
        self.tell(libraries=rocm_libraries(sonames))

    def run(self, steps: list[Any]) -> None:
        try:
            for description, method, arguments, on_gpu in steps:
                self.tell(step=description, on_gpu=on_gpu)
                getattr(self, method)(*arguments)
            self.tell(step="exiting", on_gpu=False, finished=True)
        except StepError as error:
            self.tell(error=error.args)
        except (OSError, AttributeError) as error:  # A library or a symbol is missing.
            self.tell(error=["runtime-error", str(error)])
        except Exception as error:
            self.tell(error=[DOCTOR_FAILED, repr(error)])


def main() -> None:
    request = json.load(sys.stdin)
    job = Job(os.dup(1))
    os.dup2(2, 1)  # ROCm's libraries log to stdout too.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if worker := keeper.fork_worker():
        try:
            job.tell(returncode=keeper.wait_for(worker, request["lifeline"], request["timeout"]))
        finally:  # There may be no doctor left to tell.
            keeper.end_descendants()
            os._exit(0)
    job.run(request["steps"])
    if threading.active_count() > 1:
        os._exit(0)  # Python would wait for a thread that an imported module started.
