"""Debian's own packages, unpacked into a folder and run from there with Debian's C library."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from rocm_bench.debian_closure import DebianLists
from rocm_bench.timing import seconds_of
from rocm_stack.config.variants import Variants
from rocm_stack.sources import variant_keys
from rocm_stack.sources.debian_archive import fetch_debs, open_list, read_suites
from rocm_stack.sources.lock_file import Deb, read_lock
from rocm_stack.sources.signatures import trusted_fingerprints
from rocm_stack.sources.store import is_cached, partial_folder, writing_to_cache
from rocm_stack.system.cache import Cache
from rocm_stack.system.errors import StackError
from rocm_stack.system.process import output_of

_LLAMA_CPP = ("llama.cpp-tools", "libggml0-backend-hip")
_LLAMA_CPP_SUITE = "sid"


@dataclass(frozen=True)
class DebianRoot:
    folder: Path
    debs: Sequence[Deb]
    archives: Sequence[Path]

    def unpack_into(self, folder: Path) -> float:
        """Returns the seconds that it took."""
        return sum(_unpack(file, folder) for file in self.archives)

    @property
    def libraries(self) -> Path:
        return self.folder / "usr/lib/x86_64-linux-gnu"

    @property
    def loader(self) -> list[str]:
        return self._loader_with(self.libraries / "llama")

    def command_for(self, program: Path) -> list[str]:
        """For a program that is not Debian's, with its own libraries beside it."""
        loader = self._loader_with(program.parent)
        for file in re.findall(r"=> (.*) \(0x", output_of([*loader, "--list", program], {})):
            if Path(file).parent not in (self.libraries, program.parent):
                raise StackError(
                    f"{program} would load {file}, which is not from Debian's packages.",
                    "report this as a fault of the benchmark.",
                )
        return [*loader, str(program)]

    def _loader_with(self, folder: Path) -> list[str]:
        """The start of a command line that takes every library from this root or that folder."""
        folders = f"{self.libraries}:{folder}"
        program = self.libraries / "ld-linux-x86-64.so.2"
        return [str(program), "--inhibit-cache", "--library-path", folders]

    @property
    def versions(self) -> dict[str, str]:
        return {deb.package: deb.version for deb in self.debs}


@dataclass
class DebianPeers:
    variants: Variants
    cache: Cache
    scratch: Path
    mirror: str | None
    _lists: dict[tuple[str, ...], tuple[DebianLists, str]] = field(default_factory=dict)
    _unpacked: set[tuple[Path, Path]] = field(default_factory=set)

    @cached_property
    def llama_cpp(self) -> DebianRoot:
        """Debian's llama.cpp with its HIP backend, as the mirror has it today."""
        return self._root("llama", [_LLAMA_CPP_SUITE], _LLAMA_CPP, ())

    @cached_property
    def rocblas(self) -> DebianRoot:
        return self.rocm(self.variants.default_rocm, "rocblas_deb")

    @cached_property
    def for_ggml(self) -> DebianRoot:
        return self.rocm(self.variants.default_rocm, "hipblas_deb", more=["libgomp1"])

    @property
    def maths_roles(self) -> list[str]:
        """Of each maths library's own package."""
        libraries = self.variants.libraries_of(self.variants.default_rocm)
        return [next(iter(each.debs)) for each in libraries if each.is_maths]

    @cached_property
    def maths(self) -> DebianRoot:
        return self.rocm(self.variants.default_rocm, *(f"{r}_deb" for r in self.maths_roles))

    def rocm(self, version: str, *keys: str, more: Sequence[str] = ()) -> DebianRoot:
        """The very packages that ours are made from, unchanged. `keys` are their variant keys."""
        values, locked = self.variants.values(version), read_lock(self.variants.root).rocm[version]
        packages = [*(values[key] for key in keys), *more]
        return self._root("rocm", variant_keys.suites(values), packages, [*locked.debs.values()])

    def _root(
        self, name: str, suites: Sequence[str], packages: Sequence[str], locked: Sequence[Deb]
    ) -> DebianRoot:
        if not shutil.which("dpkg-deb"):
            raise StackError(
                "Debian's packages are unpacked with dpkg-deb, which is not on PATH.",
                "install your distribution's dpkg package.",
            )
        with writing_to_cache(self.cache):
            lists, date = self._lists_of(*suites)
            debs = lists.closure(packages, locked)
            missing = [deb for deb in debs if not is_cached(self.cache, deb, verify=True)]
            fetch_debs(dict.fromkeys(missing, date), self.cache, self.mirror)
        files = [self.cache.downloads / deb.cached_name for deb in debs]
        folder = self.scratch / name
        folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            if (file, folder) not in self._unpacked:
                _unpack(file, folder)
                self._unpacked.add((file, folder))
        return DebianRoot(folder, debs, files)

    def _lists_of(self, *suites: str) -> tuple[DebianLists, str]:
        """With their date. Read once, so that sets which share a folder agree on each version."""
        if suites not in self._lists:
            trusted = trusted_fingerprints(self.variants.root)
            with TemporaryDirectory(dir=partial_folder(self.cache)) as name:
                folder = Path(name)
                found = read_suites(suites, (), trusted, self.cache, self.mirror, folder)
                texts = {suite: _read(*folder.glob(f"{suite}.*")) for suite in suites}
            self._lists[suites] = DebianLists(texts), found[suites[0]].date
        return self._lists[suites]


def _unpack(archive: Path, folder: Path) -> float:
    return seconds_of(["dpkg-deb", "--extract", archive, folder])


def _read(package_list: Path) -> str:
    with open_list(package_list) as file:
        return file.read()
