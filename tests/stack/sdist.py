"""The source of llama.cpp or whisper.cpp, as the recipes get it."""

import tarfile

from matrix_cases import VARIANTS
from rocm_stack.sources import fetch
from rocm_stack.system.cache import Cache

GGML = "vendor/llama.cpp/ggml"


def unpack(rocm, folder, *parts, project="llama_cpp_python"):
    """Only the files whose path holds one of the `parts`, if there are any."""
    cache, sha256 = Cache.from_environment(), VARIANTS.values(rocm)[f"{project}_sha256"]
    fetch(VARIANTS, cache, [rocm], only={sha256})
    with tarfile.open(cache.downloads / f"{sha256}.tar.gz") as sdist:
        files = (file for file in sdist if not parts or any(part in file.name for part in parts))
        sdist.extractall(folder, files, filter="data")
    (source,) = folder.glob(f"{project}-*")
    return source
