"""Which Python an install builds for, where a package has one build for each."""

from collections.abc import Collection, Mapping, Sequence

from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError

# More than any Python has had.
_MICRO_VERSIONS = range(40)


def choose_python(
    variants: Variants, specs: Sequence[str], installed: Mapping[str, Mapping[str, str]]
) -> str | None:
    """None if the environment is to have one that is not among the `pythons`."""
    from rattler import MatchSpec, Version, VersionSpec

    named = [spec for spec in map(MatchSpec, specs) if spec.name.normalized == "python"]
    ranges = [VersionSpec(spec.version) for spec in named if spec.version]
    present = ".".join(installed.get("python", {}).get("version", "").split(".")[:2])

    def fits(python: str) -> bool:
        releases = (Version(f"{python}.{micro}") for micro in _MICRO_VERSIONS)
        return any(all(each.matches(release) for each in ranges) for release in releases)

    # A client keeps the Python that is there, if it may.
    choices = [present, variants.default_python, *reversed(variants.pythons)]
    python = next(filter(fits, filter(None, choices)), None)
    return python if python in variants.pythons else None


def require_python(variants: Variants, packages: Collection[str]) -> None:
    """For an environment whose Python is not among the `pythons`."""
    for library in variants.libraries.values():
        if library.pypi and library.name in packages:
            raise UsageError(
                f"{library.title} is built only for Python {', '.join(variants.pythons)}.",
                f"name one of those, as in python={variants.default_python}.",
            )
