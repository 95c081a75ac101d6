"""The command line of rocm-doctor."""

import sys
from collections.abc import Sequence
from types import SimpleNamespace

from rocm_doctor import __version__
from rocm_doctor.settings import DEFAULT_SEED, DEFAULT_SHARE, DEFAULT_TIMEOUT, TIMEOUT_VARIABLE

_CHECKS = ("detect", "linkage", "files", "environment", "bindings", "matmul")
_COMMANDS = """\
checks (with no command, all of them):
  detect             list the GPUs, and the package that each needs
  linkage            check that every library resolves inside the environment
  files              compare the kernel files with their checksums
  environment        look for another ROCm, leftover variables and unusable folders
  bindings           check that `import llama_cpp` gives this stack's build
  matmul             the self-test: compute with each library on each GPU, and copy between GPUs

other commands:
  verify             all checks, and ggml's and AMD's tests, as a JSON record of this machine
  explain            say quickly why a program gets no GPU, without starting HIP
  post-link PACKAGE  what that package's link script runs

exit codes: 0 fine, 1 a problem found, 2 bad usage, 77 a check could not run
"""


def read_arguments(argv: Sequence[str]) -> SimpleNamespace:
    match argv:
        # A link script's call. argparse takes longer to start than most of their checks take.
        case ["--prefix", prefix, "post-link", name] if not name.startswith("-"):
            return SimpleNamespace(command="post-link", prefix=prefix, package=name, timeout=None)
    return _parse(argv)


def _parse(argv: Sequence[str]) -> SimpleNamespace:
    import argparse

    parser = argparse.ArgumentParser(
        prog="rocm-doctor",
        description="Check the ROCm stack in this environment.",
        epilog=_COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = (*_CHECKS, "verify", "explain", "post-link")
    parser.add_argument("command", nargs="?", choices=commands, metavar="COMMAND")
    parser.add_argument("package", nargs="?", metavar="PACKAGE", help="for post-link")
    parser.add_argument("--json", action="store_true", help="print a report to paste into a bug")
    parser.add_argument(
        "--import",
        action="append",
        default=[],
        dest="modules",
        metavar="MODULE",
        help="also test this module in one process with our libraries; may be repeated",
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        help=f"for each child process (default: ${TIMEOUT_VARIABLE}, or {DEFAULT_TIMEOUT})",
    )
    parser.add_argument(
        "--max-size", metavar="N", help="for verify: leave out ggml's cases that are larger"
    )
    for option, value, meaning in (
        ("--suite", "NAME", "run only AMD's tests of this library, or of all; may be repeated"),
        ("--routine", "PATTERN", "run only AMD's tests of these routines; may be repeated"),
    ):
        parser.add_argument(option, action="append", metavar=value, help=f"for verify: {meaning}")
    for option, meaning in (
        ("--share", f"AMD's cases to run of each routine (default: {DEFAULT_SHARE})"),
        ("--seed", f"what draws those cases, and ggml's data (default: {DEFAULT_SEED})"),
    ):
        parser.add_argument(option, metavar="N", help=f"for verify: {meaning}")
    parser.add_argument(
        "--prefix", default=sys.prefix, metavar="DIR", help="the environment (default: this one)"
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    arguments = parser.parse_intermixed_args(argv, SimpleNamespace())
    if (arguments.command == "post-link") != (arguments.package is not None):
        parser.error("post-link takes one PACKAGE, and the other commands take none")
    if arguments.command in ("explain", "post-link") and (arguments.json or arguments.modules):
        parser.error(f"{arguments.command} has no --json or --import")
    if arguments.command == "verify" and arguments.modules:
        parser.error("verify has no --import")
    for option in ("max_size", "suite", "routine", "share", "seed"):
        if arguments.command != "verify" and getattr(arguments, option) is not None:
            parser.error(f"only verify takes --{option.replace('_', '-')}")
    return arguments
