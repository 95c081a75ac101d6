"""The tool deletes only what it made, and says what a build has made uninstallable."""

import shutil

import pytest

import rocm_bench
from rocm_stack.channel import repodata
from rocm_stack.system import made_once
from rocm_stack.system.cache import Cache
from user import ROOT, micromamba_create

pytestmark = pytest.mark.usefixtures("no_forge")

PIN = '${{ pin_compatible("demo-lib", exact=True) }}'


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def names(folder):
    return sorted(record["name"] for record in repodata.records(folder).values())


def write(file, text="mine"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


@pytest.fixture
def two_rocms(checkout):
    shutil.copytree(ROOT / "recipes/rocm-version", checkout.root / "recipes/rocm-version")
    shutil.copy(ROOT / "LICENSE", checkout.root)
    return checkout


def test_building_another_rocm_leaves_the_first_installable(two_rocms, tmp_path):
    two_rocms.recipe("demo-app", run=["rocm-version ${{ rocm_version }}.*"], per_rocm=True)
    two_rocms.run("build", "--rocm", "7.2")
    first = repodata.records(two_rocms.root / "channel")
    two_rocms.run("build", "--rocm", "6.4")
    assert first.items() < repodata.records(two_rocms.root / "channel").items()
    micromamba_create(tmp_path / "env", two_rocms.root / "channel", "demo-app=*=rocm72*")


def test_every_package_that_a_build_makes_uninstallable_is_named(two_rocms):
    rocm = "rocm-version ${{ rocm_version }}.*"
    two_rocms.recipe("demo-lib")
    two_rocms.recipe("demo-app", host=["demo-lib"], run=[PIN, rocm], per_rocm=True)
    # The other ROCm's demo-app fits its spec, and only a solver sees that it is of no use.
    two_rocms.recipe("demo-top", run=["demo-app", rocm], per_rocm=True)
    two_rocms.run("build", "--rocm", "all")
    two_rocms.change("demo-lib")
    output = two_rocms.run("build", "--rocm", "6.4").stdout
    assert "Removed demo-app-1-rocm72" in output and "Removed demo-top-1-rocm72" in output
    assert "Replaced the older builds of demo-app, demo-lib." in output
    assert names(two_rocms.root / "channel") == [
        *("demo-app", "demo-lib", "demo-top", "rocm-version", "rocm-version")
    ]


def test_the_users_own_files_in_the_cache_the_channel_and_the_destination_stay(checkout):
    checkout.recipe("demo-lib")
    mine = [
        write(checkout.cache / "work/thesis.tex"),
        write(checkout.cache / "work-1"),
        write(checkout.root / "channel/.staging/notes"),
        write(checkout.root / "public/.staging/notes"),
        write(checkout.root / "public/linux-64/repodata.json.zst.outdated"),
    ]
    other_index = write(checkout.root / "public/noarch/repodata.json.zst")
    (checkout.root / "public/linux-64/repodata.json.zst").write_text("newer")
    checkout.run("build")
    output = checkout.run("publish", "public").stdout
    assert [file.read_text() for file in mine] == ["mine"] * 5
    assert not other_index.exists() and str(other_index) in output
    assert other_index.with_name("repodata.json.zst.outdated").read_text() == "mine"
    assert not (checkout.cache / "work-2").exists()


def test_a_download_for_the_tests_leaves_the_users_folder_alone(tmp_path):
    mine = write(tmp_path / "test/partial/notes")
    made = made_once.cached(Cache(tmp_path), "model", lambda f: write(f / "file", "new"))
    assert files(tmp_path / "test").items() >= {(mine, b"mine"), (made / "file", b"new")}


def test_build_does_not_change_a_published_folder(built):
    built.run("publish", "public")
    before = files(built.root / "public")
    built.run("build", "--channel", "public")
    built.change("demo-lib")
    result = built.run("build", "--channel", "public", check=False)
    assert files(built.root / "public") == before
    assert result.returncode == 2 and "is a published channel" in result.stdout


def test_a_folder_of_unknown_origin_keeps_its_builds_beside_the_newest(built):
    built.run("publish", "public")
    (built.root / "public/.rocm-stack.json").unlink(missing_ok=True)
    before = repodata.records(built.root / "public")
    for _ in range(2):
        built.change("demo-app")
        output = built.run("build", "--channel", "public").stdout
        assert before.items() < repodata.records(built.root / "public").items()
        assert names(built.root / "public") == ["demo-app", "demo-app", "demo-lib"]
        assert "Kept the older builds of demo-app" in output
    assert all((built.root / "public" / entry).exists() for entry in before)


def test_the_default_channel_is_ours_even_without_a_ledger(built):
    (built.root / "channel/.rocm-stack.json").unlink()
    built.change("demo-app")
    built.run("build")
    assert len([*repodata.packages(built.root / "channel")]) == 2


def test_install_takes_this_checkouts_build_from_a_folder_that_has_others(installable):
    installable.recipe("demo-app")
    installable.run("build")
    installable.run("publish", "public")
    installable.change("demo-app")
    installable.run("build")
    (later,) = installable.root.glob("channel/*/demo-app-*")
    repodata.replace(installable.root / "public", [later], ())
    before = files(installable.root / "public")

    installable.recipe("demo-app")
    installable.run("install", "--gfx", "gfx1100", "--channel", "public", "demo-app")
    assert (installable.root / "env/share/demo-app").read_text() == "demo-app"
    assert files(installable.root / "public") == before


def test_the_benchmarks_leave_a_users_bench_folder_alone(tmp_path):
    mine = write(tmp_path / "bench/notes.txt")
    with rocm_bench.scratch_folder(Cache(tmp_path)) as folder:
        write(folder / "scratch")
    assert mine.read_text() == "mine"
    assert not list(tmp_path.rglob("scratch"))
