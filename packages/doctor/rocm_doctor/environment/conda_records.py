"""What conda has recorded about the installed packages. During an install there is no record."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple


class Record(NamedTuple):
    name: str
    version: str
    build: str
    depends: tuple[str, ...]  # Names alone.
    files: tuple[str, ...]
    # By path below site-packages: clients differ in what they write before that.
    python_hashes: Mapping[str, str]


def parse_record(content: bytes) -> Record | None:
    try:
        data = json.loads(content)
        hashes = {
            entry["_path"].partition("site-packages/")[2]: str(entry["sha256"])
            for entry in data.get("paths_data", {}).get("paths", ())
            if entry.get("sha256") and "site-packages/" in entry["_path"]
        }
        version, build = (str(data.get(key, "")) for key in ("version", "build"))
        depends = tuple(spec.partition(" ")[0] for spec in data.get("depends", ()))
        files = tuple(map(str, data["files"]))
        return Record(str(data["name"]), version, build, depends, files, hashes)
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def read_records(prefix: Path, pattern: str = "*") -> Iterator[Record]:
    for file in sorted((prefix / "conda-meta").glob(f"{pattern}.json")):
        try:
            record = parse_record(file.read_bytes())
        except OSError:
            continue
        if record:
            yield record
