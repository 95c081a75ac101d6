"""The variant keys that the lock is made from, and those that are derived from it."""

import re
from collections.abc import Collection, Iterator, Mapping

from rocm_stack.config.libraries import SDIST, stem_of
from rocm_stack.config.variants import Variants
from rocm_stack.config.yaml_file import Item
from rocm_stack.sources.lock_file import LOCK_FILE, RUN_LOCK, Lock, Release
from rocm_stack.system.errors import UsageError

MARKER = "# `rocm-stack lock` writes what follows"
_PAGE_KEY = "page_packages_sha256"


def packages_by_role(values: Mapping[str, str]) -> dict[str, str]:
    return {key.removesuffix("_deb"): name for key, name in values.items() if key.endswith("_deb")}


def suites(values: Mapping[str, str]) -> list[str]:
    return re.findall(r"[^\s,;]+", values.get("debian_suites", ""))


def upstream_version(debian_version: str) -> str:
    """1:22.1.8+dfsg-3 gives 22.1.8, which conda accepts as a version."""
    return re.split(r"[-+~]", debian_version.rpartition(":")[2])[0]


def release_keys(release: Release) -> dict[str, str]:
    keys = {}
    for role, deb in release.debs.items():
        keys[f"{role}_version"] = upstream_version(deb.version)
        keys[f"{role}_sha256"] = deb.sha256
    for row, files in release.pypi.items():
        stem = stem_of(row)
        if wheels := [f"{kind}={file.sha256}" for kind, file in files.items() if kind != SDIST]:
            keys[f"{stem}_wheels"] = " ".join(wheels)
        for kind, file in files.items():
            keys[f"{stem}_version"] = file.version
            if kind == SDIST:
                keys[f"{stem}_sha256"] = file.sha256
            keys |= {f"{stem_of(name)}_version": version for name, version in file.holds.items()}
    return keys


def shared_keys(lock: Lock) -> dict[str, str]:
    sdist, page = lock.sdist, lock.page_packages
    return {
        "llama_cpp_python_version": sdist.version,
        "llama_cpp_python_sha256": sdist.sha256,
        "llama_cpp_version": sdist.llama_cpp_version,
        "ggml_version": sdist.ggml_version,
        **({_PAGE_KEY: page.sha256} if page else {}),
    }


def require_in_step(lock: Lock, variants: Variants, rocm: str) -> None:
    difference = next(_differences(lock, variants, rocm), None)
    if difference:
        raise UsageError(
            f"{LOCK_FILE} is out of step with the variant files of ROCm {rocm}: {difference}.",
            f"{RUN_LOCK}, or undo the edit.",
        )


def _differences(lock: Lock, variants: Variants, rocm: str) -> Iterator[str]:
    release, values = lock.rocm.get(rocm), variants.values(rocm)
    if release is None:
        yield "it does not have that version"
        return
    locked = {f"{role}_deb": deb.package for role, deb in release.debs.items()}
    locked |= release_keys(release) | shared_keys(lock)
    for key in [*(f"{role}_deb" for role in packages_by_role(values)), *locked, _PAGE_KEY]:
        if values.get(key) != locked.get(key):
            yield (
                f"{key} is {values.get(key, 'missing')} there "
                f"and {locked.get(key, 'missing')} in the lock"
            )
    for deb in release.debs.values():
        if deb.suite not in suites(values):
            yield f"{deb.package} is locked from {deb.suite}, which is not in debian_suites"
    for library in variants.libraries_of(rocm):
        if library.pypi:
            for kind, project in library.pypi.by_kind(variants.pythons).items():
                file = release.pypi.get(library.name, {}).get(kind)
                if (
                    file is None
                    or file.package != project
                    or {*file.holds} != library.pypi.held_by(kind)
                ):
                    yield f"it lacks {project} ({kind})"


def with_keys(text: str, file: Item, keys: Mapping[str, str], drop: Collection[str] = ()) -> str:
    """Set `keys` and remove `drop` in the text of `file`. Every other byte stays."""
    lines = text.splitlines(keepends=True)
    newline = "\r\n" if "\r\n" in text else "\n"
    marker_line = next((n for n, line in enumerate(lines, 1) if line.startswith(MARKER)), 0)
    items = file.mapping()

    def entry(key: str) -> str:
        return f"{key}:{newline}  - {_scalar(keys[key])}{newline}"

    # From the end, so that the earlier line numbers hold.
    for key, item in reversed(items.items()):
        if key in keys and item.line < marker_line:
            raise item.error(
                "is a key that lock writes, but stands among the keys that you write",
                f"rename it or its role, or move it below line {marker_line}.",
            )
        if key in keys and item.texts() != (keys[key],):
            lines[item.line - 1 : item.last_line] = [*_comments(lines, item, newline), entry(key)]
        elif key in drop and key not in keys:
            lines[item.line - 1 : item.last_line] = _comments(lines, item, newline)

    added = [entry(key) for key in keys if key not in items]
    if added and lines and not lines[-1].endswith("\n"):
        lines.append(newline)
    if added and not marker_line:
        lines.append(f"{newline}{MARKER} from {LOCK_FILE}.{newline}")
    return "".join(lines + added)


def _comments(lines: list[str], item: Item, newline: str) -> list[str]:
    """The comments on an entry's own lines. Versions and checksums hold no '#'."""
    entry = "".join(lines[item.line - 1 : item.last_line])
    return [comment + newline for comment in re.findall(r"#[^\r\n]*", entry)]


def _scalar(value: str) -> str:
    # Quotes keep a version from being read as a number. A checksum needs them only
    # when it could pass for one, as 12e34 or 0b11 can.
    return value if re.fullmatch(r"(?=.*[acdf])[0-9a-f]{64}", value) else f'"{value}"'
