"""Edits to a library's strings, and the table that is read out of one."""

import struct
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repack import RepackError, pci_ids
from repack.elf import Elf
from repack.texts import replace_text
from user import run

TEXTS = """
const char *first(void) { return "first"; }
const char *whole(void) { return "some words"; }
const char *tail(void) { return "words"; }
const char *inner(void) { return "not some words at all"; }
"""


def returned(library, *functions):
    script = """
import ctypes, sys
for name in sys.argv[2:]:
    print(ctypes.CFUNCTYPE(ctypes.c_char_p)((name, ctypes.CDLL(sys.argv[1])))().decode())
"""
    return run(sys.executable, "-I", "-c", script, library, *functions).stdout.splitlines()


@pytest.fixture
def library(tmp_path, compile_c):
    return compile_c(tmp_path / "libtexts.so", TEXTS, "-O2")


def test_only_a_string_that_starts_so_is_changed(library):
    elf = Elf.read(library)
    replace_text(elf, b"some ", b"x\0")
    elf.write(library)
    assert returned(library, "whole", "tail", "inner") == ["x", "words", "not some words at all"]


@pytest.mark.parametrize(
    ("old", "new", "cause"), [(b"none", b"", "no text"), (b"so", b"too", "fit")]
)
def test_an_edit_that_cannot_be_made_is_an_error(library, old, new, cause):
    with pytest.raises(RepackError, match=cause):
        replace_text(Elf.read(library), old, new)


ROWS = st.lists(
    st.tuples(st.integers(0x1305, 0xFFFF), st.integers(7, 10), *[st.integers(0, 15)] * 2)
)


@given(st.binary(max_size=40), ROWS, st.sampled_from([b"", bytes(40), b"\xff" * 40]))
def test_the_table_of_pci_ids_is_read_to_its_end_and_no_further(before, rows, after):
    rows = [(0x1304, 7, 0, 0), *rows]
    table = b"".join(struct.pack("<HBBB3xQ", *row, 0x1234) for row in rows)
    expected = [(id_, major * 10000 + minor * 100 + step) for id_, major, minor, step in rows]
    assert list(pci_ids.rows(before + table + after)) == expected


def test_a_runtime_without_that_table_is_an_error():
    with pytest.raises(RepackError, match="PCI ids"):
        list(pci_ids.rows(bytes(100)))
