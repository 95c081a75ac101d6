"""The install command: from recipes to a tested environment."""

import hashlib
import json
import os
import subprocess
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocm_doctor.machine.host import read_host
from rocm_doctor.machine.topology import read_gpus
from rocm_doctor.report import post_link
from rocm_doctor.results import EXIT_SKIPPED
from rocm_doctor.results import UsageError as DoctorUsageError
from rocm_stack.build import plan
from rocm_stack.build.forge_mirror import forge
from rocm_stack.build.shelf import Shelf
from rocm_stack.channel import filling, repodata
from rocm_stack.config.variants import Variants
from rocm_stack.environment import machine
from rocm_stack.environment.kernels import kernel_packages, require_packages, targets_in
from rocm_stack.environment.pythons import choose_python, require_python
from rocm_stack.system.cache import Cache, locked
from rocm_stack.system.console import say
from rocm_stack.system.credentials import redact_traces
from rocm_stack.system.errors import StackError, UsageError
from rocm_stack.system.process import Job

if TYPE_CHECKING:
    from rocm_stack.channel.remote import RemoteChannel


def install(
    variants: Variants,
    cache: Cache,
    *,
    gfx: str | None,
    rocm: str | None,
    prefix: Path,
    folder: Path,
    specs: Sequence[str],
    mirror: str | None,
    reuse: Sequence[str],
) -> None:
    _check_prefix(prefix, folder, cache)
    mode, installed = _self_test_mode(), installed_records(prefix)
    names = {_spec_name(spec) for spec in specs}
    version, targets = _choose(variants, rocm, gfx, installed, names)
    require_packages(variants, version, names)

    # What the environment already has of ours moves with the rest, so that it stays consistent.
    python = choose_python(variants, specs, installed)
    everything = filling.plan_builds(variants, version, targets, folder, [python] if python else [])

    def builds_of(packages: Collection[str]) -> list[plan.Build]:
        return plan.with_dependencies(b for b in everything if b.package.name in packages)

    wanted = {build.package.name for build in builds_of({*names, *installed})}
    if not python:
        require_python(variants, wanted)
    kernels = [
        name for name in kernel_packages(variants, version, targets, wanted) if name not in names
    ]
    specs, names = [*specs, *kernels], {*names, *kernels}
    builds = builds_of({*names, *installed})
    shelf = Shelf(cache)
    others = _channels_to_reuse(variants, reuse) if shelf.missing(builds) else []
    filling.make(builds, variants, shelf, folder, mirror, others)
    offered = repodata.builds(folder)
    for record in (offered[each.key] for each in builds):
        name = record["name"]
        moves = name in installed and installed[name]["build"] != record["build"]
        if moves or _has_a_rival(record, offered.values()):
            specs.append("{name}={version}={build}".format(**record))
    specs.append(f"rocm-version={version}")
    if "python" not in {*names, *installed} and any("python" in b.package.brings for b in builds):
        only_ours = names <= {build.package.name for build in builds}
        _link_with_python(variants.default_python, prefix, folder, specs, cache, only_ours)
    else:
        link(prefix, folder, specs, cache)
    _self_test(prefix, mode)


def _link_with_python(
    python: str, prefix: Path, folder: Path, specs: Sequence[str], cache: Cache, only_ours: bool
) -> None:
    try:
        link(prefix, folder, [*specs, f"python={python}"], cache)
    except StackError:
        if only_ours:
            raise
        # The user's packages may need another, which only the client's solver can tell.
        say(f"That failed with Python {python}, so the solver may now choose any.")
        link(prefix, folder, specs, cache)


def _channels_to_reuse(variants: Variants, typed: Sequence[str]) -> list["RemoteChannel"]:
    from rocm_stack.channel.remote import RemoteChannel  # Slow to import.

    places = (place.strip() for place in typed or [variants.published_channel])
    wanted = (place for place in places if place.lower() not in ("", "none", "off"))
    return list(filter(None, map(RemoteChannel.read_if_there, wanted)))


def _has_a_rival(record: repodata.Record, records: Iterable[repodata.Record]) -> bool:
    """A folder that keeps older builds may have one that the solver likes as well, or better."""

    def slot(each: repodata.Record) -> object:
        file = repodata.FileName.parse("{name}-{version}-{build}.conda".format(**each))
        return file and file.slot

    return any(other != record and slot(other) == slot(record) for other in records)


def _check_prefix(prefix: Path, folder: Path, cache: Cache) -> None:
    if folder.is_relative_to(prefix) or cache.root.is_relative_to(prefix):
        raise UsageError(f"{prefix} would hold the channel or the cache.", "pass another --prefix.")
    if not prefix.exists() or (prefix / "conda-meta/history").is_file():
        return
    if not prefix.is_dir() or any(path.name != "conda-meta" for path in prefix.iterdir()):
        raise UsageError(
            f"{prefix} holds other files and is not a conda environment.",
            "pass a new or empty folder as --prefix. Nothing was changed.",
        )


