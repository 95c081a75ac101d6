"""Picks packages from the text of Debian's indexes."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import chain, takewhile

from debian.deb822 import Deb822
from debian.deb822 import Release as ReleaseStanza
from debian.debian_support import Version

from rocm_stack.sources.lock_file import Deb, Suite

_TARGETS_FIELD = "X-ROCm-GPU-Architecture"
_PACKAGE_LISTS = ("main/binary-amd64/Packages.xz", "main/binary-amd64/Packages.gz")


@dataclass(frozen=True)
class PackageList:
    """What a suite's InRelease file says about its list of packages."""

    suite_names: tuple[str, ...]
    date: str
    path: str
    size: int
    sha256: str
    valid_until: datetime | None


def parse_in_release(content: bytes) -> PackageList:
    """Raises ValueError or KeyError if it is something else."""
    stanza = ReleaseStanza(content)
    date = parsedate_to_datetime(stanza["Date"]).date().isoformat()
    files = {file["name"]: file for file in stanza["SHA256"]}
    path = next((path for path in _PACKAGE_LISTS if path in files), _PACKAGE_LISTS[0])
    names = tuple(stanza[field] for field in ("Suite", "Codename") if field in stanza)
    end = parsedate_to_datetime(stanza["Valid-Until"]) if "Valid-Until" in stanza else None
    end = end and end.replace(tzinfo=end.tzinfo or UTC)
    return PackageList(names, date, path, int(files[path]["size"]), files[path]["sha256"], end)


def read_suite(lines: Iterable[str], names: Collection[str], suite: str, date: str) -> Suite:
    """A suite can list several versions of a package, in any order."""
    stanzas = sorted(_stanzas(iter(lines), names), key=lambda stanza: Version(stanza["Version"]))
    newest = {stanza["Package"]: stanza for stanza in stanzas}
    debs = {name: deb_of(stanza, suite) for name, stanza in newest.items()}
    targets = {name: stanza.get(_TARGETS_FIELD, "").split() for name, stanza in newest.items()}
    return Suite(date, debs, targets)


def deb_of(stanza: Deb822, suite: str) -> Deb:
    return Deb(
        package=stanza["Package"],
        version=stanza["Version"],
        suite=suite,
        path=stanza["Filename"],
        size=int(stanza["Size"]),
        sha256=stanza["SHA256"],
    )


def _stanzas(lines: Iterator[str], names: Collection[str]) -> Iterator[Deb822]:
    # Parsing all of sid's 70,000 stanzas to keep two would take most of the run.
    for line in lines:
        if line.startswith("Package:") and line.removeprefix("Package:").strip() in names:
            yield Deb822(list(chain([line], takewhile(str.strip, lines))))
