"""variants/libraries.yaml, and what follows from a row."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocm_stack.config.derived import refresh
from rocm_stack.config.libraries import Kernels, read_libraries
from rocm_stack.config.row_checks import check_rows
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError
from user import edit

ROW = """\
  rocdemo:
    title: rocDEMO
    debian: {rocdemo: librocdemo0, rocdemo_dev: librocdemo-dev}
    rocm: ">=7"
    kernels:
      origin: rocblas_from
      only: gfx1030
      license: MIT
"""
TABLE = f"format: 1\nlibraries:\n{ROW}"


def read(folder, text):
    (folder / "libraries.yaml").write_bytes(text.encode())
    return read_libraries(folder / "libraries.yaml", ["6.4", "7.2"])


def test_what_a_row_leaves_out_follows_from_its_name(tmp_path):
    bare = "  bare: {title: Bare}\n  none: {title: None, rocm: '>=8'}\n"
    own = "  own: {title: Own, kernels: {origin: own_from, package: own-code, recipe: mine}}\n"
    rows = read(tmp_path, (TABLE + bare + own).replace("\n", "\r\n"))
    assert [row.rocm for row in rows.values()] == [("7.2",), ("6.4", "7.2"), (), ("6.4", "7.2")]
    assert (rows["bare"].debs, rows["bare"].kernels) == ({}, None)
    assert rows["own"].kernels == Kernels("own_from", (), "own-code", "own-code", "mine", "")
    assert rows["rocdemo"].kernels == Kernels(
        "rocblas_from", ("gfx1030",), "rocdemo", "rocdemo", "library-kernels", "MIT"
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2", "line 1: format is 2"),
        ("libraries:", "library:", "line 2: library is an unknown key.\nFix: write libraries"),
        ("  rocdemo:\n", "  rocDEMO:\n", "line 3: rocDEMO is not a lower-case package name"),
        (ROW, "  rocdemo: yes\n", "line 3: rocdemo must hold `key: value` lines"),
        (ROW, ROW + ROW, "line 11: a key repeats rocdemo of line 3"),
        ("    title: rocDEMO\n", "", "line 3: rocdemo has no title.\nFix: add `title:`"),
        ("title", "Title", "line 4: Title is an unknown key.\nFix: write title"),
        ("rocDEMO", "", "line 4: title has no values"),
        ("rocDEMO", "[a, b]", "line 4: title has 2 values"),
        ("rocDEMO", "{a: b}", "line 4: title must be a plain value"),
        ("rocDEMO", "&me {a: *me}", "line 4: a is nested deeper than the limit of 32 levels"),
        ("debian: {", "debian: lib # {", "line 5: debian must hold `key: value` lines"),
        ("librocdemo0", "lib rocdemo", "line 5: rocdemo is lib rocdemo, not the name of a Debian"),
        ("rocdemo_dev", "rocdemo-dev", "line 5: rocdemo-dev is not a role of lower-case letters"),
        ('">=7"', "7.2", "line 6: rocm is 7.2, not a range"),
        ("origin: rocblas_from", "package: x", "line 7: kernels has no origin"),
        ("      license: MIT\n", "", "line 7: kernels has no license"),
        ("rocblas_from", "cards", "line 8: origin is cards, not a column whose name ends in _from"),
        ("only", "onyl", "line 9: onyl is an unknown key.\nFix: write only"),
        ("rocDEMO", "rocDEMO\n    kind: header", "line 5: kind is header, not library, headers"),
        ("license: MIT", "recipe: ../x", "line 10: recipe is ../x, not a lower-case package name"),
        (
            ROW,
            ROW + "  other: {title: Other, debian: {rocdemo: libother0}}",
            "line 11: rocdemo is librocdemo0 in an earlier row",
        ),
        ("librocdemo0", "libdemo-dev", "line 5: debian starts with libdemo-dev, which has no"),
        (
            ROW,
            ROW + "  other: {title: O, kernels: {origin: a_from, package: rocdemo, recipe: b}}",
            "line 11: kernels are in rocdemo-<gfx>, as those of rocdemo are",
        ),
    ],
    ids=lambda value: value.partition("\n")[0] if value.startswith("line") else "",
)
def test_a_bad_row_is_named_by_file_and_line(tmp_path, old, new, message):
    with pytest.raises(UsageError) as error:
        read(tmp_path, TABLE.replace(old, new))
    assert str(error.value).startswith(f"{tmp_path / 'libraries.yaml'}, {message}")


WORDS = st.sampled_from(["title", "debian", "rocm", "kernels", "origin", "only", "[key]", ""])
VALUES = st.recursive(WORDS, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner))


@given(st.dictionaries(WORDS, VALUES))
def test_a_row_of_any_shape_gives_a_library_or_a_usage_error(tmp_path_factory, row):
    text = json.dumps({"format": 1, "libraries": {"demo": {"title": "Demo"} | row}})
    with suppress(UsageError):
        assert read(tmp_path_factory.getbasetemp(), text)["demo"].name == "demo"


@pytest.mark.parametrize("value", ["rocDEMO", "gfx1030", '">=7"'])
def test_aliases_that_multiply_are_read_once(tmp_path, value):
    levels = (f"k{n}: &k{n} {{a: *k{n - 1}, b: *k{n - 1}, c: *k{n - 1}}}" for n in range(1, 25))
    with pytest.raises(UsageError, match="must be a plain value"):
        read(tmp_path, TABLE.replace(value, f"{{k0: &k0 x, {', '.join(levels)}}}"))


def test_a_new_row_gives_its_variant_keys_and_derived_files(whole):
    table, root = whole.root / "variants/libraries.yaml", whole.root
    original = table.read_text()
    table.write_text(original + ROW)
    with (root / "variants/rocm-7.2.yaml").open("a") as locked:
        locked.write(f'rocdemo_version: "7.2.4"\nrocdemo_sha256: {"a" * 64}\n')
    variants = Variants.load(root)
    demo = variants.libraries["rocdemo"]
    assert variants.values("7.2")["rocdemo_dev_deb"] == "librocdemo-dev"
    assert "rocdemo_deb" not in variants.values("6.4")
    assert demo.has_kernels("7.2", variants.targets["gfx1030"])
    assert not demo.has_kernels("7.2", variants.targets["gfx1031"])

    refresh(variants)
    keys = root / "variants/library/rocdemo-7.2.yaml"
    assert f'library_sha256:\n  - "{"a" * 64}"\n' in keys.read_text()
    assert "then: rocdemo-$" in (root / "recipes/rocm-libs/recipe.yaml").read_text()
    assert not keys.with_name("rocdemo-6.4.yaml").exists()
    row = json.loads((root / "recipes/rocdemo/library.json").read_text())
    assert (row["title"], row["kernels"]["install"]) == ("rocDEMO", "rocdemo")
    assert "- rocdemo * " in (root / "recipes/rocm-version/recipe.yaml").read_text()

    table.write_text(original)
    refresh(Variants.load(root))
    assert not keys.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  rocrand:", "  rocrnad:", "rocrnad needs recipes/rocrnad/recipe.yaml, which is missing"),
        ("recipe: ggml-hip-kernels", "recipe: ggml-kernels", "needs recipes/ggml-kernels/"),
        ("rocblas_from, lic", "rocbals_from, lic", "does not read (did you mean rocblas_from?)"),
        ("rocblas_from, lic", "ggml_from, lic", "the recipe library-kernels does not read"),
        ("  rocrand:", "  rocminfo:", "need the self-test packages/doctor/rocm_doctor/selftest/"),
        ("rocrand_dev:", "hip:", "hip is a role that rocm-7.2.yaml gives to another"),
    ],
)
def test_a_row_that_does_not_fit_its_files_is_named(real_recipes, old, new, message):
    edit(real_recipes.root / "variants/libraries.yaml", old, new)
    with pytest.raises(UsageError, match=r"libraries.yaml, line \d+") as error:
        check_rows(Variants.load(real_recipes.root))
    assert message in str(error.value)


def test_each_step_of_adding_a_library_names_the_one_that_was_missed(whole):
    def refusal(*arguments):
        return whole.run(*arguments, check=False).stdout

    assert "has no rocRAND.\nFix: pass --rocm 7.2" in refusal("build", "--rocm=6.4", "rocrand")
    table = whole.root / "variants/libraries.yaml"
    edit(table, "rocrand_dev:", "rocrand_headers:")
    assert "Fix: run scripts/rocm-stack lock" in refusal("build")
    edit(table, '">=7"', '">=7.2.4"')
    assert "range of rocrand has none of 6.4, 7.2" in whole.run("derive").stdout
    edit(table, "  rocrand:", "  other:")
    assert "needs recipes/other/recipe.yaml" in refusal("lock")
