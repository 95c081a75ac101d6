"""What a command is about to download and build, and about how long that takes."""

from collections.abc import Iterator, Sequence, Sized
from typing import TYPE_CHECKING

from rich.filesize import decimal

from rocm_stack import sources
from rocm_stack.build.plan import Build
from rocm_stack.build.schedule import Machine, about
from rocm_stack.build.shelf import Shelf
from rocm_stack.config.variants import Variants
from rocm_stack.system.credentials import without_credentials

if TYPE_CHECKING:
    from rocm_stack.channel.remote import RemoteChannel


def forecast(
    missing: Sequence[Build], variants: Variants, shelf: Shelf, others: Sequence["RemoteChannel"]
) -> Iterator[str]:
    for other in others:
        if offered := other.offers(missing, shelf):
            size = decimal(sum(other.files[entry].size or 0 for entry in offered.values()))
            place = without_credentials(other.url)
            yield f"To download: {_count(offered, 'finished package')} ({size}) from {place}."
            missing = [build for build in missing if build not in offered]
    if not missing:
        return
    versions = list(dict.fromkeys(build.rocm for build in missing))
    downloads = {sha256 for build in missing for sha256 in build.package.downloads}
    if size_of_sources := sources.missing_bytes(variants, shelf.cache, versions, downloads):
        yield f"To download: {decimal(size_of_sources)} of sources, and conda-forge's build tools."
    wait = about(sum(map(Machine.here().seconds_for, missing)))
    yield f"To build: {_count(missing, 'package')}, in {wait} on this machine."
    if compiled := [build.package.name for build in missing if build.package.compiles]:
        yield f"Most of that compiles {', '.join(compiled)}, unless ccache has them."


def _count(things: Sized, noun: str) -> str:
    return f"{len(things)} {noun}{'' if len(things) == 1 else 's'}"
