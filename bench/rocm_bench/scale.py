"""Planning and solving with ten times the variants: five times the targets, twice the versions."""

import shutil
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from ruamel.yaml import YAML

from rocm_bench.linking import local_records, micromamba_create
from rocm_bench.results import Figure, Target
from rocm_bench.timing import in_turns, medians, seconds_of
from rocm_bench.workshop import Workshop, write_index
from rocm_stack.build import index_records, recipes
from rocm_stack.channel.repodata import FileName
from rocm_stack.config.variants import CONFIG_FILE, Variants

_TIMES_THE_TARGETS = 5
_NEEDED = (
    "LICENSE",
    CONFIG_FILE,
    "environment.yml",
    "recipes",
    "scripts",
    "src",
    "packages",
    "variants",
)
# The larger plan takes a minute.
_MOST_DRY_RUNS = 3


def enlarged(variants: Variants, root: Path) -> Variants:
    """A copy of the checkout, with made-up targets and versions that are like the real ones."""
    root.mkdir()
    for name in _NEEDED:
        source = variants.root / name
        (shutil.copytree if source.is_dir() else shutil.copy)(source, root / name)
    yaml, table_file = YAML(typ="safe"), root / "variants/targets.yaml"
    table = yaml.load(table_file)
    taken = {target.machine for target in variants.targets.values()}
    machines = (machine for machine in count(1) if machine not in taken)
    for row in [*table["targets"].values()] * (_TIMES_THE_TARGETS - 1):
        machine = next(machines)
        table["targets"][f"gfxf{machine:03x}"] = row | {"machine": machine}
    yaml.dump(table, table_file)
    for rocm in variants.rocm_versions:
        twin, text = f"{rocm}0", variants.file_of(rocm).read_text()
        (root / f"variants/rocm-{twin}.yaml").write_text(text.replace(f'"{rocm}"', f'"{twin}"'))
    return Variants.load(root)


def _count(variants: Variants) -> int:
    return sum(len(variants.targets_of(rocm)) for rocm in variants.rocm_versions)


def _dry_run(shop: Workshop, variants: Variants) -> float:
    everything = "--gfx=all", "--rocm=all", f"--channel={shop.scratch / 'no-channel'}"
    return seconds_of([variants.root / "scripts/rocm-stack", "build", "--dry-run", *everything])


def _index(shop: Workshop, variants: Variants) -> str:
    """Every variant's records, and of conda-forge's only those needed, which would hide ours."""
    records = [r for r in local_records(shop) if not FileName.parse(r["fn"])]
    for rocm in variants.rocm_versions:
        packages = recipes.render(variants, rocm, variants.targets_of(rocm))
        records += index_records.records(packages, rocm).values()
    return write_index(shop.scratch / f"index-{_count(variants)}", records)


def _solve(shop: Workshop, channel: str) -> float:
    home = shop.scratch / "solver"
    shutil.rmtree(home, ignore_errors=True)
    command = [*micromamba_create(shop, home, channel), "--dry-run"]
    return seconds_of(command, shop.clean_variables(home))


def scale(shop: Workshop) -> Iterator[Figure]:
    sizes = enlarged(shop.variants, shop.scratch / "enlarged"), shop.variants
    against, target = f"{_count(sizes[0])} variants, against {_count(sizes[1])}", Target(12, True)
    many, few = in_turns(shop.runs, *(partial(_solve, shop, _index(shop, each)) for each in sizes))
    yield medians(f"Solve with {against}", "s", many, few, target)
    runs = min(shop.runs, _MOST_DRY_RUNS)
    many, few = in_turns(runs, *(partial(_dry_run, shop, each) for each in sizes))
    yield medians(f"build --dry-run with {against}", "s", many, few, target)
