"""Audits freshly built packages, as installed, before they reach a channel."""

import asyncio
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import rattler
from rattler.exceptions import GatewayError, InstallerError, SolverError
from rattler.networking import AuthenticationMiddleware, MirrorMiddleware, RetryMiddleware

from rocm_stack.audit import RULES, Finding, audit
from rocm_stack.build.forge_mirror import forge
from rocm_stack.system import archive
from rocm_stack.system.cache import Cache
from rocm_stack.system.errors import StackError, disk_full, says_disk_full


def require_clean(file: Path, siblings: Sequence[Path], cache: Cache) -> None:
    """The file lies in its builder's output folder, beside the packages that it needs."""
    name, output = file.name.rsplit("-", 2)[0], file.parents[1]
    findings = audit_installed(name, output, output / "audit", cache.rattler)
    findings += [Finding("secret", name, *leak) for leak in archive.leaks(file)]
    if findings := sorted({*findings, *shared_paths([*siblings, file])}):
        lines = "".join(f"\n  {finding}" for finding in findings)
        raise StackError(f"{name} failed its audit:{lines}", RULES[findings[0].rule])


def audit_installed(name: str, channel: Path, prefix: Path, cache: Path) -> list[Finding]:
    """The builders edit files while packing them, so only an installed copy tells."""
    # rattler takes the place of its logins only from there.
    os.environ.update(forge().environment)
    mirrors = MirrorMiddleware(forge().mirrors)
    client = rattler.Client([RetryMiddleware(), mirrors, AuthenticationMiddleware()])

    async def create() -> None:
        records = await rattler.solve(
            [channel.as_uri(), forge().channel],
            [name],
            gateway=rattler.Gateway(cache / "repodata", client=client),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records,
            prefix,
            # Not the builders': they would unpack a package anew while we link its files.
            cache / "audit-pkgs",
            execute_link_scripts=False,
            show_progress=False,
            client=client,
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
