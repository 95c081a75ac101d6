"""The matrix command: the builds that a change affects, in shards for separate machines."""

import io
import json
import subprocess
import tarfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from rocm_stack.build.plan import Build
from rocm_stack.channel import filling
from rocm_stack.config.variants import Variants
from rocm_stack.system.console import say
from rocm_stack.system.errors import UsageError

# What every target needs; the targets; what needs every target.
_STAGES = ("base", "targets", "merge")


@dataclass(frozen=True)
class Shard:
    name: str
    stage: str
    """A shard needs only the shards of earlier stages."""
    rocm: str
    gfx: str
    python: str
    recipes: str
    """These four are what `build` takes."""
    builds: tuple[str, ...]


def keys_at(revision: str, root: Path, wanted: Mapping[str, Sequence[str]]) -> set[str]:
    """The builds of a git revision, for as many of each version's wanted targets as it had."""
    command = ["git", "--git-dir=.git", "archive", "--end-of-options", revision]
    archive = subprocess.run(command, cwd=root, capture_output=True)
    if archive.returncode:
        reason = archive.stderr.decode(errors="replace").strip()
        raise UsageError(
            f"git cannot read '{revision}' in {root}: {reason}",
            "name a commit that this checkout has fetched.",
        )
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
        try:
            old, keys = Variants.load(Path(folder)), set[str]()
        except UsageError:
            say(f"The variant files of {revision} do not load, so every build counts as changed.")
            return set()
        for rocm, targets in wanted.items():
            if had := [gfx for gfx in targets if gfx in old.targets_of(rocm)]:
                keys |= {
                    each.key for each in filling.plan_builds(old, rocm, had, None, old.pythons)
                }
        return keys


def shards(builds: Sequence[Build], done: Collection[str], variants: Variants) -> list[Shard]:
    groups: dict[tuple[str, str], list[Build]] = {}
    for each in builds:
        if each.key not in done:
            groups.setdefault(_place(each, variants), []).append(each)
    ordered = sorted(groups, key=lambda place: _STAGES.index(place[0]))
    return [_shard(*place, groups[place], builds, variants.default_python) for place in ordered]


def _gfx(build: Build) -> str | None:
    return build.package.variant.get("gfx_target")


def _place(build: Build, variants: Variants) -> tuple[str, str]:
    if gfx := _gfx(build):
        # Targets that share one compile share its shard.
        return "targets", f"rocm{build.rocm}-{min(variants.compiled_for(gfx), default=gfx)}"
    stage = "merge" if any(map(_gfx, build.dependencies)) else "base"
    return stage, stage


def _shard(
    stage: str, name: str, builds: Sequence[Build], everything: Sequence[Build], python: str
) -> Shard:
    pythons = dict.fromkeys(build.package.variant.get("python_version") for build in builds)
    versions = dict.fromkeys(build.rocm for build in builds)
    # rocm-all-targets takes in every target that was asked for. The base is the same for any.
    with_targets = builds if stage == "targets" else [b for b in everything if b.rocm in versions]
    return Shard(
        name=name,
        stage=stage,
        rocm=",".join(versions),
        gfx=",".join(dict.fromkeys(filter(None, map(_gfx, with_targets)))),
        python=",".join(filter(None, pythons)) or python,
        recipes=" ".join(dict.fromkeys(build.package.recipe.name for build in builds)),
        builds=tuple(dict.fromkeys(build.key for build in builds)),
    )


def as_json(shards: Sequence[Shard]) -> str:
    return json.dumps({"format": 1, "shards": [asdict(shard) for shard in shards]})


def as_text(shards: Sequence[Shard]) -> str:
    lines = [
        f"{shard.name}: build --rocm {shard.rocm} --gfx {shard.gfx} "
        + f"--python {shard.python} {shard.recipes}\n"
        + "".join(f"  {key}\n" for key in shard.builds)
        for shard in shards
    ]
    return "".join(lines).rstrip() or "There is nothing to build."
