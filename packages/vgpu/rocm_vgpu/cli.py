"""The command line of rocm-vgpu."""

import argparse
import grp
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from rocm_vgpu import faults, files, launch, machine, targets, variations
from rocm_vgpu.errors import LaunchError

_USAGE = (
    "rocm-vgpu --gfx G[,G...] [--trace FILE] [--no-execute] [--fault NAME[=GPU]] "
    "[--node [GPU:]KEY=VALUE,...] [--max-instructions N] [--wave-order ORDER] -- COMMAND..."
)
_MAX_INSTRUCTIONS = 10**9
# What the library is compiled for: x86-64-v3, as the kernel names its parts.
_PROCESSOR_FLAGS = ("avx2", "bmi2", "f16c", "fma")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LaunchError(f"{message}.", _USAGE)


def main(arguments: Sequence[str], home: Path) -> int:
    """`home` is the folder with the library and the table of targets."""
    try:
        return _run(arguments, home)
    except LaunchError as error:
        print(f"rocm-vgpu: {error}", file=sys.stderr)
        return error.exit_code


def _run(arguments: Sequence[str], home: Path) -> int:
    library, table_file = home / launch.LIBRARY, home / "targets.json"
    for path in (library, table_file):
        if not path.is_file():
            raise LaunchError(f"{path} is missing.", "conda install --force-reinstall rocm-vgpu")
    table = targets.parse_table(table_file.read_text())

    options = _parser(list(table)).parse_args(arguments)
    chosen = targets.select(",".join(options.gfx), table)
    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not command:
        raise LaunchError("there is no command to run.", _USAGE)

    _require_processor()
    asked = [faults.parse(text, len(chosen)) for text in options.fault]
    varied = [variations.parse(text, len(chosen)) for text in options.node]
    virtual = machine.Machine(
        gpus=[
            machine.Gpu(
                index, variations.applied(target, index, varied), faults.names_for(index, asked)
            )
            for index, target in enumerate(chosen)
        ],
        device_group=_device_group(),
        cpu_cores=os.cpu_count() or 1,
        memory_bytes=os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
        execute=not options.no_execute,
        max_instructions=options.max_instructions,
        wave_order=options.wave_order,
        trace=_start_trace(options.trace) if options.trace else None,
        faults=faults.names_for(None, asked),
    )
    return launch.run(command, library, files.of(virtual, table.values()))


def _parser(known: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="rocm-vgpu",
        usage=_USAGE,
        description="Runs a command, and its children, on virtual AMD GPUs.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--gfx",
        required=True,
        action="append",
        metavar="G[,G...]",
        help=f"one GPU for each name: {', '.join(known)}",
    )
    parser.add_argument(
        "--trace", type=Path, metavar="FILE", help="write one line of JSON for each dispatch"
    )
    parser.add_argument(
        "--no-execute", action="store_true", help="check and trace kernels, but do not run them"
    )
    parser.add_argument(
        "--fault",
        action="append",
        default=[],
        metavar="NAME[=GPU]",
        help="break something, on every GPU or on the one at that position in --gfx, from 0. "
        + "; ".join(f"{name}: {effect}" for name, effect in faults.EFFECTS.items()),
    )
    parser.add_argument(
        "--node",
        action="append",
        default=[],
        metavar="[GPU:]KEY=VALUE,...",
        help="present another card with the same chip, as every GPU or as the one at that "
        f"position in --gfx. The keys: {', '.join(variations.BITS)}",
    )
    parser.add_argument(
        "--max-instructions",
        type=_count,
        default=_MAX_INSTRUCTIONS,
        metavar="N",
        help="stop a kernel once one workgroup has run this many (default: %(default)s)",
    )
    parser.add_argument(
        "--wave-order",
        type=_wave_order,
        default="forward",
        metavar="ORDER",
        help="how a workgroup's waves take turns between barriers: forward (the default), reverse, "
        "or seed:N, which shuffles and interrupts them. A result that depends on it is a race",
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    return parser


def _count(text: str) -> int:
    with suppress(ValueError):
        if 0 < (count := int(text)) < 2**63:
            return count
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 2^63 - 1")


def _wave_order(text: str) -> str:
    if re.fullmatch(r"forward|reverse|seed:[0-9]{1,19}", text):
        return text
    raise argparse.ArgumentTypeError(
        f"{text!r} is not forward, reverse, or seed:N with a whole number of up to 19 digits"
    )


def _require_processor() -> None:
    flags = Path("/proc/cpuinfo").read_text().split()
    if lacking := [flag for flag in _PROCESSOR_FLAGS if flag not in flags]:
        raise LaunchError(
            f"this processor lacks {', '.join(lacking)}.", "run it on an x86-64-v3 processor"
        )


def _device_group() -> int:
    """The group that udev would give the devices on this machine."""
    for name in ("render", "video"):
        with suppress(KeyError):
            return grp.getgrnam(name).gr_gid
    return 0


def _start_trace(path: Path) -> Path:
    """Empties the file, so that an earlier run's lines cannot pass for this one's."""
    try:
        path.write_bytes(b"")
    except OSError as error:
        raise LaunchError(
            f"cannot write the trace {path}: {error.strerror}.",
            "give --trace a file in a writable folder",
        ) from error
    return path.absolute()
