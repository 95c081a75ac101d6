"""The build command: from recipes to a channel."""

from collections.abc import Collection, Sequence
from pathlib import Path

from rocm_stack import channel, plan, recipes, sources
from rocm_stack.cache import Cache
from rocm_stack.console import say
from rocm_stack.errors import UsageError
from rocm_stack.plan import Build
from rocm_stack.variants import Variants


def plan_builds(variants: Variants, rocm: str, gfx: Sequence[str], folder: Path) -> list[Build]:
    """Every build for these targets, in order."""
    in_channel = {
        record["name"].removeprefix("rocm-")
        for record in channel.records(folder).values()
        if record["version"] == rocm
    }
    # rocm-all-targets takes in the targets that the channel already has.
    targets = sorted({*gfx, *(in_channel & set(variants.targets_of(rocm)))})
    return plan.order(recipes.render(variants, rocm, targets), rocm)


def for_targets(
    builds: Sequence[Build], gfx: Collection[str], names: Collection[str]
) -> list[Build]:
    """The named recipes, or all, for these targets; and what they need."""
    ours = [b for b in builds if b.package.variant.get("gfx_target") in (None, *gfx)]
    return plan.select(ours, names) if names else plan.with_dependencies(ours)


def make(
    builds: Sequence[Build], variants: Variants, cache: Cache, folder: Path, mirror: str | None
) -> None:
    """Fetch, build what is missing, and bring the channel up to date."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.", "pass another --channel.")
    if missing := [build for build in builds if not cache.package_of(build.key)]:
        from rocm_stack.builder import build_missing  # Slow to import, and mostly not needed.

        versions = list(dict.fromkeys(build.rocm for build in missing))
        downloads = {sha256 for build in missing for sha256 in build.package.downloads}
        sources.fetch(variants, cache, versions, mirror, only=downloads, verify=True)
        build_missing(builds, variants, cache)
    channel.update(folder, cache.packages_of(build.key for build in builds))
    say(f"{folder} is up to date: {len(builds)} packages, {len(missing)} of them new.")
