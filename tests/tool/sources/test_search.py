"""The user's mirror, then Debian's own, then the snapshot archive. All three are stand-ins."""

import hashlib
import json
import os
import shutil
import sys
from datetime import date
from pathlib import Path

import pytest

from rocm_stack.config.variants import Variants
from rocm_stack.sources import refresh_lock, snapshot
from rocm_stack.sources.lock_file import Deb, read_lock
from rocm_stack.sources.mirror import FALLBACK_VARIABLE, mirrors
from rocm_stack.sources.snapshot import SNAPSHOT_VARIABLE
from rocm_stack.system.cache import Cache
from rocm_stack.system.errors import StackError, UsageError
from tool.sources.small_world import World, busy, write
from user import edit, run

_REAL_CLIENT = """\
import sys
from debsbom.snapshot.client import BinaryPackage, SnapshotDataLake
archive = SnapshotDataLake(sys.argv[1])
for file in BinaryPackage(archive, *sys.argv[2:], None, None).files("amd64"):
    archive.get(url=file.downloadurl)
"""


def archive(world: World, deb: Deb, **contents: bytes) -> Path:
    """Put a package's files, by architecture, into the snapshot archive. Returns its listing."""
    folder, result, fileinfo = world.server.folder / "snapshot", [], {}
    for architecture, content in contents.items():
        sha1 = hashlib.sha1(content).hexdigest()
        name = Path(deb.path).name.replace("_amd64", f"_{architecture}")
        write(folder / "file" / sha1 / name, content)
        result.append({"architecture": architecture, "hash": sha1})
        place = {"archive_name": "debian", "path": "/pool/main", "first_seen": "20260301T031500Z"}
        fileinfo[sha1] = [{"name": name, "size": len(content), **place}]
    listing = folder / "mr/binary" / deb.package / deb.version / "binfiles"
    write(listing, json.dumps({"result": result, "fileinfo": fileinfo}).encode())
    return listing


def drop(world: World, *folders: str) -> None:
    for folder in folders:
        shutil.rmtree(world.server.folder / folder / "pool")


def lock_with(world: World, mirror: str | None, day: date | None = None) -> list[str]:
    return refresh_lock(Variants.load(world.root), world.cache, ["7.2"], mirror, day=day)


@pytest.fixture
def world(world: World, monkeypatch: pytest.MonkeyPatch) -> World:
    """Every source has every package."""
    shutil.copytree(world.server.folder / "debian", world.server.folder / "own")
    for deb in read_lock(world.root).rocm["7.2"].debs.values():
        content = (world.server.folder / "debian" / deb.path).read_bytes()
        archive(world, deb, arm64=b"another size", amd64=content)
    monkeypatch.setenv(FALLBACK_VARIABLE, f"{world.server.url}/own")
    monkeypatch.setenv(SNAPSHOT_VARIABLE, f"{world.server.url}/snapshot/")
    return world


def test_the_suite_turns_off_debians_servers_for_every_process() -> None:
    shell = run("sh", "-c", f"echo ${FALLBACK_VARIABLE} ${SNAPSHOT_VARIABLE}")
    assert shell.stdout == "off off\n"


@pytest.mark.parametrize(
    ("gone", "asked"),
    [
        ([], ["debian"]),
        (["debian"], ["debian", "own"]),
        (["debian", "own"], ["debian", "own", "snapshot", "snapshot"]),
    ],
)
def test_a_source_is_asked_only_for_what_those_before_it_lack(
    world: World, capsys: pytest.CaptureFixture[str], gone: list[str], asked: list[str]
) -> None:
    drop(world, *gone)
    world.fetch(world.mirror)
    assert world.has_hip()
    assert world.asked() == [*asked, *asked, "debian", "own", "simple", "files"]
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == len({*lines}) == 5 + len(gone)
    (served, from_pip) = (line for line in lines if line.startswith("Served by"))
    assert f"{world.server.url}/{asked[-1]}" in served
    assert f"{world.server.url}/simple" in from_pip
    assert (world.cache.root / "debian-mirror").exists() == (not gone)


def test_a_machine_with_no_mirror_fetches_and_locks(world: World) -> None:
    world.fetch()
    assert world.has_hip()
    assert lock_with(world, None) == []
    assert {*world.asked()} == {"own", "simple", "files"}


def test_a_snapshot_archive_that_throttles_serves_what_the_mirrors_dropped(
    world: World, slept: list[float]
) -> None:
    drop(world, "debian", "own")
    refusals = [busy("30"), busy("60", 503), busy("5"), busy("5")]
    world.server.faults = [*refusals, lambda handler, page: handler.send_file(page), *refusals]
    world.fetch_hip(world.mirror)
    assert world.has_hip()
    assert slept == [30, 60, 5, 5] * 2


def test_the_checksum_picks_among_the_snapshot_archives_files(world: World) -> None:
    archive(world, world.hip, i386=bytes(world.hip.size), amd64=world.served_hip.read_bytes())
    drop(world, "own")
    world.fetch_hip()
    assert world.has_hip()


@pytest.mark.parametrize("page", [b"<html>", b"[]", b'{"fileinfo": {"a": []}}'])
def test_a_web_page_in_place_of_the_snapshot_archive_is_explained(
    world: World, page: bytes
) -> None:
    archive(world, world.hip).write_bytes(page)
    drop(world, "own")
    with pytest.raises(StackError, match="/snapshot: its answer is not a list of files"):
        world.fetch_hip()


