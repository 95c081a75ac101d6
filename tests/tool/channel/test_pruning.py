"""`publish --prune-to`, on toy packages of 100 kB."""

import contextlib
import re
import shutil
from pathlib import Path

import pytest

from rocm_stack.channel import pruning, repodata
from rocm_stack.channel.remote import RemoteChannel
from rocm_stack.system.errors import UsageError
from tool.channel.toy_channel import Toys, every_file, pin, withdraw
from user import MICROMAMBA, run

SIZE = 100_000


@pytest.fixture
def public(tmp_path):
    return tmp_path / "public"


@pytest.fixture
def toys(tmp_path, public):
    """Three builds of an app that pins its library. The last is not published yet."""
    toys = Toys(tmp_path)
    toys.builds = []
    for number in range(3):
        lib = toys.package("lib", number, size=SIZE)
        app = toys.package("app", number, size=SIZE, needs=[lib], subdir="noarch", noarch="generic")
        toys.builds.append([lib, app])
        toys.build(lib, app)
        if number < 2:
            toys.publish(public)
    return toys


def left(folder):
    """Such as app1, for build 1 of app. The index and the files must agree."""
    records = repodata.records(folder)
    assert {*repodata.packages(folder)} == {folder / entry for entry in records}
    return " ".join(sorted(f"{r['name']}{r['build_number']}" for r in records.values()))


def size_of(folder):
    return sum(map(len, every_file(folder).values()))


def least(toys, place):
    return re.search(r"Fix: pass --prune-to (\w+) or more", toys.refusal(place, prune_to="1"))[1]


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        (700_000, "app0 app1 app2 lib0 lib1 lib2"),
        # There is room for app0, but not for the library that it needs.
        (550_000, "app1 app2 lib1 lib2"),
        (450_000, "app1 app2 lib1 lib2"),
        (350_000, "app2 lib2"),
        (250_000, "app2 lib2"),
    ],
)
def test_the_oldest_builds_go_until_the_folder_fits(toys, public, limit, expected):
    toys.publish(public, prune_to=str(limit))
    assert left(public) == expected and size_of(public) <= limit


def test_a_client_installs_everything_that_is_left(toys, public, tmp_path):
    toys.publish(public, prune_to="450kB")
    for file in repodata.packages(public):
        run(
            *(MICROMAMBA, "create", "--yes", "--no-rc", "--root-prefix", tmp_path / "root"),
            *("--prefix", tmp_path / file.stem, "-c", public.as_uri(), pin(file)),
            env={"HOME": tmp_path, "PATH": Path(shutil.which(MICROMAMBA)).parent},
        )
        assert (tmp_path / file.stem / file.stem).exists()


def test_the_newest_build_of_every_package_and_rocm_stays_with_all_that_it_needs(toys, public):
    retired = toys.package("retired", needs=[toys.builds[0][1]])
    # Clients go by the version, not by the text, the build number or the time.
    versions = [
        toys.package("blas", 0, version="7.10", rocm="rocm72_"),
        toys.package("blas", 5, version="7.9", rocm="rocm72_", size=SIZE),
        toys.package("blas", 1, version="6.4", rocm="rocm64_"),
    ]
    repodata.replace(public, [retired, *versions], ())
    toys.publish(public, prune_to=least(toys, public))
    assert left(public) == "app0 app2 blas0 blas1 lib0 lib2 retired0"


def test_an_older_version_that_is_being_published_stays(toys, public):
    toys.build(toys.package("lib", 7, version="0.9", size=SIZE))
    toys.publish(public, prune_to=least(toys, public))
    assert left(public) == "app1 lib1 lib7"


def test_other_files_stay_and_count_and_so_does_what_other_packages_need(toys, public):
    theirs = [
        toys.package("theirs", 0, build="0", needs=[toys.builds[0][0], "python"]),
        toys.package("theirs", 1, build="1"),
    ]
    repodata.replace(public, theirs, ())
    (public / "debian").mkdir()
    (public / "debian/source.deb").write_bytes(bytes(3 * SIZE))
    toys.publish(public, prune_to="650kB")
    assert left(public) == "app2 lib0 lib2 theirs0 theirs1"
    assert (public / "debian/source.deb").exists() and size_of(public) <= 650_000


