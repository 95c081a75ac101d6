"""Runs a share of the tests in CuPy's sdist on a virtual GPU."""

import json
import os
import tarfile
from pathlib import Path

from matrix_cases import VARIANTS
from rocm_stack.system.cache import Cache
from user import bare, on_virtual

SEED = 1
NEEDS = "pytest", "pytest-xdist", "pytest-timeout", "scipy <1.18", "mpmath"
_CORE = "cupy_tests/core_tests"
# How many cases of each area, and where they are.
AREAS = {
    "creation": (400, "cupy_tests/creation_tests"),
    "indexing": (450, "cupy_tests/indexing_tests", f"{_CORE}/test_ndarray_*indexing.py"),
    "maths": (400, "cupy_tests/math_tests"),
    "reductions": (350, f"{_CORE}/test_*reduction.py", "cupy_tests/statistics_tests"),
    "sorting": (250, "cupy_tests/sorting_tests"),
    "linalg": (250, "cupy_tests/linalg_tests"),
    "fft": (100, "cupy_tests/fft_tests/test_fft.py"),
    "random": (150, "cupy_tests/random_tests"),
    "sparse": (700, "cupyx_tests/scipy_tests/sparse_tests"),
    "kernels": (200, *(f"{_CORE}/test_{name}.py" for name in ("raw", "userkernel", "elementwise"))),
    "memory": (100, "cupy_tests/cuda_tests/test_memory.py"),
}


def unpack(folder):
    """Only the tests, so that they import the installed CuPy."""
    sha256 = VARIANTS.values(VARIANTS.default_rocm)["cupy_sha256"]
    with tarfile.open(Cache.from_environment().downloads / f"{sha256}.tar.gz") as sdist:
        wanted = [m for m in sdist if m.name.split("/")[1:2] in (["tests"], ["pyproject.toml"])]
        sdist.extractall(folder, wanted, filter="data")
    (top,) = folder.glob("cupy-*")
    return top


def run_area(prefix, top, area, share=None, workers=None):
    whole_share, *patterns = AREAS[area]
    paths = [path for pattern in patterns for path in sorted(top.glob(f"tests/{pattern}"))]
    # A worker that the virtual GPU stops is replaced, and its case counts as failed.
    options = f"-n{workers or os.cpu_count()}", "--max-worker-restart=50"
    options += (f"--share={share or whole_share}",)
    # A generator has 2,048 states for each compute unit, and those of one take seconds to seed.
    variables = {"ROC_GLOBAL_CU_MASK": "0x3"} if area == "random" else {}
    return run_cases(prefix, top, area, *options, *paths, variables=variables)


def run_cases(prefix, top, name, *arguments, python=None, variables=()):
    """Each case's outcome: passed, failed, skipped, or marked by upstream as failing."""
    (outcomes := top / f"{name}.jsonl").write_text("")
    options = "-p", "share", f"--seed={SEED}", f"--outcomes={outcomes}", "-q", "--tb=short"
    options += "--timeout=600", "--timeout-method=thread"
    env = {"PYTHONPATH": Path(__file__).parent / "programs", "HOME": top, **dict(variables)}
    env["ROCFFT_RTC_CACHE_PATH"] = Path(env["HOME"], "rocfft.db")
    command = (
        *on_virtual(prefix, "gfx1100", "--node", "svm=1"),
        *(python or [prefix / "bin/python"]),
    )
    done = bare(
        *command, "-m", "pytest", *options, *arguments, cwd=top, env=env, check=False, timeout=None
    )
    assert done.returncode in (0, 1), done.stdout[-3000:]
    (top / f"{name}.log").write_text(done.stdout)
    return [json.loads(line) for line in outcomes.read_text().splitlines()]
