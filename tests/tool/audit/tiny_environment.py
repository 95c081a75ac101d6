"""A tiny installed environment, with real libraries, to trip the rules in."""

import json
import struct
from collections.abc import Sequence
from pathlib import Path

from packages.doctor.tiny_stack import BASE, TOP, compile_library

OURS = ["rocm-version 7.2.*"]


def record(prefix: Path, name: str, files: Sequence[str], depends: Sequence[str] = ()) -> None:
    (prefix / "conda-meta").mkdir(exist_ok=True)
    content = {"name": name, "files": files, "depends": depends}
    (prefix / "conda-meta" / f"{name}-1.0-0.json").write_text(json.dumps(content))


def create(prefix: Path) -> Path:
    """Our package `top` links the library of `base`, which is not ours."""
    base = compile_library(prefix / "lib/libbase.so.1", BASE)
    compile_library(prefix / "lib/libtop.so.1", TOP, base)
    (prefix / "lib/libtop.so").symlink_to("libtop.so.1")
    (prefix / "top.txt").write_text("prefix=${pcfiledir}/../..\n")
    record(prefix, "base", ["lib/libbase.so.1"])
    record_top(prefix, ["base >=1.0,<2.0a0"])
    return prefix


def record_top(prefix: Path, depends: Sequence[str], *more_files: str) -> None:
    files = ["lib/libtop.so", "lib/libtop.so.1", "top.txt", *more_files]
    record(prefix, "top", files, [*OURS, *depends])


def plain_bundle() -> bytes:
    entry = b"hipv4-amdgcn-amd-amdhsa--gfx1100"
    return b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<4Q", 1, 4096, 10, len(entry)) + entry


def compressed_bundle(version: int) -> bytes:
    sizes = {1: struct.pack("<I", 9), 2: struct.pack("<II", 9, 9), 3: struct.pack("<QQ", 9, 9)}
    return b"CCOB" + struct.pack("<HH", version, 1) + sizes[version] + b"hashhash\x28\xb5\x2f\xfd"
