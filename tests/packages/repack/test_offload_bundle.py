import struct
from contextlib import suppress

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from repack import RepackError
from repack.offload_bundle import PLAIN_MAGIC, read_bundles, target_of

ids = st.sampled_from(["gfx1100", "gfx90a:xnack+", "gfx90a:xnack-", "gfx1030"])
bundles = st.dictionaries(ids.map("hipv4-amdgcn-amd-amdhsa--{}".format), st.binary(max_size=99))
# 0 is a plain bundle; the others are versions of the compressed one.
sections = st.lists(st.tuples(bundles, st.sampled_from([0, 2, 3])), min_size=1, max_size=4)


def encode(bundle, version):
    entries = {"host-x86_64-unknown-linux-gnu-": b"", **bundle}
    header = PLAIN_MAGIC + struct.pack("<Q", len(entries))
    offset = len(header) + sum(24 + len(name) for name in entries)
    for name, code in entries.items():
        header += struct.pack("<QQQ", offset, len(code), len(name)) + name.encode()
        offset += len(code)
    plain = header + b"".join(entries.values())
    if not version:
        return plain
    layout, frame = (
        struct.Struct("<4sHHIIQ" if version == 2 else "<4sHHQQQ"),
        zstandard.compress(plain),
    )
    return layout.pack(b"CCOB", version, 1, layout.size + len(frame), len(plain), 0) + frame


def section_of(parts):
    return b"".join(encode(*part).ljust(4096, b"\0") for part in parts)


@given(sections)
def test_reads_back_every_bundle_of_a_section(parts):
    assert list(read_bundles(section_of(parts))) == [bundle for bundle, _ in parts]


@given(bundles, st.sampled_from([0, 2, 3]), st.data())
def test_a_truncated_bundle_is_an_error(bundle, version, data):
    whole = encode(bundle, version)
    with pytest.raises(RepackError):
        list(read_bundles(whole[: data.draw(st.integers(1, len(whole) - 1))]))


@given(sections, st.integers(0, 200), st.binary(min_size=1, max_size=8))
def test_damage_raises_nothing_but_our_error(parts, at, noise):
    section = section_of(parts)
    with suppress(RepackError):
        found = list(read_bundles(section[:at] + noise + section[at + len(noise) :]))
        assert len(found) <= len(parts)


def test_a_target_is_its_entry_id_without_features():
    assert target_of("hipv4-amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-") == "gfx90a"
