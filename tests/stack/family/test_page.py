"""llama-server's web page, in a real browser."""

import shutil
import socket
from pathlib import Path

import pytest

from stack.servers import server
from user import bare, micromamba_create

BROWSER = "firefox", "geckodriver", "gtk3", "alsa-lib", "dbus", "selenium"


@pytest.fixture
def browser(channel, tmp_path):
    micromamba_create(tmp_path / "browser", channel, *BROWSER)
    yield tmp_path / "browser/bin/python", Path(__file__).parent / "programs/chat.py"
    shutil.rmtree(tmp_path / "browser")


def test_a_message_gets_an_answer(stack, model, browser, tmp_path):
    command = stack / "bin/llama", "serve", "-m", model, "--temp", 0, "-n", 16, "--device", "none"
    with server(tmp_path / "log", *command) as address, socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        dialogue = "What is the capital of France?", "Paris"
        arguments = f"http://{address}/", *dialogue, dead.getsockname()[1]
        page = bare(*browser, *arguments, env={"HOME": tmp_path, "TMPDIR": tmp_path}).stdout
    assert "capital of France is Paris" in page
