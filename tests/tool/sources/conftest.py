import os
import shutil
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from rocm_stack.sources import mirror, python_index, transport
from rocm_stack.sources.pip_settings import PipSettings, parse_pip_settings, read_pip_settings
from rocm_stack.sources.snapshot import SNAPSHOT_VARIABLE
from rocm_stack.sources.transport import RETRIES
from tool.sources.small_world import REPOSITORY, Server, World

_KEPT = (mirror.FALLBACK_VARIABLE, SNAPSHOT_VARIABLE)


def _pip_variables() -> PipSettings:
    """As pip lists them. Starting it would be most of a test's time."""
    variables = {name[4:]: value for name, value in os.environ.items() if name.startswith("PIP_")}
    lines = (f":env:.{name.lower().replace('_', '-')}={v!r}" for name, v in variables.items())
    return parse_pip_settings("\n".join(lines))


@contextmanager
def _cut_off(folder: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[World]:
    """From this machine's mirrors and proxies."""
    for name in os.environ.keys() - _KEPT:
        if name.upper().startswith(("PIP_", "NPM_", "ROCM_STACK_")) or name.lower().endswith(
            "_proxy"
        ):
            monkeypatch.delenv(name)
    world = World(folder, Server(folder / "served"))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(folder / "npmrc"))
    monkeypatch.setenv("PIP_INDEX_URL", f"{world.server.url}/simple")
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY / "src"))
    monkeypatch.setattr(mirror, "ETC", folder / "etc")
    monkeypatch.setattr(transport, "RETRIES", transport.RETRIES.new(backoff_factor=0))
    monkeypatch.setattr(python_index, "read_pip_settings", _pip_variables)
    try:
        yield world
    finally:
        world.server.stop()


@pytest.fixture
def unlocked(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[World]:
    """Before the first `lock`."""
    with _cut_off(tmp_path, monkeypatch) as world:
        world.create()
        yield world


@pytest.fixture(scope="session")
def locked_files(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("world")
    with pytest.MonkeyPatch.context() as monkeypatch, _cut_off(folder, monkeypatch) as world:
        world.create()
        world.lock()
    shutil.rmtree(world.cache.root)
    return folder


@pytest.fixture
def world(locked_files: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[World]:
    """A fresh clone: locked, with an empty cache."""
    with _cut_off(
        shutil.copytree(locked_files, tmp_path, dirs_exist_ok=True), monkeypatch
    ) as world:
        yield world


@pytest.fixture
def slept(monkeypatch: pytest.MonkeyPatch) -> list[float]:
    """The pauses that were asked for, with the real back-off. None is made."""
    pauses: list[float] = []
    monkeypatch.setattr(transport, "RETRIES", RETRIES)
    monkeypatch.setattr(time, "sleep", pauses.append)
    return pauses


@pytest.fixture
def real_pip(world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(python_index, "read_pip_settings", read_pip_settings)


@pytest.fixture
def dead_address() -> Iterator[str]:
    """A port that is ours and refuses connections."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unused.getsockname()[1]}"