def test_a_withdrawn_file_and_what_needs_it_go_first(toys, public):
    withdraw(public, toys.builds[1][0])
    toys.publish(public, prune_to="550kB")
    assert left(public) == "app0 app2 lib0 lib2"


def test_what_an_interrupted_run_left_unindexed_keeps_what_it_needs(toys, public):
    shutil.copy(toys.package("tool", needs=[toys.builds[0][0]]), public / "linux-64")
    (public / "linux-64/repodata.json").unlink()
    toys.publish(public, prune_to=least(toys, public))
    assert left(public) == "app2 lib0 lib2 tool0"


def test_too_small_a_size_changes_nothing_and_names_one_that_works(toys, public, tmp_path):
    for place in (public, tmp_path / "new"):
        before = every_file(place)
        size = least(toys, place)
        assert every_file(place) == before
        for _ in range(2):
            toys.publish(place, prune_to=size)
            assert left(place) == "app2 lib2" and size_of(place) <= pruning.parse_size(size)


def test_a_dry_run_names_what_a_real_one_prunes(toys, public, checkout, capsys):
    before = every_file(public)
    arguments = public, "--channel", toys.channel, "--prune-to", "0.45 MB", "--dry-run"
    named = re.findall("Would prune (.*)", checkout.run("publish", *arguments).stdout)
    assert every_file(public) == before
    assert [Path(entry).name for entry in named] == [file.name for file in toys.builds[0]]
    toys.publish(public, prune_to="0.45 MB")
    assert re.findall("Pruned (.*)", capsys.readouterr().err) == named


@pytest.mark.parametrize("lost", [None, ".rocm-stack.json", "linux-64/repodata.json"])
def test_a_pruned_build_keeps_its_number(toys, public, lost):
    toys.build(newer := toys.package("lib", version="2"), toys.package("app", 3, needs=[newer]))
    toys.publish(public, prune_to=least(toys, public))
    assert left(public) == "app3 lib0"
    removed = {entry.name for entry in RemoteChannel.read(str(public)).removed}
    assert removed == {file.name for file in toys.builds[0] + toys.builds[1]}
    if lost:
        (public / lost).unlink()
    toys.build(toys.package("lib", 1, inputs="edited"))
    assert "has no higher build number" in toys.refusal(public)


def test_an_old_checkout_does_not_bring_back_what_was_pruned(toys, public):
    toys.publish(public, prune_to="250kB")
    toys.build(*toys.builds[0])
    assert toys.publish(public) == [] and left(public) == "app2 lib2"


def test_the_next_run_finishes_one_that_was_interrupted_at_any_step(
    toys, public, tmp_path, monkeypatch
):
    def stopping(change):
        def step(*arguments, **options):
            steps.append(change)
            if len(steps) == last:
                raise KeyboardInterrupt
            return change(*arguments, **options)

        return step

    for last in range(1, 99):
        steps, place = [], shutil.copytree(public, tmp_path / str(last))
        with monkeypatch.context() as patch, contextlib.suppress(KeyboardInterrupt):
            for name in ("replace", "unlink"):
                patch.setattr(Path, name, stopping(getattr(Path, name)))
            toys.publish(place, prune_to="250kB")
        assert all((place / entry).exists() for entry in repodata.records(place))
        toys.publish(place, prune_to="250kB")
        assert left(place) == "app2 lib2" and len(RemoteChannel.read(str(place)).removed) == 4
        if len(steps) < last:
            break
    assert 8 < last < 98


@pytest.mark.parametrize("upload", [None, "prefix --url http://127.0.0.1 --channel x"])
def test_a_service_is_not_pruned(tmp_path, upload):
    message = Toys(tmp_path).refusal("http://127.0.0.1/x", upload, prune_to="1GB")
    assert "--prune-to works only on a folder" in message


@pytest.mark.parametrize(
    ("text", "size"), [("900MB", 9e8), ("1.5 gb", 1.5e9), ("3GiB", 3 << 30), ("12", 12)]
)
def test_a_size_is_read_as_users_type_it(text, size):
    assert pruning.parse_size(text) == size


@pytest.mark.parametrize(
    "text", ["", "lots", "-1GB", "-5", "1 parsec", "1,5GB", "1GB 500MB", "9" * 400 + "GB"]
)
def test_what_is_no_size_is_refused(text):
    with pytest.raises(UsageError, match="is not a size"):
        pruning.parse_size(text)
