"""The row of variants/libraries.yaml, as `derive` has written it beside a library's recipe."""

import json
import os
from pathlib import Path
from typing import Any

from repack import RepackError


def read_row(file: Path | None = None) -> dict[str, Any] | None:
    file = file or Path(os.environ["RECIPE_DIR"], "library.json")
    return json.loads(file.read_bytes()) if file.exists() else None


def read_kernels(file: Path | None = None) -> dict[str, Any]:
    if not (kernels := (read_row(file) or {}).get("kernels")):
        raise RepackError("give it a row with `kernels` in variants/libraries.yaml, and run derive")
    return dict(kernels)
