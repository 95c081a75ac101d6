from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocm_stack.config.variants import Variants
from rocm_stack.config.yaml_file import read_yaml
from rocm_stack.system.errors import UsageError

CONFIG, NEWEST, TARGETS = (
    "conda_build_config.yaml",
    "variants/rocm-7.10.yaml",
    "variants/targets.yaml",
)
FILES = {
    CONFIG: "rocm_version:\n  - 7.10\ngfx_target:\n  - gfx1100\npython_min:\n  - 3.10\n",
    NEWEST: 'rocm_version:\n  - "7.10"\n',
    "variants/rocm-7.2.yaml": "rocm_version:\n  - 7.2\npython_min:\n  - 3.12\n",
    "variants/libraries.yaml": """\
format: 1
libraries:
  rocblas:
    title: rocBLAS
    debian: {rocblas: librocblas5}
    kernels: {origin: rocblas_from, license: MIT}
  ggml-hip: {title: ggml, kernels: {origin: ggml_from, recipe: ggml-hip-kernels}}
""",
    TARGETS: """\
format: 1
targets:
  gfx803: {cards: [Radeon RX 580], machine: 0x2a, rocm: "<7.10", support: legacy}
  gfx90a: {cards: [Instinct MI210], machine: 0x3f, rocm: ">=7.2", support: standard}
  gfx1036: {cards: [], machine: 0x45, rocm: ">=8", support: experimental, rocblas_from: gfx90a}
  gfx1100: {cards: [Radeon RX 7900 XT], machine: 0x41, rocm: ">=7.10", support: standard}
""",
}


def load(root: Path, files: dict[str, str] = FILES) -> Variants:
    (root / "variants").mkdir(exist_ok=True)
    for name, text in files.items():
        (root / name).write_bytes(text.encode())
    return Variants.load(root)


@pytest.fixture(scope="module")
def variants(tmp_path_factory: pytest.TempPathFactory) -> Variants:
    return load(tmp_path_factory.mktemp("checkout"))


def test_the_repositorys_default_target_is_built_for_its_default_version() -> None:
    variants = Variants.load(Path(__file__).parents[3])
    assert variants.select_gfx(None, variants.default_rocm) == [variants.default_gfx]


def test_values_stay_as_typed_and_the_versions_file_wins(variants: Variants) -> None:
    assert variants.values("7.10")["python_min"] == "3.10"
    assert variants.values("7.2")["python_min"] == "3.12"
    assert variants.file_of("7.10") == variants.root / NEWEST
    assert variants.targets["gfx90a"].rocm == ("7.2", "7.10")


def test_a_new_version_needs_no_edit_of_the_table(tmp_path):
    variants = load(tmp_path, FILES | {"variants/rocm-8.0.yaml": "rocm_version: 8.0"})
    assert variants.select_gfx("all", "8.0") == ["gfx90a", "gfx1036", "gfx1100"]


def test_a_key_of_the_users_is_known_once_a_recipe_reads_it(tmp_path):
    files = FILES | {CONFIG: FILES[CONFIG] + "flavour: mild\nzlib_deb: zlib1g\n"}
    with pytest.raises(UsageError, match="line 7: flavour is an unknown key"):
        load(tmp_path, files)
    (tmp_path / "recipes/mine").mkdir(parents=True)
    (tmp_path / "recipes/mine/recipe.yaml").write_text("${{ flavour }} ${{ zlib_sha256 }}")
    assert load(tmp_path, files).values("7.2")["flavour"] == "mild"


def test_nothing_gives_the_default_and_all_gives_what_is_built(variants: Variants) -> None:
    assert variants.select_rocm(None) == ["7.10"]
    assert variants.select_rocm("ALL") == ["7.2", "7.10"]
    assert variants.select_gfx(None, "7.10") == ["gfx1100"]
    assert variants.select_gfx("all", "7.10") == ["gfx90a", "gfx1100"]


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["gfx90a", "GFX90A", "gfx1100", "Gfx1100"]), min_size=1),
    st.text(",; \t", min_size=1),
)
def test_case_separators_and_repeats_do_not_matter(
    variants: Variants, names: list[str], separator: str
) -> None:
    chosen = variants.select_gfx(separator.join(names) + separator, "7.10")
    lower = [name.lower() for name in names]
    assert chosen == sorted(set(lower), key=lower.index)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gfx90a:xnack-", ["gfx90a"]),
        ("GFX90A:sramecc+:XNACK+ gfx1100", ["gfx90a", "gfx1100"]),
        ("11.0.0,9.0.10", ["gfx1100", "gfx90a"]),
        ("RX 7900 XT", ["gfx1100"]),
        ("AMD Radeon RX 7900 XT; mi210", ["gfx1100", "gfx90a"]),
        ("rx7900xt gfx90a gfx1100", ["gfx1100", "gfx90a"]),
    ],
)
def test_modes_versions_and_cards_name_their_target(variants, text, expected):
    assert variants.select_gfx(text, "7.10") == expected


