"""Copies to, from and between GPUs, in sizes that HIP sends along each of its paths."""

from collections.abc import Callable, Iterable, Sequence
from itertools import permutations

from rocm_doctor.results import Result, abridged
from rocm_doctor.selftest.gpu_test import DRIVER_LOG, Bench, Device, failed
from rocm_doctor.selftest.hip import Hip
from rocm_doctor.selftest.supervisor import Reply, Request, ask_workers
from rocm_doctor.selftest.variables import ENGINES_OFF, uses_engines
from rocm_doctor.selftest.worker import Step

CHECK = "peer-copy"
# HIP copies up to 16 KiB with a shader, and more with the copy engines: through a buffer of its
# own up to 1 MiB, and then directly. Between GPUs it takes the engines only above 1 MiB.
_SIZES = SMALL, MEDIUM, LARGE = 4 << 10, 256 << 10, 5 << 20
_PAIRS_SHOWN = 6


def _step(words: str, call: Callable[..., Iterable[int]], size: int, *more: object) -> Step:
    return Step(f"copying {_shown(size)} {words}", call, (size, *more), True, "wrong_bytes")


def round_trips() -> list[Step]:
    return [_step("to the GPU and back", Hip.wrong_bytes_in_round_trip, size) for size in _SIZES]


def corruption(check: str, bench: Bench, device: Device, reply: Reply) -> Result | None:
    """In the round trips."""
    counts = zip(_SIZES, reply.facts.get("wrong_bytes", ()), strict=False)
    if not (damage := {size: wrong for size, wrong in counts if wrong}):
        return None
    where = ", ".join(f"{wrong} in {_shown(size)}" for size, wrong in damage.items())
    message = f"{device}: copies to it and back are corrupted (wrong bytes: {where})."
    engines = SMALL not in damage and uses_engines(bench.users_variables)
    return Result(check, "failed", "copy-corrupt", message, ENGINES_OFF if engines else DRIVER_LOG)


def check_peer_copies(bench: Bench, devices: Sequence[Device]) -> list[Result]:
    if len(devices) < 2:
        return []
    pairs = list(permutations(range(len(devices)), 2))
    # Peer access stays on, so it comes last.
    rounds = [(size, access) for access in (False, True) for size in (SMALL, LARGE)]
    steps = [_step("between GPUs", Hip.wrong_bytes_in_copies, *round_, pairs) for round_ in rounds]
    request = Request([bench.load("libamdhip64"), *steps], bench.variables(*devices))
    (reply,) = ask_workers([request], bench.timeout)
    subject = f"direct copies between {len(devices)} GPUs"
    fix = f"in programs that call hipMemcpyPeer, copy through the host instead; {DRIVER_LOG}"
    if reply.failure:
        return [failed(CHECK, bench, subject, reply.failure, fix)]
    cases = [(pair, size) for size, _ in rounds for pair in pairs]
    wrong = [case for case, count in zip(cases, reply.facts["wrong_bytes"], strict=True) if count]
    if not wrong:
        return [Result(CHECK, "passed", "peer-copy-ok", f"{subject} arrive intact.")]
    if all(size == LARGE for _, size in wrong) and uses_engines(bench.users_variables):
        fix = ENGINES_OFF
    faults = [
        f"from HIP device {devices[source].index} to {devices[to].index}: {_shown(size)}"
        for (source, to), size in sorted(set(wrong))
    ]
    heading = f"{subject} are corrupted. llama.cpp makes none, but other programs may:"
    message = "\n  ".join([heading, *abridged(faults, _PAIRS_SHOWN)])
    return [Result(CHECK, "failed", "peer-copy-corrupt", message, fix)]


def _shown(size: int) -> str:
    return f"{size >> 20} MiB" if size >> 20 else f"{size >> 10} KiB"
