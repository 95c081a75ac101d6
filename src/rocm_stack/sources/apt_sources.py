"""Finds the main Debian archive among a machine's apt sources."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from debian.deb822 import Deb822

_SUITE_ALIASES = ("oldstable", "stable", "testing", "unstable", "sid")
_DEBIAN_OWN_FILES = ("sources.list", "debian.list", "debian.sources")
_ONE_LINE = re.compile(r"\s*deb\s+(?:\[([^\]]*)\]\s*)?(\S+)\s+(\S+)(.*)")


@dataclass(frozen=True)
class Entry:
    uri: str
    suite: str
    components: tuple[str, ...]
    signed_by: str


def debian_archive(etc: Path) -> str | None:
    suites = _own_suites(_read(etc / "os-release"))
    signed, likely = [], []
    for file in (etc / "apt/sources.list", *sorted(etc.glob("apt/sources.list.d/*"))):
        parse = {".list": parse_one_line, ".sources": parse_deb822}.get(file.suffix)
        for entry in parse(_read(file)) if parse else ():
            if "main" not in entry.components or re.search("security|/updates", entry.suite):
                continue
            # Other vendors also call their suites "stable" or "bookworm", so an entry
            # that does not name Debian's keyring needs more signs than its suite.
            in_place = file.name in _DEBIAN_OWN_FILES or entry.uri.rstrip("/").endswith("/debian")
            if "debian-archive" in entry.signed_by:
                signed.append(entry.uri)
            elif not entry.signed_by and entry.suite in suites and in_place:
                likely.append(entry.uri)
    return next((url for uri in signed + likely for url in _urls(uri)), None)


def parse_one_line(text: str) -> Iterator[Entry]:
    for line in text.splitlines():
        if match := _ONE_LINE.fullmatch(line.partition("#")[0]):
            options, uri, suite, components = match.groups(default="")
            key = re.search(r"signed-by=(\S+)", options)
            yield Entry(uri, suite, tuple(components.split()), key[1] if key else "")


def parse_deb822(text: str) -> Iterator[Entry]:
    for stanza in Deb822.iter_paragraphs(text.splitlines(), use_apt_pkg=False):
        disabled = stanza.get("Enabled", "yes").lower() in ("no", "false")
        if disabled or "deb" not in stanza.get("Types", "").split():
            continue
        components = tuple(stanza.get("Components", "").split())
        for uri in stanza.get("URIs", "").split():
            for suite in stanza.get("Suites", "").split():
                yield Entry(uri, suite, components, stanza.get("Signed-By", ""))


def _own_suites(os_release: str) -> tuple[str, ...]:
    """The names that this machine's Debian release goes by; none on other systems."""
    fields = dict(re.findall(r"""(?m)^(\w+)=["']?([^"'\s]*)""", os_release))
    if fields.get("ID") != "debian":
        return ()
    return (fields.get("VERSION_CODENAME", ""), *_SUITE_ALIASES)


def _urls(uri: str) -> list[str]:
    """The URLs that we can read: no cdrom: or tor+http:, and mirror lists opened."""
    uris = [uri]
    if uri.startswith("mirror+file:"):
        uris = re.findall(r"(?m)^\s*([^#\s]\S*)", _read(Path(uri.removeprefix("mirror+file:"))))
    return [uri for uri in uris if uri.startswith(("http://", "https://", "file:"))]


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
