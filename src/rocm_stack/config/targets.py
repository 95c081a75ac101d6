"""variants/targets.yaml, the one table of gfx targets."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from rocm_stack.config.yaml_file import Item, read_item

SUPPORT_LEVELS = ("standard", "experimental", "legacy")
_TRUTH_VALUES = ("true", "false")
_FIELDS = (
    *("cards", "integrated", "asics", "machine", "rocm", "support"),
    *("driver_need", "model_tested", "virtual_ggml", "node"),
)
_NODE_NUMBERS = ("family", "device_id", "vram_mib", "simds", "arrays")
_OPTIONAL_NODE_NUMBERS = ("revision", "vgpr_kib", "dies")
_NODE_FEATURES = ("sramecc", "xnack")


@dataclass(frozen=True)
class Target:
    name: str
    cards: tuple[str, ...]
    machine: int
    rocm: tuple[str, ...]
    """The versions in variants/ that have it, oldest first."""
    support: str
    origins: Mapping[str, str]
    """By column, the other target whose code is relabelled for this one."""
    model_tested: tuple[str, ...]
    integrated: bool = False
    virtual_ggml: bool = False
    driver_need: Mapping[str, str | int] | None = None


def read_targets(
    path: Path, versions: Sequence[str], columns: Collection[str]
) -> dict[str, Target]:
    """`columns` are the origins that the libraries name."""
    file = read_item(path)
    file.require_format(1)
    file.require_keys(("format", "targets"))
    rows = file["targets"].mapping()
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
    fields = row.mapping()
    known = *_FIELDS, *columns
    for name, field in fields.items():
        if name not in known:
            raise field.error("is not a field of a target", f"choose from: {', '.join(known)}.")
    if not 0 < (machine := row["machine"].integer()) < 256:
        raise row["machine"].error("is not a byte")
    rocm = versions_in_range(row["rocm"], versions)
    require_known(row["support"], SUPPORT_LEVELS, "is no support level")
    if node := fields.get("node"):
        _check_node(node)
    if asics := fields.get("asics"):
        asics.texts()  # Only the virtual GPU reads them.
    if tested := fields.get("model_tested"):
        require_known(tested, rocm, f"does not have {row.name}")
    return Target(
        name=row.name,
        cards=row["cards"].texts(),
        machine=machine,
        rocm=rocm,
        support=row["support"].text(),
        origins={column: fields[column].text() for column in columns if column in fields},
        model_tested=tested.texts() if tested else (),
        integrated="integrated" in fields and is_true(fields["integrated"]),
        virtual_ggml="virtual_ggml" in fields and is_true(fields["virtual_ggml"]),
        driver_need=_driver_need(fields["driver_need"]) if "driver_need" in fields else None,
    )


def is_true(item: Item) -> bool:
    if item.text().lower() not in _TRUTH_VALUES:
        require_known(item, _TRUTH_VALUES, "is no truth value")
    return item.text().lower() == "true"


def _check_node(node: Item) -> None:
    """Only the virtual GPU reads it, and cannot name the line."""
    node.require_keys((*_NODE_NUMBERS, *_OPTIONAL_NODE_NUMBERS, "features"))
    for key in dict.fromkeys([*_NODE_NUMBERS, *node.mapping()]):
        if key == "features":
            require_known(node[key], _NODE_FEATURES, "is no feature")
        else:
            node[key].integer()


def _driver_need(item: Item) -> dict[str, str | int]:
    item.require_keys(("property", "at_least", "linux", "otherwise"))
    texts = {key: item[key].text() for key in ("property", "linux", "otherwise")}
    return {**texts, "at_least": item["at_least"].integer()}


def versions_in_range(item: Item, versions: Sequence[str]) -> tuple[str, ...]:
    try:
        return tuple(SpecifierSet(item.text()).filter(versions))
    except InvalidSpecifier:
        raise item.error(f'is {item.text()}, not a range such as ">=6.4" or "<7"') from None


def _check_origin(item: Item, target: Target, targets: Mapping[str, Target]) -> None:
    built = [name for name, other in targets.items() if item.name not in other.origins]
    require_known(item, built, "has no code of its own")
    for version in target.rocm:
        if version not in targets[item.text()].rocm:
            raise item.error(f"is {item.text()}, which ROCm {version} does not have")


def require_known(item: Item, known: Collection[str], otherwise: str) -> None:
    for name in item.texts():
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            guess = f" (did you mean {close[0]}?)" if close else ""
            fix = f"choose from: {', '.join(known)}." if known else "remove it."
            raise item.error(f"names {name}, which {otherwise}{guess}", fix)
