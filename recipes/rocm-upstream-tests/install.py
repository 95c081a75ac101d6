"""Installs each suite's programs and data in libexec/rocm/<library>/, where the doctor looks."""

import gzip
import hashlib
import json
import os
import re
import shutil
import struct
from collections.abc import Iterator
from pathlib import Path

import zstandard

from repack import notice, repackage
from repack.elf import Elf
from repack.linking import needed, patchelf
from repack.offload_bundle import COMPRESSED_MAGIC, PLAIN_MAGIC, Bundle, read_bundles, target_of
from repack.relabel import Relabel

WANTED = [
    "libexec/rocm/*-test",
    "*.data",
    "share/libhipsolver*-tests/data/*",
    # The other programs of these two compile the generators or their headers into themselves,
    # so they judge Debian's copy of that code and not the library. They hold 600 MB of it.
    *(f"*/test_rocrand_{name}" for name in ("cpp_wrapper", "hipgraphs", "host", "generate")),
    "*/test_rocrand_generate_*",
    *(f"*/test_hiprand_{name}" for name in ("api", "cpp_wrapper")),
]
# The programs call CBLAS too, which another provider of libblas.so.3 need not have.
SONAMES = {
    "libblas.so.3": "libopenblas.so.0",
    "liblapack.so.3": "libopenblas.so.0",
    "libomp.so.5": "libomp.so",
}
ALIGNMENT = 4096


def install(file: Path, folder: Path, prefix: Path) -> Path:
    library = re.search(r"/(?:lib)?((?:roc|hip)[a-z]+)(?:\d+-tests|/[\d.]+)/", str(file))
    assert library, file
    home = prefix / "libexec/rocm" / library[1]
    # hipsparse-test cannot be given another file.
    if file.suffix == ".data" and library[1] != "hipsparse":
        home.mkdir(parents=True, exist_ok=True)
        packed = home / f"{file.name}.gz"
        with file.open("rb") as plain, gzip.GzipFile(packed, "wb", 6, mtime=0) as output:
            shutil.copyfileobj(plain, output, 1 << 20)
        file.unlink()
        return packed
    place = home / str(file.relative_to(folder)).partition("-tests/")[2]
    place.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.move(file, place))


def relabels() -> Iterator[Relabel]:
    targets = json.loads(Path(__file__).with_name("targets.json").read_text())["targets"]
    for gfx, row in targets.items():
        if origin := row["origins"].get("rocblas_from"):
            yield Relabel(origin, gfx, row["machine"])


def compressed(bundle: Bundle) -> bytes:
    """As clang's --offload-compress makes it, in version 3."""
    entries = {"host-x86_64-unknown-linux-gnu-": b"", **bundle}
    table, code = PLAIN_MAGIC + struct.pack("<Q", len(entries)), bytearray()
    for name, content in entries.items():
        table += struct.pack("<3Q", ALIGNMENT + len(code), len(content), len(name)) + name.encode()
        code += content + bytes(-len(content) % ALIGNMENT)
    assert len(table) <= ALIGNMENT
    plain = table.ljust(ALIGNMENT, b"\0") + code
    frame = zstandard.compress(plain, 9)
    digest = hashlib.md5(plain, usedforsecurity=False).digest()[:8]
    return (
        COMPRESSED_MAGIC + struct.pack("<HHQQ8s", 3, 1, 32 + len(frame), len(plain), digest) + frame
    )


def add_relabelled_code(program: Path) -> Iterator[str]:
    """Some programs fill their inputs with kernels of their own. Compressed, all targets fit."""
    elf = Elf.read(program)
    if not (section := elf.find(".hip_fatbin")):
        return
    content = bytes(elf.contents(section))
    starts = [at for at in range(0, len(content), ALIGNMENT) if content.startswith(PLAIN_MAGIC, at)]
    ends = [*starts[1:], len(content)]
    for start, end, bundle in zip(starts, ends, read_bundles(content), strict=True):
        more = [
            relabel.entry(name, code)
            for relabel in relabels()
            for name, code in bundle.items()
            if target_of(name) == relabel.origin
        ]
        new = compressed(dict(more) | bundle)
        assert len(new) <= end - start, program
        elf.put(section.offset + start, new.ljust(end - start, b"\0"))
    elf.write(program)
    yield f"{program.name}: its device code is compressed, with copies for the relabelled targets"


def edit(program: Path, prefix: Path) -> Iterator[str]:
    yield from add_relabelled_code(program)
    for old in sorted(SONAMES.keys() & needed(program)):
        patchelf(program, "--replace-needed", old, SONAMES[old])
        yield f"{program.name}: links to {SONAMES[old]} in place of {old}"
    yield from repackage.relocate([program], prefix)
    # It finds its libraries from its real path, and clients copy a file that holds the prefix
    # where they might make a symlink into their cache.
    with program.open("ab") as file:
        file.write(os.fsencode(prefix) + b"\0")


def main() -> None:
    prefix, folder = Path(os.environ["PREFIX"]), Path("debian").absolute()
    files = [file for file in repackage.unpack(folder, WANTED, []) if not file.is_symlink()]
    for file in [install(file, folder, prefix) for file in files]:
        if file.suffix == ".gz":
            notice.record([f"{file.stem}: compressed"])
        elif file.name.startswith("test_") or file.name.endswith("-test"):
            notice.record(edit(file, prefix))


if __name__ == "__main__":
    main()
