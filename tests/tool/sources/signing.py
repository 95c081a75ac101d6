"""Archive keys of the tests' own, made and used by the real gpg."""

import atexit
import io
import shutil
import subprocess
import tarfile
import tempfile
from functools import cache


@cache
def _home():
    # Not under pytest's folder, whose path is too long for the agent's socket.
    folder = tempfile.mkdtemp(prefix="gpg")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(subprocess.run, ["gpgconf", "--homedir", folder, "--kill", "all"])
    return folder


def _gpg(*arguments, text=b""):
    command = ["gpg", "--homedir", _home(), "--batch", "--passphrase=", *arguments]
    return subprocess.run(command, input=text, capture_output=True, check=True).stdout


@cache
def key(name):
    """Its fingerprint."""
    status = _gpg("--status-fd=1", "--quick-generate-key", name, "ed25519", "sign", "never")
    return status.decode().partition("KEY_CREATED")[2].split()[1]


@cache
def signed(text, *signers):
    return _gpg(*(f"--local-user={key(name)}" for name in signers), "--clearsign", text=text)


@cache
def keyring_deb(*names):
    keyring = {
        "./usr/share/keyrings/debian-archive-keyring.pgp": _gpg("--export", *map(key, names))
    }
    members = {
        "debian-binary": b"2.0\n",
        "control.tar.gz": _tar({"./control": b"Package: debian-archive-keyring\n"}),
        "data.tar.gz": _tar(keyring),
    }
    return b"!<arch>\n" + b"".join(
        f"{name:16}{0:<12}{0:<6}{0:<6}{644:<8}{len(data):<10}`\n".encode()
        + data.ljust(len(data) + len(data) % 2, b"\n")
        for name, data in members.items()
    )


def _tar(files):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return output.getvalue()
