"""What goes wrong in pywhispercpp is an exception with the cause: no crash, hang or lost text."""

import pytest

from stack.family.whisper import SENTENCE
from stack.llm import CROWDING, raised, tracing
from user import bare

START = """
import multiprocessing
from pywhispercpp.model import Model

def load(path=sys.argv[1], **options):
    # With no kernel executed there is no text, and so no end of one.
    limits = {"audio_ctx": 256, "max_tokens": 12, "temperature_inc": 0, "single_segment": True}
    return Model(path, language="en", n_threads=2, print_progress=False, **limits, **options)

def in_child(function):
    child = multiprocessing.get_context("fork").Process(target=attempt, args=[function])
    child.start()
    child.join(60)
    child.kill()
    print("CHILD", child.exitcode)

sound = sys.argv[2]
"""
CROWDED = """
whisper = load(params_sampling_strategy=1, beam_search={"beam_size": 5, "patience": -1})
free_mib, processors = map(int, sys.argv[3:])
attempt_crowded_and_again(free_mib, lambda: whisper.transcribe(sound, n_processors=processors))
"""
MAKE_ROOM = "Fix: use a smaller model"


@pytest.fixture
def python(speech, whisper_tiny, spoken, trace, tmp_path):
    def start(program, *arguments, machine="gfx1100"):
        program, files = CROWDING + START + program, (whisper_tiny, spoken / "16k.wav")
        command = speech / "bin/python", "-c", program, *files, *arguments
        return bare(*tracing(speech, machine, trace), *command, cwd=tmp_path).stdout

    return start


# The weights take 77 MB, the caches 15 and the graphs 150.
@pytest.mark.parametrize("free_mib", [40, 84, 100, 150])
def test_a_model_that_does_not_fit_raises_and_loads_once_there_is_room(python, free_mib):
    program = f"load(); taken = leave_free({free_mib}); attempt(load)\n"
    output = python(program + "hip().hipFree(taken); attempt(load)")
    error = raised(output)
    assert error.startswith("ValueError: Failed to load the model") and "out of memory" in error
    assert error.splitlines()[-1].startswith(MAKE_ROOM)
    assert "WORKED" in output


@pytest.mark.parametrize(("free_mib", "processors"), [(0, 1), (4, 1), (16, 1), (16, 2)])
def test_a_crowded_gpu_raises_and_works_once_there_is_room(python, free_mib, processors):
    output = python(CROWDED, free_mib, processors)
    error = raised(output)
    assert error.startswith("RuntimeError: whisper_full returned") and "out of memory" in error
    assert error.splitlines()[-1].startswith(MAKE_ROOM)
    assert "WORKED" in output.partition("AGAIN")[2]


# In its header, its filters, its words, its tensors, and the last of those.
@pytest.mark.parametrize("size", [20, 48, 5000, 300_000, 9 << 20, -100])
def test_a_truncated_model_raises_with_the_cause(python, whisper_tiny, tmp_path, size):
    (tmp_path / "part").write_bytes(whisper_tiny.read_bytes()[:size])
    error = raised(python("attempt(lambda: load('part'))"))
    assert "truncated" in error and error.splitlines()[-1].startswith("Fix: correct the file")


def test_another_file_is_named_as_such(python, model, voice_model):
    assert "bad magic" in raised(python("attempt(lambda: load(sys.argv[3]))", model))
    assert "no Whisper model" in raised(python("attempt(lambda: load(sys.argv[3]))", voice_model))
    assert "nope.bin is no file" in raised(python("attempt(lambda: load('nope.bin'))"))


def test_a_user_who_aborts_gets_no_exception(python):
    program = "attempt(lambda: load().transcribe(sound, abort_callback=lambda: True))"
    assert "WORKED" in python(program)


@pytest.mark.parametrize(
    ("machine", "work"),
    [
        ("gfx1100", "whisper.transcribe(sound)"),
        ("gfx1100", "load()"),
        ("gfx1100", "__import__('llama_cpp').Llama(sys.argv[3])"),
        ("gfx1100 no-gpu", "whisper.transcribe(sound)"),
    ],
)
def test_a_forked_child_is_told_to_use_spawn(python, model, machine, work):
    program = f"whisper = load(); whisper.transcribe(sound); in_child(lambda: {work})"
    output = python(program, model, machine=machine)
    assert 'multiprocessing.get_context("spawn")' in raised(output) and "CHILD 0" in output


def test_a_forked_child_transcribes_if_its_parent_has_not(python):
    program = "in_child(lambda: print(load().transcribe(sound)))"
    assert SENTENCE in python(program, machine="gfx1100 no-gpu")
