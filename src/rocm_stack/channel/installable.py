"""Which of a channel's packages can be installed, as far as our own packages decide that."""

import asyncio
import json
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import rattler
from rattler.exceptions import SolverError

from rocm_stack.build.recipes import name_of


def uninstallable(
    entries: Iterable[Path], records: Mapping[Path, Mapping[str, Any]], names: Collection[str]
) -> set[Path]:
    """Those of the entries that have no solution, if all but the named packages are to be had.

    It takes a solver: a package of the other ROCm version can fit a spec, and yet not install.
    """

    def cut_down(record: Mapping[str, Any]) -> dict[str, Any]:
        depends = [spec for spec in record.get("depends", []) if name_of(spec) in names]
        return {**record, "depends": depends}

    async def solves(record: Mapping[str, Any], index: rattler.SparseRepoData) -> bool:
        try:
            spec = "{name} =={version} {build}".format(**record)
            await rattler.solve_with_sparse_repodata([spec], [index])
        except SolverError:
            return False
        return True

    async def failing(index: rattler.SparseRepoData) -> set[Path]:
        return {entry for entry in entries if not await solves(records[entry], index)}

    packages = {entry.name: cut_down(record) for entry, record in records.items()}
    content = {
        key: {name: record for name, record in packages.items() if name.endswith(suffix)}
        for key, suffix in (("packages", ".tar.bz2"), ("packages.conda", ".conda"))
    }
    with NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(content, file)
        file.flush()
        with rattler.SparseRepoData(rattler.Channel("local"), "noarch", file.name) as index:
            return asyncio.run(failing(index))
