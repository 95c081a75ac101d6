"""Building and installing under a home folder whose path build tools would split."""

import re
import shlex
import shutil

import pytest

from containers.foreign_root import CACHE, CHECKOUT, HOME, UID
from rocm_stack.system.cache import Cache
from user import MICROMAMBA, ROOT

pytestmark = pytest.mark.builder

PRIVATE = f"/var/tmp/rocm-stack-{UID}"


@pytest.fixture
def ready(machine):
    """With a client and the tools."""
    machine.borrow_tools()
    machine.share(shutil.which(MICROMAMBA), "/usr/bin/micromamba")
    return machine


def links(machine):
    """The plain names that the cache has after a command."""
    machine.run("scripts/rocm-stack", "--help")
    found = machine.folder.glob("**/tmp/*/*.link")
    return [f"/{link.relative_to(machine.folder)}" for link in found]


def test_a_package_is_built_on_another_disk_and_kept_at_home(ready, tmp_path):
    (tmp_path / "disk").mkdir(mode=0o755)
    ready.share(tmp_path / "disk", "/var/tmp")
    ready.share(Cache.from_environment().rattler, f"{CACHE}/rattler")
    ready.run("scripts/rocm-stack", "build", "rocm-version")
    (log,) = ready.path(CACHE).glob("logs/rocm-version-*.log")
    assert re.search(rf"{PRIVATE}/\w+\.work/", log.read_text())
    assert [*ready.path(CACHE).glob("builds/*/noarch/rocm-version-*.conda")]
    assert [*ready.path(CHECKOUT).glob("channel/noarch/rocm-version-*.conda")]


def test_the_plain_name_is_private_and_comes_back_the_same(ready):
    (link,) = links(ready)
    assert link.startswith(f"{PRIVATE}/") and ready.path(PRIVATE).stat().st_mode & 0o777 == 0o700
    shutil.rmtree(ready.path(PRIVATE))
    assert links(ready) == [link]


@pytest.mark.parametrize("kind", ["open folder", "link"])
def test_a_name_that_others_could_control_is_passed_over_for_good(ready, kind):
    if kind == "link":
        ready.path("elsewhere").mkdir(mode=0o700)
        ready.path(PRIVATE).symlink_to("../../elsewhere")
    else:
        ready.path(PRIVATE).mkdir()
        ready.path(PRIVATE).chmod(0o777)
    (link,) = links(ready)
    assert link.startswith(f"{PRIVATE}.") and not [*ready.path(PRIVATE).iterdir()]
    assert links(ready) == [link]


def test_a_folder_where_anyone_may_rename_things_is_not_used(ready):
    ready.path("var/tmp").chmod(0o777)
    assert links(ready)[0].startswith("/tmp/")
    ready.path("tmp").chmod(0o777)
    result = ready.run("scripts/rocm-stack", "--help", check=False)
    assert result.returncode == 2 and "\nFix: set ROCM_STACK_CACHE" in result.stdout


@pytest.mark.full
def test_the_readmes_first_command_gives_a_model_that_answers(machine, model):
    readme = (ROOT / "README.md").read_text()
    install = re.search(r"```sh\n(.*)", readme)[1]
    ask, answer = re.search(r"```console\n\$ ([^']*'[^']*')\n(.*?)\n```", readme, re.S).groups()
    machine.add("python3")
    assert machine.run("sh", "-c", "command -v apt dpkg cc conda git", check=False).stdout == ""
    assert not machine.path(f"{HOME}/.cache").exists()

    machine.run("sh", "-c", install, timeout=None)

    name = re.search(r'"(\S+\.gguf)"', ask)[1]
    machine.mounts += ["--ro-bind", model, f"{CHECKOUT}/{name}"]
    assert answer in machine.run(*shlex.split(ask)).stdout
