"""The workflow's script that keeps a channel in GitHub's releases."""

import shutil

import pytest

from rocm_stack.channel import repodata
from rocm_stack.channel.remote import RemoteChannel
from tool.channel.runner import runner_in
from tool.channel.toy_channel import Toys, contents, every_file

SCRIPT = ".github/scripts/releases.sh"


@pytest.fixture
def runner(tmp_path):
    with runner_in(tmp_path / "repository", tmp_path) as runner:
        yield runner


def build(toys, number):
    lib = toys.package("lib", number, size=100_000)
    app = toys.package("app", number, needs=[lib], subdir="noarch", noarch="generic")
    toys.build(lib, app)
    return lib, app


def publish(runner, toys, prune_to=None, check=True, **variables):
    folder = runner.temp / "public"
    shutil.rmtree(folder, ignore_errors=True)
    runner.run(SCRIPT, "pull", folder)
    toys.publish(folder, prune_to=prune_to)
    return runner.run(SCRIPT, "push", folder, check=check, **variables)


def names(files):
    return {file.name for file in files}


def channel(runner):
    return RemoteChannel.read(runner.releases_url)


def writes(runner):
    calls = [call.removesuffix(" --clobber") for call in runner.noted("calls")]
    return [call.rpartition("/")[2] for call in calls if " upload " in call or "DELETE" in call]


def test_the_step_makes_the_releases_a_channel(checkout, tmp_path):
    toys = Toys(checkout.root)
    lib, app = build(toys, 0)
    with runner_in(checkout.root, tmp_path) as runner:
        runner.step("Publish to the releases")
        assert contents(runner.releases) == contents(toys.channel)
        assert names(channel(runner).files) == {lib.name, app.name}


def test_new_packages_go_up_before_the_index_and_pruned_ones_go_after_it(runner, tmp_path):
    toys = Toys(tmp_path)
    old = build(toys, 0)
    publish(runner, toys)
    new = build(toys, 1)
    writes(runner)
    publish(runner, toys, "150kB")
    indexes = ["pending-indexes.tar", "repodata.json", "repodata.json", "pending-indexes.tar"]
    assert writes(runner) == [*(f.name for f in new), *indexes, *(f.name for f in old)]
    assert names(channel(runner).removed) == names(old)
    publish(runner, toys, "150kB")
    assert writes(runner) == []


@pytest.mark.parametrize(
    "call",
    [
        "release upload noarch */repodata.json *",
        "release upload noarch *.conda *",
        pytest.param("release upload linux-64 */repodata.json *", marks=pytest.mark.full),
        pytest.param("release upload *.tar *", marks=pytest.mark.full),
        pytest.param("api --method DELETE *.tar", marks=pytest.mark.full),
        pytest.param("api --method DELETE *.conda", marks=pytest.mark.full),
    ],
)
def test_the_next_run_finishes_a_push_that_failed(runner, tmp_path, call):
    toys = Toys(tmp_path)
    old = build(toys, 0)
    publish(runner, toys)
    build(toys, 1)
    assert publish(runner, toys, "150kB", check=False, FAIL_AT=call).returncode
    if call.endswith(".conda *"):
        build(toys, 1)  # What no index has listed is built again, with other bytes.
    publish(runner, toys, "150kB")
    assert contents(runner.releases) == contents(toys.channel)
    assert len([*repodata.packages(runner.releases)]) == 2
    assert names(channel(runner).removed) == names(old)


def test_a_package_that_is_deleted_there_is_withdrawn_and_other_files_stay(runner, tmp_path):
    toys = Toys(tmp_path)
    lib, app = build(toys, 0)
    publish(runner, toys)
    (runner.releases / "noarch" / app.name).unlink()
    (runner.releases / "noarch/notes.txt").write_text("mine")
    publish(runner, toys)
    assert names(channel(runner).files) == {lib.name}
    assert names(channel(runner).removed) == {app.name}
    assert (runner.releases / "noarch/notes.txt").exists()


def test_a_failure_of_github_is_not_taken_for_an_empty_channel(runner):
    result = runner.run(SCRIPT, "pull", "public", check=False, FAIL_AT="api */tags/*")
    assert result.returncode and "Cannot read the release noarch" in result.stdout
    assert "Fix: run pull first" in runner.run(SCRIPT, "push", "public", check=False).stdout


def test_a_release_is_not_filled_to_githubs_limit(runner, tmp_path):
    toys = Toys(tmp_path)
    toys.build(toys.package("one"), toys.package("two"))
    result = publish(runner, toys, check=False, MOST_FILES="1")
    assert result.returncode and "Fix: set the variable PRUNE_TO below 1MB" in result.stdout
    assert every_file(runner.releases) == {}
