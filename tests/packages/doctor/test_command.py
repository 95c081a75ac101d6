import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from packages.doctor.tiny_stack import CHECKOUT, doctor
from rocm_doctor import __version__


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "is missing"), (b"kern", "has 4 bytes, not 7"), (b"KERNELS", "has the wrong sha256")],
)
def test_a_damaged_kernel_file_is_named(tiny, content, words):
    assert doctor(tiny, "files").stdout == "files passed: 1 kernel file is intact.\n"
    (tiny / "lib/kernels.dat").unlink()
    if content:
        (tiny / "lib/kernels.dat").write_bytes(content)
    for command in (["files"], ["post-link", "kernels"], []):
        run = doctor(tiny, *command)
        assert run.returncode == 1
        assert (
            f"lib/kernels.dat {words}.\nFix: conda install --force-reinstall kernels" in run.stdout
        )


def test_json_has_every_check_and_a_skipped_gpu_check_is_77(tiny):
    run = doctor(tiny, "--json")
    report = json.loads(run.stdout)
    assert (report["format"], report["exit_code"], run.returncode) == (1, 77, 77)
    assert {r["check"] for r in report["results"]} >= {"detect", "linkage", "files", "environment"}


def test_a_link_script_judges_only_its_own_package(tiny):
    (tiny / "lib/libtop.so.1").unlink()
    (tiny / "share/rocm-stack/manifests/plugin.json").write_text("{")
    assert doctor(tiny, "post-link", "base").returncode == 0


@pytest.mark.parametrize("command", [["linkage"], ["post-link", "top"]])
def test_a_damaged_manifest_fails(tiny, command):
    (tiny / "share/rocm-stack/manifests/top.json").write_text('{"format": 2}')
    run = doctor(tiny, *command)
    assert run.returncode == 1
    assert "top.json cannot be read: its format is 2" in run.stdout


@pytest.mark.parametrize(
    ("mode", "code", "speaks"),
    [("", 1, True), ("require", 1, True), ("warn", 0, True), (" OFF ", 0, False), (" ", 1, True)],
)
def test_the_mode_decides_what_a_failure_does(tiny, mode, code, speaks):
    (tiny / "lib/libbase.so.1").unlink()
    run = doctor(tiny, "post-link", "top", ROCM_STACK_SELFTEST=mode)
    assert (run.returncode, "FAILED" in run.stdout) == (code, speaks)


def test_under_conda_the_words_go_to_the_messages_file_alone(tiny):
    run = doctor(tiny, "post-link", "base", PREFIX=str(tiny), PKG_NAME="base")
    assert run.stdout == ""
    assert (tiny / ".messages.txt").read_text().startswith("base: linkage passed")


def test_under_mamba_the_words_go_to_the_output_alone(tiny, tmp_path):
    # Any program of that name will do that starts the script and waits for it.
    installer = shutil.copy("/usr/bin/timeout", tmp_path / "micromamba")
    script = '"$0" -m rocm_doctor --prefix "$PREFIX" post-link base; exit'
    output = subprocess.check_output(
        ["timeout", "60", "/bin/sh", "-c", script, sys.executable],
        executable=installer,
        env={"PYTHONPATH": CHECKOUT / "packages/doctor", "PREFIX": tiny, "PKG_NAME": "base"},
    )
    assert output.startswith(b"base: linkage passed")
    assert not (tiny / ".messages.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        (["nonsense"], {}, "invalid choice"),
        (["post-link"], {}, "takes one PACKAGE"),
        (["linkage", "top"], {}, "take none"),
        (["matmul", "--timeout", "nan"], {}, "time-out 'nan'"),
        (["matmul"], {"ROCM_STACK_SELFTEST_TIMEOUT": "soon"}, "time-out 'soon'"),
        (["post-link", "top"], {"ROCM_STACK_SELFTEST": "no"}, "not off, warn or require"),
        (["--import", "os; print(1)"], {}, "not the name of a module"),
        (["--import", ""], {}, "not the name of a module"),
        (["explain", "--json"], {}, "explain has no --json"),
        (["--prefix", "/no/such/folder"], {}, "holds no package of the stack"),
    ],
)
def test_bad_input_is_exit_2_with_no_traceback(tiny, arguments, variables, words):
    run = doctor(tiny, *arguments, **variables)
    assert run.returncode == 2
    assert words in run.stderr
    assert "Traceback" not in run.stderr


def test_the_launcher_finds_its_environment_and_ignores_the_users_python_path(tiny, tmp_path):
    venv.create(tiny, symlinks=True)
    site_packages = next(tiny.glob("lib/python3*/site-packages"))
    shutil.copytree(CHECKOUT / "packages/doctor/rocm_doctor", site_packages / "rocm_doctor")
    shutil.copy(CHECKOUT / "recipes/rocm-doctor/rocm-doctor.sh", tmp_path)
    cached = tmp_path / "rocm-doctor.sh"
    cached.chmod(0o755)
    moved = tiny.rename(tiny.with_name("moved"))
    (moved / "bin/rocm-doctor").symlink_to(cached)
    (tmp_path / "shortcut").symlink_to(os.path.relpath(moved / "bin/rocm-doctor", tmp_path))
    (tmp_path / "rocm_doctor.py").write_text("raise SystemExit('shadowed')")
    for launcher in (moved / "bin/rocm-doctor", "./shortcut"):
        variables = {"PYTHONPATH": tmp_path, "PYTHONHOME": tmp_path}
        output = subprocess.check_output([launcher, "linkage"], cwd=tmp_path, env=variables)
        assert output.startswith(b"linkage passed: 3 binaries")


def test_the_recipe_has_the_packages_version():
    assert f'version: "{__version__}"' in (CHECKOUT / "recipes/rocm-doctor/recipe.yaml").read_text()


def test_a_link_script_starts_without_the_slow_modules(tiny):
    run = doctor(tiny, "post-link", "base", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "rocm_doctor.environment.linkage" in imported
    assert not imported & {"argparse", "dataclasses", "hashlib", "concurrent.futures"}
