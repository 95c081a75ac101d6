"""The stack's packages in one environment, as their manifests describe them."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rocm_doctor.environment.conda_records import read_records
from rocm_doctor.environment.manifest import Kernels, Manifest, parse_manifest
from rocm_doctor.machinery import raise_shortage
from rocm_doctor.results import Result, reinstall
from rocm_doctor.targets import row_of

MANIFESTS = "share/rocm-stack/manifests"


class Installation(NamedTuple):
    prefix: Path  # Absolute but never resolved: its files may be links into a package cache.
    manifests: Mapping[str, Manifest]
    unreadable: Mapping[str, Result]

    def has(self, package: str) -> bool:
        """Whole or in part."""
        return package in self.manifests or package in self.unreadable

    def library(self, stem: str) -> Path | None:
        """The installed `stem`.so.N, whatever N is in this ROCm version."""
        binaries = (self.prefix / b for m in self.manifests.values() for b in m.binaries)
        return next((file for file in binaries if file.name.startswith(f"{stem}.so")), None)

    def kernels_and_parts(self) -> list[Kernels]:
        libraries = (manifest.library for manifest in self.manifests.values())
        # Extra kernels have no host package, so each target's describes them.
        found = {each.kernels.package: each.kernels for each in libraries if each and each.kernels}
        return list(found.values())

    def kernels(self) -> list[Kernels]:
        """Of each installed library that needs some, whether or not any are installed."""
        found = [kernels for kernels in self.kernels_and_parts() if not kernels.part]
        # A metapackage is worth naming only where it serves several, since it brings them all.
        served = Counter(kernels.install for kernels in found)
        return [
            kernels if served[kernels.install] > 1 else kernels._replace(install=kernels.package)
            for kernels in found
        ]

    def has_kernels(self, target: str) -> bool:
        return any(manifest.gfx == target for manifest in self.manifests.values())

    def rocm_version(self) -> str | None:
        runtime = self.manifests.get("rocr-runtime")
        return ".".join(runtime.version.split(".")[:2]) if runtime else None

    def packages_for(self, target: str | None) -> dict[str, bool]:
        """What a user names to get a target's kernels, and whether any of each are installed."""
        row, usual = row_of(target), f"rocm-{target}"
        if not target or not row.rocm:
            return {}
        if not self.kernels() or self.rocm_version() not in row.rocm:
            return {usual: self.has_kernels(target)}
        packages: dict[str, bool] = {}
        for kernels in self.kernels():
            if kernels.exist_for(target):
                name, package = f"{kernels.install}-{target}", kernels.package_for(target)
                packages[name] = packages.get(name) or package in self.manifests
        return {name: packages[name] for name in sorted(packages, key=usual.__ne__)}

    def fix_for(self, target: str) -> str | None:
        """How to get this target's kernels, unless some are installed."""
        versions, rocm = row_of(target).rocm, self.rocm_version()
        if self.has_kernels(target):
            return None
        if not versions:
            return f"none yet; no ROCm version in rocm-stack has kernels for {target}"
        if rocm and rocm not in versions:
            return (
                f"ROCm {rocm} lacks {target}, so use another environment: "
                f"conda create -n {target} rocm-{target} rocm-version={versions[-1]}"
            )
        if packages := self.packages_for(target):
            return f"conda install {' '.join(packages)}"
        titles = " or ".join(kernels.title for kernels in self.kernels())
        return f"none yet; rocm-stack has no kernels of {titles} for {target}"

    def stack_owner(self, file_name: str) -> str | None:
        for manifest in self.manifests.values():
            if any(PurePosixPath(binary).name == file_name for binary in manifest.binaries):
                return manifest.package
        return None

    def owner(self, file_name: str) -> str | None:
        """The package that ships this library, if that can be known yet."""
        recorded = (r.name for r in read_records(self.prefix) if f"lib/{file_name}" in r.files)
        return self.stack_owner(file_name) or next(recorded, None)


def read_installation(prefix: Path) -> Installation:
    manifests, unreadable = {}, {}
    for file in sorted((prefix / MANIFESTS).glob("*.json")):
        try:
            manifests[file.stem] = parse_manifest(file.read_bytes())
        except (OSError, ValueError) as error:
            raise_shortage(error)
            unreadable[file.stem] = bad_manifest(file.stem, str(error))
    installation = Installation(prefix, manifests, unreadable)
    for package in _with_files(prefix, installation.kernels()):
        if package not in manifests:
            unreadable.setdefault(package, missing_manifest(package))
    return installation


def _with_files(prefix: Path, libraries: Iterable[Kernels]) -> Iterator[str]:
    """Our packages that have left files here. After a killed install, conda has no record."""
    packages = {f"{kernels.file}.pack": kernels for kernels in libraries}
    for file in sorted(prefix.glob("lib/hip-kernels/gfx*/*.pack")):
        if file.name in packages:
            yield packages[file.name].package_for(file.parent.name)
    for script in sorted(prefix.glob("bin/.*-post-link.sh")):
        name = script.name[1:].removesuffix("-post-link.sh")
        with contextlib.suppress(OSError):
            # Without its pack, a kernel package counts as not installed.
            if "-gfx" not in name and b'/rocm-doctor" post-link' in script.read_bytes():
                yield name


def missing_manifest(package: str) -> Result:
    message = f"{package} is only partly installed: {MANIFESTS}/{package}.json is missing."
    return Result("manifest", "failed", "bad-manifest", message, reinstall(package))


def bad_manifest(package: str, reason: str) -> Result:
    message = f"{MANIFESTS}/{package}.json cannot be read: {reason}."
    return Result("manifest", "failed", "bad-manifest", message, reinstall(package))
