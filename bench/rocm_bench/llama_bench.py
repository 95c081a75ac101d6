"""Speed as `llama-bench` reports it: on the CPU, and for those who have one, on a real GPU."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rocm_bench.results import Figure, Target
from rocm_bench.timing import in_turns, medians
from rocm_bench.workshop import Workshop
from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.environment.install import installed_records
from rocm_stack.system.errors import StackError
from rocm_stack.system.process import output_of

_PHASES = ("prompt", "generation")


@dataclass(frozen=True)
class Speeds:
    tokens_per_second: Mapping[str, float]
    """For each phase."""
    gpus: str
    backends: str


def _run(program: Path, model: Path, options: Sequence[str]) -> Speeds:
    output = output_of(
        [program, "--model", model, "--repetitions", "1", "--output", "json", *options]
    )
    try:
        tests = json.loads(output)
        speeds = {"prompt" if test["n_prompt"] else "generation": test["avg_ts"] for test in tests}
        return Speeds({p: speeds[p] for p in _PHASES}, tests[0]["gpu_info"], tests[0]["backends"])
    except (ValueError, LookupError, TypeError):
        raise StackError(
            f"{program} did not print llama-bench's results.", "name a llama-bench program."
        ) from None


def _column(runs: Sequence[Speeds], phase: str) -> list[float]:
    return [run.tokens_per_second[phase] for run in runs]


def cpu(shop: Workshop) -> Iterator[Figure]:
    peer = shop.scratch / "conda-forge"
    create = [os.environ["ROCM_STACK_CLIENT"], "create", "--yes", f"--prefix={peer}"]
    output_of(
        [*create, "--override-channels", "--channel", conda_forge(), "llama.cpp=*=cpu*"],
        os.environ | {"CONDA_PKGS_DIRS": str(shop.cache.root / "pkgs")},
    )
    options = "--n-gpu-layers", "0", "--device", "none", "--threads", str(os.process_cpu_count())
    programs = (prefix / "bin/llama-bench" for prefix in (shop.stack, peer))
    ours, theirs = in_turns(shop.runs, *(partial(_run, p, shop.model, options) for p in programs))
    for phase in _PHASES:
        yield medians(
            f"CPU {phase}",
            "tokens/s",
            _column(ours, phase),
            _column(theirs, phase),
            Target(1, of_peer=True, at_least=True),
            model=shop.model.name,
            peer_package=installed_records(peer)["llama.cpp"]["fn"],
        )


def _where(speeds: Speeds) -> str:
    return speeds.gpus or "the CPU"


def hardware(prefix: Path, others: Sequence[Path], model: Path, runs: int) -> Iterator[Figure]:
    """Each figure names the GPU that its program found, so that a fallback to the CPU shows."""
    programs, options = [prefix / "bin/llama-bench", *others], ["--n-gpu-layers", "999"]
    if not output_of([programs[0], "--list-devices"]).count("ROCm"):
        raise StackError(
            f"{prefix} has no usable GPU.", f"run {prefix / 'bin/rocm-doctor'} to see why."
        )
    ours, *theirs = in_turns(runs, *(partial(_run, each, model, options) for each in programs))
    for phase in _PHASES:
        name, speeds = f"{phase.capitalize()} on {_where(ours[0])}", _column(ours, phase)
        if not others:
            yield medians(name, "tokens/s", speeds, model=model.name)
        for program, peer in zip(others, theirs, strict=True):
            against = f"{name}, against {program} on {_where(peer[0])}"
            details = {"model": model.name, "peer_backends": peer[0].backends}
            yield medians(against, "tokens/s", speeds, _column(peer, phase), None, **details)
