"""From the arguments of `bench` to its report and its exit code."""

import argparse
import os
from pathlib import Path

import rocm_bench
from rocm_bench import llama_bench, report
from rocm_bench.chart import as_svg
from rocm_bench.results import Outcome
from rocm_bench.workshop import Workshop
from rocm_stack.config.variants import Variants
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.errors import UsageError

MOST_RUNS = 1000


def run(args: argparse.Namespace, variants: Variants, cache: Cache) -> int:
    _check(args)
    outcomes = _beside_peers(args, variants, cache) if args.hardware is None else _on_gpu(args)
    (say if args.json else print)(report.as_table(outcomes))
    if args.json:
        print(report.as_json(outcomes))
    if args.chart:
        args.chart.write_text(as_svg([figure for each in outcomes for figure in each.figures]))
    return 0 if all(outcome.passed for outcome in outcomes) else 1


def _check(args: argparse.Namespace) -> None:
    """Now, and not after an hour of measuring."""
    if not 1 <= args.runs <= MOST_RUNS:
        raise UsageError(f"--runs is {args.runs}.", f"pass a number from 1 to {MOST_RUNS}.")
    if args.model and not _is_gguf(args.model):
        raise UsageError(f"{args.model} is not a GGUF file.", "pass a model's file to --model.")
    if args.chart and (args.chart.is_dir() or not os.access(args.chart.parent, os.W_OK)):
        raise UsageError(f"{args.chart} cannot be written.", "pass another file to --chart.")


def _is_gguf(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"GGUF"


def _beside_peers(args: argparse.Namespace, variants: Variants, cache: Cache) -> list[Outcome]:
    names = rocm_bench.chosen(args.benchmarks)
    more_gfx = variants.select_gfx(args.more_gfx, variants.default_rocm)
    if not (more_gfx := [gfx for gfx in more_gfx if gfx != variants.default_gfx]):
        raise UsageError(
            f"{variants.default_gfx} is the target that the others are added to.",
            "pass another one to --more-gfx.",
        )
    with rocm_bench.scratch_folder(cache) as scratch:
        shop = Workshop(
            variants, cache, scratch, args.debian_mirror, args.runs, more_gfx, args.model
        )
        return [rocm_bench.outcome_of(name, rocm_bench.BENCHMARKS[name](shop)) for name in names]


def _on_gpu(args: argparse.Namespace) -> list[Outcome]:
    if args.benchmarks or args.chart:
        raise UsageError(
            "--hardware has no other benchmarks and no chart.", "run those in another command."
        )
    if not args.model:
        raise UsageError("--hardware needs a model.", "pass --model with a GGUF file.")
    if not (args.prefix / "bin/llama-bench").is_file():
        raise UsageError(
            f"{args.prefix} has no llama-bench.", "run `rocm-stack install`, or pass --prefix."
        )
    for program in args.hardware:
        if not (program.is_file() and os.access(program, os.X_OK)):
            raise UsageError(f"{program} is not a program.", "pass the path of a llama-bench.")
    figures = llama_bench.hardware(args.prefix, args.hardware, args.model, args.runs)
    return [rocm_bench.outcome_of("hardware", figures)]
