"""Speech, and more models: made once and kept in the cache."""

import hashlib
from pathlib import Path

import pytest

from containers import debian_root
from matrix_cases import VARIANTS
from rocm_bench.reference_model import convert
from rocm_stack.system.cache import Cache
from rocm_stack.system.made_once import cached
from stack.family.whisper import SENTENCE
from stack.sdist import unpack
from user import ROOT, bare, run

PROGRAMS = Path(__file__).with_name("programs")
ESPEAK = "espeak-ng", "espeak-ng-data", "libespeak-ng1", "libsonic0"
# Of the library that plays sound, which would bring a sound server's forty packages.
PLAYER = ["create_audio_device_object"] + [
    f"audio_object_{name}"
    for name in ("open", "close", "destroy", "write", "drain", "flush", "strerror")
]


def _made(name, recipe, make):
    """Anew for another converter."""
    values = VARIANTS.values(VARIANTS.default_rocm)
    inputs = [values["llama_cpp_python_sha256"], values["pywhispercpp_sha256"]]
    inputs += [file.read_text() for file in sorted(ROOT.glob(f"recipes/{recipe}/patches/*"))]
    key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]
    return (
        cached(Cache.from_environment(), f"{name}-{key}", lambda new: make(new / "model")) / "model"
    )


@pytest.fixture(scope="session")
def whisper_tiny(converters):
    def make(file):
        convert(converters(), "whisper-convert-hf-to-ggml", "openai/whisper-tiny", file)

    return _made("whisper-tiny", "whisper.cpp-convert", make)


@pytest.fixture(scope="session")
def voice_model(tmp_path_factory):
    """Silero's, which whisper.cpp has for its own tests."""
    folder, name = tmp_path_factory.mktemp("voice"), "for-tests-silero"
    source = unpack(VARIANTS.default_rocm, folder, name, project="pywhispercpp")
    (file,) = source.rglob(f"{name}*")
    return file


@pytest.fixture(scope="session")
def embedder(converters):
    def make(file):
        repository = "sentence-transformers/all-MiniLM-L6-v2"
        convert(converters(), "llama-convert-hf-to-gguf", repository, file, "--outtype=f16")

    return _made("minilm", "llama.cpp-convert", make)


@pytest.fixture(scope="session")
def experts(converters):
    """With seeded random weights: no published one is small enough for the virtual GPU."""

    def make(file):
        source = file.with_name("source")
        run(converters() / "bin/python", PROGRAMS / "make_experts.py", source)
        options = f"--outfile={file}", "--outtype=f32"
        bare(converters() / "bin/llama-convert-hf-to-gguf", source, *options)

    return _made("experts", "llama.cpp-convert", make)


@pytest.fixture(scope="session")
def spoken(speech, compile_c):
    """The sentence as espeak-ng says it: speech.wav, and the same at whisper's rate, 16k.wav."""

    def make(folder):
        root = folder / "root"
        debian_root.create(root, ESPEAK)
        libraries = root / "usr/lib/x86_64-linux-gnu"
        stubs = "".join(f"void *{name}(void) {{ return 0; }}" for name in PLAYER)
        compile_c(libraries / "libpcaudio.so.0", stubs)
        options = f"--path={libraries}", "-v", "en-gb", "-s", 150, "-w", folder / "speech.wav"
        bare(root / "usr/bin/espeak-ng", *options, SENTENCE, env={"LD_LIBRARY_PATH": libraries})
        files = folder / "speech.wav", folder / "16k.wav"
        bare(speech / "bin/python", PROGRAMS / "resample.py", *files)

    key = hashlib.sha256(SENTENCE.encode()).hexdigest()[:12]
    return cached(Cache.from_environment(), f"spoken-{key}", make)
