"""The npm packages of llama-server's page are one locked source."""

import base64
import hashlib
import json
import shutil
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocm_stack.config.variants import Variants
from rocm_stack.sources import export_mirror
from rocm_stack.sources.lock_file import read_lock
from rocm_stack.sources.npm_lock import parse_packages
from rocm_stack.sources.page_packages import configured_registry
from rocm_stack.system.errors import StackError
from tool.sources.small_world import write

PLATFORMS = {
    "plain": {},
    "@scope/ours": {"os": ["linux"], "cpu": ["x64"], "libc": ["glibc"]},
    "not-windows": {"os": ["!win32"]},
    "musl": {"os": ["linux"], "libc": ["musl"]},
    "not-linux": {"os": ["!linux"]},
}
WANTED = {b"plain", b"@scope/ours", b"not-windows"}


def entry(registry, name):
    checksum = base64.b64encode(hashlib.sha512(name.encode()).digest()).decode()
    url = f"{registry}/{name}/-/{name.rpartition('/')[2]}-1.tgz"
    return {"resolved": url, "integrity": f"sha512-{checksum}"}


def lock_text(entries):
    return json.dumps({"packages": {"": {}, "inner": {"inBundle": True}, **entries}})


@pytest.fixture
def world(world):
    entries = {n: entry(f"{world.server.url}/npm", n) | keys for n, keys in PLATFORMS.items()}
    for name, each in entries.items():
        path = each["resolved"].removeprefix(f"{world.server.url}/")
        write(world.server.folder / path, name.encode())
    (world.root / "recipes/llama.cpp-page").mkdir()
    world.publish_sdist("0.3.39", npm_lock=lock_text(entries))
    assert "llama-server's npm packages: added at 0.3.39" in world.lock()
    shutil.rmtree(world.cache.root)
    world.server.requests.clear()
    return world


def fetched(world, mirror=None):
    sha256 = world.values()["page_packages_sha256"]
    world.fetch(mirror, only=[sha256], verify=True)
    with tarfile.open(world.cache.downloads / sha256) as archive:
        return {archive.extractfile(member).read() for member in archive}


def test_another_machine_makes_the_locked_archive_of_this_platforms_packages(world):
    assert fetched(world) == WANTED
    assert world.asked().count("npm") == len(WANTED)
    assert world.server.url not in (world.root / "sources.lock.yaml").read_text()


def test_lock_downloads_none_again(world):
    assert world.lock() == [] and "npm" not in world.asked()


def test_the_users_registry_is_asked_in_place_of_upstreams(world, monkeypatch):
    (world.server.folder / "npm").rename(world.server.folder / "mine")
    world.server.login = "me:a-long-password"
    address = world.server.url.replace("//", f"//{world.server.login}@")
    monkeypatch.setenv("PIP_INDEX_URL", f"{address}/simple")
    monkeypatch.setenv("npm_config_registry", f"{address}/mine/")
    assert fetched(world) == WANTED and "npm" not in world.asked()


def test_a_wrong_copy_is_refused_and_the_others_are_kept(world):
    file = world.server.folder / "npm/plain/-/plain-1.tgz"
    file.write_bytes(b"other")
    with pytest.raises(StackError, match=r"plain-1.tgz: it sent a wrong copy.\nFix: .*NPM_CONFIG"):
        fetched(world)
    file.write_bytes(b"plain")
    assert fetched(world) == WANTED
    assert world.asked().count("npm") == len(WANTED) + 1


def test_an_exported_folder_has_the_archive(world, tmp_path):
    world.fetch(world.mirror)
    export_mirror(Variants.load(world.root), world.cache, ["7.2"], tmp_path / "export")
    shutil.rmtree(world.cache.root)
    world.server.requests.clear()
    assert fetched(world, str(tmp_path / "export")) == WANTED and world.asked() == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it has no .*package-lock.json"),
        ("[]", "is not a lock file of npm"),
        (lock_text({"a": {"resolved": "git+ssh://a"}}), "gives a no file in a registry"),
    ],
)
def test_lock_refuses_a_release_whose_page_cannot_be_locked(world, text, cause):
    world.publish_sdist("0.3.40", npm_lock=text)
    with pytest.raises(StackError, match=cause):
        world.lock()
    assert read_lock(world.root).sdist.version == "0.3.39"


@pytest.mark.parametrize(
    "text",
    [
        "registry=http://here/npm/",
        "\ufeff; mine\r\n\r\n  fund\r\n  registry = 'http://here/npm' # mine\r\n",
        "//here/:_authToken=x=\n@a:registry=http://other\nregistry=http://${WHERE}/npm",
    ],
)
def test_npmrc_is_read_as_people_write_it(unlocked, monkeypatch, text):
    monkeypatch.setenv("WHERE", "here")
    write(unlocked.folder / "npmrc", text.encode())
    assert configured_registry() == "http://here/npm"


@given(st.lists(st.from_regex(r"(@[a-z]{1,3}/)?[a-z]{1,3}", fullmatch=True)), st.randoms())
def test_the_order_and_the_repeats_in_a_lock_file_do_not_matter(names, random):
    def parsed(names):
        entries = {f"{n}": entry("http://here/npm", name) for n, name in enumerate(names)}
        return parse_packages(lock_text(entries))

    packages = parsed(random.sample(names * 2, len(names) * 2))
    assert packages == parsed(names) and len(packages) == len({*names})
    assert {package.path.partition("/-/")[0] for package in packages} == {*names}
