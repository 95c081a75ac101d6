"""Only the assertions that are named go."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repack import RepackError
from repack.assertions import drop_assertions
from user import run

NAMES = "first", "second", "third"
FUNCTION = """
{name}: sub $8, %rsp; mov %edi, %eax; test %eax, %eax; {{disp32}} jne {name}_fails
    add $8, %rsp; ret
.fill {gap}, 1, 0x90
{name}_fails: lea {name}_text(%rip), %rcx; mov $1, %edx; lea {name}_text(%rip), %rsi
    lea {name}_text(%rip), %rdi; call __assert_fail@plt
.globl {name}
.section .rodata; {name}_text: .string "false && \\"{name}\\""
.text
"""
CALL = "import ctypes, sys; print(ctypes.CDLL(sys.argv[1])[sys.argv[2]](7))"


def library_in(folder, compile_c, gap=0):
    source = "".join(FUNCTION.format(name=name, gap=gap) for name in NAMES)
    return compile_c(folder / "lib.so", f'__asm__(R"({source})");', "-std=gnu11")


@settings(max_examples=4)
@given(dropped=st.sets(st.sampled_from(NAMES), min_size=1), gap=st.integers(0, 70_000))
def test_the_others_still_abort(tmp_path_factory, compile_c, dropped, gap):
    library = library_in(tmp_path_factory.mktemp("assertions"), compile_c, gap)
    drop_assertions(library, sorted(dropped))
    for name in NAMES:
        output = run(sys.executable, "-I", "-c", CALL, library, name, check=False).stdout
        assert output == "7\n" if name in dropped else "Assertion" in output


def test_one_that_is_not_there_is_an_error_and_changes_nothing(tmp_path, compile_c):
    library = library_in(tmp_path, compile_c)
    before = library.read_bytes()
    with pytest.raises(RepackError, match="'fourth' in 0 places"):
        drop_assertions(library, ["first", "fourth"])
    assert library.read_bytes() == before
