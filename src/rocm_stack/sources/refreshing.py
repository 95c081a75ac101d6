"""`lock`: chooses the current sources, and writes them to the lock and the variant files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time
from pathlib import Path

from rocm_stack.config.variants import CONFIG_FILE, Variants
from rocm_stack.config.yaml_file import read_item
from rocm_stack.sources import variant_keys
from rocm_stack.sources.lock_file import (
    LOCK_FILE,
    Lock,
    Release,
    Source,
    Suite,
    read_lock,
    render_lock,
)
from rocm_stack.sources.store import writing_to_cache
from rocm_stack.system.cache import Cache, locked
from rocm_stack.system.errors import StackError, UsageError
from rocm_stack.system.files import replace_files

# The role whose version says which ROCm release a suite holds.
_LEADING_ROLE = "hip"
_PAGE = "recipes/llama.cpp-page"
_OLD_INDEX = "pass a current --debian-mirror. To lock that day's packages, pass --date {}."
_NARROW = "narrow the `rocm` range of those rows in variants/targets.yaml."


def refresh_lock(
    variants: Variants,
    cache: Cache,
    rocm_versions: Sequence[str],
    debian_mirror: str | None = None,
    llama_cpp_python: str | None = None,
    allow_lost_targets: bool = False,
    day: date | None = None,
) -> list[str]:
    """Returns a line for each change. Nothing is written unless everything was found.

    `day` is the day of a snapshot, whose indexes have expired since.
    """
    from rocm_stack.sources.debian_archive import read_suites
    from rocm_stack.sources.page_packages import choose_packages
    from rocm_stack.sources.python_releases import choose_files, choose_sdist
    from rocm_stack.sources.signatures import trusted_fingerprints

    for rocm in rocm_versions:
        _require_inputs(variants, rocm)
    values = [variants.values(rocm) for rocm in rocm_versions]
    suite_names = list(dict.fromkeys(name for v in values for name in variant_keys.suites(v)))
    packages = {name for v in values for name in variant_keys.packages_by_role(v).values()}
    trusted = trusted_fingerprints(variants.root)

    with writing_to_cache(cache), locked(cache.root / "sources.lock", LOCK_FILE):
        old = read_lock(variants.root) if (variants.root / LOCK_FILE).exists() else None
        releases = dict(old.rocm) if old else {}
        suites = read_suites(
            suite_names, packages, trusted, cache, debian_mirror, fall_back=not day
        )
        for name, suite in suites.items():
            _require_unexpired(name, suite, day)
        losses: list[str] = []
        for rocm in rocm_versions:
            release = _choose_release(variants, rocm, suites)
            if not day and rocm in releases:
                _require_no_older(rocm, release, releases[rocm])
            # The same packages keep their date, so that the lock changes only with them.
            if rocm not in releases or releases[rocm].debs != release.debs:
                known = releases[rocm].pypi if rocm in releases else {}
                releases[rocm] = replace(release, pypi=known)
                losses += _lost_targets(variants, rocm, release, suites)
        if losses and not allow_lost_targets:
            raise StackError(
                f"{' '.join(losses)} Nothing was changed.",
                f"pass --allow-lost-targets to update all the same, then {_NARROW}",
            )
        for rocm in rocm_versions:
            pypi = choose_files(variants, rocm, releases[rocm].python_files, cache)
            releases[rocm] = replace(releases[rocm], pypi=pypi)
        sdist = choose_sdist(llama_cpp_python, old.sdist if old else None, cache)
        new = Lock(
            sdist,
            {rocm: releases[rocm] for rocm in variants.rocm_versions if rocm in releases},
            choose_packages(sdist, old, cache) if (variants.root / _PAGE).is_dir() else None,
        )
        files = _changed_files(variants, rocm_versions, old, new)
        replace_files(files)
    written = [f"Wrote {path.relative_to(variants.root)}" for path in files]
    return [*_changes(old, new), *written, *(f"{loss} Now {_NARROW}" for loss in losses)]


def _require_inputs(variants: Variants, rocm: str) -> None:
    values = variants.values(rocm)
    for key in ("debian_suites", f"{_LEADING_ROLE}_deb"):
        if not values.get(key):
            raise UsageError(f"{variants.file_of(rocm)} has no {key}.", f"add `{key}:` to it.")


def _require_unexpired(name: str, suite: Suite, day: date | None) -> None:
    """A signature does not age, so without this a mirror could serve any past state of Debian."""
    moment = datetime.combine(day, time.min, UTC) if day else datetime.now(UTC)
    if suite.valid_until and suite.valid_until < moment:
        raise StackError(
            f"The mirror's index of {name} is from {suite.date}, and expired on "
            f"{suite.valid_until.date()}{f', before {day}' if day else ''}. Nothing was changed.",
            _OLD_INDEX.format(suite.date),
        )


def _require_no_older(rocm: str, offered: Release, locked: Release) -> None:
    """Not every suite's index expires."""
    if offered.date < locked.date and offered.debs != locked.debs:
        raise StackError(
            f"The mirror's indexes for ROCm {rocm} are from {offered.date}, and the lock is from "
            f"{locked.date}. Nothing was changed.",
            _OLD_INDEX.format(offered.date),
        )


