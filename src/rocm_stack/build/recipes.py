"""What each recipe makes and reads, as rattler-build itself renders it."""

import json
import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, product
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from rocm_stack.config.libraries import KERNELS_RECIPE, SDIST, Library, Projects
from rocm_stack.config.variants import Variants
from rocm_stack.config.yaml_file import read_within_limits
from rocm_stack.system.cache import Cache
from rocm_stack.system.errors import UsageError

CACHE_KEY = "cache"
# Rendering needs no network, and reading the certificates is three quarters of its time.
_NO_CERTIFICATES = {"SSL_CERT_FILE": os.devnull, "SSL_CERT_DIR": os.devnull}


@dataclass(frozen=True)
class Package:
    """One variant of one recipe."""

    recipe: Path
    name: str
    version: str
    variant: Mapping[str, str]
    """The variant keys that the recipe uses."""
    overrides: Mapping[str, str]
    """What it was rendered with, beside its ROCm version's keys."""
    local_sources: tuple[Path, ...]
    downloads: frozenset[str]
    """By sha256."""
    rendered: Mapping[str, Any]
    """The whole recipe."""

    @property
    def built_with(self) -> set[str]:
        return _names(self.rendered.get("requirements", {}), "build", "host")

    @property
    def brings(self) -> set[str]:
        """What is installed with it."""
        return _names(self.rendered.get("requirements", {}), "run")

    @property
    def needs(self) -> set[str]:
        """What its build, its tests and its users install, conda-forge's packages included."""
        exports = self.rendered.get("requirements", {}).get("run_exports", {})
        tests = (test.get("requirements", {}) for test in self.rendered.get("tests", []))
        tested_with = (_names(test, "build", "run") for test in tests)
        exported = _names(exports, "strong", "weak") - {self.name}
        return self.built_with.union(self.brings, exported, *tested_with)

    @property
    def compiles(self) -> bool:
        """Then its build uses every core."""
        return "ccache" in self.built_with

    @property
    def affects_builds(self) -> bool:
        """False for one that is installed during other builds, but leaves no trace in them."""
        return bool(self.rendered.get("extra", {}).get("affects_builds", True))


def _names(requirements: Mapping[str, Any], *kinds: str) -> set[str]:
    return {name_of(requirement) for kind in kinds for requirement in requirements.get(kind, [])}


def variant_config(values: Mapping[str, str]) -> str:
    """What rattler-build gets in place of the user's files, so that it reads what we read."""
    values = {**values, CACHE_KEY: str(Cache.from_environment().root)}
    return json.dumps({key: [value] for key, value in values.items()}, ensure_ascii=False)


def render(
    variants: Variants, rocm: str, gfx: Sequence[str], pythons: Sequence[str] = ()
) -> list[Package]:
    """Every recipe's packages, in a channel of these targets, and these Pythons or the default."""
    targets = list(dict.fromkeys(chain(gfx, *map(variants.compiled_for, gfx))))
    keys_of = {t: variants.target_keys(t) | {"included_targets": " ".join(gfx)} for t in targets}
    recipes = {f.parent.name: f.parent for f in sorted(variants.root.glob("recipes/*/recipe.yaml"))}
    for recipe in recipes.values():
        read_within_limits(recipe / "recipe.yaml")

    libraries, values = variants.libraries.values(), variants.values(rocm)
    for each in variants.libraries_of(rocm):
        unlocked = [role for role in each.debs if f"{role}_sha256" not in values]
        if each.name in recipes and (
            unlocked or (each.pypi and not _has_files(each, each.pypi, variants, rocm))
        ):
            files = "Python files" if each.pypi else "Debian packages"
            raise UsageError(
                f"The {files} of {each.name} are not locked for ROCm {rocm}.",
                f"run scripts/rocm-stack lock --rocm {rocm}.",
            )
    kernels = [
        (recipes[each.kernels.recipe], keys_of[target] | variants.library_keys(each, rocm))
        for each, target in product(libraries, targets)
        if each.kernels and each.kernels.recipe in recipes
        if each.has_kernels(rocm, variants.targets[target])
    ]
    apart = {KERNELS_RECIPE, *(each.kernels.recipe for each in libraries if each.kernels)}
    per_python = [
        (recipes[each.name], {"python_version": python})
        for each in variants.libraries_of(rocm)
        if each.pypi and each.name in recipes
        for python in pythons or [variants.default_python]
    ]
    apart |= {each.name for each in libraries if rocm not in each.rocm or each.pypi}
    plain = [(recipe, keys_of[targets[0]]) for name, recipe in recipes.items() if name not in apart]

    def packages_of(jobs: Iterable[tuple[Path, Mapping[str, str]]]) -> list[Package]:
        with ThreadPoolExecutor(4) as pool:
            done = pool.map(lambda job: [*render_recipe(job[0], job[1], values)], jobs)
            return [*chain(*done)]

    packages = packages_of(plain)
    per_target = [package.recipe for package in packages if "gfx_target" in package.variant]
    more = product(per_target, (keys_of[target] for target in targets[1:]))
    return packages + packages_of([*kernels, *more, *per_python])


def _has_files(library: Library, projects: Projects, variants: Variants, rocm: str) -> bool:
    values = variants.values(rocm)
    wheels = values.get(f"{library.stem}_wheels", "")
    return all(
        f"{library.stem}_sha256" in values if kind == SDIST else f"{kind}=" in wheels
        for kind in projects.by_kind(variants.pythons)
    )


def render_recipe(
    recipe: Path, overrides: Mapping[str, str], values: Mapping[str, str]
) -> Iterator[Package]:
    command = ["rattler-build", "build", "--render-only", "--quiet", f"--recipe={recipe}"]
    with NamedTemporaryFile("w", suffix=".yaml", encoding="utf-8") as config:
        config.write(variant_config({**values, **overrides}))
        config.flush()
        command += ["-m", config.name]
        variables = os.environ | _NO_CERTIFICATES
        result = subprocess.run(command, env=variables, capture_output=True, text=True)
    if result.returncode:
        raise UsageError(
            f"The recipe {recipe.name} does not render:\n{result.stderr.strip()}",
            f"correct {recipe / 'recipe.yaml'}, or the variant file that it reads.",
        )
    for output in json.loads(result.stdout):
        rendered = output["recipe"]
        sources = rendered.get("source", [])
        yield Package(
            recipe=recipe,
            name=rendered["package"]["name"],
            version=rendered["package"]["version"],
            variant=output["build_configuration"]["variant"],
            overrides=overrides,
            local_sources=tuple(recipe / source["path"] for source in sources if "path" in source),
            downloads=frozenset(source["sha256"] for source in sources if "sha256" in source),
            rendered=rendered,
        )


def name_of(requirement: str | Mapping[str, Any]) -> str:
    if isinstance(requirement, str):
        return re.split(r"[ =<>!~\[]", requirement)[0]
    (pin,) = requirement.values()
    return str(pin["name"])
