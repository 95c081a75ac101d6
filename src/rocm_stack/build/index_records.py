"""The index records that rattler-build would give our packages, without building them.

Only run_exports of conda-forge's packages are left out.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rocm_stack.build import plan
from rocm_stack.build.export.pins import pinned
from rocm_stack.build.recipes import Package, name_of

Record = dict[str, Any]
_Kinds = Mapping[str, Sequence[str]]

# Which kinds of run_exports a package takes from each of its environments.
_DEPENDS = {"build": ["strong"], "host": ["strong", "weak"]}
_DEPENDS_OF_NOARCH = {"host": ["noarch"]}
_CONSTRAINS = {"build": ["strong_constraints"], "host": ["strong_constraints", "weak_constraints"]}


def records(packages: Sequence[Package], rocm: str) -> dict[str, Record]:
    """One ROCm version's records, by name."""
    found: dict[str, Record] = {}
    exports: dict[str, _Kinds] = {}
    for build in plan.order(packages, rocm):
        recipe, name = build.package.rendered, build.package.name
        requirements, noarch = recipe.get("requirements", {}), recipe["build"].get("noarch")
        record = found[name] = {
            "name": name,
            "version": build.package.version,
            "build": re.sub(r"h\w{7}(?=_\d+$)", f"h{build.inputs_hash}", recipe["build"]["string"]),
            "build_number": recipe["build"]["number"],
            "subdir": "noarch" if noarch else "linux-64",
            **({"noarch": noarch} if noarch else {}),
        }
        exports[name] = {
            kind: _resolved(specs, found)
            for kind, specs in requirements.get("run_exports", {}).items()
        }
        for field, section, kinds in (
            ("depends", "run", _DEPENDS_OF_NOARCH if noarch else _DEPENDS),
            ("constrains", "run_constraints", {} if noarch else _CONSTRAINS),
        ):
            own = _resolved(requirements.get(section, []), found)
            record[field] = list(dict.fromkeys([*own, *_inherited(requirements, kinds, exports)]))
    return found


def _inherited(
    requirements: Mapping[str, Any], kinds: _Kinds, exports: Mapping[str, _Kinds]
) -> list[str]:
    ignored = requirements.get("ignore_run_exports", {})
    return [
        spec
        for section in kinds
        for source in map(name_of, requirements.get(section, []))
        if source not in ignored.get("from_package", [])
        for kind in kinds[section]
        for spec in exports.get(source, {}).get(kind, [])
        if name_of(spec) not in ignored.get("by_name", [])
    ]


def _resolved(specs: Iterable[str | Mapping[str, Any]], found: Mapping[str, Record]) -> list[str]:
    return [spec if isinstance(spec, str) else _pinned(spec, found) for spec in specs]


def _pinned(spec: Mapping[str, Any], found: Mapping[str, Record]) -> str:
    """pin_subpackage and pin_compatible, with bounds such as x.x."""
    (pin,) = spec.values()
    record = found[pin["name"]]
    return pinned(pin, record["version"], record["build"])
