"""Writes a rendered recipe as a folder that conda-build and boa build."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from rocm_stack.build.export.meta_yaml import LOCAL_FILES, meta_yaml
from rocm_stack.build.export.scripts import build_script, test_script
from rocm_stack.build.plan import Build, with_dependencies
from rocm_stack.build.provenance import provenance
from rocm_stack.build.recipes import Package, render_recipe
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError


def export_all(builds: Sequence[Build], variants: Variants, folder: Path) -> list[Path]:
    """One folder for each build, in an order that they can be built in."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is in use.", "name a new or empty folder. Nothing was changed.")
    keys = {build.key for build in builds}
    ordered = [build for build in with_dependencies(builds) if build.key in keys]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        for build in ordered:
            export(build, variants, Path(scratch, "recipes", build.key), "exported meta.yaml")
        folder.mkdir(exist_ok=True)
        return [Path(scratch, "recipes", b.key).rename(folder / b.key) for b in ordered]


def export(build: Build, variants: Variants, folder: Path, builder: str) -> None:
    """The folder must be new. It needs only the downloads, and no variant file."""
    (package,) = render_recipe(build.package.recipe, {}, build.values(variants))
    texts = {
        "meta.yaml": meta_yaml(package, provenance(build, variants.root, builder)),
        "build.sh": build_script(package),
        "run_test.sh": test_script(package),
    }
    # conda-build hands a folder with a recipe.yaml to rattler-build.
    shutil.copytree(package.recipe, folder, ignore=shutil.ignore_patterns("recipe.yaml"))
    _copy_local_sources(package, folder / LOCAL_FILES)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


def _copy_local_sources(package: Package, folder: Path) -> None:
    """As they are to lie in the work folder: meta.yaml cannot rename or place a single file."""
    folder.mkdir()
    for source in package.rendered.get("source", []):
        if "path" not in source:
            continue
        origin, place = package.recipe / source["path"], folder / source.get("target_directory", "")
        if origin.is_dir():
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(origin, place, ignore=ignore, dirs_exist_ok=True)
        else:
            place.mkdir(parents=True, exist_ok=True)
            shutil.copy(origin, place / source.get("file_name", origin.name))
