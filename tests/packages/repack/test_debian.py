"""Unpacking a real .deb, directly and through the cache of large ones."""

import io
import tarfile

import pytest

from repack import debian

FILES = {"libx.so.1.0": b"\x7fELF" * 5000, "empty": b"", "other": b"unwanted"}


def tar_xz(*members):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:xz") as tar:
        for name, content in members:
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return archive.getvalue()


@pytest.fixture
def deb(tmp_path):
    files = {**FILES, "libx.so.1": "libx.so.1.0"}
    parts = {
        "debian-binary": b"2.0\n",
        "control.tar.xz": tar_xz(("./control", b"Package: libx\nVersion: 1\n")),
        "data.tar.xz": tar_xz(
            *((f"./usr/lib/x86_64-linux-gnu/{name}", data) for name, data in files.items()),
            ("./usr/share/doc/libx/copyright", b"ours"),
            ("./usr/share/cmake/x/x-config.cmake", b"config"),
            ("./usr/share/x/table", b"data"),
        ),
    }
    members = (
        f"{name:16}{0:<12}{0:<6}{0:<6}{644:<8}{len(data):<10}`\n".encode()
        + data
        + b"\n" * (len(data) % 2)
        for name, data in parts.items()
    )
    (tmp_path / "x.deb").write_bytes(b"!<arch>\n" + b"".join(members))
    return tmp_path / "x.deb"


def test_the_cache_gives_the_same_files_and_is_rewritten_only_if_damaged(
    deb, tmp_path, monkeypatch
):
    kept = "lib/libx.so.1", "lib/libx.so.1.0", "lib/empty"

    def unpack(name):
        package = debian.unpack(deb, tmp_path / name, lambda path: path in kept)
        return package.copyright, {f.name: (f.is_symlink(), f.read_bytes()) for f in package.files}

    direct = unpack("direct")
    assert direct[1].keys() == {"libx.so.1", "libx.so.1.0", "empty"}
    assert direct[1]["libx.so.1"] == (True, FILES["libx.so.1.0"])
    monkeypatch.setattr(debian, "_WORTH_CACHING_BYTES", 0)
    monkeypatch.setenv("cache", str(tmp_path))
    assert unpack("cold") == direct
    (copy,) = (tmp_path / "debs").glob("*.tar")
    written = copy.stat().st_mtime_ns
    assert unpack("warm") == direct
    assert copy.stat().st_mtime_ns == written
    whole = copy.read_bytes()
    for damaged in (b"", whole[:512], whole[:520] + b"x" + whole[521:]):
        copy.write_bytes(damaged)
        assert unpack(f"damaged-{len(damaged)}") == direct


def test_a_config_for_headers_is_kept_and_a_file_with_no_place_is_named(deb, tmp_path):
    package = debian.unpack(deb, tmp_path / "prefix", lambda _: True)
    assert (tmp_path / "prefix/share/cmake/x/x-config.cmake").read_bytes() == b"config"
    assert package.unplaced == ["usr/share/x/table"]
