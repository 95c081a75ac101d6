"""`fetch`: brings the locked sources into the cache."""

from collections.abc import Collection, Sequence

from rocm_stack.config.variants import Variants
from rocm_stack.sources.lock_file import Deb, PagePackages, Source, read_lock
from rocm_stack.sources.store import is_cached, partial_file, size_of, writing_to_cache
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
    missing = _missing(variants, cache, rocm_versions, only, verify)
    if not missing:
        return

    from rocm_stack.sources.mirror import mirrors
    from rocm_stack.sources.search import Search

    with writing_to_cache(cache, sum(source.size for source in missing)):
        search = Search(mirrors(debian_mirror, cache), cache)
        for source, date in missing.items():
            if isinstance(source, Deb):
                search.fetch_deb(source, date)
            elif isinstance(source, PagePackages):
                search.fetch_page_packages(source, read_lock(variants.root).sdist)
            else:
                search.fetch_python_file(source)


def missing_bytes(
    variants: Variants,
    cache: Cache,
    rocm_versions: Sequence[str],
    only: Collection[str] | None = None,
) -> int:
    """What `fetch` would download. Judged by sizes alone, so it reads no file and no network."""
    missing = _missing(variants, cache, rocm_versions, only, verify=False)
    return sum(max(0, source.size - size_of(partial_file(cache, source))) for source in missing)


def locked_sources(variants: Variants, rocm_versions: Sequence[str]) -> dict[Source, str]:
    """Each file once, with a day on which Debian had it, if it is Debian's."""
    lock = read_lock(variants.root)
    for rocm in rocm_versions:
        require_in_step(lock, variants, rocm)
    releases = [lock.rocm[rocm] for rocm in rocm_versions]
    # Two suites may list one file.
    debs = {deb.sha256: (deb, r.date) for r in releases for deb in r.debs.values()}
    others = [*lock.shared_sources, *(file for r in releases for file in r.python_files)]
    return dict([*debs.values(), *((file, "") for file in others)])


def _missing(
    variants: Variants,
    cache: Cache,
    rocm_versions: Sequence[str],
    only: Collection[str] | None,
    verify: bool,
) -> dict[Source, str]:
    return {
        source: date
        for source, date in locked_sources(variants, rocm_versions).items()
        if (only is None or source.sha256 in only) and not is_cached(cache, source, verify)
    }
