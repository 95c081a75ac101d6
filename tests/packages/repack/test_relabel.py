import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from packages.repack.test_offload_bundle import encode
from repack import RepackError
from repack.offload_bundle import read_bundles
from repack.relabel import Relabel
from repack.tensile import merged_index

RELABEL = Relabel("gfx1030", "gfx1031", 0x37)
ENTRY = "hipv4-amdgcn-amd-amdhsa--"
# For XNACK and for SRAMECC: "unsupported" or "any".
features = st.sampled_from([0b0000, 0b0001, 0b0100, 0b0101])


def code_object(gfx, machine, feature_bits, text):
    """An ELF header, one note that names the target, and code that happens to name gfx1030."""
    note = f"amdhsa.target amdgcn-amd-amdhsa--{gfx}".encode()
    header = struct.pack("<6s26xQQBB6xH6x", b"\x7fELF\2\1", 64, 0, machine, feature_bits, 1)
    segment = struct.pack("<IIQQQQQQ", 4, 4, 120, 0, 0, len(note), len(note), 4)
    return header + segment + note + b"amdhsa--gfx1030" + text


@given(features, st.binary(max_size=99))
def test_only_the_machine_byte_and_the_note_change(bits, text):
    original = code_object("gfx1030", 0x36, bits, text)
    assert RELABEL.file(original) == code_object("gfx1031", 0x37, bits, text)


@given(features, st.binary(max_size=99), st.sampled_from([0, 2, 3]))
def test_a_bundle_keeps_its_form_and_gets_a_new_id(bits, text, version):
    original = encode({ENTRY + "gfx1030": code_object("gfx1030", 0x36, bits, text)}, version)
    relabelled = RELABEL.file(original)
    assert relabelled[:8] == original[:8]
    expected = {ENTRY + "gfx1031": code_object("gfx1031", 0x37, bits, text)}
    assert list(read_bundles(relabelled)) == [expected]


def test_compressed_copies_for_two_targets_have_different_hashes():
    original = encode({ENTRY + "gfx1030": code_object("gfx1030", 0x36, 0, b"")}, 3)
    other = Relabel("gfx1030", "gfx1032", 0x38)
    assert RELABEL.file(original)[24:32] != other.file(original)[24:32]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (code_object("gfx1030", 0x36, 0b10, b""), "one XNACK or SRAMECC mode"),
        (code_object("gfx1030", 0x36, 0b1100, b""), "one XNACK or SRAMECC mode"),
        (encode({ENTRY + "gfx1100": b""}, 0), "holds .*gfx1100"),
        (b"text", "not a 64-bit ELF"),
    ],
)
def test_what_cannot_be_relabelled_is_refused(content, message):
    with pytest.raises(RepackError, match=message):
        RELABEL.file(content)


def index_of(*names):
    rows = [
        {
            "predicate": {"type": "TruePred" if name == "fallback" else "AMDGPU"},
            "library": {"rows": [{"type": "Placeholder", "value": f"Tensile_{name}"}]},
        }
        for name in names
    ]
    return {"solutions": [], "library": {"type": "Hardware", "rows": rows}}


def test_an_index_has_every_targets_rows_and_preloads_only_its_own():
    indexes = {gfx: index_of(gfx, "fallback") for gfx in ("gfx1030", "gfx1100")}
    merged = merged_index(indexes | {"gfx1201": index_of("fallback")}, "gfx1030")
    files = [row["library"]["rows"][0]["value"] for row in merged["library"]["rows"]]
    assert files == ["Tensile_gfx1030", "./Tensile_gfx1100", "Tensile_fallback"]


def test_an_index_of_another_shape_is_refused():
    with pytest.raises(RepackError, match="tuned rows and then a fallback"):
        merged_index({"gfx1030": index_of("fallback", "gfx1030")}, "gfx1030")
