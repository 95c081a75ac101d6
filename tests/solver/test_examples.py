"""The example files, on the whole matrix."""

import asyncio
import re

import pytest
import rattler

from matrix_cases import DEFAULT_PYTHON
from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.system.cache import Cache
from solver.clients import CLIENTS, documented
from solver.empty_packages import write_channel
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
    assert user.installed["python"]["version"].startswith(f"{DEFAULT_PYTHON}.")


def test_the_documented_commands_and_the_dockerfile_name_the_default_python():
    for client in CLIENTS:
        assert f"python={DEFAULT_PYTHON}" in documented("Install", client)[-1]
    assert f'PACKAGES="python={DEFAULT_PYTHON} ' in (ROOT / "examples/Dockerfile").read_text()


def test_the_default_python_takes_the_server_and_the_newest_pytorch_and_jupyterlab(
    matrix, variants, tmp_path
):
    channel = write_channel(tmp_path / "channel", [*matrix[variants.default_rocm].values()])
    gateway = rattler.Gateway(Cache.from_environment().rattler / "repodata")
    machine = {"__glibc": "2.34", "__linux": "5.15", "__unix": "0"}
    virtual = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), "0")
        for name, version in machine.items()
    ]

    def versions(*specs):
        channels = [channel.as_uri(), conda_forge()]
        solved = asyncio.run(rattler.solve(channels, specs, gateway, virtual_packages=virtual))
        return {record.name.normalized: str(record.version) for record in solved}

    added = "pytorch", "jupyterlab"
    ours = "llama-cpp-python-server", f"rocm-{variants.default_gfx}"
    together = versions(f"python={DEFAULT_PYTHON}", *ours, *added)
    for name in added:
        assert together[name] == versions(name)[name], name
