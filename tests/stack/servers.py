"""Starts a server on a free port of the loopback address, and waits until it answers."""

import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest
import requests

web = requests.Session()
web.trust_env = False


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _is_ready(port, path):
    with suppress(requests.ConnectionError):
        return _listens(port) and (not path or web.get(f"http://127.0.0.1:{port}{path}").ok)


@contextmanager
def server(log, *command, ready="/health", host=("--host", "127.0.0.1"), env=None):
    """Gives its address. `ready` is a page that it serves once it is, or None if it has none."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with log.open("w") as output:
        words = [*map(str, command), *host, "--port", str(port)]
        process = subprocess.Popen(words, env=env or {}, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 300
        while not _is_ready(port, ready):
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(log.read_text())
            time.sleep(0.1)
        yield f"127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def post(address, path, **options):
    reply = web.post(f"http://{address}{path}", timeout=1800, **options)
    assert reply.ok, reply.text
    return reply.json()
