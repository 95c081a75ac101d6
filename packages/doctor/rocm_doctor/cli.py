"""The rocm-doctor command. A dozen link scripts start it, so it imports only what it needs."""

import io
import json
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

from rocm_doctor import machinery
from rocm_doctor.arguments import read_arguments
from rocm_doctor.environment.installation import MANIFESTS, Installation, read_installation
from rocm_doctor.results import (
    EXIT_FINE,
    EXIT_SKIPPED,
    EXIT_USAGE,
    UsageError,
    distinct,
    exit_code,
    summary,
)
from rocm_doctor.settings import (
    DEFAULT_SEED,
    DEFAULT_SHARE,
    read_list,
    read_module,
    read_number,
    read_size,
    read_timeout,
)


def main(argv: Sequence[str] | None = None) -> int:
    machinery.settle()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path need not be valid text.
    arguments = read_arguments(sys.argv[1:] if argv is None else argv)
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
    except machinery.ERRORS as error:
        print(machinery.gave_up("doctor", f"{type(error).__name__}: {error}."), file=sys.stderr)
        os._exit(EXIT_SKIPPED)  # It may be stdout that failed.
    return code


def _report(arguments: SimpleNamespace) -> int:
    from rocm_doctor.report.checks import run_checks

    timeout, installation = read_timeout(arguments.timeout, os.environ), _installation(arguments)
    modules = list(dict.fromkeys(map(read_module, arguments.modules)))
    if arguments.command != "detect" and not (installation.manifests or installation.unreadable):
        raise UsageError(
            f"{installation.prefix} holds no package of the stack ({MANIFESTS} is empty).",
            "conda install rocm-<gfx>; `rocm-doctor detect` names the package",
        )
    results = run_checks(arguments.command, modules, installation, os.environ, timeout)
    if arguments.json:
        from rocm_doctor.report.bug_report import report

        print(json.dumps(report(results, installation, os.environ), indent=2))
    else:
        lines = map(str, distinct(results))
        print("\n".join(lines) or "No installed package has files for this check.")
        if not arguments.command:
            print(f"\n{summary(results)}")
    return exit_code(results)


def _verify(arguments: SimpleNamespace) -> int:
    from rocm_doctor.report.verify import verify
    from rocm_doctor.upstream.check import Choice, read_suites

    timeout, max_size = read_timeout(arguments.timeout, os.environ), read_size(arguments.max_size)
    choice = Choice(
        read_number("--share", arguments.share, DEFAULT_SHARE, 1, 10_000),
        read_number("--seed", arguments.seed, DEFAULT_SEED, 0, 2**32 - 1),
        read_suites(read_list(arguments.suite)),
        read_list(arguments.routine),
    )
    record = verify(_installation(arguments), os.environ, timeout, max_size, choice)
    print(json.dumps(record, indent=2))
    return int(record["exit_code"])


def _explain(arguments: SimpleNamespace) -> int:
    from rocm_doctor.machine.topology import read_gpus
    from rocm_doctor.report.explain import explain

    for reason in distinct(explain(_installation(arguments), read_gpus(), os.environ)):
        print(reason.cause_and_fix())
    return EXIT_FINE


def _post_link(arguments: SimpleNamespace) -> int:
    from rocm_doctor.report import post_link
    from rocm_doctor.report.installer_messages import tell_user

    mode = post_link.read_mode(os.environ)
    if mode == "off":
        return EXIT_FINE
    timeout = read_timeout(arguments.timeout, os.environ)
    package = arguments.package
    results = machinery.guarded(
        "self-test",
        lambda: post_link.check_package(_installation(arguments), package, os.environ, timeout),
    )
    lines, code = post_link.verdict(package, results, mode)
    tell_user(lines, os.environ)
    return code


def _installation(arguments: SimpleNamespace) -> Installation:
    return read_installation(Path(os.path.normpath(Path(arguments.prefix).absolute())))
