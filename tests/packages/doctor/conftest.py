import shutil
from pathlib import Path

import pytest

from packages.doctor.tiny_stack import BASE, TOP, compile_library, write_manifest


@pytest.fixture(scope="session")
def tiny_template(tmp_path_factory) -> Path:
    prefix = tmp_path_factory.mktemp("tiny")
    base = compile_library(prefix / "lib/libbase.so.1", BASE)
    compile_library(prefix / "lib/libtop.so.1", TOP, base)
    compile_library(prefix / "lib/libplugin.so.1", "int plugin;")
    (prefix / "lib/kernels.dat").write_bytes(b"kernels")
    write_manifest(prefix, "base", ["lib/libbase.so.1"])
    write_manifest(prefix, "plugin", ["lib/libplugin.so.1"])
    write_manifest(prefix, "top", ["lib/libtop.so.1"], dlopen=["lib/libplugin.so.1"])
    write_manifest(prefix, "kernels", files=["lib/kernels.dat"])
    return prefix


@pytest.fixture
def tiny(tiny_template, tmp_path) -> Path:
    """An environment in which `top` links `base` and loads `plugin` at run time."""
    return shutil.copytree(tiny_template, tmp_path / "llm [old] (1) => x" / "env")
