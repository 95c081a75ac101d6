"""Gets the llama-cpp-python sdist through pip's configured indexes, without building it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from packaging.version import InvalidVersion, Version
from unearth import PackageFinder
from unearth.fetchers import DEFAULT_SECURE_ORIGINS, Fetcher

from rocm_stack.sources.download import MismatchError, Remote, download, download_source
from rocm_stack.sources.lock_file import RUN_LOCK, Sdist
from rocm_stack.sources.pip_settings import PipSettings, read_pip_settings
from rocm_stack.sources.store import partial_folder, size_of
from rocm_stack.sources.transport import Client, NotFoundError, Page, TransferError
from rocm_stack.sources.vendored import vendored_versions
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.credentials import without_credentials
from rocm_stack.system.errors import StackError, UsageError
from rocm_stack.system.files import sha256_of

PACKAGE = "llama-cpp-python"

_OTHER_INDEX = "set PIP_INDEX_URL to another index"


@dataclass(frozen=True)
class Offer:
    version: Version
    url: str = field(repr=False)
    sha256: str | None
    yanked: bool


@dataclass(frozen=True)
class Listing:
    """The sdists on offer, and an error for each index that did not answer."""

    client: Client
    places: str
    offers: tuple[Offer, ...]
    failures: tuple[StackError, ...]


def fetch_sdist(sdist: Sdist, cache: Cache) -> None:
    listing = _list_sdists(read_pip_settings())
    name = f"{sdist.package} {sdist.version}"
    offers = [offer for offer in listing.offers if offer.version == Version(sdist.version)]
    if not offers and listing.failures:
        raise listing.failures[0]
    if not offers:
        raise StackError(
            f"pip's indexes ({listing.places}) have no sdist of {name}.",
            f"{_OTHER_INDEX}, or {RUN_LOCK} to move to a release that they have.",
        )
    offer = max(offers, key=lambda offer: (offer.sha256 == sdist.sha256, offer.sha256 is None))
    with _serving(name, offer.url):
        if download_source(listing.client, offer.url, sdist, cache, announce=False):
            say(f"Served by pip's indexes ({listing.places}).")


def choose_sdist(version: str | None, locked: Sdist | None, cache: Cache) -> Sdist:
    """The named release, or the newest. One that is not the locked one is downloaded."""
    wanted = None if version is None else _parse_version(version)
    listing = _list_sdists(read_pip_settings())
    if listing.failures:
        raise listing.failures[0]
    releases = [o for o in listing.offers if not o.yanked and not o.version.is_prerelease]
    offers = releases if wanted is None else [o for o in listing.offers if o.version == wanted]
    if not offers:
        newest = ", ".join(map(str, sorted({o.version for o in releases}, reverse=True)[:5]))
        name = f"{PACKAGE} {version}" if version else PACKAGE
        raise StackError(
            f"pip's indexes ({listing.places}) have no sdist of {name}.",
            f"name one that they have, such as {newest}." if newest else f"{_OTHER_INDEX}.",
        )
    offer = max(offers, key=lambda offer: (offer.version, offer.sha256 is not None))
    if locked and offer.sha256 == locked.sha256:
        return locked
    return _inspect(listing.client, offer, cache)


def _inspect(client: Client, offer: Offer, cache: Cache) -> Sdist:
    name = f"{PACKAGE} {offer.version}"
    with _serving(name, offer.url), TemporaryDirectory(dir=partial_folder(cache)) as folder:
        path = Path(folder, "sdist")
        download(client, Remote(name, offer.url, None, offer.sha256), path)
        try:
            vendored = vendored_versions(path)
        except ValueError as error:
            raise StackError(
                f"The sdist of {name} cannot be used: {error}.", "name another release."
            ) from None
        sdist = Sdist(PACKAGE, str(offer.version), size_of(path), sha256_of(path), *vendored)
        path.replace(cache.downloads / sdist.cached_name)
    return sdist


def _parse_version(text: str) -> Version:
    try:
        return Version(text)
    except InvalidVersion:
        raise UsageError(
            f"'{text}' is not a version of {PACKAGE}.", "give a release number such as 0.3.38."
        ) from None


def _list_sdists(pip: PipSettings) -> Listing:
    # With no index given, unearth uses the same default as pip.
    main_index = pip.index_url or PackageFinder().sources[0]["url"]
    indexes = [] if pip.no_index else _as_urls(main_index, *pip.extra_index_urls)
    links = _as_urls(*pip.find_links)
    if not indexes and not links:
        raise StackError("pip is configured with no index that exists.", f"{_OTHER_INDEX}.")
    session = _Session(Client(pip.cert, pip.proxy, pip.trusted_hosts, (*indexes, *links)))
    finder = PackageFinder(
        cast(Fetcher, session),
        index_urls=indexes,
        find_links=links,
        no_binary=[PACKAGE],
        ignore_compatibility=True,
    )
    places = ", ".join(map(without_credentials, indexes + links))
    try:
        packages = list(finder.find_all_packages(PACKAGE, allow_yanked=True))
    except ValueError:
        raise StackError(
            f"One of pip's indexes ({places}) has a malformed URL or sent a malformed page.",
            f"correct it, with any password percent-encoded, or {_OTHER_INDEX}.",
        ) from None
    offers = tuple(
        Offer(
            Version(found.version),
            found.link.url_without_fragment,
            (found.link.hash_option or {}).get("sha256", [None])[0],
            found.link.is_yanked,
        )
        for found in packages
        if found.version and found.link.filename.endswith(".tar.gz")
    )
    return Listing(session.client, places, offers, tuple(session.failures))


def _as_urls(*places: str) -> list[str]:
    """pip also takes paths, and passes over those that do not exist."""
    return [
        place if "://" in place else Path(place).absolute().as_uri()
        for place in places
        if "://" in place or Path(place).exists()
    ]


@contextmanager
def _serving(name: str, url: str) -> Iterator[None]:
    try:
        yield
    except TransferError as error:
        raise StackError(
            f"Cannot download {name} from {without_credentials(url)}: {error}.",
            f"check the network and run again, or {_OTHER_INDEX}.",
        ) from None
    except MismatchError as error:
        raise StackError(
            f"{without_credentials(url)} is a wrong copy of {name}: {error}.",
            f"run again; if it happens again, {_OTHER_INDEX}.",
        ) from None


@dataclass
class _Session:
    """Lets unearth read index pages through our client.

    Its own would differ in proxies, CAs and retries, and would report an index that
    refuses us as one that lacks the package.
    """

    client: Client
    failures: list[StackError] = field(default_factory=list)

    def get(self, url: str, *, headers: Mapping[str, str]) -> Page:
        try:
            # Most extra indexes lack most packages.
            with _serving("pip's index page", url), suppress(NotFoundError):
                return self.client.read(url, headers["Accept"])
        except StackError as error:
            self.failures.append(error)
        return Page(url, b"", {"Content-Type": "text/html"})

    def head(self, url: str) -> Page:
        """Asked only of a find-links URL that names an archive, and so is no page."""
        return Page(url, b"", {"Content-Type": "application/octet-stream"})

    def iter_secure_origins(self) -> Iterator[tuple[str, str, str]]:
        yield from DEFAULT_SECURE_ORIGINS
        for trusted in self.client.trusted_hosts:
            host, _, port = trusted.partition(":")
            yield "*", host, port or "*"
