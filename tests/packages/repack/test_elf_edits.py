"""Our ELF edits, judged by the dynamic loader and by pyelftools."""

import fnmatch
import shutil
import sys

import pytest
from elftools.elf.elffile import ELFFile
from hypothesis import given, settings
from hypothesis import strategies as st

from repack import RepackError, floors
from repack.compact import compact
from repack.elf import Elf
from repack.linking import needed, patchelf, search_lib, weaken_imports
from repack.split import shrink_section
from repack.symbol_versions import imports, rename_versions, unversion
from user import run

VERSIONS = {"one": "V_1", "two": "V_2", "also_two": "V_2", "three": "V_3"}


def call(library, function="answer"):
    script = f"import ctypes, sys; print(ctypes.CDLL(sys.argv[1]).{function}())"
    return run(sys.executable, "-I", "-c", script, library, check=False).stdout.strip()


def version_needs(library):
    with library.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".gnu.version_r")
        return {entry.name for _, entries in table.iter_versions() for entry in entries}


def versioned_pair(folder, compile_c, versions):
    """A library whose function i returns 2**i, and one that sums them."""
    script = folder / "versions.map"
    script.write_text(
        "".join(
            f"{version} {{ {''.join(f'{n};' for n in versions if versions[n] == version)} }};"
            for version in sorted(set(versions.values()))
        )
    )
    provider = compile_c(
        folder / "libprovider.so",
        "".join(f"int {name}(void) {{ return {2**i}; }}" for i, name in enumerate(versions)),
        f"-Wl,--version-script={script},-soname,libprovider.so",
    )
    source = "".join(f"int {name}(void);" for name in versions)
    source += f"int answer(void) {{ return {'+'.join(f'{name}()' for name in versions)}; }}"
    return provider, compile_c(folder / "libuser.so", source, provider, "-Wl,-rpath,$ORIGIN")


@pytest.fixture(scope="module")
def pair(tmp_path_factory, compile_c):
    return versioned_pair(tmp_path_factory.mktemp("pair"), compile_c, VERSIONS)


@settings(max_examples=16)
@given(st.sets(st.sampled_from(sorted(VERSIONS))))
def test_unversioning_drops_exactly_the_needs_that_are_no_longer_used(pair, names):
    elf, edited = Elf.read(pair[1]), pair[1].with_name("libedited.so")
    unversion(elf, names)
    elf.write(edited)
    kept = {name: None if name in names else version for name, version in VERSIONS.items()}
    assert {name: imports(Elf.read(edited))[name] for name in VERSIONS} == kept
    assert {v for v in version_needs(edited) if v.startswith("V_")} == set(kept.values()) - {None}
    assert call(edited) == "15"


@settings(max_examples=8)
@given(st.text("ABCWXYZ_.9", min_size=3, max_size=3))
def test_a_renamed_version_loads_only_when_both_sides_have_it(pair, tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("renamed")
    provider, user = (shutil.copy(library, folder / library.name) for library in pair)
    for library, expected in ((provider, "version `V_2' not found"), (user, "15")):
        elf = Elf.read(library)
        rename_versions(elf, "V_2", name)
        elf.write(library)
        assert expected in call(user)


@settings(max_examples=8)
@given(st.text("ABCWXYZ_.9", min_size=1, max_size=2))
def test_renaming_a_start_renames_every_version_that_has_it(pair, tmp_path_factory, start):
    folder = tmp_path_factory.mktemp("renamed")
    provider, user = (shutil.copy(library, folder / library.name) for library in pair)
    for library in (provider, user):
        elf = Elf.read(library)
        rename_versions(elf, "V_"[: len(start)], start)
        elf.write(library)
    renamed = {name: start + version[len(start) :] for name, version in VERSIONS.items()}
    assert {name: imports(Elf.read(user))[name] for name in VERSIONS} == renamed
    assert call(user) == "15"


@settings(max_examples=8)
@given(st.sampled_from(["one", "*two", "t*", "[ot]*"]))
def test_weakening_changes_exactly_the_imports_that_match(pair, pattern):
    edited = shutil.copy(pair[1], pair[1].with_name("libweak.so"))
    weaken_imports(edited, pattern)
    with edited.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".dynsym").iter_symbols()
        weak = {symbol.name for symbol in symbols if symbol["st_info"]["bind"] == "STB_WEAK"}
    assert weak & {*VERSIONS, "answer"} == set(fnmatch.filter(VERSIONS, pattern))
    assert call(edited) == "15"


def test_a_weakened_import_may_be_missing(tmp_path, compile_c):
    source = "int gone(void); void *volatile place = gone; int answer(void) { return !place; }"
    library = compile_c(tmp_path / "libuser.so", source)
    assert "undefined symbol: gone" in call(library)
    weaken_imports(library, "gone")
    assert call(library) == "1"


