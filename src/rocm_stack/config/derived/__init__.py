"""The committed files that follow from variants/, and keeping them current."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path

from rocm_stack.config.derived.examples import example_files
from rocm_stack.config.derived.operations_table import operations_table
from rocm_stack.config.derived.support_table import support_table
from rocm_stack.config.derived.upstream_table import upstream_table
from rocm_stack.config.libraries import KERNELS_RECIPE, Library
from rocm_stack.config.variants import Variants
from rocm_stack.config.yaml_file import read_yaml
from rocm_stack.system.errors import UsageError
from rocm_stack.system.files import replace_files

# One of these that no row explains is left over.
_PER_ROW = "variants/gfx/*.yaml", "variants/library/*.yaml", "examples/gfx*.yml"
_DOCTOR_FIELDS = "cards", "rocm", "integrated", "origins", "driver_need"
_VGPU_FIELDS = "machine", "integrated", "asics", "node"


def stale_files(variants: Variants) -> dict[Path, str | None]:
    """What each stale file should hold; None for one that should go."""
    root = variants.root
    wanted = {root / name: text for name, text in _contents(variants).items()}
    ours = [file for pattern in _PER_ROW for file in root.glob(pattern)]
    left_over = [file for file in ours if file not in wanted and _is_derived(file)]
    changed = {f: text for f, text in wanted.items() if not f.exists() or f.read_text() != text}
    return {**changed, **dict.fromkeys(left_over)}


def refresh(variants: Variants) -> list[Path]:
    """Returns the files that changed."""
    stale = stale_files(variants)
    for file, text in stale.items():
        if text is None:
            file.unlink()
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
    replace_files({file: text.encode() for file, text in stale.items() if text is not None})
    return list(stale)


def _is_derived(file: Path) -> bool:
    return file.read_bytes().startswith(b"# Derived from variants/")


def _contents(variants: Variants) -> dict[str, str]:
    targets, libraries = variants.targets, variants.libraries.values()
    parts = {
        "recipes/rocm-all-targets/recipe.yaml": "".join(
            f"""    - if: '"{name}" in targets'\n      then: rocm-{name}\n""" for name in targets
        ),
        "recipes/rocm-target/recipe.yaml": "".join(
            _requirement(each, variants)
            for each in libraries
            if each.kernels and each.kernels.install == "rocm"
        ),
        "recipes/rocm-version/recipe.yaml": "".join(
            f"    - {each.name} * ${{{{ ours }}}}\n"
            for each in libraries
            if each.debs and each.has_host
        ),
        "recipes/rocm-libs/recipe.yaml": "".join(
            _requirement(each, variants) for each in libraries if each.is_maths
        ),
        **_parts_by_recipe(variants),
        "docs/targets.md": support_table(variants),
        "docs/ggml-tests.md": operations_table(variants),
        "docs/upstream-tests.md": upstream_table(variants),
    }
    typed = read_yaml(variants.root / "variants/targets.yaml")["targets"]
    return {
        **{f"variants/gfx/{name}.yaml": _keys(variants.target_keys(name)) for name in targets},
        **{
            f"variants/library/{each.name}-{rocm}.yaml": _keys(variants.library_keys(each, rocm))
            for each in libraries
            if each.kernels and each.kernels.recipe == KERNELS_RECIPE
            for rocm in each.rocm
        },
        **{
            f"recipes/{each.name}/library.json": _row(each, targets)
            for each in libraries
            if each.kind in ("library", "extra", "part") and not each.pypi
        },
        **example_files(variants),
        **{name: _with_part(variants.root / name, part) for name, part in parts.items()},
        "packages/doctor/rocm_doctor/targets.json": _table(
            {name: vars(target) for name, target in targets.items()}, _DOCTOR_FIELDS
        ),
        "packages/vgpu/targets.json": _table(typed, _VGPU_FIELDS),
        "recipes/rocm-upstream-tests/targets.json": _table(
            {name: vars(target) for name, target in targets.items()}, ("machine", "origins")
        ),
    }


def _parts_by_recipe(variants: Variants) -> dict[str, str]:
    """For each recipe of kernels that has some in another package, the lines that need it."""
    libraries = variants.libraries.values()
    lines = dict[str, str]()
    for whole, part in product(libraries, (each for each in libraries if each.kind == "part")):
        if whole.kernels and whole.has_host and whole.debs.keys() & part.debs.keys():
            recipe = f"recipes/{whole.kernels.recipe}/recipe.yaml"
            lines[recipe] = lines.get(recipe, "") + _requirement(part, variants)
    return lines


def _requirement(library: Library, variants: Variants) -> str:
    kernels, conditions = library.kernels, []
    name = f"{kernels.package}-${{{{ gfx_target }}}}" if kernels else library.name
    if library.rocm != variants.rocm_versions:
        conditions.append(f"rocm_version in {json.dumps(library.rocm)}")
    if kernels and kernels.only:
        conditions.append(f"gfx_target in {json.dumps(kernels.only)}")
    condition = f"if: {' and '.join(conditions)}\n      then: " if conditions else ""
    return f"    - {condition}{name}\n"


def _keys(keys: Mapping[str, str]) -> str:
    lines = "".join(f"{key}:\n  - {json.dumps(value)}\n" for key, value in keys.items())
    return f"# Derived from variants/; do not edit.\n{lines}"


def _row(library: Library, targets: Iterable[str]) -> str:
    """What repack puts into the library and its manifest."""
    name = next(iter(library.debs), library.name)
    row: dict[str, object] = {"title": library.title, "file": f"lib{name}"}
    if kernels := library.kernels:
        lacking = [name for name in targets if kernels.only and name not in kernels.only]
        row["kernels"] = {
            **{key: vars(kernels)[key] for key in ("package", "install", "origin", "only")},
            **({"lacking": lacking} if lacking else {}),
            "self_test": library.self_test,
            **({"part": True} if library.kind == "part" else {}),
        }
    return json.dumps(row, indent=1) + "\n"


def _table(rows: Mapping[str, Mapping[str, object]], fields: Sequence[str]) -> str:
    lines = ",\n".join(
        f' "{name}": {json.dumps({field: row[field] for field in fields if field in row})}'
        for name, row in rows.items()
    )
    return f'{{"format": 1, "targets": {{\n{lines}\n}}}}\n'


def _with_part(file: Path, part: str) -> str:
    """The file, with new lines between its two markers."""
    text = file.read_text()
    match = re.search(
        r"Derived from variants/[^\n]*\n(.*?)^[^\n]*End of derived", text, re.S | re.M
    )
    if not match:
        raise UsageError(
            f"{file} has lost the markers of its derived part.",
            "restore it, for example with git restore.",
        )
    return text[: match.start(1)] + part + text[match.end(1) :]
