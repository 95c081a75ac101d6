"""Gets indexes and packages from a Debian mirror."""

import gzip
import lzma
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from rocm_stack.cache import Cache
from rocm_stack.errors import StackError
from rocm_stack.sources.debian_index import PackageList, newest_packages, parse_in_release
from rocm_stack.sources.download import Remote, download, download_source
from rocm_stack.sources.lock_file import RUN_LOCK, Deb, Suite
from rocm_stack.sources.mirror import WHAT_TO_PASS, Mirror, choose_mirror, remember
from rocm_stack.sources.store import partial_folder
from rocm_stack.sources.transport import Client, NotFoundError


def fetch_debs(dates: Mapping[Deb, str], cache: Cache, debian_mirror: str | None) -> None:
    """Download the keys of `dates`, whose values are the days that they were locked."""
    mirror = choose_mirror(debian_mirror, cache)
    for deb, date in dates.items():
        with mirror.serving(f"{deb.package} {deb.version}"):
            try:
                download_source(Client(), f"{mirror.url}/{deb.path}", deb, cache)
            except NotFoundError:
                # A mistyped URL also gives "not found", and needs other advice.
                _package_list(mirror, deb.suite)
                raise StackError(
                    f"{deb.package} {deb.version}, locked on {date}, is not on the Debian mirror "
                    f"{mirror}. Mirrors drop a version when a newer one arrives.",
                    f"pass --debian-mirror with a snapshot of Debian from {date}, "
                    f"or {RUN_LOCK} to move to the current packages.",
                ) from None
        remember(mirror, cache)


def read_suites(
    suites: Sequence[str], names: Collection[str], cache: Cache, debian_mirror: str | None
) -> dict[str, Suite]:
    """What each of the suites has of the packages called `names`."""
    mirror = choose_mirror(debian_mirror, cache)
    found = {suite: _read_suite(mirror, suite, names, cache) for suite in suites}
    remember(mirror, cache)
    return found


def _read_suite(mirror: Mirror, suite: str, names: Collection[str], cache: Cache) -> Suite:
    listing = _package_list(mirror, suite)
    name = f"the package list of {suite}"
    url = f"{mirror.url}/dists/{suite}/{listing.path}"
    with mirror.serving(name), TemporaryDirectory(dir=partial_folder(cache)) as folder:
        path = Path(folder, "Packages")
        download(Client(), Remote(name, url, listing.size, listing.sha256), path)
        opener = lzma.open if listing.path.endswith(".xz") else gzip.open
        with opener(path, "rt", encoding="utf-8") as lines:
            return Suite(listing.date, newest_packages(lines, names, suite))


def _package_list(mirror: Mirror, suite: str) -> PackageList:
    path = f"dists/{suite}/InRelease"
    with mirror.serving(path):
        try:
            return parse_in_release(Client().read(f"{mirror.url}/{path}").content)
        except (NotFoundError, KeyError, ValueError):
            raise StackError(
                f"{mirror} is not a Debian mirror with the suite {suite}: it has no usable {path}.",
                f"pass {WHAT_TO_PASS}, or correct debian_suites in the variant file.",
            ) from None
