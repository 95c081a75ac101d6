"""The share of CuPy's own tests that docs/python.md states."""

import shutil
from collections import Counter

import pytest

from stack.arrays import cupy_suite
from user import LAUNCHER, run

pytestmark = pytest.mark.full

# Not marked by upstream, though they fail on any ROCm 7.2. Each with what its failure must say.
KNOWN = {
    "test_spsolve_csr_input": "NotImplementedError",
    "test_csr_setdiag_2d_raises": "hipSPARSE currently cannot handle sparse matrices with null",
    "TestRandomState::test_methods": "DID NOT RAISE KeyError",
}


@pytest.fixture(scope="module")
def with_compiler(tmp_path_factory, channel):
    folder = tmp_path_factory.mktemp("suite")
    specs = "cupy-gfx1100", "hipcc", "rocm-vgpu", *cupy_suite.NEEDS
    run(LAUNCHER, "install", "--channel", channel, *specs, cwd=folder)
    yield folder / "env", cupy_suite.unpack(folder)
    shutil.rmtree(folder)


@pytest.mark.parametrize("area", cupy_suite.AREAS)
def test_none_fails_but_those_that_fail_on_any_rocm(with_compiler, area):
    cases = cupy_suite.run_area(*with_compiler, area)
    counts = Counter(case["outcome"] for case in cases)
    print(area, dict(counts))
    assert counts["passed"] > len(cases) / 2
    assert not [
        case["case"]
        for case in cases
        if case["outcome"] == "failed"
        and not any(name in case["case"] and text in case["text"] for name, text in KNOWN.items())
    ]
