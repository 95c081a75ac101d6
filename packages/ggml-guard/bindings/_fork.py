"""Raises where a forked child would hang.

This is installed as llama_cpp._fork.
"""

import ctypes
import os
import threading
from typing import Any

from llama_cpp import llama_cpp

_NO_DEVICES = (ctypes.c_void_p * 1)()

# The process that started the GPU runtime, if any did.
_gpu_owner: int | None = None
# OpenMP keeps a pool for each thread that has computed, and a child waits for it forever.
_pools = threading.local()

# A fork waits for the backends, or its child would inherit them half started, and locked.
_starting = threading.RLock()
os.register_at_fork(
    before=_starting.acquire, after_in_parent=_starting.release, after_in_child=_starting.release
)


def start_backends() -> None:
    global _gpu_owner
    with _starting:
        llama_cpp.llama_backend_init()
        if _gpu_owner is None and llama_cpp.llama_supports_gpu_offload():
            _gpu_owner = os.getpid()


def _gpu_is_inherited() -> bool:
    return _gpu_owner not in (None, os.getpid())


def _error(after: str) -> RuntimeError:
    return RuntimeError(
        f"This process was forked after its parent had {after} not survive a fork.\n"
        'Fix: start the process with multiprocessing.get_context("spawn")'
    )


def _gpu_error() -> RuntimeError:
    return _error("started the GPU runtime, which does")


def prepare_load(params: Any) -> None:
    if _gpu_is_inherited():
        if not params.vocab_only:
            raise _gpu_error()
        # libllama would ask each GPU for its free memory, even for a tokenizer.
        params.devices = ctypes.addressof(_NO_DEVICES)


def can_use(model: Any) -> bool:
    """Even a model with no GPU layers has buffers of the GPU runtime."""
    return model.params.vocab_only or not _gpu_is_inherited()


def check(model: Any) -> None:
    if not can_use(model):
        raise _gpu_error()


def check_threads(context: int) -> None:
    threads = max(llama_cpp.llama_n_threads(context), llama_cpp.llama_n_threads_batch(context))
    if threads > 1 and vars(_pools).setdefault("owner", os.getpid()) != os.getpid():
        raise _error("run a model, whose CPU threads do")


def handle(attribute: str) -> property:
    """Every use of a context goes through its handles, so guarding those guards them all."""

    def get(context: Any) -> object:
        check(context.model)
        return getattr(context, attribute)

    return property(get, lambda context, value: setattr(context, attribute, value))
