"""Which Python `install` gives an environment."""

import pytest

from rocm_stack.config.derived.examples import DEFAULT_PYTHON
from rocm_stack.environment.install import installed_records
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
