from pathlib import Path

import pytest

from rocm_stack.sources.apt_sources import debian_archive
from tool.sources.small_world import write

DEBIAN = 'NAME="Debian GNU/Linux"\nID=debian\nVERSION_CODENAME=bookworm\n'
UBUNTU = "ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=noble\n"
MAIN = "http://mirror.example.org/debian"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"

NOT_THE_ARCHIVE = {
    "sources.list.d/a.list": (
        "deb https://browser.example.org/deb stable main\n"
        "deb [signed-by=/keys/vpn.gpg] https://vpn.example.org/debian bookworm main\n"
        "deb https://engine.example.org/debian bookworm stable\n"
        "deb https://cloud.example.org/debian cloud-bookworm main\n"
        f"deb [signed-by={KEYRING}] http://security.example.org/debian bookworm-security main\n"
        f"deb [signed-by={KEYRING}] cdrom:disc/ bookworm main\n"
        "deb-src http://source.example.org/debian bookworm main\n"
        "# deb http://old.example.org/debian bookworm main\n"
    ),
    "sources.list.d/a.list.save": "deb http://saved.example.org/debian bookworm main\n",
    "sources.list.d/a.sources": (
        "Enabled: no\nTypes: deb\nURIs: http://off.example.org/debian\n"
        f"Suites: bookworm\nComponents: main\nSigned-By: {KEYRING}\n"
    ),
}


def archive_of(etc: Path, os_release: str, files: dict[str, str]) -> str | None:
    write(etc / "os-release", os_release.encode())
    for name, text in files.items():
        write(etc / "apt" / name, text.encode())
    return debian_archive(etc)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sources.list", f"deb {MAIN} bookworm main contrib # ours\r\n"),
        ("sources.list.d/z.list", f"\tdeb [ arch=amd64 ]  {MAIN}\tstable non-free main\n"),
        (
            "sources.list.d/debian.sources",
            f"# Notes.\n\ntypes: deb-src deb\n# More.\nURIs: {MAIN}\n"
            f"Suites: trixie\n trixie-updates\nComponents: main\nSigned-By: {KEYRING}\n",
        ),
    ],
)
def test_the_archive_is_found_among_other_sources(tmp_path: Path, name: str, text: str) -> None:
    assert archive_of(tmp_path, DEBIAN, NOT_THE_ARCHIVE | {name: text}) == MAIN


def test_other_sources_alone_give_no_mirror(tmp_path: Path) -> None:
    assert archive_of(tmp_path, DEBIAN, NOT_THE_ARCHIVE) is None


def test_a_mirror_list_gives_its_first_mirror(tmp_path: Path) -> None:
    files = {
        "mirrors.list": f"# Nearest first.\n{MAIN}\tpriority:1\nhttp://far.example.org/debian\n",
        "sources.list": f"deb mirror+file://{tmp_path}/apt/mirrors.list bookworm main\n",
    }
    assert archive_of(tmp_path, DEBIAN, files) == MAIN


def test_ubuntus_archive_is_not_taken_for_debians(tmp_path: Path) -> None:
    files = {"sources.list": "deb http://mirror.example.org/ubuntu noble main\n"}
    assert archive_of(tmp_path, UBUNTU, files) is None
