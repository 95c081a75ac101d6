"""The real stack, built and installed once for all tests."""

import functools
import os
import shutil

import pytest
from hypothesis import settings

from matrix_cases import DEFAULT_PYTHON
from rocm_bench.reference_model import reference_model
from rocm_stack.config.variants import Variants
from rocm_stack.system.cache import Cache
from stack.arrays import cupy_suite
from user import LAUNCHER, ROOT, micromamba_create, run, scratch_copy

# No test may fall back on Debian's own servers, in this process or in one that it starts.
os.environ.update(ROCM_STACK_DEBIAN_FALLBACK="off", ROCM_STACK_DEBIAN_SNAPSHOT="off")

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# micromamba unpacks each local channel's packages apart, and keeps them: gigabytes for each run.
_UNPACKED = Cache.from_environment().root / "pkgs/file"


def _remove_unpacked(folder):
    shutil.rmtree(_UNPACKED / folder.relative_to("/"), ignore_errors=True)


@pytest.fixture(scope="session", autouse=True)
def _clean_cache_after_the_run(tmp_path_factory):
    yield
    _remove_unpacked(tmp_path_factory.getbasetemp())


@pytest.fixture
def tmp_path(tmp_path):
    yield tmp_path
    _remove_unpacked(tmp_path)


@pytest.fixture(scope="session")
def channel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("channel")
    run(LAUNCHER, "build", "--channel", folder, timeout=None)
    yield folder
    shutil.rmtree(folder)


def _environment(prefix, channel, *specs):
    run(LAUNCHER, "install", "--gfx", "gfx1100", "--prefix", prefix, "--channel", channel, *specs)
    yield prefix
    shutil.rmtree(prefix)


@pytest.fixture(scope="session")
def stack(tmp_path_factory, channel):
    """The whole stack for gfx1100, and the virtual GPU. Tests must not change it."""
    specs = "llama-cpp-python-server", "ggml-backend-tests", "rocm-vgpu", "python=3.11", "pip"
    yield from _environment(tmp_path_factory.mktemp("stack") / "env", channel, *specs)


@pytest.fixture(scope="session")
def dev(tmp_path_factory, channel):
    """The native stack with its compiler. Tests must not change it."""
    specs = "hipcc", "hip-devel", "rocm-gfx1100", "rocrand", "rocminfo", "rocm-vgpu", "hipify-perl"
    specs += "cmake", "make", "ninja", "pip"
    yield from _environment(tmp_path_factory.mktemp("dev") / "env", channel, *specs)


@pytest.fixture(scope="session")
def maths(tmp_path_factory, channel):
    """The maths libraries, AMD's tests and the compiler, but no ggml. Tests must not change it."""
    specs = "rocm-libs-gfx1100", "rocm-upstream-tests", "rocm-smi", "hipcc", "hip-devel"
    specs += "rocm-vgpu", "cmake", "ninja", "numpy"
    yield from _environment(tmp_path_factory.mktemp("maths") / "env", channel, *specs)


@pytest.fixture(scope="session")
def arrays(tmp_path_factory, channel):
    """CuPy, HIP Python and llama.cpp's bindings, with no compiler. Tests must not change it."""
    specs = "cupy", "hip-python", "llama-cpp-python", "rocm-vgpu", *cupy_suite.NEEDS
    yield from _environment(tmp_path_factory.mktemp("arrays") / "env", channel, *specs)


@pytest.fixture(scope="session")
def speech(tmp_path_factory, channel):
    """whisper.cpp, llama.cpp and the bindings of both. Tests must not change it."""
    specs = "pywhispercpp", "llama-cpp-python", "rocm-vgpu"
    yield from _environment(tmp_path_factory.mktemp("speech") / "env", channel, *specs)


@pytest.fixture(scope="session")
def converters(tmp_path_factory, channel):
    """A function that gives their environment. It is large, and most runs need none."""
    prefix = tmp_path_factory.mktemp("converters") / "env"

    @functools.cache
    def create():
        specs = "llama.cpp-convert", "whisper.cpp-convert", f"python={DEFAULT_PYTHON}"
        micromamba_create(prefix, channel, *specs)
        return prefix

    yield create
    shutil.rmtree(prefix, ignore_errors=True)


@pytest.fixture(scope="session")
def model(converters):
    return reference_model(Variants.load(ROOT), Cache.from_environment(), converters)


@pytest.fixture(scope="session")
def compile_c():
    def compile_(output, source, *flags):
        source_file = output.with_name(output.name + ".c")
        source_file.write_text(source)
        run(os.environ.get("CC", "cc"), "-shared", "-fPIC", source_file, "-o", output, *flags)
        return output

    return compile_


@pytest.fixture
def empty_cache(tmp_path):
    """The variables of a user who has built nothing yet."""
    (tmp_path / "cache").mkdir()
    # Shared, so that no test downloads conda-forge's packages again.
    for folder in ("tools", "rattler"):
        real = Cache.from_environment().root / folder
        real.mkdir(exist_ok=True)
        (tmp_path / "cache" / folder).symlink_to(real)
    return os.environ | {"ROCM_STACK_CACHE": str(tmp_path / "cache")}


@pytest.fixture
def scratch_stack(tmp_path, stack):
    with scratch_copy(stack, tmp_path / "env") as prefix:
        yield prefix
