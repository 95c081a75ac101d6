import gzip
import shutil

import pytest

from rocm_stack.sources.pip_settings import parse_pip_settings
from rocm_stack.system.errors import StackError
from tool.sources.small_world import Handler, World


@pytest.mark.usefixtures("real_pip")
def test_the_index_in_pips_config_file_is_used_with_its_password(
    world: World, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    world.server.login = "me:hunter2"
    index = world.server.url.replace("//", "//me:hunter2@") + "/simple"
    config = world.folder / "pip.conf"
    # Every setting is given, because pip also reads this machine's own files.
    config.write_text(
        f"[global]\nquiet = 1\n[download]\nindex-url = {index}\n"
        f"extra-index-url = {index}\nfind-links = {world.root}\nproxy = {world.server.url}\n"
    )
    monkeypatch.setenv("PIP_CONFIG_FILE", str(config))
    monkeypatch.delenv("PIP_INDEX_URL")
    assert world.fetch_sdist().is_file()
    assert "hunter2" not in capsys.readouterr().err


def test_an_index_that_refuses_us_is_not_said_to_lack_the_release(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    world.server.login = "me:other"
    monkeypatch.setenv("PIP_INDEX_URL", world.server.url.replace("//", "//me:hunter2@") + "/simple")
    with pytest.raises(StackError, match=r"HTTP 401.*\nFix: .*PIP_INDEX_URL") as error:
        world.fetch_sdist()
    assert "hunter2" not in str(error.value)


def test_an_extra_index_that_is_down_stops_lock_but_not_fetch(
    world: World, dead_address: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"http://{dead_address}/simple")
    assert world.fetch_sdist().is_file()
    with pytest.raises(StackError, match="Connection refused"):
        world.lock()


def test_a_page_that_breaks_off_is_read_again_from_its_start(world: World) -> None:
    def compressed(handler: Handler, content: bytes) -> None:
        handler.send_response(200)
        handler.send_header("Content-Type", "text/html")
        handler.send_header("Content-Encoding", "gzip")
        handler.end_headers()
        handler.wfile.write(gzip.compress(content))

    def broken_off(handler: Handler, content: bytes) -> None:
        handler.send_file(content + b" " * 300_000, 200_000)

    world.server.faults = [broken_off, compressed]
    assert world.fetch_sdist().is_file()
    assert [span for _, span in world.server.requests] == [None] * 3


def test_an_index_in_a_folder_serves(world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PIP_INDEX_URL", str(world.server.folder / "simple"))
    assert world.fetch_sdist().is_file()
    assert not world.server.requests


@pytest.mark.usefixtures("real_pip")
def test_a_folder_of_links_serves_with_no_index(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", f"{world.folder}/absent {world.server.folder}/files")
    assert world.fetch_sdist().is_file()
    assert not world.server.requests


def test_a_release_that_left_the_index_gives_both_ways_out(world: World) -> None:
    shutil.rmtree(world.server.folder / "simple")
    with pytest.raises(StackError, match=r"0\.3\.38.\nFix: .*PIP_INDEX_URL.*rocm-stack lock"):
        world.fetch_sdist()


def test_an_sdist_with_other_bytes_is_refused(world: World) -> None:
    served = world.server.folder / "files/llama_cpp_python-0.3.38.tar.gz"
    served.write_bytes(served.read_bytes()[::-1])
    with pytest.raises(StackError, match=r"wrong copy of llama-cpp-python 0\.3\.38: its sha256"):
        world.fetch_sdist()


def test_the_environment_beats_the_files_and_other_commands_do_not_count() -> None:
    settings = parse_pip_settings(
        ":env:.index-url='https://a.example.org'\n"
        "global.index-url='https://b.example.org'\n"
        "global.extra-index-url='\\nhttps://c.example.org\\nhttps://d.example.org'\n"
        "wheel.no-index='true'\n"
    )
    assert settings.index_url == "https://a.example.org"
    assert settings.extra_index_urls == ("https://c.example.org", "https://d.example.org")
    assert not settings.no_index
