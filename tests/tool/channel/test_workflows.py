"""The steps of the GitHub workflows, on toy input."""

import json
import os
import shutil
import socket

import pytest

from rocm_stack.build.indexing import link_into
from rocm_stack.channel import repodata
from rocm_stack.channel.repodata import FileName
from tool.channel.runner import WORKFLOWS, runner_in, steps
from tool.channel.toy_channel import Toys, contents
from user import ROOT, commit_everything, edit, run

FIND = ".github/scripts/find-channel.sh"
AWKWARD = "a b; $(touch injected) `touch injected` *"


@pytest.fixture
def runner(tmp_path):
    with runner_in(tmp_path / "repository", tmp_path) as runner:
        runner.fake_tool()
        yield runner


@pytest.fixture
def repository(runner, tmp_path):
    """A clone, and its origin."""
    (runner.root / "recipes").mkdir()
    (runner.root / "recipes/recipe.yaml").write_text("build: 0\n")
    commit_everything(runner.root)
    run("git", "clone", "--bare", runner.root, tmp_path / "origin")
    runner.run("git", "remote", "add", "origin", tmp_path / "origin")
    return tmp_path / "origin"


def outputs(runner):
    return dict(line.split("=", 1) for line in runner.noted("output"))


def test_the_scripts_pass_shellcheck():
    run("shellcheck", *ROOT.glob(".github/scripts/*.sh"))


def test_no_expression_is_pasted_into_a_script():
    assert [step["run"] for _, step in steps() if "${{" in step.get("run", "")] == []


def test_a_pull_request_from_a_fork_needs_no_secret_and_no_right_to_write():
    workflow = WORKFLOWS["channel"]
    assert "pull_request" in workflow["on"] and workflow["permissions"] == {"contents": "read"}
    for job in [*workflow["jobs"].values(), *WORKFLOWS["shards"]["jobs"].values()]:
        if "permissions" in job or "secrets." in json.dumps(job):
            assert "&& github.ref == 'refs/heads/main' &&" in job["if"]


def test_a_fresh_fork_builds_everything_and_a_later_run_reuses_its_releases(runner):
    shards = [{"name": "base", "stage": "base"}, {"name": "merge", "stage": "merge"}]
    runner.fake_tool(f"echo '{json.dumps({'shards': shards})}'")
    runner.step("Plan the shards")
    assert runner.noted("calls") == ["[matrix][--json]"]
    found = outputs(runner)
    assert json.loads(found.pop("base")) == shards[:1]
    assert found == {"published": "", "targets": "[]"}

    link_into(runner.releases, [])
    runner.step("Plan the shards")
    assert runner.noted("calls") == [f"[matrix][--json][--reuse={runner.releases_url}]"]
    assert outputs(runner)["published"] == runner.releases_url


def test_the_channel_is_the_variable_else_the_releases_else_the_setting(runner, tmp_path):
    config, url = runner.root / "conda_build_config.yaml", f"{runner.server_url}/upstream"
    config.write_text('published_channel:\n  - ""\nother:\n  - x\n')
    assert "No channel is published yet" in runner.run(FIND).stdout
    config.write_text(f"published_channel:\n  - {url}\n")
    assert runner.run(FIND).stdout.startswith("::warning::published_channel")
    link_into(tmp_path / "github/upstream", [])
    for item in (url, f'"{url}"\r', f"'{url}'  # Ours."):
        config.write_text(f"published_channel:\n  # A comment.\n  - {item}\nother:\n  - x\n")
        assert runner.run(FIND).stdout == f"{url}\n"
    link_into(runner.releases, [])
    assert runner.run(FIND).stdout == f"{runner.releases_url}\n"
    assert runner.run(FIND, CHANNEL_URL=AWKWARD).stdout == f"{AWKWARD}\n"


def test_releases_that_do_not_answer_are_not_taken_for_none(runner):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        result = runner.step("Plan the shards", check=False, GITHUB_SERVER_URL=url)
    assert result.returncode and "Cannot tell whether" in result.stdout


def test_only_the_locked_downloads_are_saved(runner, tmp_path):
    (runner.root / "sources.lock.yaml").write_text("sha256: aaaa\nsha256: bbbb\n")
    downloads = tmp_path / "cache/downloads"
    (downloads / "partial").mkdir(parents=True)
    for name in ("aaaa", "bbbb.tar.gz", "cccc", "dddd.tar.gz"):
        (downloads / name).touch()
    runner.step("Fetch the sources")
    assert sorted(file.name for file in downloads.iterdir()) == ["aaaa", "bbbb.tar.gz"]


def test_only_the_compiled_objects_in_use_are_saved(runner, tmp_path):
    name = "Drop the objects that no build has used for 30 days"
    runner.step(name)
    for each in ("old", "new"):
        (tmp_path / "cache/ccache" / each).touch()
    os.utime(tmp_path / "cache/ccache/old", (0, 0))
    runner.step(name)
    assert [file.name for file in (tmp_path / "cache/ccache").iterdir()] == ["new"]


def test_a_shard_hands_on_a_channel_of_its_own_builds(runner):
    toys = Toys(runner.root)
    own = toys.package("hip-kernels", 12, rocm="rocm72_")
    toys.build(own, toys.package("hip"), toys.package("hip-kernels", rocm="rocm64_"))
    keys = json.dumps([FileName.parse(own.name).key])
    runner.step("Keep only the shard's own builds", BUILDS=keys)
    assert [*contents(runner.root / "shard").values()] == [own.read_bytes()]
    assert len([*repodata.packages(runner.root / "shard")]) == 1


