"""No setting makes rattler-build's uploaders replace a file that the index does not list yet."""

import json
import os
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rocm_stack.build.indexing import link_into
from served import served
from tool.channel.toy_channel import Toys
from user import run


class Anaconda(SimpleHTTPRequestHandler):
    """As much of its API as the uploader calls. Other requests read the channel."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        verb, name = self.path.split("/")[1], self.path.rpartition("/")[2]
        if verb == "stage" and name in self.server.files:
            return self.send_error(409)
        if verb == "commit":
            self.server.files[name] = "uploaded"
        self.answer(post_url=f"{self.server.url}/store", form_data={}, dist_id="1")

    def do_DELETE(self):
        del self.server.files[self.path.rpartition("/")[2]]
        self.answer()

    def answer(self, **fields):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(fields).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def toys(tmp_path):
    toys = Toys(tmp_path)
    toys.lib = toys.package("demo-lib")
    toys.build(toys.lib)
    link_into(tmp_path / "service/stack", [])
    return toys


@pytest.fixture
def anaconda(tmp_path):
    handler = partial(Anaconda, directory=tmp_path / "service")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.url, server.files = f"http://127.0.0.1:{server.server_port}", {}
        server.uploader = f"anaconda --url {server.url} --owner me --api-key secret"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_anaconda_force_does_not_replace_a_published_file(toys, anaconda, monkeypatch):
    monkeypatch.setenv("ANACONDA_FORCE", "true")
    toys.publish(f"{anaconda.url}/stack", anaconda.uploader)
    assert anaconda.files == {toys.lib.name: "uploaded"}

    anaconda.files[toys.lib.name] = "published"
    assert "It was kept" in toys.refusal(f"{anaconda.url}/stack", anaconda.uploader)
    assert anaconda.files == {toys.lib.name: "published"}

    # The uploader by itself does replace it.
    run("rattler-build", "upload", *anaconda.uploader.split(), toys.lib)
    assert anaconda.files == {toys.lib.name: "uploaded"}


@pytest.mark.parametrize("option", ["--force", "--force=true", "-f", "-vf", "-qqf", "-fc main"])
def test_no_spelling_of_force_is_taken(toys, anaconda, option):
    anaconda.files[toys.lib.name] = "published"
    message = toys.refusal(f"{anaconda.url}/stack", f"{anaconda.uploader} {option}")
    assert "would replace published files" in message
    assert anaconda.files == {toys.lib.name: "published"}


def test_a_value_that_starts_with_f_is_no_force(toys, anaconda):
    assert toys.publish(f"{anaconda.url}/stack", f"{anaconda.uploader} -cfinal")


def test_artifactory_keeps_a_file_that_its_index_lacks(toys, tmp_path):
    there = shutil.copy(toys.package("demo-lib"), tmp_path / "service/stack/linux-64")
    with served(tmp_path / "service") as server:
        arguments = f"{server.url}/stack", f"artifactory -u {server.url} -c stack -t secret"
        assert "already published with other bytes" in toys.refusal(*arguments)
        assert toys.publish(*arguments, skip_existing=True) == []
        shutil.copy(toys.lib, there)
        assert toys.publish(*arguments) == []
    assert server.uploads == []


def test_the_uploaders_have_no_other_way_to_replace_a_file():
    """Fails when a newer rattler-build adds one."""
    found = {
        (name, word)
        for name in ("anaconda", "artifactory", "cloudsmith", "prefix", "quetz")
        for word in re.findall(
            r"--[\w-]+|(?<=env: )\w+",
            run("rattler-build", "upload", name, "--help", env={"PATH": os.environ["PATH"]}).stdout,
        )
        if re.search("force|overwrite|replace|republish|clobber", word, re.I)
    }
    assert found == {("anaconda", "--force"), ("anaconda", "ANACONDA_FORCE"), ("prefix", "--force")}
