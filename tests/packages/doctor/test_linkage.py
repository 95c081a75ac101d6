import json
import shutil

import pytest

from packages.doctor.tiny_stack import BASE, TOP, compile_library, doctor


def test_a_healthy_environment_passes(tiny):
    run = doctor(tiny, "linkage")
    assert run.stdout == "linkage passed: 3 binaries resolve inside the environment.\n"
    assert run.returncode == 0


def test_a_deleted_library_is_named_once_with_its_package(tiny):
    (tiny / "lib/libbase.so.1").unlink()
    run = doctor(tiny, "linkage")
    assert run.returncode == 1
    assert run.stdout.splitlines() == [
        "linkage FAILED: lib/libbase.so.1 is missing. [missing-library]",
        "Fix: conda install --force-reinstall base",
    ]


@pytest.mark.parametrize("package", ["base", "plugin"])
def test_a_link_script_names_a_library_that_it_links_or_dlopens(tiny, package):
    (tiny / f"lib/lib{package}.so.1").unlink()
    run = doctor(tiny, "post-link", "top")
    assert run.returncode == 1
    assert f"lib{package}.so.1 is missing" in run.stdout
    assert f"--force-reinstall {package}\n" in run.stdout


def test_the_owner_of_a_foreign_library_comes_from_conda_meta(tiny):
    (tiny / "lib/libbase.so.1").unlink()
    (tiny / "share/rocm-stack/manifests/base.json").unlink()
    (tiny / "conda-meta").mkdir()
    (tiny / "conda-meta/a-1-0.json").write_text("not json")
    record = {"name": "foreign", "files": ["lib/libbase.so.1"]}
    (tiny / "conda-meta/foreign-1-0.json").write_text(json.dumps(record))
    assert "--force-reinstall foreign\n" in doctor(tiny, "linkage").stdout


def test_a_copy_outside_does_not_stand_in_for_a_deleted_library(tiny, tmp_path):
    copy = shutil.move(tiny / "lib/libbase.so.1", tmp_path)
    run = doctor(tiny, "post-link", "top", LD_LIBRARY_PATH=str(tmp_path))
    assert run.returncode == 1
    assert f"libbase.so.1 from outside the environment: {copy}" in run.stdout


def test_a_sibling_folder_with_a_longer_name_is_outside(tiny):
    sibling = shutil.copytree(tiny, tiny.with_name("env2"))
    base = sibling / "lib/libbase.so.1"
    compile_library(tiny / "lib/libtop.so.1", TOP, base, rpath="$ORIGIN/../../env2/lib")
    assert "outside the environment" in doctor(tiny, "linkage").stdout


def test_an_unresolved_symbol_is_named_with_both_packages(tiny):
    compile_library(tiny / "lib/libbase.so.1", "int other;")
    run = doctor(tiny, "linkage")
    assert run.returncode == 1
    assert "libtop.so.1 needs base, which no library provides" in run.stdout
    assert "--force-reinstall top base\n" in run.stdout


def test_a_missing_symbol_version_is_named(tiny, tmp_path):
    def base_with(version):
        (tmp_path / "map").write_text(version + " { global: base; };")
        return compile_library(
            tiny / "lib/libbase.so.1", BASE, f"-Wl,--version-script={tmp_path}/map"
        )

    compile_library(tiny / "lib/libtop.so.1", TOP, base_with("BASE_2"))
    base_with("BASE_1")
    run = doctor(tiny, "linkage")
    assert run.returncode == 1
    assert "BASE_2" in run.stdout


@pytest.mark.parametrize("size", [0, 100, 5000])
def test_a_truncated_library_is_named(tiny, size):
    library = tiny / "lib/libbase.so.1"
    library.write_bytes(library.read_bytes()[:size])
    run = doctor(tiny, "linkage")
    assert run.returncode == 1
    assert "lib/libbase.so.1 cannot be loaded" in run.stdout
    assert "--force-reinstall base\n" in run.stdout


def test_broken_files_on_the_library_path_lose_to_ours(tiny, tmp_path):
    (tmp_path / "libbase.so.1").write_text("broken")
    assert doctor(tiny, "linkage", LD_LIBRARY_PATH=str(tmp_path)).returncode == 0


def test_the_library_path_is_not_hidden_from_the_check(tiny, tmp_path):
    (tmp_path / "libbase.so.1").write_text("broken")
    base = tiny / "lib/libbase.so.1"
    compile_library(tiny / "lib/libtop.so.1", TOP, base, rpath=None)
    run = doctor(tiny, "linkage", LD_LIBRARY_PATH=str(tmp_path))
    assert run.returncode == 1
    assert f"{tmp_path}/libbase.so.1" in run.stdout


def test_a_preload_is_not_judged_and_hides_nothing(tiny, tmp_path):
    preload = str(compile_library(tmp_path / "libpreload.so", BASE))
    assert doctor(tiny, "linkage", LD_PRELOAD=preload).returncode == 0
    compile_library(tiny / "lib/libbase.so.1", "int other;")
    assert doctor(tiny, "linkage", LD_PRELOAD=preload).returncode == 1


def test_files_may_be_links_into_a_package_cache(tiny, tmp_path):
    for file in list((tiny / "lib").iterdir()):
        (folder := tmp_path / "pkgs" / file.name).mkdir(parents=True)
        file.symlink_to(shutil.move(file, folder))
    assert doctor(tiny, "linkage").returncode == 0
    assert doctor(tiny, "files").returncode == 0
