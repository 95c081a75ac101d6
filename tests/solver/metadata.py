"""The index records that rattler-build would give our packages, without building them.

Only run_exports of conda-forge's packages are left out.
"""

import re
from dataclasses import replace

from rocm_stack import plan
from rocm_stack.export.pins import pinned


def name_of(spec):
    return re.split(r"[ =<>!~\[]", spec)[0]


def records(packages, rocm):
    """One ROCm version's records, by name."""
    found, exports = {}, {}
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


def with_build_number(packages, number):
    """As if conda_build_config.yaml had this build number."""

    def renumbered(package):
        build = package.rendered["build"]
        string = re.sub(r"\d+$", str(number), build["string"])
        return replace(
            package,
            variant={**package.variant, "build_number": str(number)},
            rendered={**package.rendered, "build": {**build, "number": number, "string": string}},
        )

    return [renumbered(package) for package in packages]


# Which kinds of run_exports a package takes from each of its environments.
_DEPENDS = {"build": ["strong"], "host": ["strong", "weak"]}
_DEPENDS_OF_NOARCH = {"host": ["noarch"]}
_CONSTRAINS = {"build": ["strong_constraints"], "host": ["strong_constraints", "weak_constraints"]}


def _inherited(requirements, kinds, exports):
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


def _resolved(specs, found):
    return [spec if isinstance(spec, str) else _pinned(*spec.values(), found) for spec in specs]


def _pinned(pin, found):
    """pin_subpackage and pin_compatible, with bounds such as x.x."""
    record = found[pin["name"]]
    return pinned(pin, record["version"], record["build"])