def installed_records(prefix: Path) -> dict[str, dict[str, Any]]:
    records = {}
    for file in prefix.glob("conda-meta/*.json"):
        try:
            record = json.loads(file.read_bytes())
            records[record["name"]] = record
        except (ValueError, KeyError):
            raise StackError(
                f"{file} is damaged.", "delete that file, and run this again."
            ) from None
    return records


def our_records(prefix: Path) -> dict[str, dict[str, Any]]:
    records = installed_records(prefix).items()
    return {name: record for name, record in records if repodata.FileName.parse(record["fn"])}


def _choose(
    variants: Variants,
    rocm: str | None,
    gfx: str | None,
    installed: Mapping[str, Mapping[str, str]],
    names: Collection[str],
) -> tuple[str, list[str]]:
    """The ROCm version, and the targets: those installed and asked for, else this machine's."""
    rocm = rocm or installed.get("rocm-version", {}).get("version")
    version, *others = variants.select_rocm(rocm)
    if others:
        raise UsageError("An environment holds one ROCm version.", "pass only one to --rocm.")
    targets = targets_in(variants, {*installed, *names})
    if gfx is not None:
        targets = [*variants.select_gfx(gfx, version), *targets]
    elif not targets:
        choice = machine.choose(variants, version if rocm else None, read_gpus(), read_host())
        say("\n".join(choice.notes))
        version, targets = choice.rocm, choice.targets
    return version, variants.select_gfx(",".join(targets), version)


def _spec_name(spec: str) -> str:
    from rattler import MatchSpec
    from rattler.exceptions import InvalidMatchSpecError

    try:
        if not spec.startswith("-"):
            return str(MatchSpec(spec).name.normalized)
    except InvalidMatchSpecError:
        pass
    raise UsageError(f"'{spec}' is not a package spec.", "write it like numpy or python=3.12.")


def _key(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:12]


def _channel_url(folder: Path, cache: Cache) -> str:
    if "%" not in folder.as_uri():
        return folder.as_uri()
    # mamba cannot take a channel whose path has brackets, however they are written.
    alias = cache.root / "channels" / _key(folder)
    if not alias.is_symlink():
        alias.parent.mkdir(exist_ok=True)
        alias.symlink_to(folder)
    return alias.as_uri()


def link(prefix: Path, folder: Path, specs: Sequence[str], cache: Cache) -> None:
    say(f"Installing into {prefix}")
    with (
        locked(cache.root / "install.lock", "the package cache") as lock,
        locked(folder / ".lock", str(folder)),
    ):
        # With this it is an environment, so that an interrupted install can go on.
        (prefix / "conda-meta").mkdir(parents=True, exist_ok=True)
        (prefix / "conda-meta/history").touch()
        client = Path(os.environ["ROCM_STACK_CLIENT"])
        command = [
            *(str(client), "install", "--yes", f"--prefix={prefix}"),
            # mamba would settle a conflict by removing packages.
            *(["--no-allow-uninstall"] if "mamba" in client.name else []),
            *("--override-channels", "--strict-channel-priority"),
            *("--channel", _channel_url(folder, cache), "--channel", forge().url),
            *specs,
        ]
        # mamba ignores a failed link script, so the whole environment is tested afterwards.
        overrides = {"CONDA_PKGS_DIRS": str(cache.root / "pkgs"), "ROCM_STACK_SELFTEST": "off"}
        job = Job(
            "Installing",
            command,
            cache.logs / f"install-{_key(prefix)}.log",
            writes_to=prefix,
            environment={**os.environ, **forge().environment, **overrides},
            lock=lock,
        )
        try:
            job.finish()
        finally:
            redact_traces(prefix, cache.root / "pkgs")


def _self_test_mode() -> str:
    try:
        return post_link.read_mode(os.environ)
    except DoctorUsageError as error:
        cause, _, fix = str(error).partition("\nFix: ")
        raise UsageError(cause, fix) from None


def _self_test(prefix: Path, mode: str) -> None:
    code = EXIT_SKIPPED if mode == "off" else subprocess.call([prefix / "bin/rocm-doctor"])
    skipped = code == EXIT_SKIPPED and mode != "require"
    if code and not skipped and mode != "warn":
        raise StackError(
            f"{prefix} was installed, but failed its self-test.",
            f"follow the advice above, then run {prefix / 'bin/rocm-doctor'}.",
        )
    outcome = "It has not been tested on a GPU." if skipped else "Its self-test failed."
    say(f"Installed {prefix}. {outcome if code else 'Its self-test passed.'}")
