"""Raises the build numbers of the recipes whose builds differ from the published ones."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from rocm_stack.build.plan import Build
from rocm_stack.channel import filling
from rocm_stack.channel.repodata import FileName
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError
from rocm_stack.system.files import replace_files

_OWN_NUMBER = re.compile(rb"(?m)^(\s+number:\s*\$\{\{\s*build_number\s*\|\s*int\s*\+\s*)(\d+)")


def raise_numbers(
    variants: Variants, published: Iterable[Path], asked: Mapping[str, Sequence[str]], folder: Path
) -> list[Path]:
    """For what is published, and for what `build` makes of the asked targets in the folder."""
    files = list(filter(None, (FileName.parse(entry.name) for entry in published)))
    raised: set[Path] = set()
    # A recipe has one number for all its variants, so raising it changes further builds.
    while steps := _steps(_builds(variants, files, asked, folder), files):
        replace_files({file: _raised(file, step) for file, step in steps.items()})
        raised |= steps.keys()
    return sorted(raised)


def _builds(
    variants: Variants,
    files: Collection[FileName],
    asked: Mapping[str, Sequence[str]],
    folder: Path,
) -> Iterator[Build]:
    for rocm in variants.rocm_versions:
        there = {file.name for file in files if file.rocm == f"rocm{rocm.replace('.', '')}_"}
        if rocm in asked:
            yield from filling.plan_builds(variants, rocm, asked[rocm], folder, variants.pythons)
        suffixes = {name.rpartition("-")[2] for name in there}
        if there:
            known = variants.targets_of(rocm)
            targets = [gfx for gfx in known if gfx in suffixes] or known[:1]
            builds = filling.plan_builds(variants, rocm, targets, None, variants.pythons)
            # What takes in every target is judged as `build` would make it.
            yield from (b for b in builds if "included_targets" not in b.package.variant)


def _steps(builds: Iterable[Build], files: Collection[FileName]) -> dict[Path, int]:
    """By how much each recipe's number is too low."""
    in_order = sorted(files, key=lambda file: file.build_number)
    newest = {(file.name, file.version, file.rocm + file.python): file for file in in_order}
    steps: dict[Path, int] = {}
    for build in builds:
        package, made = build.package, build.package.rendered["build"]
        flavour = re.sub(r"h\w{7}_\d+$", "", made["string"])
        there = newest.get((package.name, package.version, flavour))
        if there and there.key != build.key and there.build_number >= made["number"]:
            recipe = package.recipe / "recipe.yaml"
            steps[recipe] = max(there.build_number + 1 - made["number"], steps.get(recipe, 0))
    return steps


def _raised(recipe: Path, step: int) -> bytes:
    text, found = _OWN_NUMBER.subn(
        lambda m: b"%s%d" % (m[1], int(m[2]) + step), recipe.read_bytes()
    )
    if found != 1:
        raise UsageError(
            f"{recipe} has no build number of its own to raise.",
            "write it as in the other recipes: number: ${{ build_number | int + 0 }}",
        )
    return text
