"""-hf downloads over HTTPS from a stand-in for the hub, after the environment has moved."""

import hashlib
import json
import ssl

import pytest

from served import served
from user import bare, micromamba_create, run

REPOSITORY, COMMIT, CONTENT = "someone/tiny", "1" * 40, b"GGUF" + bytes(100)


@pytest.fixture(scope="module")
def moved(channel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("moved")
    micromamba_create(folder / "old", channel, "llama.cpp")
    return (folder / "old").rename(folder / "new")


@pytest.fixture
def download(moved, tmp_path):
    key, certificate, hub = tmp_path / "key", tmp_path / "certificate", tmp_path / "hub"
    names = "-subj", "/CN=stand-in", "-addext", "subjectAltName=IP:127.0.0.1"
    request = "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-config", "/dev/null", *names
    run(moved / "bin/openssl", *request, "-keyout", key, "-out", certificate)
    listed = {"type": "file", "path": "tiny-Q4_K_M.gguf", "oid": hashlib.sha1(CONTENT).hexdigest()}
    refs = {"branches": [{"name": "main", "targetCommit": COMMIT}]}
    for path, content in {
        f"api/models/{REPOSITORY}/refs": json.dumps(refs).encode(),
        f"api/models/{REPOSITORY}/tree/{COMMIT}": json.dumps([listed]).encode(),
        f"{REPOSITORY}/resolve/{COMMIT}/{listed['path']}": CONTENT,
    }.items():
        (hub / path).parent.mkdir(parents=True, exist_ok=True)
        (hub / path).write_bytes(content)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)

    with served(hub, tls) as stand_in:

        def start(**variables):
            variables |= {"MODEL_ENDPOINT": stand_in.url, "HOME": tmp_path / "home"}
            # It then fails, since the file is no model.
            bare(moved / "bin/llama-completion", "-hf", REPOSITORY, env=variables, check=False)
            return [file.read_bytes() for file in tmp_path.glob("home/**/*.gguf")] == [CONTENT]

        yield start


@pytest.fixture
def trusted(moved, download, tmp_path):
    bundle = moved / "ssl/cacert.pem"
    usual = bundle.read_text()
    # It is a hard link into the package cache.
    bundle.unlink()
    bundle.write_text(usual + (tmp_path / "certificate").read_text())
    yield
    bundle.write_text(usual)


def test_the_environments_certificates_are_found(download, trusted):
    assert download()


def test_what_lies_at_the_old_place_is_not_trusted(download, moved, tmp_path):
    old = moved.with_name("old") / "ssl/cert.pem"
    old.parent.mkdir(parents=True)
    old.write_text((tmp_path / "certificate").read_text())
    assert not download()


def test_the_users_certificates_are_trusted(download, tmp_path):
    assert download(SSL_CERT_FILE=tmp_path / "certificate")


def test_the_users_certificates_replace_the_environments(download, trusted):
    assert not download(SSL_CERT_FILE="/dev/null")