def _choose_release(variants: Variants, rocm: str, suites: Mapping[str, Suite]) -> Release:
    values, file = variants.values(rocm), variants.file_of(rocm)
    names = variant_keys.suites(values)
    available = {name: deb for s in reversed(names) for name, deb in suites[s].debs.items()}
    roles = variant_keys.packages_by_role(values)

    if leader := available.get(roles[_LEADING_ROLE]):
        version = variant_keys.upstream_version(leader.version)
        if not f"{version}.".startswith(f"{rocm}."):
            raise StackError(
                f"Debian's {leader.suite} holds ROCm {version} ({leader.package}), not {rocm}. "
                "Nothing was changed.",
                f"set debian_suites in {file} to a suite that has {rocm}, pass --debian-mirror "
                "with a snapshot that has it, or add a variant file for the other release.",
            )
    if missing := [f"{name} ({role}_deb)" for role, name in roles.items() if name not in available]:
        own = variants.version_keys[rocm]
        of_rows = all(name in available or f"{role}_deb" not in own for role, name in roles.items())
        raise StackError(
            f"Debian has no {', '.join(missing)} in {' or '.join(names)}. Nothing was changed.",
            f"correct the name in variants/libraries.yaml, or give its row a `rocm` range without "
            f"{rocm}, or give this version's name for it in {file}."
            if of_rows
            else f"correct the name or debian_suites in {file}. A library's package is renamed "
            "when its suite moves to another ROCm release.",
        )
    newest = max(suites[name].date for name in names)
    return Release(newest, {role: available[name] for role, name in roles.items()})


def _lost_targets(
    variants: Variants, rocm: str, release: Release, suites: Mapping[str, Suite]
) -> Iterator[str]:
    for library in variants.libraries_of(rocm):
        if not (library.kernels and library.debs):
            continue
        deb = release.debs[next(iter(library.debs))]
        built, column = suites[deb.suite].targets[deb.package], library.kernels.origin
        targets = [t for t in variants.targets.values() if library.has_kernels(rocm, t)]
        if lost := [t.name for t in targets if t.origins.get(column, t.name) not in built]:
            yield (
                f"ROCm {rocm} loses {', '.join(lost)}: Debian lists {deb.package} {deb.version} "
                f"as built for {', '.join(built) or 'no target'}."
            )


def _changed_files(
    variants: Variants, rocm_versions: Sequence[str], old: Lock | None, new: Lock
) -> dict[Path, bytes]:
    def edited(path: Path, keys: Mapping[str, str], drop: Mapping[str, str]) -> str:
        return variant_keys.with_keys(path.read_bytes().decode(), read_item(path), keys, drop)

    config = variants.root / CONFIG_FILE
    texts = {
        variants.root / LOCK_FILE: render_lock(new),
        config: edited(config, variant_keys.shared_keys(new), {}),
    }
    for rocm in rocm_versions:
        path = variants.file_of(rocm)
        before = variant_keys.release_keys(old.rocm[rocm]) if old and rocm in old.rocm else {}
        texts[path] = edited(path, variant_keys.release_keys(new.rocm[rocm]), before)
    return {
        path: text.encode()
        for path, text in texts.items()
        if not path.exists() or path.read_bytes() != text.encode()
    }


def _changes(old: Lock | None, new: Lock) -> Iterator[str]:
    before, after = _by_name(old) if old else {}, _by_name(new)
    for name in before | after:
        was, now = before.get(name), after.get(name)
        if was is None:
            yield f"{name}: added at {after[name].version}"
        elif now is None:
            yield f"{name}: removed"
        elif was.version != now.version:
            yield f"{name}: {was.version} -> {now.version}"
        elif was.sha256 != now.sha256:
            yield f"{name}: still {now.version}, but the file differs from the one locked before"
        elif was != now:
            yield f"{name}: still {now.version}, now in another suite or folder"


def _by_name(lock: Lock) -> dict[str, Source]:
    sources = {source.package: source for source in lock.shared_sources}
    for rocm, release in lock.rocm.items():
        sources |= {f"ROCm {rocm} {deb.package}": deb for deb in release.debs.values()}
        for files in release.pypi.values():
            sources |= {f"ROCm {rocm} {f.package} ({kind})": f for kind, f in files.items()}
    return sources
