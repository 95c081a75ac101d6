"""The quality of ggml's hot GPU kernels: what they spill, and how many instructions they run."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from rocm_bench.kernel_metadata import Kernel, counterparts, in_library, in_pack
from rocm_bench.results import Figure, Target
from rocm_bench.traces import work_of
from rocm_bench.workshop import Workshop
from rocm_stack.system.errors import StackError

_HOT = {
    "Mat-vec": r"mul_mat_vec_",
    "Quantised matmul": r"mul_mat_q<",
    "Flash attention": r"flash_attn_(ext|tile)",
}
_PROMPT_TOKENS = 32
# Each one's options for llama-bench, and its number of tokens.
_WORKLOADS = {
    "generation": ("--n-prompt 0 --n-gen 2 --flash-attn 0", 2),
    "generation with flash attention": ("--n-prompt 0 --n-gen 2 --flash-attn 1", 2),
    "prompt": (f"--n-prompt {_PROMPT_TOKENS} --n-gen 0 --flash-attn 1", _PROMPT_TOKENS),
}


def _backend(shop: Workshop) -> Path:
    (library,) = shop.debian.llama_cpp.libraries.rglob("libggml-hip.so")
    return library


def compare_spills(
    family: str, ours: Mapping[str, Kernel], peers: Mapping[str, Kernel]
) -> Iterator[Figure]:
    hot = {name: kernel for name, kernel in ours.items() if re.match(_HOT[family], name)}
    peer = counterparts(hot, peers)
    shared = sorted(peer)
    if not shared:
        raise StackError(
            f"No kernel of {family.lower()} has the same name in Debian's ggml and in ours.",
            "compare with a snapshot of Debian from the lock's date: pass --debian-mirror.",
        )
    worse = {
        name: {"ours": asdict(hot[name]), "peer": asdict(peer[name])}
        for name in shared
        if hot[name].spilled_registers and not peer[name].spilled_registers
    }
    only_ours = {n: asdict(k) for n, k in hot.items() if n not in peer and k.spilled_registers}
    details = {"kernels": len(hot), "compared": len(shared), "spill_uncompared": only_ours}
    name = f"{family}: spill where the peer's do not, of {len(shared)}"
    yield Figure(name, "kernels", len(worse), details=details | {"worse": worse})
    for field, label, unit in (
        ("vector_registers", "vector registers", "registers"),
        ("spilled_registers", "spills", "registers"),
        ("scratch_bytes", "scratch", "bytes"),
    ):
        sums = (sum(getattr(side[name], field) for name in shared) for side in (hot, peer))
        our_mean, peer_mean = (total / len(shared) for total in sums)
        yield Figure(f"{family}: mean {label}", unit, our_mean, peer_mean)


def spills(shop: Workshop) -> Iterator[Figure]:
    ours = in_pack(shop.stack / f"lib/hip-kernels/{shop.gfx}/libggml-hip.pack")
    peer = in_library(_backend(shop), shop.gfx)
    for family in _HOT:
        yield from compare_spills(family, ours, peer)


def _per_token(
    shop: Workshop, llama_bench: Sequence[str | Path], workload: str, folder: Path | None = None
) -> dict[str, float]:
    """Millions of wave instructions, by kernel."""
    options, tokens = _WORKLOADS[workload]
    command = [*llama_bench, "--model", shop.model, *options.split()]
    work = work_of(shop, shop.gfx, command, folder)
    counts = Counter({kernel: counts["instructions"] for kernel, counts in work.items()})
    return {kernel: count / tokens / 1e6 for kernel, count in counts.most_common()}


def instructions(shop: Workshop) -> Iterator[Figure]:
    debian = shop.debian.llama_cpp
    debians_program = [*debian.loader, str(debian.folder / "usr/bin/llama-bench")]
    for workload in _WORKLOADS:
        ours = _per_token(shop, [shop.stack / "bin/llama-bench"], workload)
        peers = {
            "upstream's": _per_token(shop, shop.upstream_llama_bench, workload),
            # Its ggml looks for backends in the current folder.
            "Debian's": _per_token(shop, debians_program, workload, _backend(shop).parent),
        }
        for name, peer in peers.items():
            yield Figure(
                f"Instructions a token, {workload}, against {name}",
                "M",
                sum(ours.values()),
                sum(peer.values()),
                Target(1, of_peer=True) if name == "upstream's" else None,
                {"our_kernels": ours, "peer_kernels": peer},
            )
