"""Locking and fetching the files of a row with `pypi`."""

import shutil

import pytest

from rocm_stack.config.variants import Variants
from rocm_stack.sources import export_mirror
from rocm_stack.sources.lock_file import read_lock
from rocm_stack.system.errors import StackError, UsageError
from tool.sources.small_world import sdist_of, sha256, write
from user import edit

ROW = "demo-py: {title: Demo, pypi: {wheels: demo-rocm, sdist: demo, as_rocm: true}}"


def publish(world, project, file, content=None):
    content = content or file.encode()
    write(world.server.folder / "files" / file, content)
    page = world.server.folder / f"simple/{project}/index.html"
    link = f'<a href="../../files/{file}#sha256={sha256(content)}">{file}</a>\n'
    write(page, (page.read_bytes() if page.exists() else b"") + link.encode())


def release(world, version, *abis, platform="manylinux2014_x86_64"):
    publish(world, "demo", f"demo-{version}.tar.gz")
    for abi in abis:
        publish(world, "demo-rocm", f"demo_rocm-{version}-{abi.rstrip('t')}-{abi}-{platform}.whl")


@pytest.fixture
def world(world):
    edit(world.root / "variants/libraries.yaml", "{}", f"{{{ROW}}}")
    with (world.root / "conda_build_config.yaml").open("a") as config:
        config.write('pythons: "3.13, 3.12"\npython_version: "3.13"\n')
    release(world, "7.2.1", "cp312", "cp313", "cp313t")
    return world


def test_lock_takes_the_newest_release_of_this_rocm_that_has_every_file(world):
    release(world, "7.2.2", "cp312", "cp313t")
    release(world, "7.2.3", "cp312", "cp313", platform="manylinux2014_aarch64")
    release(world, "7.20.0", "cp312", "cp313")
    assert "ROCm 7.2 demo-rocm (3.13): added at 7.2.1" in world.lock()
    values, wheel = world.values(), "demo_rocm-7.2.1-cp313-cp313-manylinux2014_x86_64.whl"
    assert values["demo_py_version"] == "7.2.1"
    assert values["demo_py_sha256"] == sha256(b"demo-7.2.1.tar.gz")
    assert values["demo_py_wheels"].split()[1] == f"3.13={sha256(wheel.encode())}"

    world.server.requests.clear()
    assert world.lock() == [] and "files" not in world.asked()


def test_a_compiled_row_locks_its_sdist_and_the_version_of_what_that_holds(world):
    edit(world.root / "variants/libraries.yaml", "wheels: demo-rocm,", "holds: inner.cpp,")
    edit(world.root / "recipes/demo/recipe.yaml", "extra", "inner_cpp_version")
    with pytest.raises(StackError, match=r"demo 7.2.1 cannot be used: it is not a tar.gz"):
        world.lock()
    project = {"inner.cpp/CMakeLists.txt": 'project("in" C)\nproject("in" VERSION 1.8.5)\n'}
    publish(world, "demo", "demo-7.2.2.tar.gz", sdist_of(project))
    world.lock()
    values = world.values()
    assert (values["demo_py_version"], values["inner_cpp_version"]) == ("7.2.2", "1.8.5")
    assert "demo_py_wheels" not in values and world.lock() == []


def test_a_python_that_no_release_has_stops_lock_and_changes_nothing(world):
    edit(world.root / "conda_build_config.yaml", "3.12", "3.15")
    before = world.checkout()
    with pytest.raises(
        StackError, match=r"demo-rocm with all of: sdist, 3.13, 3.15.*\n.*`pythons`"
    ):
        world.lock()
    assert world.checkout() == before


def test_a_python_that_is_not_locked_yet_is_named(world):
    world.lock()
    edit(world.root / "conda_build_config.yaml", "3.12", "3.12 3.14")
    with pytest.raises(UsageError, match=r"lacks demo-rocm \(3.14\)"):
        world.fetch()


def test_the_files_come_from_the_index_or_from_an_export(world):
    world.lock()
    files = read_lock(world.root).rocm["7.2"].python_files
    shutil.rmtree(world.cache.downloads)
    world.fetch(world.mirror)
    export_mirror(Variants.load(world.root), world.cache, ["7.2"], world.folder / "export")

    shutil.rmtree(world.cache.downloads)
    shutil.rmtree(world.server.folder / "files")
    world.fetch((world.folder / "export").as_uri())
    contents = [(world.cache.downloads / file.cached_name).read_text() for file in files]
    assert contents == [file.file for file in files] and len(files) == 3


def test_a_wheel_with_other_content_is_refused(world):
    world.lock()
    wheel = read_lock(world.root).rocm["7.2"].pypi["demo-py"]["3.12"]
    (world.cache.downloads / wheel.cached_name).unlink()
    write(world.server.folder / "files" / wheel.file, wheel.file.upper().encode())
    with pytest.raises(StackError, match="is a wrong copy of demo-rocm"):
        world.fetch(only=[wheel.sha256])
