"""Which of a channel's packages can be installed, as far as our own packages decide that."""

import asyncio
import json
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import rattler
from rattler.exceptions import SolverError

from rocm_stack.build.recipes import name_of


def uninstallable(
    entries: Iterable[Path], records: Mapping[Path, Mapping[str, Any]], names: Collection[str]
) -> set[Path]:
    """Those of the entries that have no solution, if all but the named packages are to be had."""
    asked = set(entries)
    return asked - solutions(asked, records, names).keys()


def solutions(
    entries: Iterable[Path], records: Mapping[Path, Mapping[str, Any]], names: Collection[str]
) -> dict[Path, set[Path]]:
    """For each entry that can be installed, what a client takes from the channel for it.

    It takes a solver: a package of the other ROCm version can fit a spec, and yet not install.
    """
    by_name = {entry.name: entry for entry in records}

    def cut_down(record: Mapping[str, Any]) -> dict[str, Any]:
        depends = [spec for spec in record.get("depends", []) if name_of(spec) in names]
        return {**record, "depends": depends}

    async def solve_each(index: rattler.SparseRepoData) -> dict[Path, set[Path]]:
        found = {}
        for entry in entries:
            spec = "{name} =={version} {build}".format(**records[entry])
            with suppress(SolverError):
                solution = await rattler.solve_with_sparse_repodata([spec], [index])
                found[entry] = {by_name[record.file_name] for record in solution}
        return found

    packages = {entry.name: cut_down(record) for entry, record in records.items()}
    content = {
        key: {name: record for name, record in packages.items() if name.endswith(suffix)}
        for key, suffix in (("packages", ".tar.bz2"), ("packages.conda", ".conda"))
    }
    with NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(content, file)
        file.flush()
        with rattler.SparseRepoData(rattler.Channel("local"), "noarch", file.name) as index:
            return asyncio.run(solve_each(index))
