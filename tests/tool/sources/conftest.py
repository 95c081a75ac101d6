import os
import shutil
import socket
from collections.abc import Iterator
from pathlib import Path

import pytest

from rocm_stack.sources import mirror, python_index, transport
from rocm_stack.sources.pip_settings import parse_pip_settings, read_pip_settings
from tool.sources.small_world import REPOSITORY, Server, World


@pytest.fixture
def unlocked(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[World]:
    """Before the first `lock`, and cut off from this machine's mirrors and proxies."""
    for name in list(os.environ):
        if name.startswith(("PIP_", "ROCM_STACK_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    world = World(tmp_path, Server(tmp_path / "served"))
    index = f"{world.server.url}/simple"
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", index)
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY / "src"))
    monkeypatch.setattr(mirror, "ETC", tmp_path / "etc")
    monkeypatch.setattr(transport, "RETRIES", transport.RETRIES.new(backoff_factor=0))
    # Starting pip is most of a test's time; `real_pip` undoes this.
    settings = parse_pip_settings(f"global.index-url={index!r}")
    monkeypatch.setattr(python_index, "read_pip_settings", lambda: settings)
    world.create()
    yield world
    world.server.stop()


@pytest.fixture
def world(unlocked: World) -> World:
    """A fresh clone: locked, with an empty cache."""
    unlocked.lock()
    shutil.rmtree(unlocked.cache.root)
    unlocked.server.requests.clear()
    return unlocked


@pytest.fixture
def real_pip(world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(python_index, "read_pip_settings", read_pip_settings)


@pytest.fixture
def dead_address() -> Iterator[str]:
    """A port that is ours and refuses connections."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unused.getsockname()[1]}"
