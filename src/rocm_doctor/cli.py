"""The rocm-doctor command. A dozen link scripts start it, so it imports only what it needs."""

import argparse
import io
import json
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from rocm_doctor import __version__
from rocm_doctor.installation import MANIFESTS, Installation, read_installation
from rocm_doctor.results import EXIT_FINE, EXIT_USAGE, UsageError, distinct, exit_code, summary
from rocm_doctor.settings import (
    DEFAULT_TIMEOUT,
    TIMEOUT_VARIABLE,
    read_module,
    read_size,
    read_timeout,
)

_CHECKS = ("detect", "linkage", "files", "environment", "bindings", "matmul")
_COMMANDS = """\
checks (with no command, all of them):
  detect             list the GPUs, and the package that each needs
  linkage            check that every library resolves inside the environment
  files              compare the kernel files with their checksums
  environment        look for another ROCm, leftover variables and unusable folders
  bindings           check that `import llama_cpp` gives this stack's build
  matmul             the self-test: compute on each GPU, and copy between GPUs

other commands:
  verify             all checks and ggml's backend tests, as a JSON record of this machine
  explain            say quickly why a program gets no GPU, without starting HIP
  post-link PACKAGE  what that package's link script runs

exit codes: 0 fine, 1 a problem found, 2 bad usage, 77 the GPU check could not run
"""


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path need not be valid text.
    arguments = _parse(argv)
    # Unwinding waits for the workers to be gone.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    others = {"verify": _verify, "explain": _explain, "post-link": _post_link}
    command = others.get(arguments.command, _report)
    try:
        code = command(arguments)
        print(end="", flush=True)
    except UsageError as error:
        print(error, file=sys.stderr)
        return EXIT_USAGE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)  # Python would flush, and fail, again.
    return code


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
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
    parser.add_argument(
        "--prefix", default=sys.prefix, metavar="DIR", help="the environment (default: this one)"
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    arguments = parser.parse_intermixed_args(argv)
    if (arguments.command == "post-link") != (arguments.package is not None):
        parser.error("post-link takes one PACKAGE, and the other commands take none")
    if arguments.command in ("explain", "post-link") and (arguments.json or arguments.modules):
        parser.error(f"{arguments.command} has no --json or --import")
    if arguments.command == "verify" and arguments.modules:
        parser.error("verify has no --import")
    if arguments.command != "verify" and arguments.max_size is not None:
        parser.error("only verify takes --max-size")
    return arguments


def _report(arguments: argparse.Namespace) -> int:
    from rocm_doctor.checks import run_checks

    timeout, installation = read_timeout(arguments.timeout, os.environ), _installation(arguments)
    modules = list(dict.fromkeys(map(read_module, arguments.modules)))
    if arguments.command != "detect" and not (installation.manifests or installation.unreadable):
        raise UsageError(
            f"{installation.prefix} holds no package of the stack ({MANIFESTS} is empty).",
            "conda install rocm-<gfx>; `rocm-doctor detect` names the package",
        )
    results = run_checks(arguments.command, modules, installation, os.environ, timeout)
    if arguments.json:
        from rocm_doctor.bug_report import report

        print(json.dumps(report(results, installation, os.environ), indent=2))
    else:
        lines = map(str, distinct(results))
        print("\n".join(lines) or "No installed package has files for this check.")
        if not arguments.command:
            print(f"\n{summary(results)}")
    return exit_code(results)


def _verify(arguments: argparse.Namespace) -> int:
    from rocm_doctor.verify import verify

    timeout, max_size = read_timeout(arguments.timeout, os.environ), read_size(arguments.max_size)
    record = verify(_installation(arguments), os.environ, timeout, max_size)
    print(json.dumps(record, indent=2))
    return int(record["exit_code"])


def _explain(arguments: argparse.Namespace) -> int:
    from rocm_doctor.explain import explain
    from rocm_doctor.topology import read_gpus

    for reason in distinct(explain(_installation(arguments), read_gpus(), os.environ)):
        print(reason.cause_and_fix())
    return EXIT_FINE


def _post_link(arguments: argparse.Namespace) -> int:
    from rocm_doctor import post_link
    from rocm_doctor.installer_messages import tell_user

    mode = post_link.read_mode(os.environ)
    if mode == "off":
        return EXIT_FINE
    timeout = read_timeout(arguments.timeout, os.environ)
    results = post_link.check_package(
        _installation(arguments), arguments.package, os.environ, timeout
    )
    lines, code = post_link.verdict(arguments.package, results, mode)
    tell_user(lines, os.environ)
    return code


def _installation(arguments: argparse.Namespace) -> Installation:
    return read_installation(Path(os.path.normpath(Path(arguments.prefix).absolute())))
