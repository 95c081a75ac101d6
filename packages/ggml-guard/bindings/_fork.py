"""Raises where a forked child would hang. This is installed as llama_cpp._fork."""

import ctypes
from typing import Any

from llama_cpp import llama_cpp

from ._ggml_guard import starting_backends
from ._guard import guard

_NO_DEVICES = (ctypes.c_void_p * 1)()


def start_backends() -> None:
    with starting_backends:
        llama_cpp.llama_backend_init()


def prepare_load(params: Any) -> None:
    if not params.vocab_only:
        guard.require_own_gpu()
    elif not guard.has_own_gpu():
        # libllama would ask each GPU for its free memory, even for a tokenizer.
        params.devices = ctypes.addressof(_NO_DEVICES)


def can_use(model: Any) -> bool:
    """Even a model with no GPU layers has buffers of the GPU runtime."""
    return model.params.vocab_only or guard.has_own_gpu()


def check(model: Any) -> None:
    if not model.params.vocab_only:
        guard.require_own_gpu()


def check_threads(context: int) -> None:
    counts = llama_cpp.llama_n_threads(context), llama_cpp.llama_n_threads_batch(context)
    guard.require_own_threads(max(counts))


def handle(attribute: str) -> property:
    """Every use of a context goes through its handles, so guarding those guards them all."""

    def get(context: Any) -> object:
        check(context.model)
        return getattr(context, attribute)

    return property(get, lambda context, value: setattr(context, attribute, value))
