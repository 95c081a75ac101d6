"""What a host library registers with HIP: the kernels of each of its compilation units."""

import hashlib
import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from repack import RepackError


@dataclass(frozen=True)
class Unit:
    wrapper_address: int
    kernels: frozenset[str]


def list_units(library: Path, prefix: Path) -> list[Unit]:
    """Load the library in a child that stands in for HIP. Units come in link order."""
    command = [prefix / "libexec/hip-kernel-list", library.absolute()]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise RepackError(f"cannot list the kernels of {library.name}: {result.stderr.strip()}")
    kernels: dict[int, set[str]] = {}
    for line in result.stdout.splitlines():
        address, *names = line.split()
        kernels.setdefault(int(address, 16), set()).update(names)
    if not kernels:
        raise RepackError(f"{library.name} registers no device code")
    return [Unit(address, frozenset(kernels[address])) for address in sorted(kernels)]


def fingerprint(units: Sequence[Unit], source_id: str) -> bytes:
    """The same for every target and every compile of one source.

    `source_id` tells apart sources whose kernels have the same names.
    """
    listing = [source_id, [sorted(unit.kernels) for unit in units]]
    return hashlib.sha256(json.dumps(listing).encode()).digest()
