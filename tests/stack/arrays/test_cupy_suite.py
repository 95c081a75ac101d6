"""The share of CuPy's own tests that docs/python.md states."""

import shutil
from collections import Counter

import pytest

from stack.arrays import cupy_suite
from stack.arrays.stock_cupy import stock_python
from user import LAUNCHER, run

pytestmark = pytest.mark.full

# Not marked by upstream, though they fail on any ROCm 7.2. Each with what its failure must say.
KNOWN = {
    "test_histogram.py::TestCubHistogram::test_bincount_gh7698": "call_count == times_called",
    "test_generator.py::TestRandomState::test_methods": "DID NOT RAISE KeyError",
    "test_product.py::TestCrossProductDeprecated_param_5_{params=((2, 0, 3), (2, 0, 3), 0, 0, 0)}"
    "::test_cross": "must be (arrays of) 3-dimensional vectors",
    "test_rounding.py::TestRounding::test_fix": "numpy.fix is deprecated",
    "test_sparray.py::TestSetdiag2DRejected::test_csr_setdiag_2d_raises": (
        "hipSPARSE currently cannot handle sparse matrices with null"
    ),
    "test_sparray.py::TestSpsolveArray::test_spsolve_csr_input[False]": "NotImplementedError",
}
# It shows that upstream's wheel computes at all.
CONTROL = "test_rounding.py::TestRounding::test_floor"


@pytest.fixture(scope="module")
def with_compiler(tmp_path_factory, channel):
    folder = tmp_path_factory.mktemp("suite")
    specs = "cupy-gfx1100", "hipcc", "rocm-vgpu", *cupy_suite.NEEDS
    run(LAUNCHER, "install", "--channel", channel, *specs, cwd=folder)
    yield folder / "env", cupy_suite.unpack(folder)
    shutil.rmtree(folder)


def is_known(case):
    text = KNOWN.get(case["case"].rpartition("/")[2])
    return text and text in case["text"]


@pytest.mark.parametrize("area", cupy_suite.AREAS)
def test_none_fails_but_those_that_fail_on_any_rocm(with_compiler, area):
    cases = cupy_suite.run_area(*with_compiler, area)
    counts = Counter(case["outcome"] for case in cases)
    print(area, dict(counts))
    assert counts["passed"] > len(cases) / 2
    assert not [c["case"] for c in cases if c["outcome"] == "failed" and not is_known(c)]


def test_those_fail_in_the_same_way_with_upstreams_wheel_on_debians_libraries(
    with_compiler, channel, tmp_path
):
    prefix, top = with_compiler
    python, variables = stock_python(tmp_path, channel, prefix)
    names = []
    for name in (*KNOWN, CONTROL):
        file, _, rest = name.partition("::")
        (path,) = top.glob(f"tests/**/{file}")
        names.append(f"{path}::{rest}")
    cases = cupy_suite.run_cases(
        prefix, top, "stock", *names, python=python, variables=variables | {"HOME": tmp_path}
    )
    assert [case["outcome"] for case in cases if not is_known(case)] == ["passed"]
    shutil.rmtree(tmp_path)
