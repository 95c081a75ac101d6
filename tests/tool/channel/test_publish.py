"""`publish` and `build --reuse`, on tiny recipes and toy packages."""

import json
import shutil
import socket

import pytest

from rocm_stack.build.indexing import link_into
from rocm_stack.channel import repodata
from rocm_stack.channel.numbering import raise_numbers
from rocm_stack.channel.remote import RemoteChannel
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import StackError, UsageError
from served import served
from tool.channel.toy_channel import Toys, contents, withdraw


@pytest.fixture
def toys(tmp_path):
    toys = Toys(tmp_path)
    toys.lib, toys.app = toys.package("demo-lib"), toys.package("demo-app", needs=["demo-lib"])
    toys.build(toys.app, toys.lib)
    return toys


@pytest.fixture
def public(tmp_path):
    return tmp_path / "public"


@pytest.fixture
def service(tmp_path):
    link_into(tmp_path / "service/stack", [])
    with served(tmp_path / "service") as server:
        yield server


@pytest.fixture(params=["folder", "service"])
def destination(request, tmp_path, public):
    """Its folder, and the arguments that publish there."""
    if request.param == "folder":
        return public, [public]
    return tmp_path / "service/stack", to_service(request.getfixturevalue("service"))


def to_service(server):
    return f"{server.url}/stack", f"artifactory --url {server.url} --channel stack --token secret"


def names(folder):
    return sorted(record["name"] for record in repodata.records(folder).values())


def test_one_machine_publishes_and_another_reuses_that_and_publishes_a_change(
    built, service, tmp_path
):
    url, uploader = to_service(service)
    folder, publish = tmp_path / "service/stack", ("publish", url, "--upload", uploader)
    assert "2 packages would be published" in built.run(*publish, "--dry-run").stdout
    assert "2 packages were published" in built.run(*publish).stdout
    first = contents(folder)
    assert first == contents(built.root / "channel")

    for each in (built.cache / "builds", built.root / "channel"):
        shutil.rmtree(each)
    built.change("demo-app")
    plan = built.run("build", "--dry-run", "--reuse", url).stdout.splitlines()
    assert [line.split()[:2] for line in plan] == [["reuse", "demo-lib"], ["build", "demo-app"]]
    assert "2 packages, 1 of them new" in built.run("build", "--reuse", url).stdout
    assert len(contents(built.root / "channel").items() & first.items()) == 1
    refused = built.run(*publish, check=False)
    assert refused.returncode == 1 and f"rocm-stack derive --published {url}`" in refused.stdout

    # The rest of `derive` needs the real recipes.
    published, asked = RemoteChannel.read(url).ever_had, {"7.2": ["gfx1100"]}
    raise_numbers(Variants.load(built.root), published, asked, built.root / "channel")
    built.run("build")
    built.run(*publish)
    assert contents(folder) == first | contents(built.root / "channel")
    assert len(contents(folder)) == 3


def test_a_change_is_published_beside_the_old_build_once_the_number_has_risen(toys, destination):
    folder, arguments = destination
    assert len(toys.publish(*arguments, dry_run=True)) == 2
    assert contents(folder) == {}
    toys.publish(*arguments)
    first = contents(folder)
    assert first == contents(toys.channel)
    assert toys.publish(*arguments) == []

    toys.build(toys.lib, toys.package("demo-app", inputs="edited"))
    assert f"Fix: run `rocm-stack derive --published {arguments[0]}`" in toys.refusal(*arguments)
    assert contents(folder) == first

    toys.build(toys.lib, toys.package("demo-app", 1, inputs="edited"))
    assert len(toys.publish(*arguments)) == 1
    assert contents(folder) == first | contents(toys.channel)


def test_the_command_that_raises_the_numbers_can_be_pasted(toys, tmp_path, service):
    url, uploader = to_service(service)
    places = [tmp_path / "my channel"], [url.replace("://", "://me:hunter2@"), uploader]
    for place in places:
        toys.publish(*place)
    toys.build(toys.package("demo-lib", inputs="edited"))
    assert f"--published '{tmp_path}/my channel'`" in toys.refusal(*places[0])
    assert f"--published {url}`" in toys.refusal(*places[1])


