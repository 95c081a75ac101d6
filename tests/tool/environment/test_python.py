"""Which Python `install` gives an environment."""

import pytest

from matrix_cases import DEFAULT_PYTHON, VARIANTS
from rocm_stack.channel.repodata import FileName
from rocm_stack.environment.install import installed_records
from rocm_stack.environment.pythons import choose_python
from solver.empty_packages import write_channel


@pytest.fixture
def forge(installable, tmp_path, monkeypatch):
    """With three Pythons, and a package that needs the oldest."""
    pythons = [("python", version, []) for version in ("3.10", DEFAULT_PYTHON, "3.99")]
    build = {"build": "0", "build_number": 0, "subdir": "linux-64"}
    records = [
        {"name": name, "version": version, "depends": depends, **build}
        for name, version, depends in (*pythons, ("pip", "1", []), ("aged", "1", ["python 3.10.*"]))
    ]
    installable.recipe("rocm-gfx1100", run=["rocm-version", "python"])
    folder = write_channel(tmp_path / "others", records)
    monkeypatch.setenv("ROCM_STACK_CONDA_FORGE", folder.as_uri())


def test_it_is_the_default_unless_the_user_or_their_packages_need_another(installable, forge):
    def python_in(prefix, *specs):
        installable.run("install", "--gfx=gfx1100", "--prefix", prefix, "rocm-gfx1100", *specs)
        return installed_records(installable.root / prefix)["python"]["version"]

    assert python_in("plain") == DEFAULT_PYTHON
    assert python_in("named", "python=3.99") == python_in("named") == "3.99"
    assert python_in("old", "aged") == "3.10"


@pytest.mark.parametrize(
    ("specs", "present", "chosen"),
    [
        ("cupy", None, DEFAULT_PYTHON),
        ("cupy python", "3.11.4", "3.11"),
        ("Python=3.12", "3.11.4", "3.12"),
        ("python==3.10.14", None, "3.10"),
        ("python>=3.11 python<3.13", None, "3.12"),
        ("python=3.99", None, None),
        ("cupy", "3.9.20", None),
    ],
)
def test_modules_are_built_for_the_python_that_the_client_will_take(specs, present, chosen):
    installed = {"python": {"version": present}} if present else {}
    assert choose_python(VARIANTS, specs.split(), installed) == chosen


def test_cupy_for_a_python_with_no_wheel_is_refused_before_any_build(real_recipes):
    result = real_recipes.run("install", "--gfx=gfx1100", "cupy", "python=3.99", check=False)
    assert result.returncode == 2 and "CuPy is built only for Python 3.10, " in result.stdout


def test_each_python_has_a_build_of_its_own_and_all_share_the_kernels(real_recipes):
    def planned(python):
        arguments = "build", "--dry-run", "--python", python, "cupy-kernels"
        return {
            tuple(row.split()[1::2]) for row in real_recipes.run(*arguments).stdout.splitlines()
        }

    old, both = planned("3.11"), planned("3.12, 3.11")
    assert old < both and [name for name, _ in both - old] == ["cupy"]


def test_a_build_for_one_python_does_not_replace_that_for_another():
    def slot(string):
        return FileName.parse(f"cupy-14.2.0-rocm72_{string}_0.conda").slot

    assert slot("py312h0123456789") == slot("py312habcdefabcd") != slot("py313h0123456789")
