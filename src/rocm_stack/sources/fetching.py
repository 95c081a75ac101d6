"""`fetch`: brings the locked sources into the cache."""

from collections.abc import Collection, Sequence

from rocm_stack.config.variants import Variants
from rocm_stack.sources.lock_file import Source, read_lock
from rocm_stack.sources.store import is_cached, writing_to_cache
from rocm_stack.sources.variant_keys import require_in_step
from rocm_stack.system.cache import Cache


def fetch(
    variants: Variants,
    cache: Cache,
    rocm_versions: Sequence[str],
    debian_mirror: str | None = None,
    only: Collection[str] | None = None,
    verify: bool = False,
) -> None:
    """Download what is missing or damaged; with `only`, just the files of those sha256s.

    A cached file is judged by its size, and with `verify` by its checksum too.
    """
    lock = read_lock(variants.root)
    for rocm in rocm_versions:
        require_in_step(lock, variants, rocm)

    def is_needed(source: Source) -> bool:
        return (only is None or source.sha256 in only) and not is_cached(cache, source, verify)

    releases = [lock.rocm[rocm] for rocm in rocm_versions]
    debs = {deb: r.date for r in releases for deb in r.debs.values() if is_needed(deb)}
    sdists = [lock.sdist] if is_needed(lock.sdist) else []
    if not debs and not sdists:
        return

    from rocm_stack.sources.debian_archive import fetch_debs
    from rocm_stack.sources.python_index import fetch_sdist

    with writing_to_cache(cache, sum(deb.size for deb in debs) + sum(s.size for s in sdists)):
        if debs:
            fetch_debs(debs, cache, debian_mirror)
        for sdist in sdists:
            fetch_sdist(sdist, cache)