def test_a_number_that_only_the_ledger_knows_is_to_be_raised_by_hand(toys, public):
    """`derive` reads the index, and would find nothing to raise."""
    toys.publish(public)
    withdraw(public, toys.app, file=True)
    toys.build(toys.lib, toys.package("demo-app", inputs="edited"))
    assert "Fix: raise the build `number` in the recipe of demo-app" in toys.refusal(public)


def test_a_published_file_keeps_its_bytes(toys, destination):
    folder, arguments = destination
    toys.publish(*arguments)
    first = contents(folder)
    toys.build(toys.package("demo-lib"), toys.package("demo-new"))
    assert "already published with other bytes" in toys.refusal(*arguments)
    assert contents(folder) == first
    toys.publish(*arguments, skip_existing=True)
    assert first.items() < contents(folder).items()


@pytest.mark.parametrize("way", ["record", "file", "both", "no-ledger"])
def test_a_withdrawn_package_stays_out_however_it_was_withdrawn(toys, public, way, capsys):
    toys.publish(public)
    toys.build(toys.lib, toys.app, toys.package("demo-new"))
    if way == "no-ledger":
        (public / ".rocm-stack.json").unlink()
    withdraw(public, toys.app, record=way != "file", file=way in ("file", "both"))
    for count in (1, 0):
        assert len(toys.publish(public)) == count
        assert names(public) == ["demo-lib", "demo-new"]
        assert "was withdrawn there" in capsys.readouterr().err
    assert [entry.name for entry in RemoteChannel.read(str(public)).removed] == [toys.app.name]


def test_a_services_list_of_removed_packages_is_honoured(toys, service, tmp_path):
    index = tmp_path / "service/stack/linux-64/repodata.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | {"removed": [toys.app.name]}))
    toys.publish(*to_service(service))
    assert service.uploads == [toys.lib.name]


def test_what_needs_a_withdrawn_package_is_not_published(toys, public):
    toys.publish(public)
    withdraw(public, toys.lib)
    toys.build(toys.lib, toys.app, toys.package("demo-new", needs=["demo-lib"]))
    message = toys.refusal(public)
    assert "needs a package that was withdrawn" in message
    assert "Fix: raise the build `number` in the recipe of demo-lib," in message
    assert names(public) == ["demo-app"]


def test_edits_of_a_published_index_are_kept_and_a_mistake_in_one_is_named(toys, public):
    toys.publish(public)
    index = public / "linux-64/repodata.json"
    patched = index.read_text().replace('["demo-lib"]', '["demo-lib <2"]')
    toys.build(toys.lib, toys.app, toys.package("demo-new"))
    index.write_text(patched + ",")
    assert f"{index} is damaged" in toys.refusal(public)
    index.write_text(patched)
    toys.publish(public)
    assert "demo-lib <2" in index.read_text() and "demo-new" in index.read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", 'it is not a JSON object with a "format"'),
        ("{}", 'it is not a JSON object with a "format"'),
        ('{"format": 2}', "it has format 2, not 1"),
        ('{"format": 1, "built": [], "published": "a"}', 'its "published" is not a list of paths'),
        ('{"format": 1, "built": [1]}', 'its "built" is not a list of paths'),
        ("{", "Expecting property name"),
    ],
)
def test_a_damaged_ledger_is_explained(toys, public, text, cause):
    public.mkdir()
    (public / ".rocm-stack.json").write_text(text)
    message = toys.refusal(public)
    assert message.startswith(f"{public}/.rocm-stack.json, the list of what") and cause in message


def test_files_that_an_interrupted_run_left_unindexed_are_published_and_counted(
    toys, public, monkeypatch
):
    move = type(public).replace

    def interrupted(source, target):
        if target.name == "repodata.json":
            raise KeyboardInterrupt
        move(source, target)

    link_into(public, [])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(type(public), "replace", interrupted)
        toys.publish(public)
    assert len([*repodata.packages(public)]) == 2
    assert len(toys.publish(public)) == 2
    assert names(public) == ["demo-app", "demo-lib"]


