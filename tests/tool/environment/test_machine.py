"""What `install` picks when no target is named."""

import pytest

from rocm_doctor.machine.host import Host
from rocm_doctor.machine.topology import Gpu
from rocm_stack.config.variants import Variants
from rocm_stack.environment.machine import choose
from user import ROOT

VARIANTS = Variants.load(ROOT)


@pytest.mark.parametrize(
    ("gpus", "asked", "rocm", "targets", "words"),
    [
        (["gfx1036", "gfx1100"], None, "7.2", ["gfx1100"], "pass --gfx gfx1036"),
        (["gfx1036"], None, "7.2", ["gfx1036"], "Found gfx1036"),
        (["gfx1030", "gfx1100", "gfx1030"], None, "7.2", ["gfx1030", "gfx1100"], "node 3"),
        (["gfx803", "gfx1100"], None, "6.4", ["gfx803", "gfx1100"], "with ROCm 6.4"),
        (["gfx803", "gfx1201"], None, "7.2", ["gfx1201"], "pass --rocm 6.4"),
        (["gfx803", "gfx1036"], "7.2", "7.2", ["gfx1036"], "pass --rocm 6.4"),
        (["gfx701", "gfx1036"], None, "7.2", ["gfx1036"], "no ROCm version here"),
        ([None], None, "7.2", ["gfx1100"], "does not name its target"),
        ([], None, "7.2", ["gfx1100"], "No AMD GPU"),
    ],
)
def test_the_choice_and_its_reason(gpus, asked, rocm, targets, words):
    found = [Gpu(node, target, None) for node, target in enumerate(gpus, 1)]
    choice = choose(VARIANTS, asked, found, Host())
    assert (choice.rocm, choice.targets) == (rocm, targets)
    assert words in "\n".join(choice.notes)
