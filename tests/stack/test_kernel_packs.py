"""A small library through the splitter, the packer and the loader, on virtual GPUs."""

import shutil
import struct

import pytest

from repack import RepackError
from repack.elf import Elf
from repack.kernel_pack import decode, write_pack
from repack.relabel import Relabel
from repack.split import split
from user import bare, dispatches, on_virtual, run

# Two units have a kernel of the same name, so only their order tells them apart.
UNIT = """
#include <hip/hip_runtime.h>
static __global__ void step(int *x) {{ x[threadIdx.x] = {formula}; }}
void {name}(int *x) {{ step<<<1, 4>>>(x); }}
"""
SOURCES = {
    "a.hip": UNIT.format(name="fill", formula="threadIdx.x + 10"),
    "b.hip": UNIT.format(name="twice", formula="x[threadIdx.x] * 2"),
    "c.hip": """
#include <hip/hip_runtime.h>
void fill(int *), twice(int *);
extern "C" int compute(int device, int *result) {
    int *x;
    if (hipSetDevice(device) || hipMalloc(&x, 16)) return -1;
    fill(x);
    twice(x);
    if (hipError_t error = hipGetLastError()) return error;
    return hipMemcpy(result, x, 16, hipMemcpyDeviceToHost);
}
""",
}
ASKING = """
extern "C" int ask() {
    hipFuncAttributes attributes;
    return hipFuncGetAttributes(&attributes, (const void *)step) != hipSuccess;
}
"""
CALL = """
import ctypes, sys
library, result = ctypes.CDLL(sys.argv[1]), (ctypes.c_int * 4)()
for device in range(int(sys.argv[2])):
    print("FAILED" if library.compute(device, result) else list(result))
"""
RIGHT = "[20, 22, 24, 26]"


def compile_library(dev, folder, gfx, *flags, sources=SOURCES):
    folder.mkdir()
    for name, text in sources.items():
        (folder / name).write_text(text)
    command = dev / "bin/hipcc", f"--offload-arch={gfx}", "-fPIC", *flags, *sources
    run(*command, "-shared", "-Wl,--build-id", "-o", "libsmall.so", cwd=folder)
    return folder / "libsmall.so"


@pytest.fixture(scope="module")
def compiled(dev, tmp_path_factory):
    work = tmp_path_factory.mktemp("small")
    return {
        "gfx1100": compile_library(dev, work / "gfx1100", "gfx1100"),
        "gfx1030": compile_library(dev, work / "gfx1030", "gfx1030", "--offload-compress"),
    }


@pytest.fixture
def host(dev, compiled, tmp_path):
    """The library built for gfx1100, split, in a folder with the runtime."""
    folder = tmp_path / "llm [old]"
    folder.mkdir()
    for runtime in dev.glob("lib/lib*.so*"):
        (folder / runtime.name).symlink_to(runtime)
    library = shutil.copy(compiled["gfx1100"], folder / "libsmall.so")
    split(library, dev, "small", "rocm", "source 1", {})
    return library


def compute(dev, library, gpus, *options, **variables):
    command = dev / "bin/python", "-c", CALL, library, len(gpus.split(","))
    return bare(*on_virtual(dev, gpus, *options), *command, env=variables).stdout


def results(output):
    return [line for line in output.splitlines() if line.startswith(("[", "FAILED"))]


def test_the_host_library_keeps_no_device_code(host, compiled):
    assert Elf.read(host).find(".hip_fatbin") is None
    assert b"amdgcn" in compiled["gfx1100"].read_bytes()
    assert b"amdgcn" not in host.read_bytes()


def test_a_separately_compiled_pack_loads_into_the_host_of_another_target(dev, host, compiled):
    write_pack(host, dev, "gfx1030", "source 1", [compiled["gfx1030"]])
    assert results(compute(dev, host, "gfx1030")) == [RIGHT]


def test_a_pack_can_come_from_compiling_only_the_device_side(dev, host, compiled):
    folder = compiled["gfx1030"].parent
    run(
        dev / "bin/hipcc",
        "--offload-arch=gfx1030",
        "--offload-device-only",
        "-c",
        *SOURCES,
        cwd=folder,
    )
    write_pack(host, dev, "gfx1030", "source 1", sorted(folder.glob("*.hipfb")))
    assert results(compute(dev, host, "gfx1030")) == [RIGHT]


def test_a_pack_can_be_relabelled_from_another(dev, host, compiled):
    origin = write_pack(host, dev, "gfx1030", "source 1", [compiled["gfx1030"]])
    write_pack(host, dev, "gfx1031", "source 1", [origin], Relabel("gfx1030", "gfx1031", 0x37))
    origin.unlink()
    assert results(compute(dev, host, "gfx1031")) == [RIGHT]


def test_each_gpu_gets_its_own_code(dev, host, compiled, tmp_path):
    for gfx, library in compiled.items():
        write_pack(host, dev, gfx, "source 1", [library])
    trace = tmp_path / "trace"
    assert results(compute(dev, host, "gfx1030,gfx1100", "--trace", trace)) == [RIGHT, RIGHT]
    steps = [(d["device"], d["code_gfx"]) for d in dispatches(trace) if "step" in d["kernel"]]
    assert steps == [(0, "gfx1030")] * 2 + [(1, "gfx1100")] * 2


