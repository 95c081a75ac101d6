"""The sdists of this checkout, from the user's cache."""

from matrix_cases import VARIANTS
from rocm_bench.sdist import unpack_sdist
from rocm_stack.system.cache import Cache

GGML = "vendor/llama.cpp/ggml"


def unpack(rocm, folder, *parts, **options):
    return unpack_sdist(VARIANTS, Cache.from_environment(), rocm, folder, *parts, **options)
