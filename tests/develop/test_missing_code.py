"""Where HIP has no code that it can run, a user's program gets an error with the cause."""

from functools import cache
from pathlib import Path

import pytest

from user import bare, on_virtual, run

USES = Path(__file__).with_name("programs") / "uses.hip"
LAUNCHES = ["launch", "legacy", "thread", "spt", "ext", "config"]
LOOKUPS = ["attributes", "attribute", "occupancy", "symbol"]
START = """
import ctypes as c, sys
path, when, device, *hows = sys.argv[1:]
hip = c.CDLL(f"{sys.prefix}/lib/libamdhip64.so.7")
early = when == "early" and c.CDLL(path)
x, stream, value = c.c_void_p(), c.c_void_p(), c.c_int()
assert not hip.hipSetDevice(int(device)) and not hip.hipMalloc(c.byref(x), c.c_size_t(4))
assert not hip.hipMemset(x, 0, c.c_size_t(4)) and not hip.hipStreamCreate(c.byref(stream))
library = c.CDLL(path)
"""
FILL = """
free, total, taken = c.c_size_t(), c.c_size_t(), c.c_void_p()
assert not hip.hipMemGetInfo(c.byref(free), c.byref(total))
assert not hip.hipMalloc(c.byref(taken), c.c_size_t(free.value - (4 << 20)))
"""
USE = """
words = {0: "worked", 2: "full"}
print(*(words.get(library.use(how.encode(), x, stream), "failed") for how in hows))
assert not hip.hipDeviceSynchronize() and not hip.hipMemcpy(c.byref(value), x, c.c_size_t(4), 2)
print(value.value)
"""
WHEN = pytest.mark.parametrize("when", ["early", "late"])


@pytest.fixture(scope="module")
def use(dev, tmp_path_factory):
    @cache
    def library(*flags):
        path = tmp_path_factory.mktemp("uses") / "libuses.so"
        size = [] if any("TABLE_SIZE" in flag for flag in flags) else ["-DTABLE_SIZE=1"]
        run(dev / "bin/hipcc", "-shared", "-fPIC", *size, *flags, USES, "-o", path)
        return path

    def start(flags, gpus, when, hows, device=0, between=""):
        command = dev / "bin/python", "-c", START + between + USE, library(*flags.split())
        return bare(*on_virtual(dev, gpus), *command, when, device, *hows).stdout

    return start


def outcomes(word, hows):
    return " ".join([word] * len(hows))


@WHEN
def test_with_its_code_every_use_works_in_silence(use, when):
    hows = [*LAUNCHES, "function", "size", "node", *LOOKUPS]
    output = use("--offload-arch=gfx1100", "gfx1100", when, hows)
    assert output == f"{outcomes('worked', hows)}\n42\n"


@WHEN
@pytest.mark.parametrize("hows", [LAUNCHES, LOOKUPS], ids=["launches", "lookups"])
def test_code_for_another_target_fails_and_both_are_named_once(use, when, hows):
    output = use("--offload-arch=gfx1030 --offload-compress", "gfx1100", when, hows)
    assert (
        output.count("libuses.so has code for gfx1030, but GPU 0 (Virtual gfx1100) is gfx1100") == 1
    )
    assert output.endswith(f"--offload-arch=gfx1100\n{outcomes('failed', hows)}\n0\n")


@pytest.mark.parametrize("how", ["function", "size", "node"])
def test_each_other_first_use_names_both_targets(use, how):
    output = use("--offload-arch=gfx1030 --offload-compress", "gfx1100", "early", [how])
    assert "has code for gfx1030, but GPU 0" in output and output.endswith("failed\n0\n")


def test_code_for_another_mode_fails_and_both_are_named(use):
    output = use("--offload-arch=gfx90a:xnack+", "gfx90a", "early", ["launch"])
    assert "code for gfx90a:xnack+, but GPU 0 (Virtual gfx90a) is gfx90a:sramecc+:xnack-" in output


@WHEN
def test_a_later_gpu_with_no_code_does_no_harm(use, when):
    assert use("--offload-arch=gfx1100", "gfx1100,gfx1036", when, ["launch"]) == "worked\n42\n"


def test_an_earlier_gpu_with_no_code_is_named(use):
    output = use("--offload-arch=gfx1100", "gfx1036,gfx1100", "early", ["launch"], device=1)
    assert "GPU 0 (Virtual gfx1036) is gfx1036, and HIP then gives up on the GPUs after" in output
    assert output.endswith("HIP_VISIBLE_DEVICES\nfailed\n0\n")


def test_a_launch_is_judged_by_its_streams_gpu_and_not_the_current_one(use):
    flags, switch = "--offload-arch=gfx1100", "assert not hip.hipSetDevice(0)"
    output = use(flags, "gfx1100,gfx1036", "early", ["launch"], device=1, between=switch)
    assert "has code for gfx1100, but GPU 1 (Virtual gfx1036) is gfx1036" in output


def test_code_that_does_not_fit_fails_every_time_and_says_so(use):
    flags = "--offload-arch=gfx1100 -DTABLE_SIZE=4000000"
    output = use(flags, "gfx1100", "early", [*LAUNCHES, *LOOKUPS], between=FILL)
    assert output.count("did not load on GPU 0, which is out of memory") == 1
    assert output.endswith(f"{outcomes('full', [*LAUNCHES, *LOOKUPS])}\n0\n")