def test_a_wrong_copy_is_passed_over(world: World, capsys: pytest.CaptureFixture[str]) -> None:
    world.served_hip.write_bytes(bytes(world.hip.size))
    world.fetch_hip(world.mirror)
    assert world.has_hip()
    assert "it sent a wrong copy" in capsys.readouterr().err


def test_a_mirror_that_fails_two_files_in_a_row_is_left_out(world: World) -> None:
    refuse, serve = busy(None, 403), lambda handler, content: handler.send_file(content)
    world.server.faults = [refuse, serve, refuse]
    world.fetch(world.mirror)
    assert world.asked() == ["debian", "own", "debian", "own", "own", "simple", "files"]


def test_a_file_gone_from_all_is_named_with_each_source_and_the_ways_out(world: World) -> None:
    drop(world, "debian", "own")
    archive(world, world.hip).unlink()
    with pytest.raises(StackError) as error:
        world.fetch_hip(world.mirror)
    cause, *sources, fix = str(error.value).splitlines()
    assert "libamdhip64-7_7.2.4-1~exp2_amd64.deb, which Debian had on 2026-03-03" in cause
    assert [line.endswith(": it does not have the file.") for line in sources] == [True] * 3
    ways = "Fix: pass --debian-mirror", "fetch --export", str(world.cached_hip), "rocm-stack lock"
    assert all(way in fix for way in ways)


@pytest.mark.parametrize(
    ("variable", "folder"), [(FALLBACK_VARIABLE, "own"), (SNAPSHOT_VARIABLE, "snapshot")]
)
def test_a_source_can_be_turned_off_and_a_bad_setting_is_named(
    world: World, monkeypatch: pytest.MonkeyPatch, variable: str, folder: str
) -> None:
    drop(world, "debian", "own")
    archive(world, world.hip)
    monkeypatch.setenv(variable, "OFF")
    with pytest.raises(StackError, match=f"{variable} is off"):
        world.fetch_hip(world.mirror)
    assert folder not in world.asked()
    monkeypatch.setenv(variable, "no")
    with pytest.raises(UsageError, match=f"'no' in {variable} is not .*\nFix: .*`off`"):
        world.fetch_hip(world.mirror)


def test_lock_passes_over_a_mirror_only_if_it_was_not_just_named(
    world: World, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    edit(world.server.folder / "debian/dists/sid/InRelease", "3 Mar", "4 Mar")
    with pytest.raises(StackError, match="cannot be trusted"):
        lock_with(world, world.mirror)
    monkeypatch.setenv("ROCM_STACK_DEBIAN_MIRROR", world.mirror)
    with pytest.raises(StackError, match="cannot be trusted"):
        lock_with(world, None, date(2026, 3, 3))
    assert lock_with(world, None) == []
    assert f"The indexes came from the mirror {world.server.url}/own" in capsys.readouterr().err


def test_lock_with_every_mirror_turned_off_says_so(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv(FALLBACK_VARIABLE, "off")
    with pytest.raises(UsageError, match=f"No Debian mirror .*\nFix: .*unset {FALLBACK_VARIABLE}"):
        lock_with(world, None)


def test_debians_own_mirror_is_known_and_listed_once(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv(FALLBACK_VARIABLE, "")
    (own,) = mirrors(None, world.cache)  # Only named, never contacted.
    assert own.url.startswith("https://")
    assert own.url.endswith("/debian")
    assert len(mirrors(own.url, world.cache)) == 1


def test_the_snapshot_archives_address_is_looked_up_once_and_only_when_needed(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    lookups: list[Cache] = []
    address = f"{world.server.url}/snapshot"
    monkeypatch.setattr(snapshot, "default_address", lambda cache: lookups.append(cache) or address)
    monkeypatch.delenv(SNAPSHOT_VARIABLE)
    world.fetch(world.mirror)
    assert not lookups
    drop(world, "debian", "own")
    shutil.rmtree(world.cache.downloads)
    world.fetch(world.mirror)
    assert len(lookups) == 1


def test_a_library_that_pip_cannot_install_names_the_variable(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    python = world.folder / "tools/bin/python"
    write(python, b"#!/bin/sh\necho 'No matching distribution'; exit 1")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "prefix", str(python.parents[1]))
    monkeypatch.delenv(SNAPSHOT_VARIABLE)
    drop(world, "own")
    with pytest.raises(StackError, match=rf"\(No matching distribution\); {SNAPSHOT_VARIABLE} can"):
        world.fetch_hip()


@pytest.fixture(scope="session")
def real_cache() -> Cache:
    """Set up before the world is cut off from this machine's index."""
    snapshot.library_folder(Cache.from_environment())
    return Cache.from_environment()


@pytest.mark.full
def test_the_library_knows_the_address_and_asks_the_stand_in_what_we_ask(
    real_cache: Cache, world: World
) -> None:
    assert snapshot.default_address(real_cache).startswith("https://")  # Never contacted.
    variables = os.environ | {"PYTHONPATH": str(snapshot.library_folder(real_cache))}
    deb = read_lock(world.root).rocm["7.2"].debs["llvm"]  # Its version has a : and a +.
    arguments = f"{world.server.url}/snapshot", deb.package, deb.version
    run(sys.executable, "-c", _REAL_CLIENT, *arguments, env=variables)
    theirs = [*world.server.targets]
    drop(world, "own")
    world.fetch(only=[deb.sha256])
    assert len(theirs) == 2
    assert world.server.targets[-2:] == theirs
