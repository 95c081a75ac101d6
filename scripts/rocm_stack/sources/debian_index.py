"""Picks packages from the text of Debian's indexes."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from itertools import chain, takewhile

from debian.deb822 import Deb822
from debian.deb822 import Release as ReleaseStanza
from debian.debian_support import Version

from rocm_stack.sources.lock_file import Deb

_PACKAGE_LISTS = ("main/binary-amd64/Packages.xz", "main/binary-amd64/Packages.gz")


@dataclass(frozen=True)
class PackageList:
    """What a suite's InRelease file says about its list of packages."""

    date: str
    path: str
    size: int
    sha256: str


def parse_in_release(content: bytes) -> PackageList:
    """Raises ValueError or KeyError if it is something else."""
    stanza = ReleaseStanza(content)
    date = parsedate_to_datetime(stanza["Date"]).date().isoformat()
    files = {file["name"]: file for file in stanza["SHA256"]}
    path = next((path for path in _PACKAGE_LISTS if path in files), _PACKAGE_LISTS[0])
    return PackageList(date, path, int(files[path]["size"]), files[path]["sha256"])


def newest_packages(lines: Iterable[str], names: Collection[str], suite: str) -> dict[str, Deb]:
    """A suite can list several versions of a package, in any order."""
    debs = [
        Deb(
            package=stanza["Package"],
            version=stanza["Version"],
            suite=suite,
            path=stanza["Filename"],
            size=int(stanza["Size"]),
            sha256=stanza["SHA256"],
        )
        for stanza in _stanzas(iter(lines), names)
    ]
    return {deb.package: deb for deb in sorted(debs, key=lambda deb: Version(deb.version))}


def _stanzas(lines: Iterator[str], names: Collection[str]) -> Iterator[Deb822]:
    # Parsing all of sid's 70,000 stanzas to keep two would take most of the run.
    for line in lines:
        if line.startswith("Package:") and line.removeprefix("Package:").strip() in names:
            yield Deb822(list(chain([line], takewhile(str.strip, lines))))
