"""Which npm packages the web page of llama-server needs, by upstream's own lock file."""

import base64
import json
import re
from dataclasses import dataclass
from pathlib import Path

from rocm_stack.sources.vendored import texts_in

LOCK_FILE = "vendor/llama.cpp/ui/apps/chat/package-lock.json"

_PLATFORM = {"os": "linux", "cpu": "x64", "libc": "glibc"}


@dataclass(frozen=True)
class NpmPackage:
    sha512: str
    registry: str
    """The one that upstream used."""
    path: str
    """In any registry."""


def packages_in(sdist: Path) -> list[NpmPackage]:
    """Raises ValueError with the reason if the file is missing or unusable."""
    text = texts_in(sdist, [LOCK_FILE]).get(LOCK_FILE)
    if text is None:
        raise ValueError(f"it has no {LOCK_FILE}")
    return parse_packages(text)


def parse_packages(text: str) -> list[NpmPackage]:
    """Those for our platform, each once, in the order of their checksums."""
    found = {}
    try:
        for place, entry in json.loads(text)["packages"].items():
            fits = all(_allows(entry.get(key, []), ours) for key, ours in _PLATFORM.items())
            # The project itself has no place, and a bundled package is in its parent's file.
            if place and fits and not entry.get("inBundle"):
                package = _package(place, entry.get("resolved", ""), entry.get("integrity", ""))
                found[package.sha512] = package
    except (json.JSONDecodeError, AttributeError, KeyError, TypeError):
        raise ValueError(f"its {LOCK_FILE} is not a lock file of npm 7 or newer") from None
    return [found[sha512] for sha512 in sorted(found)]


def _allows(names: list[str], ours: str) -> bool:
    wanted = [name for name in names if not name.startswith("!")]
    return f"!{ours}" not in names and (not wanted or ours in wanted)


def _package(place: str, url: str, integrity: str) -> NpmPackage:
    address = re.fullmatch(r"(https?://.+?)/((?:@[^/]+/)?[^/]+/-/[^/]+\.tgz)", url)
    checksum = re.search(r"sha512-([A-Za-z0-9+/]{86}==)", integrity)
    if not address or not checksum:
        raise ValueError(f"its {LOCK_FILE} gives {place} no file in a registry, or no sha512")
    return NpmPackage(base64.b64decode(checksum[1]).hex(), address[1], address[2])
