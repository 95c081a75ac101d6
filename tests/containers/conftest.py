"""A fresh machine that is not Debian."""

import shutil

import pytest

from containers.foreign_root import Machine, distribution
from user import run


@pytest.fixture
def machine(tmp_path):
    if run("bwrap", "--unshare-user", "--dev-bind", "/", "/", "true", check=False).returncode:
        pytest.skip("this machine does not let bubblewrap make a user namespace")
    yield Machine.create(tmp_path / "root", distribution())
    shutil.rmtree(tmp_path)
