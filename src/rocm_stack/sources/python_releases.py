"""Chooses the files to lock among those that pip's indexes offer."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.utils import parse_wheel_filename
from packaging.version import InvalidVersion, Version

from rocm_stack.config.libraries import SDIST, Projects
from rocm_stack.config.variants import CONFIG_FILE, Variants
from rocm_stack.sources.download import Remote, download
from rocm_stack.sources.lock_file import PythonFile, Sdist
from rocm_stack.sources.python_index import OTHER_INDEX, Listing, Offer, list_files, serving
from rocm_stack.sources.store import partial_folder, size_of
from rocm_stack.sources.vendored import project_version, reading_sdist, vendored_versions
from rocm_stack.system.cache import Cache
from rocm_stack.system.errors import StackError, UsageError
from rocm_stack.system.files import sha256_of

PACKAGE = "llama-cpp-python"


def choose_sdist(version: str | None, locked: Sdist | None, cache: Cache) -> Sdist:
    """The named release, or the newest. One that is not the locked one is downloaded."""
    wanted = None if version is None else _parse_version(version)
    listing = _whole_listing(PACKAGE)
    sdists = [offer for offer in listing.offers if offer.is_sdist]
    releases = [offer for offer in sdists if offer.is_release]
    offers = releases if wanted is None else [o for o in sdists if o.version == wanted]
    if not offers:
        newest = ", ".join(map(str, sorted({o.version for o in releases}, reverse=True)[:5]))
        name = f"{PACKAGE} {version}" if version else PACKAGE
        raise StackError(
            f"pip's indexes ({listing.places}) have no sdist of {name}.",
            f"name one that they have, such as {newest}." if newest else f"{OTHER_INDEX}.",
        )
    offer = max(offers, key=lambda offer: (offer.version, offer.sha256 is not None))
    if locked and offer.sha256 == locked.sha256:
        return locked
    with _downloaded(PACKAGE, listing, offer, cache) as path:
        with reading_sdist(PACKAGE, offer.version):
            vendored = vendored_versions(path)
        sdist = Sdist(PACKAGE, str(offer.version), size_of(path), sha256_of(path), *vendored)
        path.replace(cache.downloads / sdist.cached_name)
    return sdist


def choose_files(
    variants: Variants, rocm: str, locked: Collection[PythonFile], cache: Cache
) -> dict[str, dict[str, PythonFile]]:
    """For each row with `pypi`, the newest release that has every file that is needed."""
    return {
        library.name: _newest(library.pypi, rocm, variants.pythons, locked, cache)
        for library in variants.libraries_of(rocm)
        if library.pypi
    }


def _newest(
    projects: Projects,
    rocm: str,
    pythons: Sequence[str],
    locked: Collection[PythonFile],
    cache: Cache,
) -> dict[str, PythonFile]:
    needed = projects.by_kind(pythons)
    listings = {project: _whole_listing(project) for project in {*needed.values()}}
    start = f"{rocm}." if projects.as_rocm else ""
    releases: dict[Version, dict[str, Offer]] = {}
    for kind, project in needed.items():
        for offer in sorted(listings[project].offers, key=lambda offer: offer.sha256 is not None):
            if offer.is_release and f"{offer.version}.".startswith(start) and _is(offer, kind):
                releases.setdefault(offer.version, {})[kind] = offer
    whole = [version for version, offers in releases.items() if len(offers) == len(needed)]
    if not whole:
        main = projects.wheels or projects.sdist
        raise StackError(
            f"pip's indexes ({listings[main].places}) have no release {start}* of "
            f"{main} with all of: {', '.join(needed)}. Nothing was changed.",
            f"take a Python that it lacks out of `pythons` in {CONFIG_FILE}, or {OTHER_INDEX}.",
        )
    known, files = {file.sha256: file for file in locked}, {}
    for kind, offer in releases[max(whole)].items():
        project, file = needed[kind], known.get(offer.sha256 or "")
        held = projects.held_by(kind)
        if file is None or {*file.holds} != held:
            with _downloaded(project, listings[project], offer, cache) as path:
                with reading_sdist(project, offer.version):
                    holds = {folder: project_version(path, folder) for folder in held}
                content = size_of(path), sha256_of(path)
                file = PythonFile(project, str(offer.version), offer.file, *content, holds)
                path.replace(cache.downloads / file.cached_name)
        files[kind] = file
    return files


def _is(offer: Offer, kind: str) -> bool:
    if kind == SDIST or not offer.file.endswith(".whl"):
        return kind == SDIST and offer.is_sdist
    # The ABI tells a free-threaded build, cp314t, from the usual one.
    abi = f"cp{kind.replace('.', '')}"
    return any(
        tag.abi == abi and tag.platform.startswith("manylinux") and tag.platform.endswith("x86_64")
        for tag in parse_wheel_filename(offer.file)[3]
    )


def _whole_listing(project: str) -> Listing:
    listing = list_files(project)
    if listing.failures:
        raise listing.failures[0]
    return listing


@contextmanager
def _downloaded(project: str, listing: Listing, offer: Offer, cache: Cache) -> Iterator[Path]:
    name = f"{project} {offer.version}"
    with serving(name, offer.url), TemporaryDirectory(dir=partial_folder(cache)) as folder:
        path = Path(folder, "file")
        download(listing.client, Remote(name, offer.url, None, offer.sha256), path)
        yield path


def _parse_version(text: str) -> Version:
    try:
        return Version(text)
    except InvalidVersion:
        raise UsageError(
            f"'{text}' is not a version of {PACKAGE}.", "give a release number such as 0.3.38."
        ) from None
