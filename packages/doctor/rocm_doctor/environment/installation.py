"""The stack's packages in one environment, as their manifests describe them."""

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rocm_doctor.environment.conda_records import read_records
from rocm_doctor.environment.manifest import Manifest, parse_manifest
from rocm_doctor.machinery import raise_shortage
from rocm_doctor.results import Result, reinstall
from rocm_doctor.targets import kernels_fix

MANIFESTS = "share/rocm-stack/manifests"


class Installation(NamedTuple):
    prefix: Path  # Absolute but never resolved: its files may be links into a package cache.
    manifests: Mapping[str, Manifest]
    unreadable: Mapping[str, Result]

    def library(self, stem: str) -> Path | None:
        """The installed `stem`.so.N, whatever N is in this ROCm version."""
        for manifest in self.manifests.values():
            for binary in manifest.binaries:
                if PurePosixPath(binary).name.startswith(f"{stem}.so"):
                    return self.prefix / binary
        return None

    def has_kernels(self, target: str) -> bool:
        return blas_kernel_package(target) in self.manifests

    def rocm_version(self) -> str | None:
        runtime = self.manifests.get("rocr-runtime")
        return ".".join(runtime.version.split(".")[:2]) if runtime else None

    def fix_for(self, target: str) -> str | None:
        """How to get this target's kernels, unless they are installed."""
        return None if self.has_kernels(target) else kernels_fix(target, self.rocm_version())

    def lacks_ggml_kernels(self, check: str, target: str) -> list[Result]:
        """ggml has kernels of its own, in a package that rocBLAS's do not bring."""
        package = ggml_kernel_package(target)
        if "ggml" not in self.manifests or package in (*self.manifests, *self.unreadable):
            return []
        message = f"{package} is not installed, so llama.cpp cannot use {target}."
        return [Result(check, "failed", "no-ggml-kernels", message, f"conda install rocm-{target}")]

    def stack_owner(self, file_name: str) -> str | None:
        for manifest in self.manifests.values():
            if any(PurePosixPath(binary).name == file_name for binary in manifest.binaries):
                return manifest.package
        return None

    def owner(self, file_name: str) -> str | None:
        """The package that ships this library, if that can be known yet."""
        return self.stack_owner(file_name) or _recorded_owner(self.prefix, f"lib/{file_name}")


def blas_kernel_package(target: str) -> str:
    return f"rocblas-tensile-{target}"


def ggml_kernel_package(target: str) -> str:
    return f"ggml-hip-{target}"


def read_installation(prefix: Path) -> Installation:
    manifests, unreadable = {}, {}
    for file in sorted((prefix / MANIFESTS).glob("*.json")):
        try:
            manifests[file.stem] = parse_manifest(file.read_bytes())
        except (OSError, ValueError) as error:
            raise_shortage(error)
            unreadable[file.stem] = bad_manifest(file.stem, str(error))
    for package in _with_files(prefix):
        if package not in manifests:
            unreadable.setdefault(package, missing_manifest(package))
    return Installation(prefix, manifests, unreadable)


def _with_files(prefix: Path) -> Iterator[str]:
    """Our packages that have left files here. After a killed install, conda has no record."""
    for pack, package in (
        ("librocblas", blas_kernel_package),
        ("libggml-hip", ggml_kernel_package),
    ):
        for file in sorted(prefix.glob(f"lib/hip-kernels/gfx*/{pack}.pack")):
            yield package(file.parent.name)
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


def _recorded_owner(prefix: Path, path: str) -> str | None:
    return next((record.name for record in read_records(prefix) if path in record.files), None)
