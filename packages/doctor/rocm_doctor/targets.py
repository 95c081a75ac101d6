"""Which ROCm versions have packages for which targets. The data is derived from variants/."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple


class DriverNeed(NamedTuple):
    """What a target's KFD node must show, and the first Linux that does."""

    property: str
    at_least: int
    linux: str
    otherwise: str


class Row(NamedTuple):
    rocm: Sequence[str] = ()
    integrated: bool = False
    cards: Sequence[str] = ()
    origins: Mapping[str, str] = {}
    driver_need: DriverNeed | None = None


@cache
def _table() -> dict[str, Row]:
    table = json.loads(Path(__file__).with_name("targets.json").read_bytes())["targets"]
    return {
        name: Row(**row | {"driver_need": row["driver_need"] and DriverNeed(**row["driver_need"])})
        for name, row in table.items()
    }


def row_of(target: str | None) -> Row:
    return _table().get(target or "", Row())


def version_of(target: str) -> tuple[int, int, int]:
    """(9, 0, 10) for gfx90a."""
    return int(target[3:-2]), int(target[-2], 16), int(target[-1], 16)
