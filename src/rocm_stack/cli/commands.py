"""What each command of rocm-stack does, once its arguments are parsed."""

import argparse
import errno
import signal
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rocm_doctor.results import counted
from rocm_stack import sources
from rocm_stack.build import plan
from rocm_stack.build.shelf import Shelf
from rocm_stack.channel import filling, matrix, numbering
from rocm_stack.cli import checks
from rocm_stack.config import derived
from rocm_stack.config.row_checks import check_rows
from rocm_stack.config.variants import Variants
from rocm_stack.environment import install
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.errors import StackError, UsageError, disk_full

if TYPE_CHECKING:
    from rocm_stack.channel.remote import RemoteChannel

ROOT = Path(__file__).parents[3]
_INSTALLED_AS = ("share", "rocm-stack-tool")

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
        reuse=args.reuse,
    )


def _build(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    asked = filling.asked_for(
        variants, args.gfx, args.rocm, args.recipes, args.channel, args.python
    )
    builds = plan.with_dependencies(asked)
    shelf = Shelf(cache, args.builder, frozenset(each.key for each in asked))
    others = _channels(args.reuse)
    if args.dry_run:
        offered = {each for other in others for each in other.offers(builds, shelf)}
        for each in builds:
            state = "cached" if shelf.find(each) else "reuse " if each in offered else "build "
            print(state, each.package.name, each.package.version, each.inputs_hash)
        return
    filling.make(builds, variants, shelf, args.channel, args.debian_mirror, others)


def _channels(places: Sequence[str]) -> list["RemoteChannel"]:
    if not places:
        return []
    from rocm_stack.channel.remote import RemoteChannel  # Slow to import.

    return [RemoteChannel.read(place) for place in places]


def _export(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    from rocm_stack.build.export import export_all

    builds = filling.asked_for(variants, args.gfx, args.rocm, args.recipes, None, args.python)
    print(*export_all(builds, variants, args.folder), sep="\n")


def _matrix(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    done = {key for other in _channels(args.reuse) for key in other.builds}
    if args.since is not None:
        wanted = variants.select_matrix(args.gfx, variants.select_rocm(args.rocm))
        done |= matrix.keys_at(args.since, ROOT, wanted)
    asked = filling.asked_for(variants, args.gfx, args.rocm, (), None, args.python)
    builds = plan.with_dependencies(asked)
    shards = matrix.shards(builds, done, variants)
    print(matrix.as_json(shards) if args.json else matrix.as_text(shards))


def _publish(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    from rocm_stack.channel.publish import Options, publish

    options = Options(args.upload, args.skip_existing, args.dry_run, args.prune_to)
    new = publish(args.channel, args.destination, options)
    for entry in new:
        print(entry)
    one, many = ("would be", "would be") if args.dry_run else ("was", "were")
    say(f"{counted(len(new), f'package {one}', f'packages {many}')} published.")


def _test(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    if (args.gfx is not None or args.resume) and not args.full:
        raise UsageError("--gfx and --resume choose among the full tests.", "add --full.")
    shares = {} if args.gfx is None else variants.select_matrix(args.gfx, variants.rocm_versions)
    checks.lint(ROOT, cache)
    if args.quick:
        return checks.run_quick_tests(ROOT)
    # Built here, where progress shows; the tests then find every package in the cache.
    rocm, folder = variants.default_rocm, ROOT / "channel"
    builds = filling.plan_builds(variants, rocm, [variants.default_gfx], folder)
    filling.make(builds, variants, Shelf(cache), folder, args.debian_mirror)
    if args.full:
        return checks.run_full_tests(ROOT, cache, set[str]().union(*shares.values()), args.resume)
    return checks.run_tests(ROOT)


def _bench(args: argparse.Namespace, variants: Variants, cache: Cache) -> int:
    from rocm_bench.command import run as run_benchmarks

    return run_benchmarks(args, variants, cache)


def _audit(args: argparse.Namespace, variants: Variants, cache: Cache) -> int:
    from rocm_stack.audit import RULES, audit

    findings = audit(args.prefix)
    print("\n".join(map(str, findings)) or f"{args.prefix} has no findings.")
    for rule in sorted({finding.rule for finding in findings}):
        print(f"\n{rule}: {RULES[rule]}")
    return 1 if findings else 0


def _fetch(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    versions = variants.select_rocm(args.rocm)
    sources.fetch(variants, cache, versions, args.debian_mirror, verify=True)
    if args.export:
        sources.export_mirror(variants, cache, versions, args.export)
    say(f"The sources are in {args.export or cache.downloads}.")


def _changes(files: Iterable[Path]) -> list[str]:
    return [
        f"{'Wrote' if file.exists() else 'Removed'} {file.relative_to(ROOT)}"
        for file in dict.fromkeys(files)
    ]


def _lock(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    versions = variants.select_rocm(args.rocm)
    check_rows(variants)
    changes = sources.refresh_lock(
        variants,
        cache,
        versions,
        args.debian_mirror,
        args.llama_cpp_python,
        args.allow_lost_targets,
        args.date,
    )
    changes += _changes(derived.refresh(Variants.load(ROOT)))
    print("\n".join(changes) or "The lock is up to date.")


def _derive(args: argparse.Namespace, variants: Variants, cache: Cache) -> None:
    asked = variants.select_matrix(args.gfx, variants.select_rocm(args.rocm))
    published = _channels([] if args.published is None else [args.published])
    check_rows(variants)
    changed = derived.refresh(variants)
    for other in published:
        changed += numbering.raise_numbers(variants, other.ever_had, asked, args.channel)
    print("\n".join(_changes(changed)) or "The derived files are up to date.")


_COMMANDS: dict[str, Command] = {
    "install": _install,
    "build": _build,
    "export": _export,
    "matrix": _matrix,
    "publish": _publish,
    "test": _test,
    "bench": _bench,
    "audit": _audit,
    "fetch": _fetch,
    "lock": _lock,
    "derive": _derive,
}


def _needs_a_checkout(args: argparse.Namespace) -> bool:
    """It works on the checkout's own files, which the installed tool has only in part."""
    if args.command == "bench":
        return args.hardware is None
    return args.command in ("test", "lock", "derive")


def _explain(error: OSError, cache: Cache) -> StackError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full(error.filename2 or error.filename or cache.root)
    return StackError(
        f"{error.filename or 'A file'}: {error.strerror or error}.",
        "check that path and its permissions, and run this again.",
    )


def run(args: argparse.Namespace) -> int:
    # Every way of being told to stop then cleans up as Ctrl-C does.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    cache = Cache.from_environment()
    try:
        if _needs_a_checkout(args) and ROOT.parts[-2:] == _INSTALLED_AS:
            raise UsageError(
                f"`{args.command}` works on a checkout, and this rocm-stack was installed by pip.",
                f"clone the repository, and run scripts/rocm-stack {args.command} there.",
            )
        return _COMMANDS[args.command](args, Variants.load(ROOT), cache) or 0
    except (StackError, OSError) as error:
        failure = _explain(error, cache) if isinstance(error, OSError) else error
        say(str(failure))
        return failure.exit_code
    except KeyboardInterrupt:
        say("Interrupted. Run the same command again to go on from here.")
        return 128 + signal.SIGINT
