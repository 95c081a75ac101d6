"""The Debian packages that ours are made from, unchanged, to say what a program should print."""

import os
import shutil

import pytest

from matrix_cases import VARIANTS
from repack.elf import Elf
from repack.linking import needed
from repack.symbol_versions import imports
from rocm_bench.debian_peer import DebianPeers, DebianRoot
from rocm_stack.system.cache import Cache
from rocm_stack.system.made_once import cached
from user import run


def debian_root(rocm):
    if not shutil.which("dpkg-deb"):
        pytest.skip("Debian's packages are unpacked with dpkg-deb, which this machine lacks")
    cache, values = Cache.from_environment(), VARIANTS.values(rocm)

    def make(folder):
        peers = DebianPeers(VARIANTS, cache, folder, None)
        root = peers.rocm(rocm, "rocblas_deb", "hiprtc_deb", "hiprtc_builtins_deb")
        run("dpkg-deb", "--extract", cache.downloads / values["hipblas_sha256"], root.folder)
        _stand_in_for_rocsolver(*root.libraries.glob("libhipblas.so.?"))
        # As with libamdhip64-dev, without which Debian's hipRTC finds no HIP.
        (root.libraries / "libamdhip64.so").symlink_to(*_names(root, "libamdhip64.so.?"))

    name = f"debian-{rocm}-{values['hip_sha256'][:6]}{values['rocblas_sha256'][:6]}"
    return DebianRoot(cached(cache, name, make) / "rocm", (), ())


def _names(root, pattern):
    return [file.name for file in root.libraries.glob(pattern)]


def _stand_in_for_rocsolver(hipblas):
    """It is a 629 MB download, which hipBLAS needs in order to load and no test calls."""
    soname = next((name for name in needed(hipblas) if name.startswith("librocsolver")), None)
    if soname is None:  # Not every version's hipBLAS links to it.
        return
    names = [name for name in imports(Elf.read(hipblas)) if name.startswith("rocsolver_")]
    source = "".join(f"void {name}(void) {{ __builtin_trap(); }}" for name in names)
    command = os.environ.get("CC", "cc"), "-shared", "-xc", "-", "-o", hipblas.with_name(soname)
    run(*command, input=source, stdin=None)
