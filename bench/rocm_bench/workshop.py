"""What the benchmarks share. Each part is made when it is first needed, in a scratch folder."""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rocm_bench import upstream_build
from rocm_bench.debian_peer import DebianPeers
from rocm_bench.reference_model import reference_model
from rocm_bench.sdist import unpack_sdist
from rocm_stack.build import plan
from rocm_stack.build.index_records import Record
from rocm_stack.build.indexing import SUBDIRS
from rocm_stack.build.plan import Build
from rocm_stack.build.recipes import name_of
from rocm_stack.build.shelf import Shelf
from rocm_stack.channel import filling
from rocm_stack.config.variants import Variants
from rocm_stack.environment import install
from rocm_stack.system.cache import Cache

BINDINGS = "llama-cpp-python"
# One of each family with matrix cores.
MATRIX_TARGETS = "gfx1100", "gfx1151", "gfx1201", "gfx90a", "gfx942"


@dataclass
class Workshop:
    variants: Variants
    cache: Cache
    scratch: Path
    mirror: str | None
    runs: int
    more_gfx: Sequence[str]
    users_model: Path | None

    @property
    def gfx(self) -> str:
        return self.variants.default_gfx

    @property
    def rocm(self) -> str:
        return self.variants.default_rocm

    @cached_property
    def debian(self) -> DebianPeers:
        return DebianPeers(self.variants, self.cache, self.scratch / "debian", self.mirror)

    @cached_property
    def model(self) -> Path:
        if self.users_model:
            return self.users_model
        return reference_model(
            self.variants, self.cache, lambda: self.environment("llama.cpp-convert")
        )

    @cached_property
    def stack(self) -> Path:
        """What a user installs, and nothing else."""
        return self.environment(BINDINGS, f"rocm-{self.gfx}")

    def virtual_gpu(self, gfx: str | None = None) -> list[str]:
        """The start of a command line; options may follow, and then `--`."""
        return [str(self.environment("rocm-vgpu") / "bin/rocm-vgpu"), f"--gfx={gfx or self.gfx}"]

    @cached_property
    def upstream_llama_bench(self) -> list[str]:
        """The command line of upstream's default build, on Debian's own libraries."""
        folder = self.scratch / "upstream"
        sdist = unpack_sdist(self.variants, self.cache, self.rocm, folder, mirror=self.mirror)
        source = sdist / "vendor/llama.cpp"
        tools, targets = self.environment(*upstream_build.TOOLS), {self.gfx, *MATRIX_TARGETS}
        program = upstream_build.build_llama_bench(source, tools, sorted(targets), self.cache)
        return self.debian.for_ggml.command_for(program)

    def environment(self, *specs: str) -> Path:
        """With a channel of its own."""
        key = hashlib.sha256(repr(specs).encode()).hexdigest()[:12]
        prefix, folder = self.scratch / key / "env", self.scratch / key / "channel"
        if not prefix.exists():
            builds = self._builds({*map(name_of, specs), "rocm-version"})
            filling.make(builds, self.variants, Shelf(self.cache), folder, self.mirror)
            install.link(prefix, folder, [*specs, f"rocm-version={self.rocm}"], self.cache)
        return prefix

    def _builds(self, names: Collection[str]) -> list[Build]:
        variants = self.variants
        suffixes = {name.rpartition("-")[2] for name in names}
        targets = sorted(suffixes & variants.targets.keys()) or [self.gfx]
        everything = filling.plan_builds(variants, self.rocm, targets, None)
        return plan.with_dependencies(each for each in everything if each.package.name in names)

    def clean_variables(self, home: Path) -> dict[str, str]:
        """Those of a user with no settings, whose caches are in `home`."""
        home.mkdir(parents=True, exist_ok=True)
        return {"HOME": str(home), "PATH": os.defpath}


def write_index(folder: Path, records: Iterable[Record]) -> str:
    """A channel's index from the records alone. Returns the channel's URL."""
    indexes: dict[str, dict[str, Record]] = {subdir: {} for subdir in SUBDIRS}
    for record in records:
        name = record.get("fn") or "{name}-{version}-{build}.conda".format(**record)
        indexes[record["subdir"]][name] = record
    for subdir, packages in indexes.items():
        index = {
            "info": {"subdir": subdir},
            "packages": {name: r for name, r in packages.items() if not name.endswith(".conda")},
            "packages.conda": {name: r for name, r in packages.items() if name.endswith(".conda")},
        }
        (folder / subdir).mkdir(parents=True, exist_ok=True)
        (folder / subdir / "repodata.json").write_text(json.dumps(index))
    return folder.as_uri()