@given(st.text("gfxRX01789.:+-,; ", max_size=30))
def test_any_text_gives_built_targets_or_a_usage_error(variants, text):
    with suppress(UsageError):
        assert set(variants.select_gfx(text, "7.10")) <= {"gfx90a", "gfx1100"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("RX 7900 XTZ", "Unknown gfx target"),
        ("gfx90a:fast", "Did you mean gfx90a?"),
        ("1.16.0", "Unknown gfx target '1.16.0'"),
        ("gxf1100", "Did you mean gfx1100?\nFix: choose from: gfx90a, gfx1100, all."),
        ("banana", "Unknown gfx target 'banana'.\nFix: choose from"),
        (" , ", "names no gfx target"),
        ("gfx803", "no packages for gfx803.\nFix: pass --rocm 7.2, which has it, or choose"),
        ("gfx1036", "no packages for gfx1036.\nFix: choose from: gfx90a, gfx1100."),
    ],
)
def test_a_target_that_cannot_be_built_says_what_can(
    variants: Variants, text: str, message: str
) -> None:
    with pytest.raises(UsageError) as error:
        variants.select_gfx(text, "7.10")
    assert message in str(error.value)


def test_a_version_without_the_default_target_asks_for_another(variants):
    with pytest.raises(
        UsageError, match=r"the gfx_target in .*\nFix: pass --gfx .* gfx803, gfx90a"
    ):
        variants.select_gfx(None, "7.2")


def test_of_several_versions_each_gets_the_targets_that_it_has(variants):
    both = variants.rocm_versions
    assert variants.select_matrix("gfx803", both) == {"7.2": ["gfx803"]}
    assert variants.select_matrix("all", both) == {v: variants.targets_of(v) for v in both}


@pytest.mark.parametrize(
    ("gpus", "version"),
    [([], "7.10"), (["gfx90a"], "7.10"), (["gfx803", "gfx90a"], "7.2"), ([None, "gfx1"], "7.10")],
)
def test_a_machine_gets_the_version_that_has_its_gpus(variants, gpus, version):
    assert variants.best_rocm(gpus) == version


