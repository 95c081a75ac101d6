"""What each recipe makes and reads, as rattler-build itself renders it."""

import json
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, product, repeat
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from rocm_stack.config.variants import Variants
from rocm_stack.config.yaml_file import read_within_limits
from rocm_stack.system.errors import UsageError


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
    rendered: Mapping[str, Any]
    """The whole recipe."""


def variant_config(values: Mapping[str, str]) -> str:
    """What rattler-build gets in place of the user's files, so that it reads what we read."""
    return json.dumps({key: [value] for key, value in values.items()}, ensure_ascii=False)


def render(variants: Variants, rocm: str, gfx: Sequence[str]) -> list[Package]:
    """Every recipe's packages, in a channel of these targets."""
    # Another target's code may be relabelled for them.
    origins = [variants.targets[name].ggml_from for name in gfx]
    first, *others = dict.fromkeys([*gfx, *filter(None, origins)])

    def packages_of(recipe: Path, target: str) -> list[Package]:
        overrides = variants.targets[target].variant_keys | {"included_targets": " ".join(gfx)}
        return list(render_recipe(recipe, variants.values(rocm) | overrides))

    recipes = sorted(file.parent for file in variants.root.glob("recipes/*/recipe.yaml"))
    for recipe in recipes:
        read_within_limits(recipe / "recipe.yaml")
    with ThreadPoolExecutor(4) as pool:
        packages = [*chain(*pool.map(packages_of, recipes, repeat(first)))]
        per_target = [package.recipe for package in packages if "gfx_target" in package.variant]
        more = pool.map(lambda pair: packages_of(*pair), product(per_target, others))
        return [*packages, *chain(*more)]


def render_recipe(recipe: Path, values: Mapping[str, str]) -> Iterator[Package]:
    command = ["rattler-build", "build", "--render-only", "--quiet", f"--recipe={recipe}"]
    with NamedTemporaryFile("w", suffix=".yaml", encoding="utf-8") as config:
        config.write(variant_config(values))
        config.flush()
        result = subprocess.run([*command, "-m", config.name], capture_output=True, text=True)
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
                name_of(requirement)
                for section in sections
                for kind in ("build", "host", "run")
                for requirement in section.get(kind, [])
            ),
            local_sources=tuple(recipe / source["path"] for source in sources if "path" in source),
            downloads=frozenset(source["sha256"] for source in sources if "sha256" in source),
            rendered=rendered,
        )


def name_of(requirement: str | Mapping[str, Any]) -> str:
    if isinstance(requirement, str):
        return re.split(r"[ =<>!~\[]", requirement)[0]
    (pin,) = requirement.values()
    return str(pin["name"])
