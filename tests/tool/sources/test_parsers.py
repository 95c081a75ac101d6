from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from rocm_stack.config.yaml_file import read_item, read_yaml
from rocm_stack.sources.apt_sources import Entry, parse_deb822, parse_one_line
from rocm_stack.sources.debian_index import read_suite
from rocm_stack.sources.variant_keys import upstream_version, with_keys
from rocm_stack.sources.vendored import cmake_version
from rocm_stack.system.credentials import without_credentials

quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)
numbers = st.integers(0, 120)
versions = st.tuples(numbers, numbers, numbers)
words = st.text("abc-", min_size=1, max_size=6)
blanks = st.text(" \t", min_size=1, max_size=3)


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


@quick
@given(st.sampled_from(["", "1:"]), versions, st.sampled_from(["", "-3", "+dfsg-1~exp1", "~rc1-2"]))
def test_debians_additions_are_cut_from_a_version(
    epoch: str, version: tuple[int, ...], tail: str
) -> None:
    assert upstream_version(epoch + dotted(version) + tail) == dotted(version)


@quick
@given(st.lists(st.tuples(st.sampled_from(["hip", "hip-dev", "libhip"]), versions)))
def test_the_newest_version_of_a_package_wins(listed: list[tuple[str, tuple[int, ...]]]) -> None:
    index = "\n".join(
        f"Package: {name}\nDescription: x\n Package: hip\nVersion: {dotted(version)}\n"
        "Filename: f\nSize: 1\nSHA256: s\n"
        for name, version in listed
    )
    found = read_suite(index.splitlines(keepends=True), ["hip"], "sid", "2026-03-03").debs
    newest = sorted(version for name, version in listed if name == "hip")[-1:]
    assert [deb.version for deb in found.values()] == list(map(dotted, newest))


@quick
@given(words, st.lists(words, min_size=1, max_size=3), words, blanks)
def test_both_of_apts_forms_give_the_same_entry(
    suite: str, components: list[str], key: str, gap: str
) -> None:
    uri = "http://example.org/debian"
    line = gap.join(["deb", f"[signed-by={key}{gap}arch=amd64]", uri, suite, *components])
    stanza = (
        f"Types: deb\nURIs:{gap}{uri}\nSuites: {suite}\n"
        f"Components: {gap.join(components)}\nSigned-By: {key}"
    )
    expected = [Entry(uri, suite, tuple(components), key)]
    assert list(parse_one_line(line)) == list(parse_deb822(stanza)) == expected


@quick
@given(st.sampled_from(["", "http://", "https://"]), st.text(":/@#?% \nab"))
def test_no_password_survives_in_a_printed_url(scheme: str, password: str) -> None:
    url = f"{scheme}me:x{password}@example.org/debian?token=1"
    assert without_credentials(url) == f"{scheme}example.org/debian"


@quick
@given(versions, blanks)
def test_a_cmake_version_is_read_past_comments_and_other_projects(
    version: tuple[int, ...], gap: str
) -> None:
    text = "".join(
        f"set{gap}(GGML_VERSION_{part}{gap}{number})\n"
        f"# set(GGML_VERSION_{part} 999)\nset(LLAMA_VERSION_{part} 999)\n"
        for part, number in zip(("MAJOR", "MINOR", "PATCH"), version, strict=True)
    )
    assert cmake_version(text, "GGML") == dotted(version)


@quick
@given(
    st.sampled_from(
        [
            "",
            "a: 1",
            "a: [1]\n",
            "a:\n",
            "a: |\n x\nb: 2\n",
            "a: *one\n",
            "a:\n- 1\n- 2\n",
            "a:  # x\n\n  - '1'\n\n",
        ]
    ),
    st.sampled_from(["", "\nlast: 1\n"]),
    st.sampled_from(["7.10", "1" * 64, "1e" + "1" * 62, "0b" + "1" * 62, "ab" * 32]),
)
def test_a_written_key_reads_back_as_text(entry: str, tail: str, value: str) -> None:
    text = f"first: &one 1\n{entry}{tail}"
    with TemporaryDirectory() as folder:
        path = Path(folder, "variant.yaml")
        path.write_text(text)
        expected = read_yaml(path) | {"a": [value]}
        path.write_text(with_keys(text, read_item(path), {"a": value}))
        assert read_yaml(path) == expected
