"""Gives a package its manifest, and the post-link script that checks it."""

import hashlib
import json
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from repack import RepackError

_LINK_SCRIPT = """\
#!/bin/sh
exec "$PREFIX/bin/rocm-doctor" post-link {package}
"""


def _matching(prefix: Path, patterns: Sequence[str]) -> list[str]:
    paths = []
    for pattern in patterns:
        found = sorted(str(path.relative_to(prefix)) for path in prefix.glob(pattern))
        if not found:
            raise RepackError(f"no installed file matches {pattern}")
        paths += found
    return paths


def _describe(file: Path) -> dict[str, int | str]:
    content = file.read_bytes()
    return {
        "size": len(content),
        "sha256": hashlib.sha256(content).hexdigest(),
        # For the kernel loader, which checks the files in each process.
        "crc32": zlib.crc32(content),
    }


def add_self_test(
    prefix: Path,
    package: str,
    version: str,
    *,
    binaries: Sequence[str],
    dlopen: Sequence[str],
    files: Sequence[str],
    gfx: str | None,
    library: Mapping[str, object] | None,
) -> None:
    manifest = {
        "format": 1,
        "package": package,
        "version": version,
        "binaries": _matching(prefix, binaries),
        "dlopen": _matching(prefix, dlopen),
        "gfx": gfx,
        "library": library,
        "files": {path: _describe(prefix / path) for path in _matching(prefix, files)},
    }
    manifest_file = prefix / f"share/rocm-stack/manifests/{package}.json"
    manifest_file.parent.mkdir(parents=True, exist_ok=True)
    manifest_file.write_text(json.dumps(manifest, indent=1) + "\n")
    script = prefix / f"bin/.{package}-post-link.sh"
    script.parent.mkdir(exist_ok=True)
    script.write_text(_LINK_SCRIPT.format(package=package))
    script.chmod(0o755)
