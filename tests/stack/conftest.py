"""Packages from PyPI, fetched once and kept in the cache."""

import pytest

from rocm_stack.system.cache import Cache
from rocm_stack.system.made_once import pip_folder


@pytest.fixture(scope="session")
def pip_torch(stack):
    return pip_folder(Cache.from_environment(), stack, "torch==2.13.0")


@pytest.fixture(scope="session")
def pip_guidance(stack):
    # Without its extra `llamacpp`, which pins another llama-cpp-python.
    return pip_folder(Cache.from_environment(), stack, "guidance==0.3.1")


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "trace.jsonl"