@pytest.mark.parametrize("gpus", ["gfx1030,gfx1100", "gfx1100,gfx1030"])
def test_a_gpu_with_no_pack_gets_an_error_and_the_other_works(dev, host, compiled, gpus):
    write_pack(host, dev, "gfx1100", "source 1", [compiled["gfx1100"]])
    output = compute(dev, host, gpus)
    assert output.count("Fix: conda install rocm-gfx1030") == 1
    assert results(output) == [RIGHT if gpu == "gfx1100" else "FAILED" for gpu in gpus.split(",")]


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 0x40]) + data[at:][1:]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda data: b"", "is damaged"),
        (lambda data: data[:40], "is damaged"),
        (lambda data: data[:-1], "is damaged"),
        (lambda data: flip(data, 0), "is damaged"),
        (lambda data: flip(data, 50), "is damaged"),
        (lambda data: flip(data, -200), "is damaged"),
        (lambda data: data[:8] + struct.pack("<I", 99) + data[12:], "has a format"),
    ],
    ids=["empty", "cut table", "cut code", "magic", "table", "code", "newer format"],
)
def test_a_damaged_pack_is_refused_by_name(dev, host, compiled, damage, reason):
    pack = write_pack(host, dev, "gfx1100", "source 1", [compiled["gfx1100"]])
    pack.write_bytes(damage(pack.read_bytes()))
    output = compute(dev, host, "gfx1100")
    assert f"{pack} {reason}" in output
    assert "--force-reinstall small-gfx1100" in output
    assert "FAILED" in output


def with_extra_unit(dev, host, source, *flags):
    """Makes the host anew, with a last unit that `compute` does not use. Returns its pack."""
    folder, sources = host.parent.with_name("extra"), SOURCES | {"d.hip": source}
    library = compile_library(dev, folder, "gfx1100", *flags, sources=sources)
    shutil.copy(library, host)
    split(host, dev, "small", "rocm", "source 1", {})
    return write_pack(host, dev, "gfx1100", "source 1", [library])


def test_damage_to_a_unit_that_is_not_used_refuses_the_pack_too(dev, host):
    pack = with_extra_unit(dev, host, UNIT.format(name="unused", formula="1"))
    pack.write_bytes(flip(pack.read_bytes(), -200))
    assert results(compute(dev, host, "gfx1100")) == ["FAILED"]


@pytest.mark.parametrize(("same_code", "runs"), [(["gfx1030", "gfx1031"], True), ([], False)])
def test_an_override_is_taken_only_for_a_chip_that_gets_the_same_code(
    dev, host, compiled, same_code, runs
):
    write_pack(host, dev, "gfx1030", "source 1", [compiled["gfx1030"]], same_code=same_code)
    script = """
import ctypes as c, sys
library = c.CDLL(sys.argv[1])
library.hip_kernel_loader_problem.restype = c.c_char_p
print(library.hip_kernel_loader_problem(library.compute, 0))
"""
    command = *on_virtual(dev, "gfx1031"), dev / "bin/python", "-c", script, host
    output = bare(*command, env={"HSA_OVERRIDE_GFX_VERSION": "10.3.0"}).stdout
    assert output == "None\n" if runs else "whose code it cannot safely run" in output


def test_a_library_that_asks_about_a_kernel_has_its_code_before_any_launch(dev, host):
    source = UNIT.format(name="unused", formula="1") + ASKING
    with_extra_unit(dev, host, source)
    script = "import ctypes, sys; sys.exit(ctypes.CDLL(sys.argv[1]).ask())"
    bare(*on_virtual(dev, "gfx1100"), dev / "bin/python", "-c", script, host)


def test_a_pack_has_no_debug_information(dev, host):
    pack = with_extra_unit(dev, host, UNIT.format(name="unused", formula="1"), "-g")
    assert b"d.hip" in (host.parent.with_name("extra") / host.name).read_bytes()
    for entry in decode(pack.read_bytes()):
        assert Elf(entry.code).section(".debug_info").size == 0
        assert b"hip_runtime.h" not in entry.code
        assert len(entry.code) < 10_000
    assert results(compute(dev, host, "gfx1100")) == [RIGHT]


def test_the_pack_of_another_build_is_refused(dev, host, compiled):
    pack = write_pack(host, dev, "gfx1100", "source 1", [compiled["gfx1100"]])
    shutil.copy(compiled["gfx1100"], host)
    split(host, dev, "small", "rocm", "source 2", {})
    assert f"{pack} belongs to another build" in compute(dev, host, "gfx1100")


def test_a_pack_in_another_targets_folder_is_refused(dev, host, compiled):
    pack = write_pack(host, dev, "gfx1030", "source 1", [compiled["gfx1030"]])
    pack.parent.rename(pack.parent.with_name("gfx1036"))
    assert "holds another target's code" in compute(dev, host, "gfx1036")


def test_device_code_with_other_kernels_is_not_packed(dev, host, tmp_path):
    sources = SOURCES | {"b.hip": SOURCES["b.hip"].replace("step", "stride")}
    other = compile_library(dev, tmp_path / "other", "gfx1030", sources=sources)
    with pytest.raises(RepackError, match=r"lacks _ZL4step"):
        write_pack(host, dev, "gfx1030", "source 1", [other])
