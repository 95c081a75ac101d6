"""The part of the v1 format that we export. Anything else is refused, never dropped."""

from collections.abc import Collection, Mapping
from typing import Any, NoReturn

from rocm_stack.build.recipes import Package
from rocm_stack.system.errors import UsageError


def refuse(package: Package, what: str) -> NoReturn:
    raise UsageError(
        f"{package.recipe / 'recipe.yaml'} uses {what}, which cannot be exported to meta.yaml.",
        "do without it, or build this recipe with rattler-build.",
    )


def require_only(package: Package, section: Mapping[str, Any], known: Collection[str]) -> None:
    if unknown := sorted(section.keys() - known):
        refuse(package, f"`{unknown[0]}`")
