"""Whether each row of variants/libraries.yaml fits the files that go with it."""

import re

from rocm_stack.config.libraries import Kernels, Library
from rocm_stack.config.variants import Variants
from rocm_stack.config.yaml_file import Item, read_item
from rocm_stack.system.console import say

_SELF_TESTS = "packages/doctor/rocm_doctor/selftest/libraries"
_HOW = 'as "Add a library" in CONTRIBUTING.md shows, or correct the name.'


def check_rows(variants: Variants) -> None:
    rows = read_item(variants.root / "variants/libraries.yaml")["libraries"]
    for name, library in variants.libraries.items():
        _read_recipe(name, rows[name], variants)
        if library.kernels:
            _check_kernels(library, library.kernels, rows[name]["kernels"], variants)
        if library.rocm:
            _check_roles(library, rows[name], variants)
        else:
            versions = ", ".join(variants.rocm_versions)
            say(f"The `rocm` range of {name} has none of {versions}, so it will not be built.")


def _read_recipe(name: str, item: Item, variants: Variants) -> str:
    recipe = f"recipes/{name}/recipe.yaml"
    if not (variants.root / recipe).is_file():
        raise item.error(f"needs {recipe}, which is missing", f"write it, {_HOW}")
    return (variants.root / recipe).read_text()


def _check_kernels(library: Library, kernels: Kernels, item: Item, variants: Variants) -> None:
    # With any other column, the row and the recipe would disagree on whose code a target gets.
    columns = re.findall(r"\$\{\{ *(\w+_from)\b", _read_recipe(kernels.recipe, item, variants))
    # A recipe for a list of targets may relabel nothing.
    if columns or not kernels.only:
        unread = f"the recipe {kernels.recipe} does not read"
        item["origin"].require_known(sorted({*columns}), unread)
    if kernels.only:
        item["only"].require_known(variants.targets, "is not in variants/targets.yaml")
    module = f"{_SELF_TESTS}/{library.self_test}.py"
    if not (variants.root / module).is_file():
        raise item.error(f"need the self-test {module}, which is missing", f"write it, {_HOW}")


def _check_roles(library: Library, row: Item, variants: Variants) -> None:
    for role, package in library.debs.items():
        if all(variants.values(rocm)[f"{role}_deb"] != package for rocm in library.rocm):
            raise row["debian"][role].error(
                f"is a role that {variants.file_of(library.rocm[-1]).name} gives to another",
                "choose another name for the role.",
            )
