"""The index records that rattler-build gives the real recipes, with nothing to fetch or compile."""

import hashlib
import json
import os
import sys
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from ruamel.yaml import YAML

from rocm_stack.channel import repodata
from rocm_stack.config.yaml_file import read_yaml
from rocm_stack.system.cache import Cache, locked
from solver.empty_packages import write_channel
from solver.forge_slice import forge_slice
from user import run

_FIELDS = ("name", "version", "build", "build_number", "subdir", "noarch")


def built_records(builds, variants):
    """One ROCm version's records, by name. Kept in the cache, which the test processes share."""
    inputs = [sorted(build.key for build in builds), Path(__file__).read_text(), sys.prefix]
    name = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:12]
    file = Cache.from_environment().root / f"test/records/{name}.json"
    with locked(file.with_suffix(".lock"), "the recipes' records"):
        if not file.exists():
            with TemporaryDirectory() as folder:
                records = _build(builds, variants, Path(folder))
            file.with_suffix(".new").write_text(json.dumps(records))
            file.with_suffix(".new").replace(file)
    return json.loads(file.read_text())


def _build(builds, variants, folder):
    forge = write_channel(folder / "forge", forge_slice([_needs(build) for build in builds]))

    def step(build):
        """A package has more dependencies than any of them has."""
        return len(build.dependencies), build.package.recipe

    for (_, recipe), group in groupby(sorted(builds, key=step), step):
        YAML().dump(_hollow(read_yaml(recipe / "recipe.yaml")), folder / "recipe.yaml")
        config = _variant_config([build.values(variants) for build in group])
        (folder / "variant.yaml").write_text(json.dumps(config))
        run(
            *("rattler-build", "build", "--recipe", folder, "-m", folder / "variant.yaml"),
            *("--output-dir", folder / "out", "--channel", forge.as_uri()),
            *("--package-format=conda:1", "--test=skip", "--no-include-recipe"),
            env=os.environ | {"RATTLER_CACHE_DIR": str(folder / "cache")},
        )
    made = {record["name"]: record for record in repodata.records(folder / "out").values()}
    return {build.package.name: _essentials(made[build.package.name]) for build in builds}


def _needs(build):
    requirements = build.package.rendered.get("requirements", {})
    specs = [spec for kind in ("build", "host", "run") for spec in requirements.get(kind, [])]
    specs += [spec for kind in requirements.get("run_exports", {}).values() for spec in kind]
    return {"name": build.package.name, "depends": [s for s in specs if isinstance(s, str)]}


def _hollow(recipe):
    """All that decides a record stays as it was written."""
    kept = {key: recipe[key] for key in ("context", "package", "requirements") if key in recipe}
    return kept | {"build": {key: v for key, v in recipe["build"].items() if key != "script"}}


def _variant_config(rows):
    varying = [key for key in rows[0] if len({row[key] for row in rows}) > 1]
    config = {key: [row[key] for row in (rows if key in varying else rows[:1])] for key in rows[0]}
    return config | ({"zip_keys": [varying]} if varying else {})


def _essentials(record):
    pins = {field: record.get(field) or [] for field in ("depends", "constrains")}
    return {field: record[field] for field in _FIELDS if field in record} | pins
