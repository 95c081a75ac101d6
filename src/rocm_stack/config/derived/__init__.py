"""The committed files that follow from variants/, and keeping them current."""

import json
import re
from pathlib import Path

from rocm_stack.config.derived.examples import example_files
from rocm_stack.config.derived.support_table import support_table
from rocm_stack.config.targets import Target
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError

# Every file in this folder is ours, so one that no row explains is left over.
_VARIANT_FOLDER = "variants/gfx"
_DOCTOR_FIELDS = (
    "cards",
    "rocm",
    "integrated",
    "rocblas_from",
    "ggml_from",
    "driver_need",
    "virtual_ggml",
)


def stale_files(variants: Variants) -> dict[Path, str | None]:
    """What each stale file should hold; None for one that should go."""
    root = variants.root
    wanted = {root / name: text for name, text in _contents(variants).items()}
    ours = [*root.glob(f"{_VARIANT_FOLDER}/*.yaml"), *root.glob("examples/gfx*.yml")]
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
            draft = file.with_name(f".{file.name}.new")
            draft.write_text(text)
            draft.replace(file)
    return list(stale)


def _is_derived(file: Path) -> bool:
    return file.read_bytes().startswith(b"# Derived from variants/")


def _contents(variants: Variants) -> dict[str, str]:
    targets = variants.targets.values()
    all_targets = "".join(
        f"""    - if: '"{name}" in targets'\n      then: rocm-{name}\n"""
        for name in variants.targets
    )
    parts = {
        "recipes/rocm-all-targets/recipe.yaml": all_targets,
        "docs/targets.md": support_table(variants),
    }
    return {
        **{f"{_VARIANT_FOLDER}/{target.name}.yaml": _variant_file(target) for target in targets},
        **example_files(variants),
        **{name: _with_part(variants.root / name, part) for name, part in parts.items()},
        "packages/doctor/rocm_doctor/targets.json": _doctor_data(variants),
    }


def _variant_file(target: Target) -> str:
    keys = "".join(f'{key}:\n  - "{value}"\n' for key, value in target.variant_keys.items())
    return f"# Derived from variants/targets.yaml.\n{keys}"


def _doctor_data(variants: Variants) -> str:
    rows = ",\n".join(
        f' "{name}": {json.dumps({field: getattr(target, field) for field in _DOCTOR_FIELDS})}'
        for name, target in variants.targets.items()
    )
    return f'{{"format": 1, "targets": {{\n{rows}\n}}}}\n'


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
