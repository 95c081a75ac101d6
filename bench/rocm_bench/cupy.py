"""What cupy-<gfx> costs to download, beside CuPy's wheel with Debian's libraries."""

from collections.abc import Iterator

from rocm_bench.debian_peer import DebianPeers, DebianRoot
from rocm_bench.results import Figure, Target
from rocm_bench.sizes import our_downloads
from rocm_bench.workshop import Workshop
from rocm_stack.config.variants import Variants
from rocm_stack.environment.install import installed_records
from rocm_stack.sources.lock_file import PythonFile, Source, read_lock

# The wheel links to these. It also needs a compiler, which is not counted.
_ROLES = "hipblas", "hipfft", "hiprand", "hiprtc", "hipsparse", "rocsolver", "roctx"


def wheel(variants: Variants) -> PythonFile:
    release = read_lock(variants.root).rocm[variants.default_rocm]
    return release.pypi["cupy"][variants.default_python]


def debian_libraries(peers: DebianPeers, *more_roles: str) -> DebianRoot:
    return peers.rocm(peers.variants.default_rocm, *(f"{r}_deb" for r in (*_ROLES, *more_roles)))


def size(shop: Workshop) -> Iterator[Figure]:
    prefix = shop.environment(f"cupy-{shop.gfx}")
    ours = our_downloads(prefix)
    files: list[Source] = [*debian_libraries(shop.debian).debs, wheel(shop.variants)]
    peer = {file.package: file.size / 1e6 for file in files}
    details, target = {"packages": ours, "peer_packages": peer}, Target(0.2, of_peer=True)
    yield Figure("CuPy: download", "MB", sum(ours.values()), sum(peer.values()), target, details)
    everything = sum(record["size"] for record in installed_records(prefix).values()) / 1e6
    yield Figure("CuPy with conda-forge's packages: download", "MB", everything, sum(peer.values()))
