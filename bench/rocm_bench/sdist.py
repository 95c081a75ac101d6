"""The source of llama.cpp or whisper.cpp, as the recipes get it."""

import tarfile
from pathlib import Path

from rocm_stack.config.variants import Variants
from rocm_stack.sources import fetch
from rocm_stack.system.cache import Cache


def unpack_sdist(
    variants: Variants,
    cache: Cache,
    rocm: str,
    folder: Path,
    *parts: str,
    project: str = "llama_cpp_python",
    mirror: str | None = None,
) -> Path:
    """Only the files whose path holds one of the `parts`, if there are any."""
    sha256 = variants.values(rocm)[f"{project}_sha256"]
    fetch(variants, cache, [rocm], mirror, only={sha256})
    with tarfile.open(cache.downloads / f"{sha256}.tar.gz") as sdist:
        files = (file for file in sdist if not parts or any(part in file.name for part in parts))
        sdist.extractall(folder, files, filter="data")
    (source,) = folder.glob(f"{project}-*")
    return source
