"""How much a user downloads and stores."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from rocm_bench.results import Figure, Target
from rocm_bench.workshop import BINDINGS, Workshop
from rocm_stack.build.index_records import Record
from rocm_stack.environment.install import installed_records, our_records

_MB = 1e6
_RDNA4 = "gfx1201"


def _stored(files: Iterable[Path]) -> float:
    return sum(file.lstat().st_size for file in files if file.is_file(follow_symlinks=False)) / _MB


def _sizes(prefix: Path, records: Collection[Record]) -> tuple[dict[str, float], dict[str, float]]:
    """Each package's download, and its installed files."""
    downloads = {record["name"]: record["size"] / _MB for record in records}
    stored = {r["name"]: _stored(prefix / file for file in r["files"]) for r in records}
    return downloads, stored


def our_downloads(prefix: Path) -> dict[str, float]:
    return {name: record["size"] / _MB for name, record in our_records(prefix).items()}


def _total(name: str, sizes: dict[str, float], peer: float | None, limit: float | None) -> Figure:
    target = Target(limit) if limit else None
    return Figure(name, "MB", sum(sizes.values()), peer, target, {"packages": sizes})


def size(shop: Workshop) -> Iterator[Figure]:
    peer = shop.debian.llama_cpp
    peer_download = sum(deb.size for deb in peer.debs) / _MB
    peer_stored = _stored(peer.folder.rglob("*"))
    downloads, stored = _sizes(shop.stack, our_records(shop.stack).values())
    yield _total("Download", downloads, peer_download, 90)
    yield _total("Installed", stored, peer_stored, 300)
    downloads, stored = _sizes(shop.stack, installed_records(shop.stack).values())
    yield _total("Download, with conda-forge's packages", downloads, peer_download, None)
    yield _total("Installed, with conda-forge's packages", stored, peer_stored, None)


def rdna4_size(shop: Workshop) -> Iterator[Figure]:
    """It alone brings a part of hipBLASLt."""
    prefix = shop.environment(BINDINGS, f"rocm-{_RDNA4}")
    downloads, stored = _sizes(prefix, our_records(prefix).values())
    yield _total(f"With rocm-{_RDNA4}: download", downloads, None, None)
    yield _total(f"With rocm-{_RDNA4}: installed", stored, None, None)


def more_targets(shop: Workshop) -> Iterator[Figure]:
    before = installed_records(shop.stack)
    for gfx in shop.more_gfx:
        prefix = shop.environment(BINDINGS, f"rocm-{shop.gfx}", f"rocm-{gfx}")
        added = [record for name, record in installed_records(prefix).items() if name not in before]
        downloads, stored = _sizes(prefix, added)
        yield _total(f"Adding {gfx}: download", downloads, None, 35)
        yield _total(f"Adding {gfx}: installed", stored, None, 70)
