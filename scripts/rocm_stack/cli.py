"""The command line of rocm-stack."""

import argparse
import errno
import os
import signal
from collections.abc import Callable, Sequence
from pathlib import Path

from rocm_stack import build, checks, derived, install, plan, sources
from rocm_stack.cache import Cache
from rocm_stack.console import say
from rocm_stack.errors import StackError, disk_full
from rocm_stack.variants import Variants

ROOT = Path(__file__).parents[2]

Command = Callable[[argparse.Namespace, Variants, Cache], int | None]


def _install(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    install.install(
        variants,
        cache,
        gfx=args.gfx,
        rocm=args.rocm,
        prefix=args.prefix,
        folder=args.channel,
        specs=args.specs,
        mirror=args.debian_mirror,
    )


def _build(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    builds = []
    for rocm, gfx in variants.select_matrix(args.gfx, variants.select_rocm(args.rocm)).items():
        everything = build.plan_builds(variants, rocm, gfx, args.channel)
        builds += build.for_targets(everything, gfx, args.recipes)
    builds = plan.with_dependencies(builds)
    if args.dry_run:
        for each in builds:
            state = "cached" if cache.package_of(each.key) else "build "
            print(state, each.package.name, each.package.version, each.inputs_hash)
    else:
        build.make(builds, variants, cache, args.channel, args.debian_mirror)


def _test(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    checks.lint(ROOT)
    # Built here, where progress shows; the tests then find every package in the cache.
    rocm, folder = variants.default_rocm, ROOT / "channel"
    builds = build.plan_builds(variants, rocm, [variants.default_gfx], folder)
    build.make(builds, variants, cache, folder, args.debian_mirror)
    checks.run_tests(ROOT, args.full)


def _audit(args: argparse.Namespace, variants: Variants, cache: Cache) -> int:
    from rocm_stack.audit import RULES, audit

    findings = audit(args.prefix)
    print("\n".join(map(str, findings)) or f"{args.prefix} has no findings.")
    for rule in sorted({finding.rule for finding in findings}):
        print(f"\n{rule}: {RULES[rule]}")
    return 1 if findings else 0


def _fetch(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    sources.fetch(variants, cache, variants.select_rocm(args.rocm), args.debian_mirror, verify=True)
    say(f"The sources are in {cache.downloads}.")


def _lock(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    versions = variants.select_rocm(args.rocm)
    changes = sources.refresh_lock(
        variants, cache, versions, args.debian_mirror, args.llama_cpp_python
    )
    print("\n".join(changes) or "The lock is up to date.")


def _derive(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    changed = [str(file.relative_to(ROOT)) for file in derived.refresh(variants)]
    print("\n".join(changed) or "The derived files are up to date.")


def _detect(args: argparse.Namespace, variants: Variants, cache: Cache) -> int:
    from rocm_doctor.cli import main as doctor

    return doctor(["detect", *(["--json"] if args.json else [])])


def _folder(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the folder's name is empty")
    return Path(os.path.normpath(Path(text).expanduser().absolute()))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rocm-stack", description="Builds and installs a relocatable ROCm stack for conda."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, run: Command, summary: str, mirror: bool = True) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=run)
        if mirror:
            command.add_argument(
                "--debian-mirror", metavar="URL", help="remembered (default: apt's mirror)"
            )
        return command

    def add_variant_options(command: argparse.ArgumentParser, default_gfx: str) -> None:
        command.add_argument("--gfx", metavar="G,...", help=f"GPU targets (default: {default_gfx})")
        command.add_argument("--rocm", metavar="R", help="the ROCm version")
        command.add_argument(
            "--channel", type=_folder, default="channel", metavar="DIR", help="(default: ./channel)"
        )

    command = add("install", _install, "fetch, build, create an environment and test it")
    add_variant_options(command, "this machine's")
    command.add_argument(
        "--prefix", type=_folder, default="env", metavar="DIR", help="(default: ./env)"
    )
    command.add_argument(
        "specs", nargs="*", metavar="SPEC", help=f"(default: {' '.join(install.DEFAULT_SPECS)})"
    )

    command = add("build", _build, "build recipes, and what they need, into a channel")
    add_variant_options(command, "gfx_target in conda_build_config.yaml")
    command.add_argument("--builder", choices=["rattler-build"], default="rattler-build")
    command.add_argument("--dry-run", action="store_true", help="only say what would be built")
    command.add_argument("recipes", nargs="*", metavar="RECIPE", help="(default: all)")

    command = add("test", _test, "lint, check types, build the stack and test it")
    command.add_argument("--full", action="store_true", help="also the tests that CI leaves out")

    command = add("audit", _audit, "check an environment's linkage and relocatability", False)
    command.add_argument("prefix", type=_folder, metavar="PREFIX")

    command = add("fetch", _fetch, "download the locked sources")
    command.add_argument("--rocm", metavar="R,...", default="all", help="(default: all)")

    command = add("lock", _lock, "refresh the lock from Debian's and PyPI's indexes")
    command.add_argument("--rocm", metavar="R,...", default="all", help="(default: all)")
    command.add_argument("--llama-cpp-python", metavar="VERSION", help="(default: the newest)")

    add("derive", _derive, "rewrite the files that follow from variants/", False)

    command = add("detect", _detect, "list this machine's GPUs, and the package for each", False)
    command.add_argument("--json", action="store_true")
    return parser


def _explain(error: OSError, cache: Cache) -> StackError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full(error.filename2 or error.filename or cache.root)
    return StackError(
        f"{error.filename or 'A file'}: {error.strerror or error}.",
        "check that path and its permissions, and run this again.",
    )


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    # Every way of being told to stop then cleans up as Ctrl-C does.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    cache = Cache.from_environment()
    try:
        return args.run(args, Variants.load(ROOT), cache) or 0
    except (StackError, OSError) as error:
        failure = _explain(error, cache) if isinstance(error, OSError) else error
        say(str(failure))
        return failure.exit_code
    except KeyboardInterrupt:
        say("Interrupted. Run the same command again to go on from here.")
        return 128 + signal.SIGINT
