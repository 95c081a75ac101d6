"""whisper.cpp and pywhispercpp transcribe on the virtual gfx1100 what they do on the CPU."""

import pytest

from stack.family.whisper import SENTENCE, SHORT_WINDOW
from stack.llm import kernels_run
from stack.servers import post, server
from user import bare, on_virtual

NO_GPU = "No GPU is usable, so the speech model runs on the CPU."
BINDINGS = """
import sys
from pywhispercpp.model import Model
whisper = Model(sys.argv[1], language="en", audio_ctx=int(sys.argv[3]), print_progress=False)
print("HEARD", *(segment.text for segment in whisper.transcribe(sys.argv[2])))
"""
LOAD_LLAMA = """
import sys, llama_cpp
llm = llama_cpp.Llama(sys.argv[4], n_gpu_layers=-1, verbose=False)
"""
USE_LLAMA = """
print("TEXT", llm("The capital of France is", max_tokens=1, temperature=0)["choices"][0]["text"])
maps = {line.split()[-1] for line in open("/proc/self/maps")}
print("COPIES", sum("libggml-base" in path for path in maps))
"""


@pytest.fixture
def transcribe(speech, whisper_tiny, spoken):
    def start(way, under, window=SHORT_WINDOW, more=(), **options):
        if way == "cli":
            files = "-m", whisper_tiny, "-f", spoken / "speech.wav"
            command = speech / "bin/whisper-cli", *files, "-ac", window, "-nt", "-np"
        else:
            files = whisper_tiny, spoken / "16k.wav"
            command = speech / "bin/python", "-c", BINDINGS, *files, window
        return bare(*under, *command, *more, timeout=3600, **options)

    return start


def heard(result):
    return result.stdout.strip().splitlines()[-1].removeprefix("HEARD").strip()


@pytest.mark.parametrize("way", ["cli", "bindings"])
@pytest.mark.parametrize("window", [SHORT_WINDOW, 0], ids=["short", "whole"])
@pytest.mark.full_for("whole")
def test_the_gpu_hears_what_the_cpu_hears_and_only_the_cpu_warns(
    speech, transcribe, trace, way, window
):
    cpu = transcribe(way, on_virtual(speech, "gfx1031"), window)
    _, warning = cpu.stdout.split(NO_GPU)
    assert "Fix: conda install rocm-gfx1031" in warning
    assert ("RuntimeWarning" in cpu.stdout) == (way == "bindings")

    gpu = transcribe(way, on_virtual(speech, "gfx1100", "--trace", trace), window)
    assert heard(gpu) == heard(cpu) == SENTENCE
    assert "Fix" not in gpu.stdout
    ran = kernels_run(trace)
    assert all(kernel["executed"] for kernel in ran)
    for name in ("im2col", "flash_attn", "mul_mat"):
        assert any(name in kernel["kernel"] for kernel in ran), name


@pytest.mark.parametrize("way", ["cli", "bindings"])
def test_it_refuses_the_cpu_if_a_gpu_is_required(speech, transcribe, way):
    under = on_virtual(speech, "gfx1100", "--fault=no-access")
    result = transcribe(way, under, env={"ROCM_STACK_REQUIRE_GPU": "1"}, check=False)
    assert result.returncode > 0 and SENTENCE not in result.stdout
    assert "rror: No GPU is usable, and ROCM_STACK_REQUIRE_GPU forbids" in result.stdout
    assert "/dev/kfd: Permission denied" in result.stdout


@pytest.mark.parametrize(
    ("options", "said"), [("--no-gpu", ""), ("--device 1", "warning: There is no GPU 1, so the")]
)
def test_only_a_cpu_that_was_not_asked_for_is_worth_a_word(speech, transcribe, options, said):
    output = transcribe("cli", on_virtual(speech, "gfx1100"), more=options.split()).stdout
    assert SENTENCE in output and said in output and ("Fix" in output) == bool(said)


@pytest.mark.parametrize("options", [[], ["--use-gpu"]], ids=str)
def test_voice_detection_runs_on_the_cpu_and_says_so_if_asked_for_the_gpu(
    speech, voice_model, spoken, options
):
    command = speech / "bin/whisper-vad-speech-segments", "-vm", voice_model, *options
    output = bare(*on_virtual(speech, "gfx1100"), *command, "-f", spoken / "16k.wav").stdout
    assert "Detected 1 speech segments" in output
    assert ("warning: whisper.cpp detects voices on no GPU" in output) == bool(options)


def test_the_server_transcribes(speech, whisper_tiny, spoken, tmp_path):
    command = speech / "bin/whisper-server", "-m", whisper_tiny, "-ac", SHORT_WINDOW
    with server(tmp_path / "log", *on_virtual(speech, "gfx1031"), *command) as address:
        files = {"file": (spoken / "speech.wav").read_bytes()}
        assert post(address, "/inference", files=files)["text"].strip() == SENTENCE
    assert NO_GPU in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    "program",
    [LOAD_LLAMA + BINDINGS + USE_LLAMA, BINDINGS + LOAD_LLAMA + USE_LLAMA],
    ids=["llama first", "whisper first"],
)
@pytest.mark.full_for("whisper first")
def test_both_bindings_compute_in_one_process(speech, whisper_tiny, spoken, model, program):
    arguments = whisper_tiny, spoken / "16k.wav", SHORT_WINDOW, model
    command = *on_virtual(speech, "gfx1100"), speech / "bin/python", "-c", program, *arguments
    output = bare(*command, env={"ROCM_STACK_REQUIRE_GPU": "1"}).stdout
    assert f"HEARD {SENTENCE}\nTEXT  Paris\nCOPIES 1\n" in output
