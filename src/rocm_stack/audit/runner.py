"""Walks the packages' files and applies the rules that fit each."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from rocm_doctor.environment.installation import MANIFESTS
from rocm_doctor.environment.ldd import is_inside
from rocm_doctor.environment.linkage import some
from rocm_doctor.environment.manifest import parse_manifest
from rocm_stack.audit.elf_rules import header_violations
from rocm_stack.audit.floors import Floor, read_floors
from rocm_stack.audit.host_elf import (
    BrokenElfError,
    is_host_binary,
    read_host_elf,
    symbols_of_version,
)
from rocm_stack.audit.link_rules import dlopen_violations, link_violations
from rocm_stack.audit.records import Environment, Package, read_environment
from rocm_stack.audit.rules import Finding, Violation
from rocm_stack.audit.secret_rules import secret_violations
from rocm_stack.audit.text_rules import text_violations
from rocm_stack.system.credentials import secrets

_HEAD_SIZE = 8192
_TEST_PROGRAMS = "libexec/rocm"


def audit(prefix: Path, packages: Collection[str] | None = None) -> list[Finding]:
    """Judge these installed packages, or with None all of the stack's own."""
    environment, floors, known = read_environment(prefix), read_floors(), secrets()
    findings = {
        Finding(rule, package.name, path, detail)
        for package in environment.select(packages)
        for path in package.files
        if not path.endswith(".pyc")  # The installer generates these.
        for rule, detail in _violations(environment, package, path, floors, known)
    }
    return sorted(findings)


def _violations(
    environment: Environment,
    package: Package,
    path: str,
    floors: Sequence[Floor],
    known: Mapping[str, str],
) -> Iterator[Violation]:
    file = environment.prefix / path
    try:
        if file.is_dir():
            return
        if others := sorted(set(environment.owners[path]) - {package.name}):
            yield "two-owners", f"also belongs to {', '.join(others)}"
        if not file.exists():
            yield "missing-file", "is a link that leads nowhere" if file.is_symlink() else "is gone"
        elif not _is_alias(file, environment.prefix):
            yield from secret_violations(file, known)
            yield from _content_violations(environment, package, file, floors)
    except (OSError, BrokenElfError) as error:
        yield "broken-file", f"cannot be read: {error}"


def _is_alias(file: Path, prefix: Path) -> bool:
    """A second name for a file that is judged under its first; a link into a cache is not."""
    return file.is_symlink() and is_inside(os.fspath(file.parent / file.readlink()), prefix)


def _content_violations(
    environment: Environment, package: Package, file: Path, floors: Sequence[Floor]
) -> Iterator[Violation]:
    prefix = environment.prefix
    with file.open("rb") as stream:
        head = stream.read(_HEAD_SIZE)
    if is_host_binary(head):
        elf = read_host_elf(file)
        # A test program's few kernels of its own are in no pack.
        excused = "device-code" if file.is_relative_to(prefix / _TEST_PROGRAMS) else None
        yield from (found for found in header_violations(elf) if found[0] != excused)
        yield from _floor_violations(file, elf.versions, floors)
        if elf.needed:
            yield from link_violations(environment, package, file, elf.needed)
    elif b"\0" not in head:
        text = file.read_bytes()
        yield from text_violations(text, dict.fromkeys([prefix, prefix.resolve()]))
        if file.parent == prefix / MANIFESTS:
            yield from _manifest_violations(environment, package, text)


def _floor_violations(
    file: Path, versions: Sequence[str], floors: Sequence[Floor]
) -> Iterator[Violation]:
    for floor in floors:
        for version in filter(floor.is_exceeded_by, versions):
            symbols = some(symbols_of_version(file, version)) or "no symbol"
            yield floor.rule, f"needs {version} (for {symbols}); the floor is {floor}"


def _manifest_violations(
    environment: Environment, package: Package, text: bytes
) -> Iterator[Violation]:
    try:
        manifest = parse_manifest(text)
    except ValueError as error:
        yield "broken-file", f"is not a manifest: {error}"
    else:
        yield from dlopen_violations(environment, package, manifest.dlopen)
