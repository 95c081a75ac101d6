"""`fetch --export`: writes the locked files as a folder that serves as a mirror."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from rocm_stack.config.variants import Variants
from rocm_stack.sources.fetching import locked_sources
from rocm_stack.system.cache import Cache
from rocm_stack.system.errors import StackError, UsageError
from rocm_stack.system.files import sha256_of


def export_mirror(
    variants: Variants, cache: Cache, rocm_versions: Sequence[str], folder: Path
) -> None:
    """Call `fetch` first. It only adds files, so one folder can serve many locks."""
    sources = {folder / source.path: source for source in locked_sources(variants, rocm_versions)}
    try:
        taken = {path for path in sources if path.exists(follow_symlinks=False)}
        for path in sorted(taken):
            if not path.is_file() or sha256_of(path) != sources[path].sha256:
                raise UsageError(
                    f"{path} exists, and is not the locked file. Nothing was exported.",
                    "move it away, or pass another --export folder.",
                )
        for path in sorted(sources.keys() - taken):
            _copy(cache.downloads / sources[path].cached_name, path)
    except OSError as error:
        raise StackError(
            f"Cannot export to {folder}: {error.strerror}.",
            "pass --export a folder that you can write, on a disk with room, and run again.",
        ) from None


def _copy(file: Path, path: Path) -> None:
    """Whole or absent, since the folder may be served meanwhile. A link would share any damage."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        shutil.copyfile(file, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
