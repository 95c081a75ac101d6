"""The guard of llama-cpp-python. This is installed as llama_cpp._guard."""

from llama_cpp import llama_cpp

from ._ggml_guard import Guard

_LOGGED_ERROR = 4

guard = Guard(
    llama_cpp._lib,
    make_room="lower n_gpu_layers, n_ctx or n_batch, or stop the programs that hold the memory",
    correct_it="correct the file or the argument that this names; verbose=True shows more",
)
explained = guard.explained


def note_log(level: int, text: bytes) -> None:
    if level == _LOGGED_ERROR:
        guard.note_error(text)
