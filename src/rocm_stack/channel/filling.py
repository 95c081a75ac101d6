"""The build command: from recipes to a channel."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rocm_stack import sources
from rocm_stack.build import plan, recipes
from rocm_stack.build.plan import Build
from rocm_stack.build.shelf import Shelf
from rocm_stack.channel import repodata, updating
from rocm_stack.channel.forecast import forecast
from rocm_stack.channel.ledger import Ledger
from rocm_stack.config.variants import Variants
from rocm_stack.system.console import say
from rocm_stack.system.errors import UsageError

if TYPE_CHECKING:
    from rocm_stack.channel.remote import RemoteChannel


def plan_builds(
    variants: Variants,
    rocm: str,
    gfx: Sequence[str],
    folder: Path | None,
    pythons: Sequence[str] = (),
) -> list[Build]:
    """Every build for these targets, and these Pythons or the default one, in order."""
    in_channel = {
        record["name"].removeprefix("rocm-")
        for record in (repodata.records(folder) if folder else {}).values()
        if record["version"] == rocm
    }
    # rocm-all-targets takes in the targets that the channel already has.
    targets = sorted({*gfx, *(in_channel & set(variants.targets_of(rocm)))})
    return plan.order(recipes.render(variants, rocm, targets, pythons), rocm)


def asked_for(
    variants: Variants,
    gfx: str | None,
    rocm: str | None,
    names: Collection[str],
    folder: Path | None,
    python: str | None = None,
) -> list[Build]:
    """The named recipes, or all, for what the options say. Without what they need."""
    pythons = variants.select_pythons(python)
    builds, versions = [], variants.select_rocm(rocm)
    for library in filter(None, map(variants.libraries.get, names)):
        if library.rocm and not {*library.rocm} & {*versions}:
            raise UsageError(
                f"ROCm {' or '.join(versions)} has no {library.title}.",
                f"pass --rocm {library.rocm[-1]}.",
            )
    for version, targets in variants.select_matrix(gfx, versions).items():
        everything = plan_builds(variants, version, targets, folder, pythons)
        builds += [b for b in everything if b.package.variant.get("gfx_target") in (None, *targets)]
    # Only now, since a library need not exist on every version.
    return plan.named(builds, names) if names else builds


def make(
    builds: Sequence[Build],
    variants: Variants,
    shelf: Shelf,
    folder: Path,
    mirror: str | None,
    others: Sequence["RemoteChannel"] = (),
) -> None:
    """Take what other channels have, build the rest, and bring the channel up to date."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.", "pass another --channel.")
    if Ledger.read(folder).is_published:
        if not {build.key for build in builds} <= repodata.builds(folder).keys():
            raise updating.refusal(folder)
        say(f"{folder} is a published channel, and has all {len(builds)} packages.")
        return
    for line in forecast(shelf.missing(builds), variants, shelf, others):
        say(line)
    offered = {build for other in others for build in other.offers(builds, shelf)}
    for other in others:
        other.hand_over(builds, shelf)
    if missing := shelf.missing(builds):
        if offered.intersection(missing):
            say("\n".join(forecast(missing, variants, shelf, ())))
        # Slow to import, and mostly not needed.
        from rocm_stack.audit.new_package import require_clean
        from rocm_stack.build.runner import build_missing

        versions = list(dict.fromkeys(build.rocm for build in missing))
        downloads = {sha256 for build in missing for sha256 in build.package.downloads}
        sources.fetch(variants, shelf.cache, versions, mirror, only=downloads, verify=True)
        build_missing(builds, variants, shelf, require_clean)
    updating.update(folder, shelf.files(builds))
    say(f"{folder} is up to date. This build: {len(builds)} packages, {len(missing)} of them new.")
