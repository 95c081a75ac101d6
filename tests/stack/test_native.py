"""The repackaged libraries, and the compiler."""

import json
import re
import shutil

from user import bare, on_virtual, run

BLAS = """
import ctypes, glob, sys
from ctypes import byref, c_float, c_void_p
def load(name):
    return ctypes.CDLL(sorted(glob.glob(f"{glob.escape(sys.prefix)}/lib/{name}.so.?"))[0])
hip, blas = load("libamdhip64"), load("libhipblas")
handle, x, one = c_void_p(), c_void_p(), c_float(1)
assert blas.hipblasCreate(byref(handle)) == 0
assert hip.hipMalloc(byref(x), 4096) == 0
"""
SGEMM = "blas.hipblasSgemm(handle, 111, 111, 4, 4, 4, byref(one), x, 4, x, 4, byref(one), x, 4)"
NOT_SUPPORTED = 7
LIBELF_CALLS = "version", "begin", "memory"


def python_on(stack, gfx, script, *arguments, **options):
    under = on_virtual(stack, gfx, "--no-execute")
    return bare(*under, stack / "bin/python", "-c", script, *arguments, **options)


def test_copies_of_different_sizes_can_start_in_one_page(stack):
    script = """
from ctypes import c_size_t
MB = 1 << 20
host, back = (ctypes.create_string_buffer(16 * MB) for _ in range(2))
assert hip.hipMalloc(byref(x), 16 * MB) == 0
for size in range(4, 16):
    assert hip.hipMemcpy(host, x, c_size_t(size * MB), 2) == 0
    ctypes.memset(host, size, len(host))
    assert hip.hipMemcpy(x, host, c_size_t(size * MB + MB), 1) == 0
    assert hip.hipMemcpy(back, x, c_size_t(size * MB + MB), 2) == 0
    assert back.raw.count(size) == size * MB + MB
"""
    python_on(stack, "gfx1100", BLAS + script)


def test_every_lapack_function_of_hipblas_returns_not_supported(stack):
    header = (stack / "include/hipblas/hipblas.h").read_text()
    declarations = re.findall(
        r"hipblasStatus_t\s+(hipblas[SDCZ](?:get[r][fsi]|geqrf|gels)\w*)\(([^)]*)\);", header
    )
    assert len(declarations) > 40

    def argument(parameter):
        name = re.findall(r"\w+", parameter)[-1]
        if name == "handle":
            return "handle"
        if "hipblasOperation_t" in parameter:
            return "111"
        return "host" if "*" in parameter or "[" in parameter else "2"

    calls = "".join(
        f"print('{name}', blas.{name}({', '.join(map(argument, parameters.split(',')))}))\n"
        for name, parameters in declarations
    )
    script = BLAS + "host = ctypes.create_string_buffer(4096)\n" + calls
    output = python_on(stack, "gfx1100", script).stdout
    assert output.count("Fix: conda install rocsolver-") == 1
    statuses = dict(re.findall(r"^(hipblas\w+) (\d+)$", output, re.M))
    assert statuses == {name: str(NOT_SUPPORTED) for name, _ in declarations}


def test_another_rocblas_in_the_process_does_not_redirect_tensile(stack, tmp_path):
    other = shutil.copy(stack / "lib/librocm_compat.so.1", tmp_path / "librocblas.so.99")
    script = BLAS + f"ctypes.CDLL(sys.argv[1]); print('STATUS', {SGEMM})"
    assert "STATUS 0" in python_on(stack, "gfx1100", script, other).stdout


