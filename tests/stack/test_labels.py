"""The kernel loader's edit of Tensile's code, on the real files."""

import ctypes
import io

import pytest
from elftools.elf.elffile import ELFFile
from hypothesis import given
from hypothesis import strategies as st

from rocm_stack.helpers.offload_bundle import read_bundles
from user import ROOT


@pytest.fixture(scope="module")
def drop_labels(tmp_path_factory, compile_c):
    output, folder = tmp_path_factory.mktemp("labels") / "labels.so", ROOT / "src/kernel_loader"
    library = compile_c(output, '#include "labels.c"', "-O2", f"-I{folder}")
    function = ctypes.CDLL(library).drop_labels
    function.argtypes, function.restype = (ctypes.c_char_p, ctypes.c_size_t), ctypes.c_size_t

    def edited(code):
        buffer = ctypes.create_string_buffer(code, len(code))
        size = function(buffer, len(code))
        assert size <= len(code)
        return buffer.raw[:size]

    return edited


@pytest.fixture(scope="module")
def files(stack):
    return sorted(stack.glob("lib/rocblas/*/library/*.co"), key=lambda file: file.stat().st_size)


def code_of(file):
    (bundle,) = read_bundles(file.read_bytes())
    (code,) = bundle.values()
    return code


def kernels(code):
    symbols = ELFFile(io.BytesIO(code)).get_section_by_name(".symtab").iter_symbols()
    return {
        (symbol.name, symbol["st_value"], symbol["st_size"], symbol["st_shndx"])
        for symbol in symbols
        if symbol["st_info"]["type"] != "STT_NOTYPE"
    }


def loaded(code):
    sections = ELFFile(io.BytesIO(code)).iter_sections()
    return {section.name: section.data() for section in sections if section["sh_addr"]}


def test_every_file_shrinks(files, drop_labels):
    assert files
    for code in map(code_of, files):
        assert len(drop_labels(code)) < 0.9 * len(code)


def test_the_code_and_the_kernels_stay(files, drop_labels):
    code = code_of(files[0])
    edited = drop_labels(code)
    assert kernels(edited) == kernels(code) != set()
    assert loaded(edited) == loaded(code) != {}


def test_a_damaged_file_is_left_alone_or_cut_behind_its_code(files, drop_labels):
    code = code_of(files[0])
    elf = ELFFile(io.BytesIO(code))
    header, text = elf["e_ehsize"], elf.get_section_by_name(".text")
    end = text["sh_offset"] + text["sh_size"]
    places = st.integers(0, header - 1) | st.integers(elf["e_shoff"], len(code) - 1)

    @given(places, st.integers(0, 255), st.sampled_from([len(code), len(code) - 1, end, 9]))
    def check(at, byte, size):
        damaged = (code[:at] + bytes([byte]) + code[at + 1 :])[:size]
        edited = drop_labels(damaged)
        assert edited == damaged or edited[header:end] == damaged[header:end]

    check()