def test_an_unknown_rocm_version_gets_a_suggestion(variants: Variants) -> None:
    with pytest.raises(UsageError, match=r"Did you mean 7\.2\?\nFix: choose from: 7\.2, 7\.10"):
        variants.select_rocm("7.2.4")


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "  \n\n"),
        lambda text: text.replace(":\n  - ", ": ").replace("[Instinct MI210]", "Instinct MI210"),
        lambda text: text.replace("cards: []", "cards: "),
    ],
    ids=["crlf", "bom", "empty lines", "scalars", "nothing for an empty list"],
)
def test_files_as_people_type_them_read_the_same(
    tmp_path: Path, retype: Callable[[str], str]
) -> None:
    assert load(tmp_path) == load(tmp_path, {name: retype(text) for name, text in FILES.items()})


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (CONFIG, "  - 3.10", "\t- 3.10", "line 6: "),
        (CONFIG, "  - 3.10", "", "line 5: python_min has no values"),
        (CONFIG, "  - 3.10", "  - 3.10\n  - 3.11", "line 5: python_min has 2 values"),
        (CONFIG, "  - 3.10", "  a: b", "line 5: python_min must be a plain value"),
        (CONFIG, "python_min", "gfx_target", "line 5: a key repeats gfx_target of line 3"),
        (CONFIG, "7.10", "7.1", "line 1: rocm_version names 7.1, which has no file"),
        (CONFIG, "gfx1100", "gfx1101", "line 3: gfx_target names gfx1101"),
        (CONFIG, FILES[CONFIG], "", "is empty"),
        (
            CONFIG,
            "python_min",
            "Python_min",
            "line 5: Python_min is an unknown key.\nFix: write py",
        ),
        (CONFIG, "python_min", "build_number", "line 5: build_number is 3.10, not a whole number"),
        (CONFIG, "3.10", "3,10", "line 5: python_min is 3,10, not a version"),
        (NEWEST, '"7.10"', '"7.10"\nhipp_deb: x', "line 3: hipp_deb is an unknown key"),
        (TARGETS, "format: 1", "format: 1\ngfx906: {}", "line 2: gfx906 is an unknown key"),
        (TARGETS, "legacy", "legacy, node: {smids: 1}", "line 3: smids is an unknown key"),
        (TARGETS, "legacy", "legacy, node: {family: x}", "line 3: family is x, not a whole"),
        (NEWEST, "7.10", "7.2", "line 1: rocm_version is 7.2, which is not the version in"),
        (TARGETS, "format: 1", "format: 2", "line 1: format is 2"),
        (TARGETS, "0x2a", "2a", "line 3: machine is 2a"),
        (TARGETS, "machine: 0x3f, ", "", "line 4: gfx90a has no machine"),
        (TARGETS, "gfx90a", "GFX90A", "line 4: GFX90A is not a lower-case"),
        (TARGETS, "<7.10", "7.2", "line 3: rocm is 7.2, not a range"),
        (TARGETS, "0x2a", "0x12a", "line 3: machine is 0x12a: input should be less than 256"),
        (TARGETS, "0x3f", "0x2a", "line 4: machine is already that of gfx803"),
        (TARGETS, "legacy", "old", "line 3: support names old"),
        (TARGETS, "legacy", "legacy, integrated: ture", "integrated is ture, not true or false"),
        (TARGETS, "legacy", "legacy, node: 7", "line 3: node must hold `key: value` lines"),
        (TARGETS, "legacy", "legacy, name: x", "line 3: name is an unknown key"),
        (TARGETS, "legacy", "lagacy", "(did you mean legacy?).\nFix: choose from: standard, exp"),
        (TARGETS, "[Radeon RX 580]", "{a: b}", "line 3: cards must be a plain value or a list"),
        (
            TARGETS,
            "legacy",
            "legacy, node: {family: 1, device_id: 1, vram_mib: 1, simds: 1, arrays: 1,\n"
            "      features: [xnack, ecc]}",
            "line 4: features names ecc, which is unknown",
        ),
        (TARGETS, "legacy", "legacy, driver_need: {linux: 6}", "driver_need has no property"),
        (
            TARGETS,
            "rocblas_from",
            "rocblas",
            "line 5: rocblas is an unknown key.\nFix: write rocblas_from",
        ),
        (TARGETS, "from: gfx90a", "from: gfx1036", "line 5: rocblas_from names gfx1036, which"),
        (TARGETS, "legacy", "legacy, ggml_from: gfx1100", "which ROCm 7.2 does not have"),
    ],
)
def test_a_mistake_names_the_file_and_the_line(
    tmp_path: Path, file: str, old: str, new: str, message: str
) -> None:
    with pytest.raises(UsageError) as error:
        load(tmp_path, FILES | {file: FILES[file].replace(old, new)})
    assert str(error.value).startswith(str(tmp_path / file))
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"a: 1\nb: c: d\n", "line 2"),
        (b"a: 1\na: 2\n", "line 2: found duplicate key"),
        ("a: 1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_unreadable_yaml_is_a_usage_error(
    tmp_path: Path, content: bytes | None, message: str
) -> None:
    path = tmp_path / "recipe.yaml"
    if content:
        path.write_bytes(content)
    with pytest.raises(UsageError, match=f"recipe.yaml.*{message}"):
        read_yaml(path)


@pytest.mark.parametrize(("typed", "value"), [("True", True), ("TRUE", True), ("False", False)])
def test_a_truth_value_may_have_any_letter_case(tmp_path, typed, value):
    text = FILES[TARGETS].replace("legacy", f"legacy, integrated: {typed}")
    assert load(tmp_path, FILES | {TARGETS: text}).targets["gfx803"].integrated is value