def test_an_unreviewed_symbol_above_the_floor_stops_the_build(tmp_path, compile_c):
    _, user = versioned_pair(tmp_path, compile_c, {"old": "GLIBC_2.4", "novel": "GLIBC_2.40"})
    with pytest.raises(RepackError, match=r"needs novel@GLIBC_2\.40, above the floor"):
        floors.lower(user, "2.34")


def test_a_reviewed_symbol_is_lowered(tmp_path, compile_c):
    _, user = versioned_pair(tmp_path, compile_c, {"__isoc23_strtol": "GLIBC_2.38"})
    assert floors.lower(user, "2.34") == {"__isoc23_strtol": "strtol"}
    assert imports(Elf.read(user))["strtol"] is None
    assert "GLIBC_2.38" not in version_needs(user)


def test_a_dropped_dependency_is_replaced_by_the_stub(tmp_path, compile_c):
    provider, user = versioned_pair(tmp_path, compile_c, VERSIONS)
    compile_c(tmp_path / floors.COMPAT_LIBRARY, "int stub(void) { return 100; }")
    floors.drop_dependencies(user, ["libprovider"], ["one", "*two", "th*"], "stub")
    provider.unlink()
    assert provider.name not in needed(user)
    assert call(user) == "400"


BIG_SECTION = """
const int before[] = {1, 2, 3};
__attribute__((section(".big"), used, aligned(ALIGN))) static const char big[SIZE] = {9};
int counter = 4;
int answer(void) { return before[counter - 2] * 10 + counter + *(volatile const char *)big; }
"""


@settings(max_examples=12)
@given(st.integers(16, 40_000), st.sampled_from([16, 4096]), st.booleans())
def test_a_library_still_runs_after_a_section_shrinks(
    tmp_path_factory, compile_c, size, align, patched
):
    library = tmp_path_factory.mktemp("shrink") / "libbig.so"
    compile_c(library, BIG_SECTION, f"-DSIZE={size}", f"-DALIGN={align}", "-Wl,--build-id,-z,relro")
    if patched:
        search_lib(library, library.parents[1])
    size_before, elf = library.stat().st_size, Elf.read(library)
    shrink_section(elf, elf.section(".big"), bytes([100] * 16))
    elf.write(library)
    assert call(library) == "134"
    assert size_before - library.stat().st_size > size - 16 - 2 * 4096
    with library.open("rb") as file:
        parsed = ELFFile(file)
        assert parsed.get_section_by_name(".big").data() == bytes([100] * 16)
        assert list(parsed.iter_segments("PT_GNU_RELRO"))


@settings(max_examples=10)
@given(st.integers(0, 300), st.integers(0, 6))
def test_a_library_still_runs_without_patchelfs_dead_copies(
    tmp_path_factory, compile_c, names, edits
):
    library = tmp_path_factory.mktemp("compact") / "libbig.so"
    exports = "".join(f"int {'long_name_' * 20}{n};" for n in range(names))
    compile_c(library, BIG_SECTION + exports, "-DSIZE=16", "-DALIGN=16")
    linked = library.stat().st_size
    for edit in range(edits):
        patchelf(library, "--set-soname", f"lib{'x' * 30 * (edit + 1)}.so")
    elf = Elf.read(library)
    compact(elf)
    elf.write(library)
    assert call(library) == "43"
    # The linker's copy and the first edit's lie between other sections, and stay.
    one_copy = sum(elf.section(name).size for name in (".dynstr", ".dynsym", ".gnu.hash"))
    assert library.stat().st_size <= linked + 2 * one_copy + 4 * 4096
    with library.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".dynsym")
        assert symbols.get_symbol_by_name("answer")


def test_shrinking_needs_a_program_header_to_spare(tmp_path, compile_c):
    elf = Elf.read(compile_c(tmp_path / "libbig.so", BIG_SECTION, "-DSIZE=40000", "-DALIGN=16"))
    elf.segments = [segment for segment in elf.segments if segment.type != 4]
    with pytest.raises(RepackError, match="--build-id"):
        shrink_section(elf, elf.section(".big"), b"x")


@given(st.data())
def test_a_truncated_file_is_an_error(pair, data):
    whole = pair[1].read_bytes()
    with pytest.raises(RepackError):
        Elf(whole[: data.draw(st.integers(0, len(whole) - 1))])


@pytest.mark.parametrize("folder", ["lib", "bin", "lib/rocfft/1.0", "libexec/tool"])
def test_a_binary_in_any_folder_finds_the_libraries_of_its_prefix(tmp_path, compile_c, folder):
    for each in ("lib", folder):
        (tmp_path / each).mkdir(parents=True, exist_ok=True)
    compile_c(tmp_path / "lib/libbase.so", "int base(void) { return 7; }")
    source = "int base(void); int answer(void) { return base(); }"
    user = compile_c(tmp_path / folder / "libuser.so", source, f"-L{tmp_path}/lib", "-lbase")
    search_lib(user, tmp_path)
    assert call(user) == "7"
