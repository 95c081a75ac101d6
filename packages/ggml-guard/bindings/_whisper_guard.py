"""The guard of pywhispercpp. This is installed as pywhispercpp._whisper_guard."""

import ctypes
from collections.abc import Callable
from typing import Any

import _pywhispercpp

from ._ggml_guard import Guard, starting_backends

guard = Guard(
    ctypes.CDLL(_pywhispercpp.__file__),
    make_room="use a smaller model, or stop the programs that hold the memory",
    correct_it="correct the file or the argument that this names",
)
explained = guard.explained


def load(path: str, params: Any) -> Any:
    with starting_backends:
        _pywhispercpp.whisper_print_system_info()  # It loads them, and prints nothing.
    context = _pywhispercpp.whisper_init_from_file_with_params(path, params)
    if not context:
        raise ValueError(f"Failed to load the model {path}")
    return context


def before_computing(context_params: Any, threads: int) -> None:
    if context_params.use_gpu:
        guard.require_own_gpu()
    guard.require_own_threads(threads)


def can_free(context_params: Any) -> bool:
    """A forked child leaves the GPU's memory to its parent."""
    return not context_params.use_gpu or guard.has_own_gpu()


class Abort:
    """Tells the user's wish to stop from a failure: whisper.cpp returns the same for both."""

    def __init__(self, callback: Callable[[], bool] | None) -> None:
        self._users, self._asked = callback, False
        self.callback = self._ask if callback else None

    def _ask(self) -> bool:
        wanted = bool(self._users and self._users())
        self._asked |= wanted
        return wanted

    def check(self, status: int) -> None:
        if status and not self._asked:
            raise RuntimeError(f"whisper_full returned {status}")
