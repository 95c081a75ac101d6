"""Gets indexes and packages from Debian's mirrors."""

import gzip
import lzma
import shutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO, cast

from rocm_stack.sources.debian_index import PackageList, parse_in_release, read_suite
from rocm_stack.sources.download import MismatchError, Remote, download
from rocm_stack.sources.lock_file import Deb, Suite
from rocm_stack.sources.mirror import WHAT_TO_PASS, Mirror, mirrors, remember, require_any
from rocm_stack.sources.search import Search
from rocm_stack.sources.signatures import (
    KEYRING_PACKAGE,
    KEYS_FILE,
    SignatureError,
    read_keyring,
    signed_text,
)
from rocm_stack.sources.store import partial_folder
from rocm_stack.sources.transport import Client, NotFoundError
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.errors import StackError


def fetch_debs(dates: Mapping[Deb, str], cache: Cache, debian_mirror: str | None) -> None:
    """Download the keys of `dates`, whose values are the days that they were locked."""
    search = Search(mirrors(debian_mirror, cache), cache)
    for deb, date in dates.items():
        search.fetch_deb(deb, date)


def read_suites(
    suites: Sequence[str],
    names: Collection[str],
    trusted: Collection[str],
    cache: Cache,
    debian_mirror: str | None,
    lists_to: Path | None = None,
    fall_back: bool = True,
) -> dict[str, Suite]:
    """What each suite has of the packages called `names`, as signed by a trusted key.

    The folder `lists_to` gets each suite's whole list, for `open_list`.
    """
    found = require_any(mirrors(debian_mirror, cache))
    # Another mirror may hold other versions, so one that was just named is not passed over.
    *others, last = found if fall_back and not debian_mirror else found[:1]
    for mirror in others:
        try:
            return _read_suites(mirror, suites, names, trusted, cache, lists_to)
        except StackError as error:
            say(f"{str(error).splitlines()[0]} Trying the next mirror.")
    return _read_suites(last, suites, names, trusted, cache, lists_to)


def _read_suites(
    mirror: Mirror,
    suites: Sequence[str],
    names: Collection[str],
    trusted: Collection[str],
    cache: Cache,
    lists_to: Path | None,
) -> dict[str, Suite]:
    releases = {suite: _in_release(mirror, suite) for suite in suites}
    with TemporaryDirectory(dir=partial_folder(cache)) as folder:
        scratch, wanted = Path(folder), {*names, KEYRING_PACKAGE}
        # The lists say where the keys are, so they are read first and believed later.
        found = {s: _read_suite(mirror, s, releases[s][1], wanted, scratch) for s in suites}
        keyring_deb = _fetch_keyring(mirror, found, scratch)
        for suite, (message, listing) in releases.items():
            try:
                text = signed_text(message, read_keyring(keyring_deb), trusted, scratch)
                _require_signed(listing, text, suite)
            except SignatureError as error:
                raise StackError(
                    f"The index of {suite} on {mirror} cannot be trusted: "
                    f"{error}. Nothing was changed.",
                    "pass another --debian-mirror. If Debian has a new archive key, add its "
                    f"fingerprint to {KEYS_FILE}.",
                ) from None
        if lists_to:
            for suite, (_, listing) in releases.items():
                shutil.move(_list_file(scratch, suite, listing), lists_to)
    say(f"The indexes came from {mirror}.")
    remember(mirror, cache)
    return found


def open_list(path: Path) -> TextIO:
    opener = lzma.open if path.suffix == ".xz" else gzip.open
    return cast(TextIO, opener(path, "rt", encoding="utf-8"))


def _list_file(folder: Path, suite: str, listing: PackageList) -> Path:
    return folder / f"{suite}{Path(listing.path).suffix}"


def _require_signed(listing: PackageList, signed: bytes, suite: str) -> None:
    try:
        same = parse_in_release(signed) == listing
    except (KeyError, ValueError):
        same = False
    if not same:
        raise SignatureError("its signature covers another text")
    if suite not in listing.suite_names:
        raise SignatureError(f"it is the index of {' or '.join(listing.suite_names)}")


def _fetch_keyring(mirror: Mirror, suites: Mapping[str, Suite], scratch: Path) -> Path:
    for suite in suites.values():
        if deb := suite.debs.get(KEYRING_PACKAGE):
            remote = Remote(deb.package, f"{mirror.url}/{deb.path}", deb.size, deb.sha256)
            with mirror.serving(deb.package):
                download(Client(), remote, scratch / "keyring.deb")
            return scratch / "keyring.deb"
    raise StackError(
        f"The signatures cannot be checked: {' and '.join(suites)} have no {KEYRING_PACKAGE}.",
        "add a complete suite, such as sid, to debian_suites in the variant file.",
    )


def _read_suite(
    mirror: Mirror, suite: str, listing: PackageList, names: Collection[str], scratch: Path
) -> Suite:
    name, path = f"the package list of {suite}", _list_file(scratch, suite, listing)
    url = f"{mirror.url}/dists/{suite}/{listing.path}"
    path.unlink(missing_ok=True)
    with mirror.serving(name):
        download(Client(), Remote(name, url, listing.size, listing.sha256), path)
        try:
            with open_list(path) as lines:
                found = read_suite(lines, names, suite, listing.date)
            return replace(found, valid_until=listing.valid_until)
        except (EOFError, KeyError, ValueError, gzip.BadGzipFile, lzma.LZMAError):
            raise MismatchError("it is not a list of packages") from None


def _in_release(mirror: Mirror, suite: str) -> tuple[bytes, PackageList]:
    path = f"dists/{suite}/InRelease"
    with mirror.serving(path):
        try:
            message = Client().read(f"{mirror.url}/{path}").content
            return message, parse_in_release(message)
        except (NotFoundError, KeyError, ValueError):
            raise StackError(
                f"Cannot find the suite {suite} on {mirror}: it has no usable {path}.",
                f"pass {WHAT_TO_PASS}, or correct debian_suites in the variant file.",
            ) from None
