"""Audits freshly built packages, as installed, before they reach a channel."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import rattler
from rattler.exceptions import GatewayError, InstallerError, SolverError

from rocm_stack.audit import Finding, audit
from rocm_stack.errors import StackError, disk_full, says_disk_full


def audit_installed(name: str, channels: Sequence[str], prefix: Path, cache: Path) -> list[Finding]:
    """The builders edit files while packing them, so only an installed copy tells."""

    async def create() -> None:
        records = await rattler.solve(
            channels,
            [name],
            gateway=rattler.Gateway(cache / "repodata"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, prefix, cache / "pkgs", execute_link_scripts=False, show_progress=False
        )

    try:
        asyncio.run(create())
    except (GatewayError, InstallerError, SolverError) as error:
        if says_disk_full(str(error)):
            raise disk_full(cache) from None
        raise StackError(
            f"{name} could not be installed for its audit: {error}",
            "check the network, and run this again.",
        ) from None
    return audit(prefix, [name])


def shared_paths(files: Iterable[Path]) -> Iterator[Finding]:
    """Paths with two owners, also between packages that no build installs together."""
    owners: dict[str, str] = {}
    for file in files:
        name = file.name.rsplit("-", 2)[0]
        for entry in rattler.PathsJson.from_package_archive(file).paths:
            path = str(entry.relative_path)
            if owners.setdefault(path, name) != name:
                yield Finding("two-owners", name, path, f"also belongs to {owners[path]}")
