"""Channels of packages that hold nothing but their metadata, which clients can really install."""

import hashlib
import io
import json
import shutil
import tarfile
from functools import cache

from rocm_stack.build.indexing import SUBDIRS

_START = 1_750_000_000_000
# Where Python is named, mamba adds pip, and from then on asks it what is installed.
_PYTHON = {"bin/python": "#!/bin/sh\necho '{}'\n"}


def write_channel(folder, records):
    """Replace the channel. Later records count as built later, which breaks solvers' ties."""
    shutil.rmtree(folder, ignore_errors=True)
    indexes = {subdir: {} for subdir in SUBDIRS}
    for subdir in SUBDIRS:
        (folder / subdir).mkdir(parents=True)
    for number, record in enumerate(records):
        name = "{name}-{version}-{build}.tar.bz2".format(**record)
        archive = _archive(json.dumps(record))
        (folder / record["subdir"] / name).write_bytes(archive)
        indexes[record["subdir"]][name] = record | {
            "size": len(archive),
            "md5": hashlib.md5(archive).hexdigest(),
            "sha256": hashlib.sha256(archive).hexdigest(),
            "timestamp": _START + number * 1000,
        }
    for subdir, packages in indexes.items():
        index = {"info": {"subdir": subdir}, "packages": packages, "packages.conda": {}}
        (folder / subdir / "repodata.json").write_text(json.dumps(index))
    return folder


@cache
def _archive(index):
    own = _PYTHON if json.loads(index)["name"] == "python" else {}
    paths = [{"_path": k, "path_type": "hardlink", "size_in_bytes": len(v)} for k, v in own.items()]
    files = own | {
        "info/index.json": index,
        "info/paths.json": json.dumps({"paths": paths, "paths_version": 1}),
        "info/files": "\n".join(own),
    }
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:bz2", compresslevel=1) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text), 0o755
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()
