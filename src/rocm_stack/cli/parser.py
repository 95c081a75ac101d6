"""The command line of rocm-stack. For detect it imports only the standard library, to be quick."""

import argparse
import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NoReturn

from rocm_stack.system.credentials import redact

_BUILDERS = ["rattler-build", "conda-build", "boa"]
_DEFAULT_SPECS = ["llama-cpp-python", "llama-cpp-python-server"]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """It quotes the arguments that it does not know."""
        super().error(redact(message))


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a date such as 2026-10-30") from None


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    if "://" in text:
        raise argparse.ArgumentTypeError("it takes a path, not a URL")
    try:
        return Path(os.path.normpath(Path(text).expanduser().absolute()))
    except RuntimeError:
        raise argparse.ArgumentTypeError(f"there is no home folder for '{text}'") from None


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="rocm-stack", description="Builds and installs a relocatable ROCm stack for conda."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str, mirror: bool = True) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        if mirror:
            command.add_argument(
                "--debian-mirror", metavar="URL", help="tried first, and remembered"
            )
        return command

    def add_variant_options(command: argparse.ArgumentParser, default_gfx: str) -> None:
        command.add_argument("--gfx", metavar="G,...", help=f"GPU targets (default: {default_gfx})")
        command.add_argument("--rocm", metavar="R", help="the ROCm version")

    def add_python_option(command: argparse.ArgumentParser, default: str | None = None) -> None:
        shown = default or "python_version in conda_build_config.yaml"
        meaning = f"for CuPy and HIP Python (default: {shown})"
        command.add_argument("--python", metavar="P,...", default=default, help=meaning)

    def add_channel_option(command: argparse.ArgumentParser) -> None:
        command.add_argument(
            "--channel", type=_path, default="channel", metavar="DIR", help="(default: ./channel)"
        )

    def add_reuse_option(command: argparse.ArgumentParser, meaning: str) -> None:
        command.add_argument(
            "--reuse", action="append", default=[], metavar="CHANNEL", help=f"{meaning}; may repeat"
        )

    command = add("install", "fetch, build, create an environment and test it")
    add_variant_options(command, "this machine's")
    add_channel_option(command)
    add_reuse_option(command, "take finished builds from here, or `none`, not published_channel")
    command.add_argument(
        "--prefix", type=_path, default="env", metavar="DIR", help="(default: ./env)"
    )
    command.add_argument(
        "specs",
        nargs="*",
        metavar="SPEC",
        default=_DEFAULT_SPECS,
        help=f"(default: {' '.join(_DEFAULT_SPECS)})",
    )

    command = add("build", "build recipes, and what they need, into a channel")
    add_variant_options(command, "gfx_target in conda_build_config.yaml")
    add_python_option(command)
    add_channel_option(command)
    command.add_argument("--builder", choices=_BUILDERS, default=_BUILDERS[0], type=str.lower)
    add_reuse_option(command, "take finished builds from this folder or URL")
    command.add_argument("--dry-run", action="store_true", help="only say what would be built")
    command.add_argument("recipes", nargs="*", metavar="RECIPE", help="(default: all)")

    command = add("export", "write meta.yaml recipes, for conda-build and boa", False)
    add_variant_options(command, "gfx_target in conda_build_config.yaml")
    add_python_option(command)
    command.add_argument("folder", type=_path, metavar="DIR", help="a new or empty folder")
    command.add_argument("recipes", nargs="*", metavar="RECIPE", help="(default: all)")

    command = add("matrix", "print the builds that a change affects, as shards", False)
    add_variant_options(command, "all")
    add_python_option(command, "all")
    command.set_defaults(gfx="all", rocm="all")
    command.add_argument("--since", metavar="COMMIT", help="leave out the builds of this commit")
    add_reuse_option(command, "leave out the builds in this folder or at this URL")
    command.add_argument("--json", action="store_true", help="print them as versioned JSON")

    command = add("publish", "add a channel's packages to a published channel", False)
    add_channel_option(command)
    command.add_argument("destination", metavar="DESTINATION", help="a folder, or a service's URL")
    command.add_argument(
        "--upload",
        metavar="'UPLOADER OPTIONS'",
        help="for a service: what `rattler-build upload` takes",
    )
    command.add_argument(
        "--skip-existing", action="store_true", help="keep published files that differ from ours"
    )
    command.add_argument(
        "--prune-to", metavar="SIZE", help="withdraw old builds until it fits, such as 900MB"
    )
    command.add_argument("--dry-run", action="store_true", help="only say what would be published")

    command = add("test", "lint, check types, build the stack and test it")
    depth = command.add_mutually_exclusive_group()
    depth.add_argument("--quick", action="store_true", help="only what needs no built package")
    depth.add_argument("--full", action="store_true", help="also the tests that CI leaves out")
    command.add_argument("--gfx", metavar="G,...", help="for --full: the targets (default: all)")
    command.add_argument("--resume", action="store_true", help="for --full: skip what has passed")

    command = add("bench", "measure the stack beside its peers")
    command.add_argument("benchmarks", nargs="*", metavar="BENCHMARK", help="(default: all)")
    command.add_argument("--json", action="store_true", help="print JSON; the table goes to stderr")
    command.add_argument("--chart", type=_path, metavar="FILE", help="draw the figures as SVG")
    command.add_argument("--runs", type=int, default=7, metavar="N", help="(default: 7)")
    command.add_argument("--model", type=_path, metavar="GGUF", help="(default: SmolLM2-135M)")
    command.add_argument(
        "--more-gfx", default="gfx1030", metavar="G,...", help="for more-targets (default: gfx1030)"
    )
    command.add_argument(
        "--hardware",
        nargs="*",
        type=_path,
        metavar="LLAMA_BENCH",
        help="only run llama-bench on this machine's GPU: ours, beside these",
    )
    command.add_argument(
        "--prefix", type=_path, default="env", metavar="DIR", help="for --hardware (default: ./env)"
    )

    command = add("audit", "check an environment's linkage and relocatability", False)
    command.add_argument("prefix", type=_path, metavar="PREFIX")

    command = add("fetch", "download the locked sources")
    command.add_argument("--rocm", metavar="R,...", default="all", help="(default: all)")
    command.add_argument(
        "--export", type=_path, metavar="DIR", help="also write them as a folder that is a mirror"
    )

    command = add("lock", "refresh the lock from Debian's and PyPI's indexes")
    command.add_argument("--rocm", metavar="R,...", default="all", help="(default: all)")
    command.add_argument("--llama-cpp-python", metavar="VERSION", help="(default: the newest)")
    command.add_argument(
        "--date", type=_date, metavar="YYYY-MM-DD", help="for a snapshot: the day that it shows"
    )
    command.add_argument(
        "--allow-lost-targets", action="store_true", help="even if a library has dropped a target"
    )

    command = add("derive", "rewrite the files that follow from variants/", False)
    command.add_argument(
        "--published",
        metavar="CHANNEL",
        help="also raise the numbers of changed builds, for `build` with the options below",
    )
    add_variant_options(command, "gfx_target in conda_build_config.yaml")
    add_channel_option(command)

    command = add("detect", "list this machine's GPUs, and the package for each", False)
    command.add_argument("--json", action="store_true", help="print a versioned JSON report")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    if args.command == "detect":
        from rocm_doctor.cli import main as doctor

        return doctor(["detect", *(["--json"] if args.json else [])])
    from rocm_stack.cli.commands import run

    return run(args)
