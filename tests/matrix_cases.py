"""Test cases from the table of targets. CI takes a few, and `test --full` all."""

import pytest

from rocm_stack.config.variants import Variants
from user import ROOT

VARIANTS = Variants.load(ROOT)
DEFAULT_PYTHON = VARIANTS.default_python
# One of each generation, and each kind of relabelling that Tensile sees. A second ROCm version
# would take six minutes more from an empty cache, which the default level does not have.
_IN_CI = {"7.2": {"gfx90a", "gfx1030", "gfx1031", "gfx1036", "gfx1100", "gfx1201"}}
# Where all of ggml-hip is built: each target's newest version, and each family on every version.
WHOLE = sorted(
    {(target.rocm[-1], target.name) for target in VARIANTS.targets.values()}
    | {(v, gfx) for v in VARIANTS.rocm_versions for gfx in VARIANTS.typical_targets(v).values()}
)


def case(rocm, *gpus):
    """For the parameters `rocm` and `gpus`. The `blas` fixture builds what the cases name."""
    marks = [] if set(gpus) <= _IN_CI.get(rocm, set()) else [pytest.mark.full]
    return pytest.param(rocm, gpus, marks=marks, id="-".join([rocm, *gpus]))


def each_version(*gpus):
    having = set.intersection(*(set(VARIANTS.targets[gfx].rocm) for gfx in gpus))
    return [case(rocm, *gpus) for rocm in sorted(having)]