def test_variables_reach_the_tool_as_text(runner):
    runner.step(
        "Build", ROCM="7.2", GFX="gfx1100", PYTHONS="3.12", RECIPES="a b", PUBLISHED=AWKWARD
    )
    runner.step("Merge the shards", PUBLISHED=AWKWARD)
    runner.step("Publish to a service", CHANNEL_URL=AWKWARD, UPLOAD=AWKWARD)
    runner.step("Publish to the releases", check=False, PRUNE_TO=AWKWARD)
    assert [call for call in runner.noted("calls") if call.startswith("[")] == [
        f"[build][--rocm][7.2][--gfx][gfx1100][--python][3.12][--reuse={AWKWARD}][a][b]",
        f"[build][--rocm][all][--gfx][all][--python][all][--reuse={AWKWARD}]",
        f"[publish][--upload={AWKWARD}][--][{AWKWARD}]",
        f"[publish][{runner.temp}/public][--prune-to={AWKWARD}]",
    ]
    assert not (runner.root / "injected").exists()


def test_a_service_without_its_url_is_explained(runner):
    result = runner.step("Publish to a service", check=False, UPLOAD="prefix")
    assert result.returncode and "CHANNEL_URL is not set" in result.stdout


def test_a_pull_request_is_told_which_numbers_to_raise(runner, repository):
    runner.step("Check the build numbers")
    assert runner.noted("calls") == []
    link_into(runner.releases, [])
    runner.step("Check the build numbers")
    runner.fake_tool("echo 'build: 1' > recipes/recipe.yaml")
    result = runner.step("Check the build numbers", check=False)
    assert result.returncode and "+build: 1" in result.stdout
    assert f"derive --rocm all --gfx all --published {runner.releases_url}\n" in result.stdout


def test_the_refresh_raises_the_numbers_and_stops_if_the_lock_is_refused(runner):
    link_into(runner.releases, [])
    runner.fake_tool('echo "Did $1"')
    runner.step("Refresh the lock")
    derive = f"[derive][--rocm][all][--gfx][all][--published={runner.releases_url}]"
    assert runner.noted("calls") == ["[lock]", derive]
    assert (runner.temp / "changes").read_text() == "    Did lock\n    Did derive\n"
    runner.fake_tool('[ "$1" != lock ]')
    assert runner.step("Refresh the lock", check=False).returncode


def test_a_refresh_is_proposed_once_and_updated_until_someone_adds_to_it(runner, repository):
    start = runner.run("git", "rev-parse", "HEAD").stdout.strip()
    (runner.temp / "changes").write_text(AWKWARD)

    def propose(number, *pull_requests, **variables):
        runner.run("git", "reset", "--hard", start)
        (runner.root / "recipes/recipe.yaml").write_text(f"build: {number}\n")
        listed = [{"number": 7, "isCrossRepository": fork} for fork in pull_requests]
        runner.step("Propose the change", PULL_REQUESTS=json.dumps(listed), **variables)
        return [" ".join(c.split()[1:3]) for c in runner.noted("calls") if "pr list" not in c]

    def proposed():
        return run("git", "-C", repository, "show", "refresh-lock").stdout

    assert propose(0) == []
    # A fork's branch of the same name is not ours.
    assert propose(1, True) == ["workflow run", "pr create"]
    assert "+build: 1" in proposed() and AWKWARD in proposed()
    assert propose(1, False) == []
    assert propose(2, False) == ["workflow run", "pr edit"] and "+build: 2" in proposed()

    someone = "-c", "user.name=test", "-c", "user.email=test@example.org"
    runner.run("git", *someone, "commit", "--allow-empty", "--no-gpg-sign", "-m", "Adapt a patch")
    runner.run("git", "push", "origin", "HEAD:refresh-lock")
    assert propose(3, False) == [] and "Adapt a patch" in proposed()
    with pytest.raises(AssertionError, match="allow GitHub Actions to create pull requests"):
        propose(4, FAIL_AT="pr create *")


@pytest.mark.full
def test_a_fresh_fork_builds_merges_and_publishes_and_then_has_nothing_to_build(
    checkout, no_forge, tmp_path
):
    checkout.recipe("demo-lib")
    checkout.recipe("demo-kernels", run=["demo-lib"], per_rocm=True)
    only_two = "build:\n  skip: gfx_target not in ['gfx1010', 'gfx1201']\n"
    recipe = checkout.root / "recipes/demo-kernels/recipe.yaml"
    edit(recipe, "name: demo-kernels", "name: demo-${{ gfx_target }}")
    edit(recipe, "\nbuild:\n", f"\n{only_two}")

    def new_machine():
        for each in ("channel", "base", "shard", checkout.cache / "builds"):
            shutil.rmtree(checkout.root / each, ignore_errors=True)

    with runner_in(checkout.root, tmp_path) as runner:
        runner.step("Plan the shards")
        plan, artifacts = outputs(runner), runner.temp / "shards"
        for shard in json.loads(plan["base"]) + json.loads(plan["targets"]):
            if shard["stage"] != "base":
                shutil.copytree(artifacts / "shard-base", checkout.root / "base")
            variables = {key.upper(): shard[key] for key in ("rocm", "gfx", "recipes")}
            assert ", 1 of them new" in runner.step("Build", **variables).stdout
            runner.step("Keep only the shard's own builds", BUILDS=json.dumps(shard["builds"]))
            shutil.copytree(checkout.root / "shard", artifacts / f"shard-{shard['name']}")
            new_machine()
        assert "4 packages, 0 of them new" in runner.step("Merge the shards").stdout
        assert "4 packages were published" in runner.step("Publish to the releases").stdout
        new_machine()
        runner.step("Plan the shards")
        assert outputs(runner) == {"published": runner.releases_url, "base": "[]", "targets": "[]"}
        merged = runner.step("Merge the shards", PUBLISHED=runner.releases_url)
        assert "4 packages, 0 of them new" in merged.stdout
