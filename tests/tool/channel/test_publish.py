"""`publish` and `build --reuse`, on tiny recipes."""

import json
import shutil
import socket

import pytest

from rocm_stack.build.indexing import link_into
from rocm_stack.channel import repodata
from rocm_stack.channel.publish import Options, publish
from served import served


@pytest.fixture
def service(tmp_path):
    link_into(tmp_path / "service/stack", [])
    with served(tmp_path / "service") as server:
        yield server


@pytest.fixture(params=["folder", "service"])
def destination(request, tmp_path):
    """Its folder, and the arguments that publish there."""
    if request.param == "folder":
        return tmp_path / "public", [tmp_path / "public"]
    return tmp_path / "service/stack", to_service(request.getfixturevalue("service"))


def to_service(server):
    uploader = f"artifactory --url {server.url} --channel stack --token secret"
    return [f"{server.url}/stack", "--upload", uploader]


def contents(folder):
    """The bytes of what the index lists."""
    return {entry: (folder / entry).read_bytes() for entry in repodata.records(folder)}


def forget_builds(checkout):
    for folder in (checkout.cache / "builds", checkout.root / "channel"):
        shutil.rmtree(folder)


def test_a_change_is_published_beside_the_old_build_once_the_number_has_risen(built, destination):
    folder, arguments = destination
    assert "2 packages would be published" in built.run("publish", *arguments, "--dry-run").stdout
    assert contents(folder) == {}
    built.run("publish", *arguments)
    first = contents(folder)
    assert first == contents(built.root / "channel")
    assert "0 packages were published" in built.run("publish", *arguments).stdout

    (built.root / "packages/demo-app/data").write_text("edited")
    built.run("build")
    refused = built.run("publish", *arguments, check=False)
    assert refused.returncode == 1
    assert "Fix: set build_number in conda_build_config.yaml to 1" in refused.stdout
    assert contents(folder) == first

    config = built.root / "conda_build_config.yaml"
    config.write_text(config.read_text().replace("build_number:\n  - 0", "build_number:\n  - 1"))
    built.run("build")
    built.run("publish", *arguments)
    assert contents(folder) == first | contents(built.root / "channel")
    assert len(contents(folder)) == 4


def test_a_published_file_keeps_its_bytes(built, destination):
    folder, arguments = destination
    built.run("publish", *arguments)
    first = contents(folder)
    forget_builds(built)
    built.recipe("demo-new")
    built.run("build")
    refused = built.run("publish", *arguments, check=False)
    assert refused.returncode == 1 and "already published with other bytes" in refused.stdout
    assert contents(folder) == first
    built.run("publish", *arguments, "--skip-existing")
    assert first.items() < contents(folder).items()


def withdraw(folder, name, record=True, file=False):
    (package,) = folder.glob(f"linux-64/{name}-*.conda")
    index = json.loads(package.with_name("repodata.json").read_text())
    if record:
        del index["packages.conda"][package.name]
    package.with_name("repodata.json").write_text(json.dumps(index))
    if file:
        package.unlink()


def names(folder):
    return sorted(record["name"] for record in repodata.records(folder).values())


def test_a_withdrawn_package_stays_out_however_it_was_withdrawn(built):
    built.run("publish", "original")
    built.recipe("demo-new")
    built.run("build")
    ways = {
        "record": {},
        "file": {"record": False, "file": True},
        "both": {"file": True},
        "no-ledger": {},
    }
    for way, parts in ways.items():
        folder = shutil.copytree(built.root / "original", built.root / way)
        if way == "no-ledger":
            (folder / ".rocm-stack.json").unlink()
        withdraw(folder, "demo-app", **parts)
        for count in (1, 0):
            output = built.run("publish", folder).stdout
            assert names(folder) == ["demo-lib", "demo-new"], way
            assert "was withdrawn there" in output and f"{count} packages were" in output


def test_a_services_list_of_removed_packages_is_honoured(built, service, tmp_path):
    index = tmp_path / "service/stack/linux-64/repodata.json"
    (app,) = built.root.glob("channel/*/demo-app-*")
    index.write_text(json.dumps(json.loads(index.read_text()) | {"removed": [app.name]}))
    built.run("publish", *to_service(service))
    assert [name[:8] for name in service.uploads] == ["demo-lib"]


def test_what_needs_a_withdrawn_package_is_not_published(built):
    built.run("publish", "public")
    withdraw(built.root / "public", "demo-lib")
    built.recipe("demo-new", run=["demo-lib"])
    built.run("build")
    result = built.run("publish", "public", check=False)
    assert result.returncode == 1 and "needs a package that was withdrawn" in result.stdout
    assert names(built.root / "public") == ["demo-app"]


