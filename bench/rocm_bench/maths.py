"""What rocm-libs-<gfx> costs to download and to load, beside Debian's same libraries."""

from collections.abc import Iterator
from functools import partial

from rocm_bench.results import Figure, Target
from rocm_bench.sizes import our_downloads
from rocm_bench.start_up import Contender, Start, compile_program
from rocm_bench.timing import in_turns, medians
from rocm_bench.workshop import Workshop
from rocm_stack.system.process import output_of

_APART = "hipblaslt"


def size(shop: Workshop) -> Iterator[Figure]:
    ours = our_downloads(shop.environment(f"rocm-libs-{shop.gfx}"))
    peer = {deb.package: deb.size / 1e6 for deb in shop.debian.maths.debs}
    details = {"packages": ours, "peer_packages": peer}
    yield Figure(
        "Maths libraries: download", "MB", sum(ours.values()), sum(peer.values()), None, details
    )
    mine, theirs = (
        sum(n for name, n in each.items() if _APART not in name) for each in (ours, peer)
    )
    yield Figure("Maths libraries without hipBLASLt: download", "MB", mine, theirs, Target(200))


def load(shop: Workshop) -> Iterator[Figure]:
    program, debian = compile_program(shop.scratch, "load_libraries"), shop.debian.maths
    ours = Contender(shop.environment(f"rocm-libs-{shop.gfx}") / "lib")
    roles = shop.debian.maths_roles
    names = [file.name for role in roles for file in ours.libraries.glob(f"lib{role}.so.?")]

    def start(contender: Contender) -> Start:
        files = (str(contender.libraries / name) for name in names)
        command = [*shop.virtual_gpu(), "--", *contender.loader, str(program), *files]
        seconds, kibibytes = output_of(command, shop.clean_variables(shop.scratch)).split()
        return Start(float(seconds), int(kibibytes) * 1024 / 1e6)

    contenders = ours, Contender(debian.libraries, debian.loader)
    # The first round reads the files into memory.
    rounds = [r[1:] for r in in_turns(1 + shop.runs, *(partial(start, c) for c in contenders))]
    name, target = f"Loading {len(names)} maths libraries", Target(1.1, of_peer=True)
    mine, theirs = ([each.seconds for each in starts] for starts in rounds)
    yield medians(f"{name}: time", "s", mine, theirs, target)
    mine, theirs = ([each.peak_megabytes for each in starts] for starts in rounds)
    yield medians(f"{name}: memory", "MB", mine, theirs, target)
