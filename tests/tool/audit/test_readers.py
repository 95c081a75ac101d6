import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocm_stack.audit.bundles import find_bundle
from rocm_stack.audit.floors import Floor, read_floors
from rocm_stack.audit.host_elf import BrokenElfError, read_host_elf, symbols_of_version
from rocm_stack.system.errors import UsageError
from tool.audit.tiny_environment import compressed_bundle, create, plain_bundle

quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return create(tmp_path_factory.mktemp("env")) / "lib/libtop.so.1"


@quick
@given(st.binary(), st.sampled_from([plain_bundle(), *map(compressed_bundle, (1, 2, 3))]))
def test_a_bundle_is_found_behind_mere_magic_words(noise, bundle):
    before = b"CCOB\0__CLANG_OFFLOAD_BUNDLE__\0" + noise
    assert find_bundle(before) is None
    assert find_bundle(before + bundle) == len(before)


@quick
@given(st.lists(st.tuples(st.integers(-2500, 1500), st.binary(min_size=1, max_size=8)), min_size=1))
def test_a_damaged_elf_file_raises_only_our_error(library, edits):
    data = bytearray(library.read_bytes())
    for offset, patch in edits:  # The headers are at both ends.
        data[offset : offset + len(patch)] = patch
    (damaged := library.with_name("damaged")).write_bytes(data)
    with contextlib.suppress(BrokenElfError):
        for version in read_host_elf(damaged).versions:
            symbols_of_version(damaged, version)


@quick
@given(st.integers(0, 200), st.integers(0, 200))
def test_versions_compare_as_numbers(floor, needed):
    glibc = Floor("glibc-floor", "GLIBC", f"2.{floor}")
    assert glibc.is_exceeded_by(f"GLIBC_2.{needed}") == (needed > floor)
    assert not glibc.is_exceeded_by(f"GLIBCXX_3.4.{needed}")


def test_the_glibc_floor_comes_from_the_build_configuration(tmp_path):
    (tmp_path / "conda_build_config.yaml").write_text("c_stdlib_version:\n  - 2.30\n")
    assert str(read_floors(tmp_path)[0]) == "GLIBC_2.30"
    (tmp_path / "conda_build_config.yaml").write_text("c_stdlib_version:\n  - new\n")
    with pytest.raises(UsageError, match="not a version"):
        read_floors(tmp_path)
