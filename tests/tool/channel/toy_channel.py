"""Packages named as ours are, made without a builder: a test can have dozens in a second."""

import hashlib
import io
import itertools
import json
import random
import shutil
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest
import zstandard

from rocm_stack.build.indexing import link_into
from rocm_stack.channel import repodata
from rocm_stack.channel.publish import Options, publish
from rocm_stack.system.errors import StackError

_CLOCK = itertools.count(1_750_000_000_000, 1000)


def _packed(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return zstandard.compress(buffer.getvalue())


def pin(file):
    return "{} =={} {}".format(*file.stem.rsplit("-", 2))


@dataclass
class Toys:
    """A user's channel, and the commands on it."""

    root: Path

    @property
    def channel(self):
        return self.root / "channel"

    def package(self, name, number=0, *, needs=(), size=0, version="1", inputs="", **fields):
        """Each is built later than the last, and so has other bytes."""
        inputs_hash = hashlib.sha256(f"{name}{number}{inputs}".encode()).hexdigest()[:10]
        index = {
            **{"name": name, "version": version, "build_number": number, "subdir": "linux-64"},
            "build": f"{fields.pop('rocm', '')}h{inputs_hash}_{number}",
            "depends": [pin(each) if isinstance(each, Path) else each for each in needs],
            "timestamp": next(_CLOCK),
            **fields,
        }
        stem = "{name}-{version}-{build}".format(**index)
        file = self.root / f"built-{index['timestamp']}" / index["subdir"] / f"{stem}.conda"
        file.parent.mkdir(parents=True)
        content = random.randbytes(size)
        sha256 = hashlib.sha256(content).hexdigest()
        paths = [{"sha256": sha256, "_path": stem, "path_type": "hardlink", "size_in_bytes": size}]
        info = {"index": index, "about": {}, "paths": {"paths": paths, "paths_version": 1}}
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("metadata.json", '{"conda_pkg_format_version": 2}')
            archive.writestr(f"pkg-{stem}.tar.zst", _packed({stem: content}))
            files = {f"info/{key}.json": json.dumps(value).encode() for key, value in info.items()}
            archive.writestr(f"info-{stem}.tar.zst", _packed(files))
        return file

    def build(self, *files):
        shutil.rmtree(self.channel, ignore_errors=True)
        link_into(self.channel, files)

    def publish(self, place, upload=None, *, skip_existing=False, dry_run=False, prune_to=None):
        return publish(self.channel, str(place), Options(upload, skip_existing, dry_run, prune_to))

    def refusal(self, *arguments, **options):
        with pytest.raises(StackError) as caught:
            self.publish(*arguments, **options)
        return str(caught.value)


def contents(folder):
    """The bytes of what the index lists."""
    return {entry: (folder / entry).read_bytes() for entry in repodata.records(folder)}


def every_file(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def withdraw(folder, package, record=True, file=False):
    index = folder / package.parent.name / "repodata.json"
    content = json.loads(index.read_text())
    if record:
        del content["packages.conda"][package.name]
    index.write_text(json.dumps(content))
    if file:
        index.with_name(package.name).unlink()
