import shutil
from pathlib import Path

import pytest

from rocm_stack.config.variants import Variants
from rocm_stack.sources import export_mirror, missing_bytes
from rocm_stack.system.errors import StackError, UsageError
from tool.sources.small_world import World, write


def export(world: World, folder: Path) -> None:
    world.fetch(world.mirror)
    export_mirror(Variants.load(world.root), world.cache, ["7.2"], folder)


def files(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("form", ["path", "file", "http", "fallback"])
def test_an_exported_folder_alone_serves_every_source(
    world: World, monkeypatch: pytest.MonkeyPatch, form: str
) -> None:
    folder = world.server.folder / "my copy"
    export(world, folder)
    shutil.rmtree(world.cache.root)
    world.server.requests.clear()
    url = f"{world.server.url}/my%20copy"
    if form == "fallback":
        monkeypatch.setenv("ROCM_STACK_DEBIAN_FALLBACK", url)
    world.fetch({"path": str(folder), "file": folder.as_uri(), "http": url}.get(form))
    assert missing_bytes(Variants.load(world.root), world.cache, ["7.2"]) == 0
    assert {*world.asked()} <= {"my copy"}


def test_a_second_export_adds_to_the_first_and_to_the_users_files(world: World) -> None:
    folder = world.folder / "export"
    write(folder / "pool/notes", b"mine")
    export(world, folder)
    before = files(folder)
    world.publish_suite("experimental", ("libamdhip64-7", "7.2.5-1"))
    world.lock()
    export(world, folder)
    assert files(folder) == before | {folder / world.hip.path: world.served_hip.read_bytes()}
    assert len(before) == 4


@pytest.mark.parametrize("kind", ["file", "folder", "link"])
def test_something_else_under_a_locked_name_stops_the_export(world: World, kind: str) -> None:
    folder = world.folder / "export"
    path = folder / world.hip.path
    path.parent.mkdir(parents=True)
    {"file": path.touch, "folder": path.mkdir, "link": lambda: path.symlink_to("gone")}[kind]()
    before = files(folder)
    with pytest.raises(UsageError, match=r"deb exists, and is not the locked file.*\nFix: move it"):
        export(world, folder)
    assert files(folder) == before


def test_a_file_in_place_of_the_folder_is_explained_and_kept(world: World) -> None:
    write(world.folder / "export", b"mine")
    with pytest.raises(StackError, match=r"Cannot export to .*: Not a directory.\nFix: "):
        export(world, world.folder / "export")
    assert (world.folder / "export").read_bytes() == b"mine"
