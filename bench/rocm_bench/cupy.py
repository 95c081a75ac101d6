"""What cupy-<gfx> costs to download, beside CuPy's wheel with Debian's libraries."""

from collections.abc import Iterator

from rocm_bench.results import Figure, Target
from rocm_bench.sizes import our_downloads
from rocm_bench.workshop import Workshop
from rocm_stack.environment.install import installed_records
from rocm_stack.sources.lock_file import read_lock

# The wheel links to these. It also needs a compiler, which is not counted.
_ROLES = "hipblas", "hipfft", "hiprand", "hipsparse", "rocsolver", "roctx"


def size(shop: Workshop) -> Iterator[Figure]:
    prefix = shop.environment(f"cupy-{shop.gfx}")
    ours = our_downloads(prefix)
    wheels = read_lock(shop.variants.root).rocm[shop.rocm].pypi["cupy"]
    debs = shop.debian.rocm(shop.rocm, *(f"{role}_deb" for role in _ROLES)).debs
    wheel = wheels[shop.variants.default_python]
    peer = {deb.package: deb.size / 1e6 for deb in debs} | {wheel.package: wheel.size / 1e6}
    details, target = {"packages": ours, "peer_packages": peer}, Target(0.2, of_peer=True)
    yield Figure("CuPy: download", "MB", sum(ours.values()), sum(peer.values()), target, details)
    everything = sum(record["size"] for record in installed_records(prefix).values()) / 1e6
    yield Figure("CuPy with conda-forge's packages: download", "MB", everything, sum(peer.values()))
