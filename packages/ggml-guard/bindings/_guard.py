"""Turns what libllama says during a call into Python's warnings and exceptions.

This is installed as llama_cpp._guard.
"""

import contextlib
import ctypes
import functools
import re
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ParamSpec, TypeVar

from llama_cpp import llama_cpp

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_HINT, _WARNING, _REFUSAL = range(3)
_LOGGED_ERROR = 4
_NO_MEMORY = re.compile("out of memory|(failed|unable) to allocate|bad_alloc")
_MAKE_ROOM = "Fix: lower n_gpu_layers, n_ctx or n_batch, or stop the programs that hold the memory"
_CORRECT_IT = "Fix: correct the file or the argument that this names; verbose=True shows more"


@dataclass
class _Heard:
    notices: list[tuple[int, str]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class _Thread(threading.local):
    heard: _Heard | None = None


_thread = _Thread()


def _note(verdict: int, message: bytes) -> None:
    if _thread.heard:
        _thread.heard.notices.append((verdict, message.decode(errors="replace")))


_listener = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_char_p)(_note)
# LLAMA_CPP_LIB_PATH may name a libllama that is not ours.
_listen = getattr(llama_cpp._lib, "llama_guard_listen", lambda _: None)


def note_log(level: int, text: bytes) -> None:
    if _thread.heard and level == _LOGGED_ERROR:
        _thread.heard.errors += text.decode(errors="replace").strip().splitlines()


def explained(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """The outermost such call warns of what libllama found, and adds the cause to its error."""

    @functools.wraps(function)
    def call(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        if _thread.heard:
            return function(*arguments, **keywords)
        heard = _thread.heard = _Heard()
        try:
            _listen(_listener)
            return function(*arguments, **keywords)
        except (ValueError, RuntimeError) as error:
            for verdict, message in heard.notices:
                if verdict == _REFUSAL:
                    raise RuntimeError(message) from None
            if heard.errors:
                error.args = (_with_cause(str(error), heard.errors),)
            raise
        finally:
            _listen(None)
            _thread.heard = None
            _tell(heard.notices)

    return call


def _with_cause(message: str, errors: Sequence[str]) -> str:
    causes = dict.fromkeys(line for line in errors if not line.startswith("Fix: "))
    fix = _MAKE_ROOM if any(map(_NO_MEMORY.search, causes)) else _CORRECT_IT
    return "\n".join([message, *causes, fix])


def _tell(notices: Sequence[tuple[int, str]]) -> None:
    for verdict, message in notices:
        if verdict == _WARNING:
            warnings.warn(message, RuntimeWarning, stacklevel=3)
        # With no stderr, print would choose stdout. And a hint is not worth an exception.
        elif verdict == _HINT and sys.stderr:
            with contextlib.suppress(OSError, ValueError):
                print(f"hint: {message}", file=sys.stderr)
