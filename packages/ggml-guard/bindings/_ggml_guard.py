"""Turns what ggml's guard says during a call into Python's warnings and exceptions.

Each package of bindings has a copy, and they share the state that is in libggml.
"""

import contextlib
import ctypes
import functools
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_HINT, _WARNING, _REFUSAL, _LOGGED = range(4)
_NO_MEMORY = re.compile("out of memory|(failed|unable) to allocate|bad_alloc")
_Listener = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_char_p)

# A fork waits for the backends, or its child would inherit them half started, and locked.
starting_backends = threading.RLock()
os.register_at_fork(
    before=starting_backends.acquire,
    after_in_parent=starting_backends.release,
    after_in_child=starting_backends.release,
)


@dataclass
class _Heard:
    notices: list[tuple[int, str]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class _Thread(threading.local):
    heard: _Heard | None = None


class Guard:
    def __init__(self, library: ctypes.CDLL, make_room: str, correct_it: str) -> None:
        """`library` links libggml. The texts are fixes: for a lack of memory, and for the rest."""

        def function(name: str, result: Any) -> Callable[..., Any]:
            # A variable such as LLAMA_CPP_LIB_PATH may name a library that is not ours.
            if not hasattr(library, name):
                return lambda *_: None
            found = library[name]
            found.restype = result
            return found

        self._listen = function("ggml_guard_listen", ctypes.c_void_p)
        self._inherited_gpu = function("ggml_guard_inherited_gpu", ctypes.c_char_p)
        self._inherited_threads = function("ggml_guard_inherited_threads", ctypes.c_char_p)
        self._make_room, self._correct_it = make_room, correct_it
        self._thread, self._listener = _Thread(), _Listener(self._note)

    def has_own_gpu(self) -> bool:
        """False in a child that was forked after the GPU runtime had started."""
        return not self._inherited_gpu()

    def require_own_gpu(self) -> None:
        if problem := self._inherited_gpu():
            raise RuntimeError(problem.decode())

    def require_own_threads(self, count: int) -> None:
        if count > 1 and (problem := self._inherited_threads()):
            raise RuntimeError(problem.decode())

    def note_error(self, text: bytes) -> None:
        self._note(_LOGGED, text)

    def _note(self, verdict: int, message: bytes) -> None:
        heard, text = self._thread.heard, message.decode(errors="replace")
        if heard and verdict == _LOGGED:
            heard.errors += text.strip().splitlines()
        elif heard:
            heard.notices.append((verdict, text))

    def explained(self, function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        """The outermost such call warns of what was found, and adds the cause to its error."""

        @functools.wraps(function)
        def call(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
            if self._thread.heard:
                return function(*arguments, **keywords)
            heard = self._thread.heard = _Heard()
            # A callback of one package may call the other.
            outer = self._listen(self._listener)
            try:
                return function(*arguments, **keywords)
            except (ValueError, RuntimeError) as error:
                for verdict, message in heard.notices:
                    if verdict == _REFUSAL:
                        raise RuntimeError(message) from None
                if heard.errors:
                    error.args = (self._with_cause(str(error), heard.errors),)
                raise
            finally:
                self._listen(ctypes.c_void_p(outer))
                self._thread.heard = None
                _tell(heard.notices)

        return call

    def _with_cause(self, message: str, errors: Sequence[str]) -> str:
        causes = dict.fromkeys(line for line in errors if not line.startswith("Fix: "))
        fix = self._make_room if any(map(_NO_MEMORY.search, causes)) else self._correct_it
        return "\n".join([message, *causes, f"Fix: {fix}"])


def _tell(notices: Sequence[tuple[int, str]]) -> None:
    for verdict, message in notices:
        if verdict == _WARNING:
            warnings.warn(message, RuntimeWarning, stacklevel=3)
        # With no stderr, print would choose stdout. And a hint is not worth an exception.
        elif verdict == _HINT and sys.stderr:
            with contextlib.suppress(OSError, ValueError):
                print(f"hint: {message}", file=sys.stderr)
