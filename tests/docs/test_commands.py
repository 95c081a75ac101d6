"""The commands that the docs show are the real ones."""

import json
import re
import shlex

import pytest

from docs.pages import PAGES, blocks, shell_lines
from rocm_doctor.arguments import read_arguments
from rocm_stack.build.recipes import render
from rocm_stack.cli.parser import _parser
from rocm_stack.config.variants import Variants
from user import LAUNCHER, ROOT, bare, copy_checkout, on_virtual, run

BUILDING = ROOT / "docs/building.md"
# For the placeholders that a parser looks into.
EXAMPLES = {"N": "1", "BUILDER": "boa", "DATE": "2026-10-30"}


def shown(program):
    """Its arguments in each line that runs it, also under rocm-vgpu. A synopsis gives them all."""
    start = re.compile(rf"(?:^\s*|&& | -- )(?:\S*/)?{program}(?: |$)([^>|&;]*)")
    found = (start.search(line) for page in PAGES for line in shell_lines(page))
    typed = (shlex.split(re.sub(r"[][]", "", match[1]), comments=True) for match in found if match)
    return sorted({tuple(EXAMPLES.get(word, word) for word in words) for words in typed})


def each(lines):
    return pytest.mark.parametrize("words", lines, ids=" ".join)


def is_example(words):
    return not any(re.fullmatch(r"[A-Z_]+(,?\.\.\.)?", word) for word in words)


def builds_nothing(words):
    if words[0] == "matrix":
        return "--gfx" in words  # Every target takes long.
    return words[0] in ("derive", "export") or (words[0] == "build" and "--dry-run" in words)


# The name alone is how the text speaks of the tool.
TOOL = [words for words in shown("rocm-stack") if words]
DOCTOR = shown("rocm-doctor")


@each(TOOL)
def test_the_tool_takes(words):
    _parser().parse_args(words)


@each(DOCTOR)
def test_the_doctor_takes(words):
    read_arguments(words)


def test_every_command_and_option_of_the_tool_is_shown():
    (commands,) = (action.choices for action in _parser()._actions if action.dest == "command")
    real = {
        (name, word)
        for name, command in commands.items()
        for word in (name, *re.findall(r"--[a-z-]+", command.format_usage()))
        if word != "--debian-mirror"  # Said once for all.
    }
    assert real - {(words[0], word) for words in TOOL for word in words} == set()


@each([words for words in TOOL if is_example(words) and builds_nothing(words)])
def test_the_tool_runs(words, tmp_path):
    assert run("scripts/rocm-stack", *words, cwd=copy_checkout(tmp_path)).stdout


@each([words for words in TOOL if words[0] == "detect"])
def test_detect_runs_on_this_machine(words):
    result = run(LAUNCHER, *words, check=False)
    assert result.returncode in (0, 77) and result.stdout, result.stdout


def shell_blocks(containing):
    return [b.content for b in blocks(BUILDING) if b.info == "sh" and containing in b.content]


def rendered(script, output):
    """The packages that the page's `rebuild` would make, in their order."""
    (definition,) = shell_blocks("rebuild()")
    function = definition[definition.index("rebuild()") :]
    dry = f'"$@" --render-only --quiet --output-dir {output} >> {output}/all'
    run("sh", "-ec", function.replace('"$@"', dry) + script, cwd=ROOT)
    text = "[" + re.sub(r"(?m)^\]\s*^\[", "],[", (output / "all").read_text()) + "]"
    return [package["recipe"]["package"]["name"] for one in json.loads(text) for package in one]


def test_one_command_line_renders_every_recipe(tmp_path):
    names = rendered('for r in recipes/*/recipe.yaml; do rebuild -r "$r"; done', tmp_path)
    packages = render(Variants.load(ROOT), "7.2", ["gfx1100"])
    # One library's variant file is named, and the tool builds two of hipBLASLt's for other targets.
    others = {p.name for p in packages if p.variant.get("library") not in (None, "rocrand")}
    assert {*names} - {"hipblaslt-fp8-gfx1100", "hipblaslt-base-gfx1100"} == {
        p.name for p in packages
    } - others


def test_the_loops_build_each_package_after_those_that_it_needs(tmp_path_factory):
    packages = render(Variants.load(ROOT), "7.2", ["gfx1100", "gfx1030"])
    needs = {package.name: package.needs for package in packages}
    loops = shell_blocks("for recipe in")
    assert loops
    for loop in loops:
        names = rendered(loop, tmp_path_factory.mktemp("output"))
        for at, name in enumerate(names):
            assert not needs[name] & set(names[at + 1 :]), name


def test_the_doctor_runs(stack):
    # The others need a module to import, or take hours.
    for words in filter(is_example, DOCTOR):
        if not {"--import", "verify"} & set(words):
            bare(*on_virtual(stack, "gfx1100"), stack / "bin/rocm-doctor", *words)