def test_dependencies_go_up_first_and_a_broken_upload_goes_on(toys, service):
    service.quota = 1
    assert "could not be uploaded" in toys.refusal(*to_service(service))
    service.quota = None
    toys.publish(*to_service(service))
    assert service.uploads == [toys.lib.name, toys.app.name]


def test_a_failed_upload_is_reported_without_its_token(toys, checkout, service):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        # So long that the uploader would wrap it.
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/x/t/{'-'.join(['hunter2'] * 8)}/"
        uploader = f"artifactory --url {url} --channel stack --token secret"
        arguments = f"{service.url}/stack", "--upload", uploader, "--channel", toys.channel
        result = checkout.run("publish", *arguments, check=False)
    assert result.returncode == 1 and "Connection refused" in result.stdout
    assert "hunter2" not in result.stdout


def test_a_folders_index_never_names_a_file_that_has_not_arrived(toys, public, monkeypatch):
    seen, move = [], type(public).replace

    def watched(source, target):
        move(source, target)
        seen.append(all((public / entry).exists() for entry in repodata.records(public)))

    link_into(public, [])
    monkeypatch.setattr(type(public), "replace", watched)
    repodata.replace(public, list(repodata.packages(toys.channel)), ())
    assert seen == [True] * 4


def test_a_damaged_package_is_not_published(toys, public):
    toys.lib.write_text("damaged")
    assert "differs from its channel's index" in toys.refusal(public)
    assert not public.exists()


def test_a_damaged_package_comes_from_the_next_channel(built):
    shutil.rmtree(built.cache / "builds")
    public = (built.root / "channel").rename(built.root / "public")
    shutil.copytree(public, built.root / "intact")
    next(repodata.packages(public)).write_text("damaged")
    output = built.run("build", "--reuse", "public", "--reuse", "intact").stdout
    assert "differs from its index" in output and "0 of them new" in output


def test_a_published_file_that_has_been_damaged_is_named(toys, public):
    toys.publish(public)
    (public / "linux-64" / toys.lib.name).write_text("damaged")
    assert "differs from its index" in toys.refusal(public, skip_existing=True)


def test_withdrawing_names_what_is_left_without_it(toys, public, capsys):
    toys.publish(public)
    withdraw(public, toys.lib)
    toys.publish(public)
    assert f"{toys.app.name} cannot be installed" in capsys.readouterr().err


@pytest.mark.parametrize("typed", ["me@host:/srv", "host:80/x", "http:/host/x", "public/noarch"])
def test_a_mistyped_destination_does_not_become_a_folder(toys, public, typed, monkeypatch):
    monkeypatch.chdir(toys.root)
    toys.publish(public)
    before = {*toys.root.rglob("*")}
    assert "\nFix: publish to " in toys.refusal(typed)
    assert {*toys.root.rglob("*")} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["public"], "has no packages"),
        (["http://me:secret@127.0.0.1/x"], "http://127.0.0.1/x is not a folder"),
        (["x", "s3"], "names no uploader"),
        (["x", "prefix 'open"], "correct its quotes"),
    ],
)
def test_bad_usage_of_publish_is_named(tmp_path, arguments, message):
    with pytest.raises(StackError, match=message) as caught:
        Toys(tmp_path).publish(*arguments)
    assert caught.type is UsageError


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["publish", "public", "--prune-to", "lots"], "'lots' is not a size"),
        (["build", "--reuse", "nowhere"], "nowhere is not a conda channel"),
        (["matrix", "--since", "nothing"], "git cannot read 'nothing'"),
        (["export", "scripts"], "is in use"),
    ],
)
def test_bad_usage_is_named(checkout, arguments, message):
    result = checkout.run(*arguments, check=False)
    assert result.returncode == 2 and message in result.stdout
