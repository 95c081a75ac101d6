"""The files that follow from variants/targets.yaml."""

from rocm_stack.config.derived import stale_files
from rocm_stack.config.variants import Variants
from user import ROOT, edit

NEW_ROW = """\
  gfx1013:
    cards: [BC-250]
    machine: 0x42
    rocm: ">=6.4"
    support: experimental
    rocblas_from: gfx1010
"""


def test_no_derived_file_is_stale():
    assert not list(stale_files(Variants.load(ROOT))), "run scripts/rocm-stack derive"


def test_a_target_is_one_row_to_add_and_to_remove(whole):
    table = whole.root / "variants/targets.yaml"
    original, mine = table.read_text(), whole.root / "examples/gfx-mine.yml"
    mine.write_text("name: mine")
    table.write_text(original + NEW_ROW)
    changed = set(whole.run("derive").stdout.split()[1::2])
    assert changed >= {
        *("variants/gfx/gfx1013.yaml", "examples/gfx1013.yml", "docs/targets.md"),
        *("recipes/rocm-all-targets/recipe.yaml", "packages/doctor/rocm_doctor/targets.json"),
    }
    assert "rocm-gfx1013" in whole.hashes("--gfx", "bc-250", "rocm-all-targets")

    table.write_text(original)
    undone = whole.run("derive").stdout
    assert set(undone.split()[1::2]) == changed and "Removed examples/gfx1013.yml" in undone
    assert not (whole.root / "examples/gfx1013.yml").exists()
    assert mine.exists()
    assert whole.run("derive").stdout == "The derived files are up to date.\n"


def test_a_rocm_version_is_one_file_to_add(whole):
    newest = (whole.root / "variants/rocm-7.2.yaml").read_text()
    (whole.root / "variants/rocm-7.3.yaml").write_text(newest.replace('"7.2"', '"7.3"'))
    names = whole.hashes("--rocm", "7.3", "--gfx", "gfx1201")
    assert {"rocm-gfx1201", "llama-cpp-python"} <= names.keys()


def test_comments_and_line_endings_in_variants_change_no_hash(whole):
    before = whole.hashes("--gfx", "gfx1030,gfx1031")
    for file in (*whole.root.glob("variants/**/*.yaml"), whole.root / "conda_build_config.yaml"):
        file.write_text(f"{file.read_text()}# A note.\n", newline="\r\n")
    whole.run("derive")
    assert whole.hashes("--gfx", "gfx1030,gfx1031") == before
    edit(whole.root / "variants/rocm-7.2.yaml", '"22"', '"23"')
    assert whole.hashes("--gfx", "gfx1030,gfx1031") != before


def test_a_locale_of_plain_ascii_changes_nothing(whole):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "up to date" in whole.run_with(plain, "derive").stdout
