"""How long `micromamba create` takes, and how much of that is the self-test."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from rocm_bench.debian_peer import DebianRoot
from rocm_bench.results import Figure, Target
from rocm_bench.timing import in_turns, medians, seconds_of
from rocm_bench.workshop import BINDINGS, Workshop, write_index
from rocm_stack.build.index_records import Record
from rocm_stack.environment.install import installed_records
from rocm_stack.system.errors import StackError

# The tool environment's, whichever client the user has.
MICROMAMBA = Path(sys.prefix, "bin/micromamba")
_INDEX_FIELDS = (
    *("name", "version", "build", "build_number", "subdir", "noarch", "fn"),
    *("depends", "constrains", "size", "sha256"),
)


def local_records(shop: Workshop) -> list[Record]:
    """The environment's packages as an index has them."""
    records = installed_records(shop.stack).values()
    return [{key: record[key] for key in _INDEX_FIELDS if key in record} for record in records]


def micromamba_create(shop: Workshop, home: Path, channel: str) -> list[str]:
    """A command that keeps its environment and its package cache in `home`."""
    return [
        *(str(MICROMAMBA), "create", "--yes", "--no-rc", f"--prefix={home / 'env'}"),
        *(f"--root-prefix={home / 'root'}", "--override-channels", f"--channel={channel}"),
        *(BINDINGS, f"rocm-{shop.gfx}"),
    ]


def _local_channel(shop: Workshop) -> str:
    """The whole environment's packages, conda-forge's too, so that no network is measured."""
    folder = shop.scratch / "local-channel"
    url = write_index(folder, local_records(shop))
    for record in installed_records(shop.stack).values():
        archive = Path(record["extracted_package_dir"]).with_name(record["fn"])
        if not archive.exists():
            raise StackError(
                f"The package cache has no {record['fn']}.",
                f"delete {shop.cache.root / 'pkgs'}, and run this again.",
            )
        shutil.copyfile(archive, folder / record["subdir"] / record["fn"])
    return url


def _create(shop: Workshop, channel: str, under: Sequence[str] = (), **variables: str) -> float:
    with tempfile.TemporaryDirectory(dir=shop.scratch) as folder:
        home = Path(folder)
        command = [*under, *micromamba_create(shop, home, channel)]
        os.sync()  # Or this run waits for the disk to take the last one's files.
        return seconds_of(command, shop.clean_variables(home) | variables)


def _unpack(shop: Workshop, peer: DebianRoot) -> float:
    with tempfile.TemporaryDirectory(dir=shop.scratch) as folder:
        os.sync()
        return peer.unpack_into(Path(folder))


def create(shop: Workshop) -> Iterator[Figure]:
    peer, channel = shop.debian.llama_cpp, _local_channel(shop)
    ours, theirs = in_turns(
        shop.runs, partial(_create, shop, channel), partial(_unpack, shop, peer)
    )
    target = Target(0.25, of_peer=True)
    name = "micromamba create, against unpacking"
    yield medians(name, "s", ours, theirs, target, peer_packages=peer.versions)


def self_test(shop: Workshop) -> Iterator[Figure]:
    on_gpu = partial(_create, shop, _local_channel(shop), [*shop.virtual_gpu(), "--"])
    modes = (partial(on_gpu, ROCM_STACK_SELFTEST=mode) for mode in ("require", "off"))
    tested, untested = in_turns(shop.runs, *modes)
    added = [with_test - without for with_test, without in zip(tested, untested, strict=True)]
    yield medians("Link-time self-test", "s", added, target=Target(5), with_test=tested)
