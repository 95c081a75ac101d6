"""A recipe's package_contents tests, which meta.yaml has no place for."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from rocm_stack.build.export.vocabulary import require_only
from rocm_stack.build.recipes import Package
from rocm_stack.system.errors import StackError

# What each kind of entry may match.
_PLACES = {
    "files": ["{}"],
    "bin": ["bin/{}"],
    "include": ["include/{}"],
    "site_packages": ["**/site-packages/{}/__init__.py", "**/site-packages/{}.py"],
}


def check_contents(package: Package, file: Path) -> None:
    from rattler import PathsJson

    paths = [PurePosixPath(p.relative_path) for p in PathsJson.from_package_archive(file).paths]
    for test in package.rendered.get("tests", []):
        expected = test.get("package_contents", {})
        require_only(package, expected, (*_PLACES, "strict"))
        if problems := list(differences(expected, paths)):
            raise StackError(
                f"{package.name} fails its package_contents test: {'; '.join(problems[:10])}.",
                f"correct the build script or the test in {package.recipe}.",
            )


def differences(expected: Mapping[str, Any], paths: Sequence[PurePosixPath]) -> Iterator[str]:
    def matching(kind: str, pattern: str) -> list[PurePosixPath]:
        return [p for p in paths if any(p.full_match(at.format(pattern)) for at in _PLACES[kind])]

    listed = set()
    for kind in _PLACES:
        entries = expected.get(kind, [])
        entries = entries if isinstance(entries, dict) else {"exists": entries}
        for pattern in entries.get("exists", []):
            listed.update(found := matching(kind, pattern))
            if not found:
                yield f"it lacks {pattern}"
        for pattern in entries.get("not_exists", []):
            yield from (f"it must not have {path}" for path in matching(kind, pattern))
    if expected.get("strict"):
        yield from (f"{path} is not listed" for path in paths if path not in listed)