def test_hiprtc_and_hip_open_our_hip_whatever_has_the_unversioned_name(stack, compile_c, tmp_path):
    assert not (stack / "lib/libamdhip64.so").exists()
    trap = "__attribute__((constructor)) static void start(void) { __builtin_trap(); }"
    compile_c(tmp_path / "libamdhip64.so", trap)
    script = """
import ctypes as c, sys
rtc, program, found = c.CDLL(f"{sys.prefix}/lib/libhiprtc.so.7"), c.c_void_p(), c.c_void_p()
assert not rtc.hiprtcCreateProgram(c.byref(program), b"__global__ void f() {}", None, 0, None, None)
hip = c.CDLL(f"{sys.prefix}/lib/libamdhip64.so.7")
print(rtc.hiprtcCompileProgram(program, 0, None))
print(hip.hipGetProcAddress(b"hipMalloc", c.byref(found), 702, c.c_uint64(0), None))
print(found.value == c.cast(hip.hipMalloc, c.c_void_p).value)
"""
    output = python_on(stack, "gfx1100", script, env={"LD_LIBRARY_PATH": tmp_path}).stdout
    assert output == "0\n0\nTrue\n"


def test_comgr_works_beside_conda_forges_llvm(dev):
    (llvm,) = dev.glob("lib/libLLVM.so.22*")
    first = "import ctypes, sys; ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)\n"
    # HIP has comgr compile this kernel.
    last = "assert hip.hipMemset(x, 1, 64) == 0 == hip.hipDeviceSynchronize()\n"
    maps = "print(open('/proc/self/maps').read())"
    output = python_on(dev, "gfx1100", first + BLAS + last + maps, llvm).stdout
    assert llvm.name in output
    assert "libamd_comgr_llvm" in output


def test_the_runtime_needs_no_elfutils_and_ignores_another_libelf(stack, compile_c, tmp_path):
    assert not list(stack.glob("conda-meta/elfutils-*"))
    (tmp_path / "versions").write_text("ELFUTILS_1.0 { global: *; };")
    source = "".join(f"void elf_{name}(void) {{ __builtin_trap(); }}" for name in LIBELF_CALLS)
    flags = f"-Wl,-soname,libelf.so.1,--version-script={tmp_path / 'versions'}"
    other = compile_c(tmp_path / "libelf.so.1", source, flags)
    first = "import ctypes, sys; ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)\n"
    script = first + BLAS + f"print('STATUS', {SGEMM})"
    assert "STATUS 0" in python_on(stack, "gfx1100", script, other).stdout


def test_cmake_finds_every_config_inside_the_environment(dev, tmp_path):
    libraries = ["rocblas", "hipblas", "rocrand"]
    (tmp_path / "CMakeLists.txt").write_text("""
cmake_minimum_required(VERSION 3.21)
project(probe CXX HIP)
foreach(name hip hiprtc amd_comgr hsa-runtime64 AMDDeviceLibs ${LIBRARIES})
  find_package(${name} REQUIRED)
endforeach()
list(TRANSFORM LIBRARIES PREPEND roc::)
foreach(target hip::amdhip64 hiprtc::hiprtc amd_comgr hsa-runtime64::hsa-runtime64 ocml
        ${LIBRARIES})
  get_target_property(location ${target} LOCATION)
  message("LOCATION ${location}")
endforeach()
""")
    output = run(
        *(dev / "bin/cmake", "-S", tmp_path, "-B", tmp_path / "build", "-GNinja"),
        *(f"-DCMAKE_PREFIX_PATH={dev}", f"-DCMAKE_HIP_COMPILER={dev}/bin/hip-clang++"),
        *("-DCMAKE_HIP_ARCHITECTURES=gfx1100", f"-DLIBRARIES={';'.join(libraries)}"),
    ).stdout
    locations = re.findall(r"LOCATION (.*)", output)
    assert len(locations) == 5 + len(libraries)
    for path in locations:
        assert path.startswith(f"{dev}/") and (dev / path).is_file()


def test_packages_with_host_code_declare_the_glibc_floor(stack):
    for file in stack.glob("share/rocm-stack/manifests/*.json"):
        manifest = json.loads(file.read_text())
        (record,) = stack.glob(f"conda-meta/{manifest['package']}-{manifest['version']}-*.json")
        depends = json.loads(record.read_text())["depends"]
        assert not manifest["binaries"] or any(d.startswith("__glibc >=2.34") for d in depends)
