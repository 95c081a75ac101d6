"""The example files, on the whole matrix."""

import re

import pytest

from solver.expected import assert_stack
from user import ROOT

FILES = sorted(file.name for file in ROOT.glob("examples/*.yml"))
ONE_OF_EACH_KIND = ("gfx1100.yml", "gfx1100-rocm6.4.yml", "two-gpus.yml")


def cases():
    for client in ("conda", "mamba", "micromamba"):
        for name in dict.fromkeys([*ONE_OF_EACH_KIND, *FILES]):
            quick = client == "mamba" or name in ONE_OF_EACH_KIND
            yield pytest.param(client, name, marks=[] if quick else [pytest.mark.full])
    yield "pixi", "pixi.toml"


@pytest.mark.parametrize(("client", "name"), list(cases()))
def test_an_example_installs_what_its_header_says_to_build(user, name):
    header = re.search(r"--gfx (\S+) --rocm (\S+)", (ROOT / "examples" / name).read_text())
    user.use_example(name)
    assert_stack(user, header[1].split(","), header[2])
