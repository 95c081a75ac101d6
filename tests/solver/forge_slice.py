"""The part of conda-forge that bears on our packages, so that a solve takes no time."""

import asyncio

import rattler

from matrix_cases import DEFAULT_PYTHON
from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.build.indexing import SUBDIRS
from rocm_stack.build.recipes import name_of
from rocm_stack.system.cache import Cache

# Other names, whose packages own files that ours own too.
SAME_FILES = ("whisper.cpp", "hip", "cupy-core")
# Other names, which are part of one ROCm release.
OF_ONE_RELEASE = ("rocm-core", "rocm-smi", "roct-thunk-interface")


def forge_slice(ours):
    """Every record that collides with ours, and a stub for all else that ours depend on."""
    rivals = {record["name"] for record in ours} | {*SAME_FILES, *OF_ONE_RELEASE}
    specs = {spec for record in ours for spec in record["depends"] if name_of(spec) not in rivals}
    specs.add("pip")  # conda adds it to whatever has Python.
    specs.add(f"python {DEFAULT_PYTHON}.*")  # Beside the newest.
    real = _query(rivals | {name_of(spec) for spec in specs})
    chosen = [record for record in real if record.name.normalized in rivals]
    for spec in sorted(specs):
        if not spec.startswith("__"):
            matching = list(filter(rattler.MatchSpec(spec).matches, real))
            assert matching, f"conda-forge has no {spec}"
            chosen.append(max(matching, key=lambda record: record.version))
    return [_cut_down(record, rivals) for record in chosen]


def _query(names):
    gateway = rattler.Gateway(Cache.from_environment().rattler / "repodata")
    query = gateway.query([conda_forge()], list(SUBDIRS), sorted(names), recursive=False)
    return [record for records in asyncio.run(query) for record in records]


def _cut_down(record, rivals):
    """With fewer needs it is easier to install, so only our pins can keep it out."""
    return {
        "name": record.name.normalized,
        "version": str(record.version),
        "build": record.build,
        "build_number": record.build_number,
        "subdir": record.subdir,
        "depends": [spec for spec in record.depends if name_of(spec) in rivals],
        # Theirs against each other would hide the loss of one of ours.
        "constrains": [],
    }
