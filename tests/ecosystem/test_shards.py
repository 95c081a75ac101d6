"""Shards built on separate machines, merged, published over HTTP and installed."""

import json
import shutil

import pytest

from ecosystem.machines import on_new_machine
from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.channel.repodata import records
from served import served
from solver.clients import User, install_clients
from user import LAUNCHER, bare, on_virtual, run


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(("rocblas-tensile", "gfx1100", "gfx1101"), id="blas"),
        pytest.param(("rocm-target", "gfx1100", "gfx1030"), id="whole"),
    ],
)
def published(request, channel, tmp_path_factory):
    """Its URL, and the package of each target."""
    folder, (recipe, *targets) = tmp_path_factory.mktemp("shards"), request.param
    matrix = "matrix", "--json", "--rocm", "7.2", "--gfx", ",".join(targets)
    base, *shards, _ = json.loads(run(LAUNCHER, *matrix).stdout)["shards"]
    run(LAUNCHER, "build", "--gfx", base["gfx"], *base["recipes"].split(), cwd=folder)
    assert not [r for r in records(folder / "channel").values() if "gfx" in r["name"]]

    assert len(shards) == 2
    for shard in shards:
        build = "build", "--gfx", shard["gfx"], "--reuse", folder / "channel", recipe
        assert " 0 of them new" not in on_new_machine(folder / shard["name"], LAUNCHER, *build)
    parts = [folder, *(folder / shard["name"] for shard in shards)]
    merge = "build", "--gfx", ",".join(targets), *(f"--reuse={p}/channel" for p in parts), recipe
    assert " 0 of them new" in on_new_machine(folder / "merge", LAUNCHER, *merge)
    run(LAUNCHER, "publish", folder / "public", "--channel", folder / "merge/channel")
    with served(folder / "public") as server:
        yield server.url, {gfx: f"{recipe.removesuffix('-target')}-{gfx}" for gfx in targets}
    shutil.rmtree(folder)


@pytest.mark.parametrize("client", ["conda", "mamba", "pixi"])
@pytest.mark.full
def test_the_merged_channel_installs_and_computes(published, client, tmp_path):
    url, packages = published
    user = User(client, install_clients()[client], tmp_path, conda_forge())
    specs, channels = [*packages.values(), "rocm-vgpu"], ["-c", url, "-c", "conda-forge"]
    if client == "pixi":
        user.run("init", "llm", *channels)
        with (tmp_path / "llm/pixi.toml").open("a") as manifest:
            manifest.write('[system-requirements]\nlibc = "2.34"\n')
        user.run("add", "-m", "llm", *specs)
    else:
        user.run("create", "-p", "./llm", "--override-channels", *channels, *specs)
    bare(*on_virtual(user.prefix, ",".join(packages)), user.prefix / "bin/rocm-doctor", "matmul")
    shutil.rmtree(tmp_path)
