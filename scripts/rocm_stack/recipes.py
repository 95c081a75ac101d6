"""What each recipe makes and reads, as rattler-build itself renders it."""

import json
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rocm_stack.errors import UsageError
from rocm_stack.variants import Variants


@dataclass(frozen=True)
class Package:
    """One variant of one recipe."""

    recipe: Path
    name: str
    version: str
    variant: Mapping[str, str]
    """The variant keys that the recipe uses."""
    needs: frozenset[str]
    """What its build, its tests and its users install, conda-forge's packages included."""
    local_sources: tuple[Path, ...]
    downloads: frozenset[str]
    """By sha256."""


def variant_arguments(files: Sequence[Path], overrides: Mapping[str, str]) -> list[str]:
    return [
        *(f"--variant-config={file}" for file in files),
        *(f"--variant={key}={value}" for key, value in overrides.items()),
    ]


def render(variants: Variants, rocm: str, overrides: Mapping[str, str]) -> list[Package]:
    """Every recipe's packages. An override with commas gives one package per value."""
    arguments = variant_arguments(variants.files(rocm), overrides)
    recipes = sorted(file.parent for file in variants.root.glob("recipes/*/recipe.yaml"))
    with ThreadPoolExecutor(4) as pool:
        rendered = pool.map(lambda recipe: list(_render(recipe, arguments)), recipes)
        return [package for packages in rendered for package in packages]


def _render(recipe: Path, arguments: Sequence[str]) -> Iterator[Package]:
    command = ["rattler-build", "build", "--render-only", "--quiet", f"--recipe={recipe}"]
    result = subprocess.run([*command, *arguments], capture_output=True, text=True)
    if result.returncode:
        raise UsageError(
            f"The recipe {recipe.name} does not render:\n{result.stderr.strip()}",
            f"correct {recipe / 'recipe.yaml'}, or the variant file that it reads.",
        )
    for output in json.loads(result.stdout):
        rendered = output["recipe"]
        sources = rendered.get("source", [])
        sections = [rendered.get("requirements", {})]
        sections += [test.get("requirements", {}) for test in rendered.get("tests", [])]
        yield Package(
            recipe=recipe,
            name=rendered["package"]["name"],
            version=rendered["package"]["version"],
            variant=output["build_configuration"]["variant"],
            needs=frozenset(
                _name(requirement)
                for section in sections
                for kind in ("build", "host", "run")
                for requirement in section.get(kind, [])
            ),
            local_sources=tuple(recipe / source["path"] for source in sources if "path" in source),
            downloads=frozenset(source["sha256"] for source in sources if "sha256" in source),
        )


def _name(requirement: str | Mapping[str, Any]) -> str:
    if isinstance(requirement, str):
        return re.split(r"[ =<>!~\[]", requirement)[0]
    (pin,) = requirement.values()
    return str(pin["name"])
