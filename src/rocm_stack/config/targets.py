"""variants/targets.yaml, the one table of gfx targets."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NotRequired, TypedDict

from pydantic import Field

from rocm_stack.config.schema import RocmRange, Several, Truth, Whole, validate
from rocm_stack.config.yaml_file import Item, read_table

# Tables of format 1 may have these. They chose tests, which now run on every target.
_RETIRED = {"model_tested", "virtual_ggml"}


class DriverNeed(TypedDict):
    property: str
    linux: str
    otherwise: str
    at_least: Whole


class Node(TypedDict):
    """Only the virtual GPU reads it, and cannot name the line of a mistake."""

    family: Whole
    device_id: Whole
    vram_mib: Whole
    simds: Whole
    arrays: Whole
    revision: NotRequired[Whole]
    vgpr_kib: NotRequired[Whole]
    dies: NotRequired[Whole]
    features: NotRequired[Several[Literal["sramecc", "xnack"]]]


@dataclass(frozen=True, kw_only=True)
class _Row:
    cards: Several[str]
    machine: Annotated[Whole, Field(gt=0, lt=256)]
    rocm: RocmRange
    """The versions in variants/ that have it, oldest first."""
    support: Literal["standard", "experimental", "legacy"]
    asics: Several[str] = ()
    integrated: Truth = False
    stands_for: str = ""
    driver_need: DriverNeed | None = None
    node: Node | None = None


@dataclass(frozen=True, kw_only=True)
class Target(_Row):
    name: str
    origins: Mapping[str, str]
    """By column, the other target whose code is relabelled for this one."""


def read_targets(
    path: Path, versions: Sequence[str], columns: Collection[str]
) -> dict[str, Target]:
    """`columns` are the origins that the libraries name."""
    rows = read_table(path, "targets")["targets"].mapping()
    targets = {name: _target(row, versions, columns) for name, row in rows.items()}
    owners: dict[int, str] = {}
    for name, row in rows.items():
        if (owner := owners.setdefault(targets[name].machine, name)) != name:
            raise row["machine"].error(f"is already that of {owner}")
        for column in targets[name].origins:
            _check_origin(row[column], targets[name], targets)
    return targets


def _target(row: Item, versions: Sequence[str], columns: Collection[str]) -> Target:
    if not re.fullmatch(r"gfx[0-9a-f]{3,4}", row.name):
        raise row.error("is not a lower-case target name such as gfx1100")
    origins = {column: row[column].text() for column in columns if column in row.mapping()}
    beside = [*columns, *row.mapping().keys() & _RETIRED]
    return Target(name=row.name, origins=origins, **vars(validate(row, _Row, beside, versions)))


def _check_origin(item: Item, target: Target, targets: Mapping[str, Target]) -> None:
    built = [name for name, other in targets.items() if item.name not in other.origins]
    item.require_known(built, "has no code of its own")
    for version in target.rocm:
        if version not in targets[item.text()].rocm:
            raise item.error(f"is {item.text()}, which ROCm {version} does not have")
