"""The options and variables of AMD's hipcc, as clang gets them."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hip_driver import UsageError
from hip_driver.command_line import translate

HIP = "-x hip a.cpp -x none"


def clang_gets(typed, **variables):
    return shlex.join(translate(shlex.split(typed), variables).arguments[:-1])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("-c a.cpp", f"-O3 -c {HIP}"),
        ("-O1 a.cpp b.o", f"--hip-link -O1 {HIP} b.o"),
        ("-O0 -c a.c", "-O0 -c -x c a.c -x none"),
        ("-O0 -c -x c++ a.cpp", "-O0 -c -x c++ a.cpp"),
        ("-O0 -c -include b.cuh a.cpp -o c.cu", f"-O0 -c -include b.cuh {HIP} -o c.cu"),
        ("-O0 -c -Xlinker -x a.cpp", f"-O0 -c -Xlinker -x {HIP}"),
        ("-O0 --genco a.cpp", f"-O0 --offload-device-only {HIP}"),
        ("-O0 -M a.cpp", f"--offload-host-only -O0 -M {HIP}"),
        (
            "-O0 -c a.cpp --amdgpu-target=gfx000,gfx90a:xnack-,gfx1100",
            f"--offload-arch=gfx90a:xnack- --offload-arch=gfx1100 -O0 -c {HIP}",
        ),
        # With -fopenmp, clang would take a target as a wish to offload OpenMP.
        ("-O0 -c --offload-arch=gfx906 a.c", "-O0 -c -x c a.c -x none"),
        ("-O0 --offload-arch=gfx906 a.o", "--hip-link -O0 a.o"),
        ("-O0 --offload-arch=g -fgpu-rdc a.o", "--hip-link --offload-arch=g -O0 -fgpu-rdc a.o"),
        ("-O0 -c a.cpp -use-staticlib -use-sharedlib --hipcc-func-supp", f"-O0 -c {HIP}"),
        ("-O0 -c --amdhsa-code-object-version=5 a.cpp", f"-O0 -c -mcode-object-version=5 {HIP}"),
        ("-O0 -c a.cpp -fopenmp-targets=t", "-O0 -c -x c++ a.cpp -x none -fopenmp-targets=t"),
        (
            "-O2 -c --hipcc-no-func-supp a.cpp",
            "-mllvm -amdgpu-early-inline-all=true -mllvm -amdgpu-function-calls=false "
            f"-O2 -c {HIP}",
        ),
    ],
)
def test_options(typed, expected):
    assert clang_gets(typed) == expected


@pytest.mark.parametrize(
    ("variable", "compiling", "linking"),
    [
        ("HIPCC_COMPILE_FLAGS_APPEND=-Da='b c' -g", f"-O0 -c {HIP} '-Da=b c' -g", ""),
        ("HIPCC_LINK_FLAGS_APPEND=-lm", "", "--hip-link -O0 a.o -lm"),
        ("HIP_LIB_PATH=/l", "", "--hip-link -L/l -O0 a.o"),
        ("DEVICE_LIB_PATH=/d", f"--hip-device-lib-path=/d -O0 -c {HIP}", ""),
        ("HIP_COMPILE_CXX_AS_HIP=0", "-O0 -c -x c++ a.cpp -x none", ""),
        ("HIP_CLANG_HCC_COMPAT_MODE=1", f"-D__HIP_HCC_COMPAT_MODE__=1 -O0 -c {HIP}", ""),
    ],
)
def test_variables(variable, compiling, linking):
    variables = dict([variable.split("=", 1)])
    assert clang_gets("-O0 -c a.cpp", **variables) == (compiling or f"-O0 -c {HIP}")
    assert clang_gets("-O0 a.o", **variables) == (linking or "--hip-link -O0 a.o")


def test_a_mistake_is_named():
    with pytest.raises(UsageError, match="-o has no value"):
        clang_gets("a.cpp -o")
    with pytest.raises(UsageError, match="HIPCC_LINK_FLAGS_APPEND cannot be read"):
        clang_gets("a.o", HIPCC_LINK_FLAGS_APPEND="'")


@given(st.text(), st.text(min_size=1))
def test_a_users_text_stays_one_unchanged_word(output, macro):
    arguments = translate(["-c", "-o", output, f"-D{macro}", "a.cpp"], {}).arguments
    assert arguments[1:5] == ["-c", "-o", output, f"-D{macro}"]


def test_a_response_file_is_read_and_a_long_link_keeps_it(tmp_path):
    file = tmp_path / "words"
    file.write_bytes(b'-c\r\n"a.cpp" --offload-arch=gfx906\r\n')
    assert clang_gets(f"-O0 @{file}") == f"--offload-arch=gfx906 -O0 -c {HIP}"
    file.write_text("-O0" + " a.o" * 5000)
    assert clang_gets(f"@{file}") == f"--hip-link @{file}"
