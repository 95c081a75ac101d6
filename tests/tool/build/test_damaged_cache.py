"""What leaves the cache is verified, and what is damaged is built again."""

import hashlib
import json
import shutil

import pytest

from rocm_stack.channel import repodata
from user import micromamba_create

pytestmark = pytest.mark.usefixtures("no_forge")


def flipped(content):
    """In the payload, which indexing does not read."""
    position = content.index(b".tar.zst", content.index(b"pkg-")) + 40
    return content[:position] + bytes([content[position] ^ 1]) + content[position + 1 :]


def test_a_damaged_package_in_the_cache_is_built_again(checkout, tmp_path):
    damages = {
        "demo-flipped": flipped,
        "demo-empty": lambda content: b"",
        "demo-cut": lambda content: content[:-30],
        "demo-unsealed": flipped,
    }
    for name in (*damages, "demo-whole"):
        checkout.recipe(name)
    checkout.run("build")
    shutil.rmtree(checkout.root / "channel")
    for name, damage in damages.items():
        (file,) = checkout.cache.glob(f"builds/{name}-*/*/*.conda")
        file.write_bytes(damage(file.read_bytes()))
    for name in ("demo-unsealed", "demo-whole"):
        for seal in checkout.cache.glob(f"builds/{name}-*/sha256"):
            seal.unlink()

    output = checkout.run("build").stdout
    assert "5 packages, 4 of them new" in output and output.count("is damaged") == 4
    micromamba_create(tmp_path / "env", checkout.root / "channel", *damages)
    assert {file.read_text() for file in tmp_path.glob("env/share/*")} == {*damages}


def test_a_damaged_package_that_its_index_vouches_for_goes_no_further(built):
    (file,) = built.root.glob("channel/*/demo-app-*")
    whole = file.read_bytes()
    file.write_bytes(flipped(whole))
    index = json.loads(file.with_name("repodata.json").read_text())
    index["packages.conda"][file.name]["sha256"] = hashlib.sha256(flipped(whole)).hexdigest()
    file.with_name("repodata.json").write_text(json.dumps(index))

    result = built.run("publish", "public", check=False)
    assert result.returncode == 1 and f"{file} is damaged" in result.stdout
    assert not [*repodata.packages(built.root / "public")]

    shutil.rmtree(built.cache / "builds")
    assert "1 of them new" in built.run("build", "--reuse", "channel", "--channel", "new").stdout


def test_someone_elses_damaged_package_is_named_and_left_where_it_is(built):
    theirs = built.root / "channel/noarch/theirs-1-0.conda"
    theirs.write_text("half a download")
    built.change("demo-app")
    assert f"Left out {theirs.name}, which is damaged" in built.run("build").stdout
    assert theirs.read_text() == "half a download"
