"""Lists and downloads files through pip's configured indexes, and builds none."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from packaging.version import Version
from unearth import PackageFinder
from unearth.fetchers import DEFAULT_SECURE_ORIGINS, Fetcher

from rocm_stack.sources.download import MismatchError, download_source
from rocm_stack.sources.lock_file import RUN_LOCK, PythonFile, Sdist
from rocm_stack.sources.pip_settings import read_pip_settings
from rocm_stack.sources.transport import Client, NotFoundError, Page, TransferError
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.credentials import without_credentials
from rocm_stack.system.errors import StackError

OTHER_INDEX = "set PIP_INDEX_URL to another index"


@dataclass(frozen=True)
class Offer:
    file: str
    version: Version
    url: str = field(repr=False)
    sha256: str | None
    yanked: bool

    @property
    def is_sdist(self) -> bool:
        return self.file.endswith(".tar.gz")

    @property
    def is_release(self) -> bool:
        return not self.yanked and not self.version.is_prerelease


@dataclass(frozen=True)
class Listing:
    """A project's files, and an error for each index that did not answer."""

    client: Client
    places: str
    offers: tuple[Offer, ...]
    failures: tuple[StackError, ...]


def fetch_file(file: Sdist | PythonFile, cache: Cache) -> None:
    listing, name = list_files(file.package), f"{file.package} {file.version}"
    if isinstance(file, Sdist):
        what = "sdist"
        offers = [o for o in listing.offers if o.is_sdist and o.version == Version(file.version)]
    else:
        what, offers = file.file, [offer for offer in listing.offers if offer.file == file.file]
    if not offers and listing.failures:
        raise listing.failures[0]
    if not offers:
        raise StackError(
            f"pip's indexes ({listing.places}) have no {what} of {name}.",
            f"{OTHER_INDEX}, or {RUN_LOCK} to move to a release that they have.",
        )
    offer = max(offers, key=lambda offer: (offer.sha256 == file.sha256, offer.sha256 is None))
    with serving(name, offer.url):
        if download_source(listing.client, offer.url, file, cache, announce=False):
            say(f"Served by pip's indexes ({listing.places}).")


def list_files(project: str) -> Listing:
    pip = read_pip_settings()
    # With no index given, unearth uses the same default as pip.
    main_index = pip.index_url or PackageFinder().sources[0]["url"]
    indexes = [] if pip.no_index else _as_urls(main_index, *pip.extra_index_urls)
    links = _as_urls(*pip.find_links)
    if not indexes and not links:
        raise StackError("pip is configured with no index that exists.", f"{OTHER_INDEX}.")
    session = _Session(Client(pip.cert, pip.proxy, pip.trusted_hosts, (*indexes, *links)))
    finder = PackageFinder(
        cast(Fetcher, session), index_urls=indexes, find_links=links, ignore_compatibility=True
    )
    places = ", ".join(map(without_credentials, indexes + links))
    try:
        packages = list(finder.find_all_packages(project, allow_yanked=True))
    except ValueError:
        raise StackError(
            f"One of pip's indexes ({places}) has a malformed URL or sent a malformed page.",
            f"correct it, with any password percent-encoded, or {OTHER_INDEX}.",
        ) from None
    offers = tuple(
        Offer(
            found.link.filename,
            Version(found.version),
            found.link.url_without_fragment,
            (found.link.hash_option or {}).get("sha256", [None])[0],
            found.link.is_yanked,
        )
        for found in packages
        if found.version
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
def serving(name: str, url: str) -> Iterator[None]:
    try:
        yield
    except TransferError as error:
        raise StackError(
            f"Cannot download {name} from {without_credentials(url)}: {error}.",
            f"check the network and run again, or {OTHER_INDEX}.",
        ) from None
    except MismatchError as error:
        raise StackError(
            f"{without_credentials(url)} is a wrong copy of {name}: {error}.",
            f"run again; if it happens again, {OTHER_INDEX}.",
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
            with serving("pip's index page", url), suppress(NotFoundError):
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
