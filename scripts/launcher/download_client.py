"""Downloads conda-forge's micromamba to ./bin, given its path in the channel and its checksum.

It runs before the tools exist, on the machine's Python: 3.9 or newer.
"""

import base64
import hashlib
import io
import os
import sys
import tarfile
from http.client import HTTPException
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import Request, urlopen

_PROGRAM = Path("bin/micromamba")
_TIMEOUT_SECONDS = 60
# The package has 7 MB.
_MOST_BYTES = 50_000_000


def channel_url() -> str:
    channel = os.environ.get("ROCM_STACK_CONDA_FORGE") or "conda-forge"
    if "://" in channel:
        return channel
    # Where the launcher has pip put it.
    sys.path.insert(0, str(Path("libraries").absolute()))
    import rattler

    return rattler.Channel(channel).base_url


def request_for(url: str) -> Request:
    """urllib takes no login in a URL."""
    parts = urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    request = Request(parts._replace(netloc=host).geturl(), headers={"User-Agent": "rocm-stack"})
    if login:
        encoded = base64.b64encode(unquote(login).encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {encoded}")
    return request


def download(file: str, sha256: str) -> None:
    request = request_for(f"{channel_url().rstrip('/')}/{file}")
    with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
        package = response.read(_MOST_BYTES)
    if hashlib.sha256(package).hexdigest() != sha256:
        raise ValueError("it has the wrong checksum")
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        # By name, tarfile would unpack all of it first.
        program = archive.extractfile(next(each for each in archive if each.name == str(_PROGRAM)))
        assert program
        _PROGRAM.parent.mkdir(exist_ok=True)
        _PROGRAM.write_bytes(program.read())
    _PROGRAM.chmod(0o755)


if __name__ == "__main__":
    try:
        download(*sys.argv[1:])
    except (OSError, ValueError, ImportError, HTTPException, tarfile.TarError) as error:
        sys.exit(f"Could not get {sys.argv[1]}: {error}")
