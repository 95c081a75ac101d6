import pytest
from hypothesis import given
from hypothesis import strategies as st

from repack import RepackError
from repack.kernel_list import Unit, fingerprint
from repack.kernel_pack import Entry, decode, encode, match_units

names = st.frozensets(st.sampled_from("abcdef"), min_size=1)


def units_of(kernel_sets):
    return [Unit(24 * index, frozenset(kernels)) for index, kernels in enumerate(kernel_sets)]


@given(st.lists(st.one_of(st.none(), names), max_size=8))
def test_each_unit_gets_the_code_of_its_own_file(files):
    # None is a file with no kernels, which the host side does not register.
    defined = [(kernels or frozenset()) | {"__hip_cuid"} for kernels in files]
    units = units_of(filter(None, files))
    assert list(match_units(units, defined)) == [i for i, kernels in enumerate(files) if kernels]


@given(st.lists(names, min_size=1, max_size=6), st.data())
def test_a_kernel_that_the_device_code_lacks_is_an_error(files, data):
    at = data.draw(st.integers(0, len(files) - 1))
    units = units_of([*files[:at], files[at] | {"new"}, *files[at + 1 :]])
    with pytest.raises(RepackError, match="lacks new"):
        list(match_units(units, files))


def test_too_few_code_objects_are_an_error():
    with pytest.raises(RepackError, match="2 units"):
        list(match_units(units_of(["a", "b"]), [frozenset("a")]))


def test_the_fingerprint_follows_kernels_and_source_but_not_addresses():
    original = fingerprint(units_of(["ab", "c"]), "1")
    assert fingerprint([Unit(7, frozenset("ba")), Unit(99, frozenset("c"))], "1") == original
    assert fingerprint(units_of(["a", "bc"]), "1") != original
    assert fingerprint(units_of(["c", "ab"]), "1") != original
    assert fingerprint(units_of(["ab", "c"]), "2") != original


entries = st.lists(
    st.builds(Entry, st.text("gfx19a:+-", max_size=64), st.integers(0, 99), st.binary(max_size=50))
)


@given(entries)
def test_a_pack_reads_back(entries):
    assert decode(encode("gfx1030", bytes(32), entries)) == entries


@given(entries, st.data())
def test_a_truncated_pack_is_an_error(entries, data):
    pack = encode("gfx1030", bytes(32), entries)
    with pytest.raises(RepackError):
        decode(pack[: data.draw(st.integers(0, len(pack) - 1))])