def test_edits_of_a_published_index_are_kept_and_a_mistake_in_one_is_named(built):
    built.run("publish", "public")
    index = built.root / "public/linux-64/repodata.json"
    patched = index.read_text().replace('["demo-lib"]', '["demo-lib <2"]')
    built.recipe("demo-new")
    built.run("build")
    index.write_text(patched + ",")
    assert f"{index} is damaged" in built.run("publish", "public", check=False).stdout
    index.write_text(patched)
    built.run("publish", "public")
    assert "demo-lib <2" in index.read_text() and "demo-new" in index.read_text()


def test_files_that_an_interrupted_run_left_unindexed_are_published_and_counted(built, monkeypatch):
    public, move = built.root / "public", type(built.root).replace

    def interrupted(source, target):
        if target.name == "repodata.json":
            raise KeyboardInterrupt
        move(source, target)

    link_into(public, [])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(type(public), "replace", interrupted)
        publish(built.root / "channel", str(public), Options(None, False, False))
    assert len([*repodata.packages(public)]) == 2
    assert "2 packages were published" in built.run("publish", public).stdout
    assert names(public) == ["demo-app", "demo-lib"]


def test_dependencies_go_up_first_and_a_broken_upload_goes_on(built, service):
    service.quota = 1
    assert built.run("publish", *to_service(service), check=False).returncode == 1
    service.quota = None
    built.run("publish", *to_service(service))
    assert [name[:8] for name in service.uploads] == ["demo-lib", "demo-app"]


def test_a_failed_upload_is_reported_without_its_token(built, service):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        # So long that the uploader would wrap it.
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/x/t/{'-'.join(['hunter2'] * 8)}/"
        uploader = f"artifactory --url {url} --channel stack --token secret"
        result = built.run("publish", f"{service.url}/stack", "--upload", uploader, check=False)
    assert result.returncode == 1 and "Connection refused" in result.stdout
    assert "hunter2" not in result.stdout


def test_a_folders_index_never_names_a_file_that_has_not_arrived(built, tmp_path, monkeypatch):
    public, seen, move = tmp_path / "public", [], type(tmp_path).replace

    def watched(source, target):
        move(source, target)
        seen.append(all((public / entry).exists() for entry in repodata.records(public)))

    link_into(public, [])
    monkeypatch.setattr(type(tmp_path), "replace", watched)
    repodata.replace(public, list(repodata.packages(built.root / "channel")), ())
    assert seen == [True] * 4


def test_a_damaged_package_is_not_published(built, tmp_path):
    next(repodata.packages(built.root / "channel")).write_text("damaged")
    result = built.run("publish", "public", check=False)
    assert result.returncode == 1 and "differs from its channel's index" in result.stdout
    assert not (built.root / "public").exists()


def test_another_machine_reuses_what_is_published(built, service, tmp_path):
    built.run("publish", *to_service(service))
    forget_builds(built)
    (built.root / "packages/demo-app/data").write_text("edited")
    reuse = "--reuse", f"{service.url}/stack"
    states = [
        line.split()[:2] for line in built.run("build", "--dry-run", *reuse).stdout.splitlines()
    ]
    assert states == [["reuse", "demo-lib"], ["build", "demo-app"]]
    assert "2 packages, 1 of them new" in built.run("build", *reuse).stdout
    assert (
        len(contents(built.root / "channel").items() & contents(tmp_path / "service/stack").items())
        == 1
    )


def test_a_damaged_package_is_not_reused(built):
    built.run("publish", "public")
    forget_builds(built)
    next(repodata.packages(built.root / "public")).write_text("damaged")
    result = built.run("build", "--reuse", "public", check=False)
    assert result.returncode == 1 and "Cannot read from the channel" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["publish", "public"], "has no packages"),
        (["publish", "http://me:secret@127.0.0.1/x"], "http://127.0.0.1/x is not a folder"),
        (["publish", "x", "--upload", "s3"], "names no uploader"),
        (["publish", "x", "--upload", "prefix 'open"], "correct its quotes"),
        (["publish", "x", "--upload", "prefix --force"], "would replace published files"),
        (["build", "--reuse", "nowhere"], "nowhere is not a conda channel"),
        (["matrix", "--since", "nothing"], "git cannot read 'nothing'"),
        (["export", "scripts"], "is in use"),
    ],
)
def test_bad_usage_is_named(checkout, arguments, message):
    result = checkout.run(*arguments, check=False)
    assert result.returncode == 2 and message in result.stdout
