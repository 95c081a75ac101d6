"""The three builders: their environments, and their command lines."""

import hashlib
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from rocm_stack.build.export import export
from rocm_stack.build.forge_mirror import forge
from rocm_stack.build.plan import Build
from rocm_stack.build.provenance import provenance
from rocm_stack.build.recipes import variant_config
from rocm_stack.build.shelf import DEFAULT_BUILDER
from rocm_stack.config.variants import Variants
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.credentials import redact_traces
from rocm_stack.system.process import Job

# For most packages, a higher level takes minutes longer for a few percent.
_ZSTD_LEVEL = 9
# Each one's program and packages. boa needs an older conda than conda-build does.
_CONDA_BUILDERS = {
    "conda-build": ("conda-build", ("conda-build=26.3", "python=3.13")),
    "boa": ("conda-mambabuild", ("boa=0.17", "python=3.12")),
}


def _zstd_level(build: Build) -> str:
    return str(build.package.rendered.get("extra", {}).get("zstd_level", _ZSTD_LEVEL))


@dataclass(frozen=True)
class RattlerBuild:
    environment: Mapping[str, str]
    runs_side_by_side = True

    def command(self, build: Build, variants: Variants, work: Path) -> list[str]:
        config = work / "variant.yaml"
        config.write_text(variant_config(build.values(variants)), encoding="utf-8")
        facts = provenance(build, variants.root, DEFAULT_BUILDER)
        return [
            *("rattler-build", "build", f"--recipe={build.package.recipe}"),
            *(f"--variant-config={config}", f"--output-dir={work}"),
            *(f"--channel={forge().channel}", *forge().options),
            *(f"--extra-meta={key}={value}" for key, value in facts.items()),
            f"--package-format=conda:{_zstd_level(build)}",
            *("--no-build-id", "--log-style=plain", "--color=never"),
        ]


@dataclass(frozen=True)
class CondaBuild:
    """Also boa, which is conda-build with another solver."""

    name: str
    program: Path
    environment: Mapping[str, str]
    # Two condas damage a package cache that they share.
    runs_side_by_side = False

    def command(self, build: Build, variants: Variants, work: Path) -> list[str]:
        export(build, variants, work / "recipe", self.name)
        return [
            *(str(self.program), str(work / "recipe"), "--no-anaconda-upload", "--no-build-id"),
            *(f"--croot={work / 'croot'}", f"--output-folder={work}"),
            *("--override-channels", f"--channel={forge().url}"),
            f"--zstd-compression-level={_zstd_level(build)}",
        ]


Builder = RattlerBuild | CondaBuild


def set_up(name: str, cache: Cache, lock: int) -> Builder:
    """The caller holds the build folder's lock."""
    if name == DEFAULT_BUILDER:
        return RattlerBuild(forge().environment)
    program, specs = _CONDA_BUILDERS[name]
    prefix = cache.root / "tools" / f"{name}-{hashlib.sha256(str(specs).encode()).hexdigest()[:12]}"
    if not (prefix / ".complete").exists():
        say(f"Creating the environment of {name} (once)")
        shutil.rmtree(prefix, ignore_errors=True)
        job = Job(
            f"Installing {name}",
            [
                *(os.environ["ROCM_STACK_CLIENT"], "create", "--yes", f"--prefix={prefix}"),
                *("--override-channels", "--channel", forge().url, *specs),
            ],
            cache.logs / f"{prefix.name}.log",
            writes_to=prefix.parent,
            environment={
                **os.environ,
                **forge().environment,
                "CONDA_PKGS_DIRS": str(cache.root / "pkgs"),
            },
            lock=lock,
        )
        try:
            job.finish()
        finally:
            redact_traces(prefix, cache.root / "pkgs")
        # The older conda-build has no option for this.
        (prefix / ".condarc").write_text("conda_build:\n  pkg_format: 2\n")
        (prefix / ".complete").touch()
    environment = {
        **forge().environment,
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "CONDA_PKGS_DIRS": str(prefix / "pkgs"),
        "CONDA_CHANNEL_PRIORITY": "strict",
        "CONDA_REGISTER_ENVS": "false",
    }
    return CondaBuild(name, prefix / "bin" / program, environment)
