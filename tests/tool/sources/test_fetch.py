import io
import itertools
import resource
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from rich.console import Console

from rocm_stack.config.variants import Variants
from rocm_stack.sources import download, missing_bytes, pace, transport
from rocm_stack.sources.lock_file import read_lock
from rocm_stack.sources.store import partial_folder, size_of
from rocm_stack.system.console import console
from rocm_stack.system.credentials import redact, without_credentials
from rocm_stack.system.errors import StackError, UsageError
from tool.sources.small_world import Fault, Handler, World, busy, write
from user import edit

STALL = 4 * 65536


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def partial_hip(world: World) -> Path:
    return partial_folder(world.cache) / world.hip.sha256


def test_every_source_lands_under_the_name_that_recipes_read(world: World) -> None:
    world.fetch(world.mirror)
    values = world.values()
    assert {path.name for path in world.cache.downloads.iterdir() if path.is_file()} == {
        values["hip_sha256"],
        values["llvm_sha256"],
        values["llama_cpp_python_sha256"] + ".tar.gz",
    }
    assert world.has_hip()


def test_only_the_files_asked_for_are_requested(world: World) -> None:
    world.fetch_hip(world.mirror)
    assert world.server.requests == [(f"/debian/{world.hip.path}", None)]


def test_a_full_cache_needs_no_mirror_and_no_network_library(world: World) -> None:
    write(world.cached_hip, world.served_hip.read_bytes())
    result = subprocess.run(world.fetch_hip_command("no mirror"), capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "[]\n", "")


def test_a_truncated_cached_file_heals(world: World) -> None:
    write(world.cached_hip, world.served_hip.read_bytes()[:-1])
    world.fetch_hip(world.mirror)
    assert world.has_hip()


def test_damage_that_keeps_the_size_heals_with_verify(world: World) -> None:
    write(world.cached_hip, bytes(world.hip.size))
    world.fetch_hip(world.mirror)
    assert not world.server.requests
    world.fetch_hip(world.mirror, verify=True)
    assert world.has_hip()


def test_a_killed_download_resumes(world: World) -> None:
    world.server.faults = [world.server.stall_at(STALL)]
    with subprocess.Popen(world.fetch_hip_command(world.mirror)) as child:
        wait_until(lambda: size_of(partial_hip(world)) == STALL)
        child.kill()
    assert not world.cached_hip.exists()
    world.fetch_hip(world.mirror)
    assert world.has_hip()
    assert [span for _, span in world.server.requests] == [None, f"bytes={STALL}-"]


def test_two_commands_at_once_download_a_file_once(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    said: list[str] = []
    monkeypatch.setattr(console, "print", said.append)
    world.server.faults = [world.server.stall_at(STALL)]
    with ThreadPoolExecutor() as commands:
        first = commands.submit(world.fetch_hip, world.mirror)
        wait_until(lambda: bool(world.server.requests))
        second = commands.submit(world.fetch_hip, world.mirror)
        wait_until(lambda: any("Waiting for another" in line for line in said))
        world.server.go_on.set()
    assert (first.exception(), second.exception()) == (None, None)
    assert world.has_hip()
    assert len(world.server.requests) == sum("Served by" in line for line in said) == 1


def test_a_connection_that_keeps_dropping_finishes_while_it_makes_progress(world: World) -> None:
    def drop_at(offset: int) -> Callable[[Handler, bytes], None]:
        return lambda handler, content: handler.send_file(content, offset)

    world.server.faults = [drop_at(n * 100_000) for n in range(1, 6)]
    world.fetch_hip(world.mirror)
    assert world.has_hip()


def test_a_server_that_cannot_resume_is_read_from_the_start(world: World) -> None:
    def ignore_range(handler: Handler, content: bytes) -> None:
        del handler.headers["Range"]
        handler.send_file(content)

    write(partial_hip(world), world.served_hip.read_bytes()[:1000])
    world.server.faults = [ignore_range]
    world.fetch_hip(world.mirror)
    assert world.has_hip()
    assert len(world.server.requests) == 1


@pytest.mark.parametrize("size", [1000, 600_000, 700_000])
def test_wrong_bytes_left_by_an_earlier_run_are_discarded(world: World, size: int) -> None:
    write(partial_hip(world), bytes(size))
    world.fetch_hip(world.mirror)
    assert world.has_hip()


def test_a_failing_server_is_tried_three_times_with_growing_pauses(
    world: World, slept: list[float]
) -> None:
    world.server.faults = [busy(None, 503)] * 5
    with pytest.raises(StackError, match=r"(?s)HTTP 503.*Fix: check the network"):
        world.fetch_hip(world.mirror)
    assert (len(world.server.requests), slept) == (3, [1, 2])
    world.fetch_hip(world.mirror)
    assert world.has_hip()


@pytest.mark.parametrize(
    ("faults", "pauses"),
    [
        ([busy("7"), busy("120", 503), busy("1"), busy("2")], [7, 120, 1, 2]),
        ([busy("soon"), busy(None), busy("0"), busy(None)], [1, 2, 4, 8]),
    ],
)
def test_a_throttling_server_is_given_the_time_that_it_asks_for(
    world: World, slept: list[float], faults: list[Fault], pauses: list[int]
) -> None:
    world.server.faults = [*faults]
    world.fetch_hip(world.mirror)
    assert world.has_hip()
    assert slept == pauses


@pytest.mark.parametrize(
    ("asked", "pauses", "reason"),
    [
        ("121", [], "asks for a wait of more than 120 s"),
        ("Fri, 01 Jan 2100 00:00:00 GMT", [], "asks for a wait of more than 120 s"),
        ("5", [5] * 8, "HTTP 429"),
    ],
)
def test_a_server_that_asks_for_too_much_patience_is_left_alone(
    world: World, slept: list[float], asked: str, pauses: list[int], reason: str
) -> None:
    world.server.faults = [busy(asked)] * 20
    with pytest.raises(StackError, match=reason):
        world.fetch_hip(world.mirror)
    assert (slept, len(world.server.requests)) == (pauses, len(pauses) + 1)


@pytest.mark.parametrize("start", [b"X-Slow: ", b"Content-Length: 600000\r\n\r\n"])
def test_a_server_that_drips_its_headers_or_its_body_is_given_up(
    world: World, monkeypatch: pytest.MonkeyPatch, start: bytes
) -> None:
    ticks, may_send = itertools.count(), threading.Semaphore(0)

    def clock() -> int:
        """Each read takes a second, and gets one byte."""
        if (now := next(ticks)) % 2 == 0:
            may_send.release()
        return now

    def drip(handler: Handler, _: bytes) -> None:
        handler.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for piece in (b"HTTP/1.0 200 OK\r\n" + start, *[b"x"] * 100):
            may_send.acquire(timeout=1)
            handler.wfile.write(piece)

    monkeypatch.setattr(pace, "monotonic", clock)
    world.server.faults = [drip]
    with pytest.raises(StackError, match="it sent less than 150 kB in 30 s"):
        world.fetch_hip(world.mirror)
    assert len(world.server.requests) == 1


def test_a_slow_download_with_one_long_pause_is_no_drip(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    clock = itertools.chain([0], itertools.count(3600, 1.5))
    monkeypatch.setattr(pace, "monotonic", clock.__next__)
    world.fetch_hip(world.mirror)
    assert world.has_hip()


def test_a_server_that_hangs_up_after_every_few_bytes_is_given_up(world: World) -> None:
    world.server.faults = [partial(Handler.send_file, stop_at=n * 10) for n in range(1, 9)]
    with pytest.raises(StackError, match="IncompleteRead"):
        world.fetch_hip(world.mirror)
    assert len(world.server.requests) == 3


def test_a_body_that_breaks_off_at_the_same_place_is_given_up(world: World) -> None:
    world.server.faults = [lambda handler, content: handler.send_file(content, STALL)] * 5
    with pytest.raises(StackError, match=r"(?s)Cannot download .*IncompleteRead.*\nFix: "):
        world.fetch_hip(world.mirror)
    assert len(world.server.requests) == 3
    assert size_of(partial_hip(world)) == STALL


def test_a_silent_server_times_out(world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(transport, "TIMEOUTS", (5, 0.05))
    world.server.faults = [world.server.stall_at(0)] * 3
    with pytest.raises(StackError, match="timed out"):
        world.fetch_hip(world.mirror)


@pytest.mark.parametrize(
    ("size", "reason"),
    [(600_000, "sha256 checksum is"), (10, "has 10 bytes"), (9_000_000, "larger than")],
)
def test_a_wrong_file_is_refused_and_not_kept(world: World, size: int, reason: str) -> None:
    world.served_hip.write_bytes(bytes(size))
    with pytest.raises(StackError, match=f"(?s)libamdhip64-7.*wrong copy: [^\n]*{reason}.*Fix: "):
        world.fetch_hip(world.mirror)
    assert not world.cached_hip.exists()
    assert not partial_hip(world).exists()


def test_an_unreachable_mirror_is_named_without_its_password(
    world: World, dead_address: str, capsys: pytest.CaptureFixture[str]
) -> None:
    with pytest.raises(StackError, match=f"{dead_address}.*: Connection refused") as error:
        world.fetch_hip(f"http://me:hunter2@{dead_address}/debian")
    assert "hunter2" not in str(error.value) + capsys.readouterr().err


@pytest.mark.parametrize(
    "url",
    ["me:hunter2@{}/debian", "ftp://me:hunter2@{}", "http://:hunter2@[", "file://:hunter2@["],
)
def test_a_malformed_mirror_is_refused_without_its_password(
    world: World, dead_address: str, url: str, capsys: pytest.CaptureFixture[str]
) -> None:
    with pytest.raises(StackError, match="--debian-mirror") as error:
        world.fetch_hip(url.format(dead_address))
    assert "hunter2" not in str(error.value) + capsys.readouterr().err


def test_a_password_is_sent_but_not_remembered(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    world.server.login = "me:p@ss"
    world.fetch_hip(world.mirror.replace("//", "//me:p%40ss@"))
    assert world.has_hip()
    assert (world.cache.root / "debian-mirror").read_text() == f"{world.mirror}\n"
    assert (world.cache.root / "debian-mirror").stat().st_mode & 0o077 == 0

    world.cached_hip.unlink()
    with pytest.raises(StackError, match=r"401 .* ~/\.netrc"):
        world.fetch_hip()
    (world.folder / "netrc").write_text("machine 127.0.0.1 login me password p@ss\n")
    monkeypatch.setenv("NETRC", str(world.folder / "netrc"))
    world.fetch_hip()
    assert world.has_hip()


def test_a_token_in_the_path_is_neither_shown_nor_remembered(
    world: World, capsys: pytest.CaptureFixture[str]
) -> None:
    shutil.copytree(world.server.folder / "debian", world.server.folder / "t/hunter2/debian")
    world.fetch_hip(f"{world.server.url}/t/hunter2/debian")
    assert world.has_hip()
    assert "hunter2" not in capsys.readouterr().err
    assert "hunter2" not in (world.cache.root / "debian-mirror").read_text()


def test_the_proxy_variables_are_honoured(
    world: World, dead_address: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("http_proxy", world.server.url)
    world.fetch_hip(f"http://{dead_address}/debian")
    assert world.has_hip()


def test_a_login_in_a_file_url_is_neither_shown_nor_remembered(
    world: World, capsys: pytest.CaptureFixture[str]
) -> None:
    folder = world.server.folder / "debian"
    world.fetch_hip(f"file://me:hunter2@localhost{folder}")
    assert "hunter2" not in capsys.readouterr().err
    assert (world.cache.root / "debian-mirror").read_text() == f"file://localhost{folder}\n"
    assert (
        redact("see file://me:pw@host/a and file:///b@c") == "see file://***@host/a and file:///b@c"
    )
    assert without_credentials("file:///a:b@c?d") == "file:///a:b@c?d"


def test_a_mistyped_mirror_is_doubted_and_not_remembered(world: World) -> None:
    with pytest.raises(StackError, match="nor dists/experimental, so it is no full Debian mirror"):
        world.fetch_hip(world.server.url)
    assert not (world.cache.root / "debian-mirror").exists()


def test_the_bytes_to_download_are_known_with_no_network(world: World) -> None:
    def missing(only: list[str] | None = None) -> int:
        return missing_bytes(Variants.load(world.root), world.cache, ["7.2", "7.2"], only)

    assert missing() == 2 * 600_000 + read_lock(world.root).sdist.size
    write(partial_hip(world), bytes(1000))
    assert missing([world.hip.sha256]) == 599_000
    assert not world.server.requests
    world.fetch(world.mirror)
    assert missing() == 0


@pytest.mark.parametrize("spell", [str, Path.as_uri])
def test_a_folder_serves_as_a_mirror(world: World, spell: Callable[[Path], str]) -> None:
    folder = shutil.copytree(world.server.folder / "debian", world.folder / "usb [1] #2")
    world.fetch_hip(spell(folder))
    assert world.has_hip()


def test_the_option_beats_the_variable_which_beats_memory_which_beats_apt(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    def used(option: str | None = None) -> str:
        world.cached_hip.unlink(missing_ok=True)
        world.fetch_hip(option)
        return world.server.requests[-1][0].split("/")[1]

    for name in ("apt", "option", "variable"):
        (world.server.folder / name).symlink_to("debian")
    write(world.folder / "etc/os-release", b"ID=debian\n")
    write(world.folder / "etc/apt/sources.list", f"deb {world.server.url}/apt sid main".encode())
    assert used() == "apt"
    monkeypatch.setenv("ROCM_STACK_DEBIAN_MIRROR", f"{world.server.url}/variable")
    assert used(f"{world.server.url}/option/") == "option"
    assert used() == "variable"
    monkeypatch.delenv("ROCM_STACK_DEBIAN_MIRROR")
    assert used() == "option"
    monkeypatch.setenv("ROCM_STACK_DEBIAN_MIRROR", "off")
    with pytest.raises(StackError, match="ROCM_STACK_DEBIAN_FALLBACK is off"):
        used()


def test_a_terminal_is_shown_a_progress_bar(world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    screen = io.StringIO()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(download, "console", Console(file=screen, force_terminal=True))
    world.fetch_hip(world.mirror)
    assert "600.0/600.0 kB" in screen.getvalue()


def test_a_full_disk_names_the_folder_and_the_space(world: World) -> None:
    world.cache.root.mkdir()
    mount = 'mount -t tmpfs -o size=128k none "$0" && exec "$@"'
    small_disk = ["unshare", "-rm", "sh", "-c", mount, str(world.cache.root)]
    if not shutil.which("unshare") or subprocess.run([*small_disk, "true"]).returncode:
        pytest.skip("a small tmpfs needs unshare and user namespaces")
    command = [*small_disk, *world.fetch_hip_command(world.mirror)]
    message = subprocess.run(command, capture_output=True, text=True).stderr
    assert f"{world.cache.downloads}: No space left on device." in message
    assert "need 600.0 kB there.\nFix: free some space" in message


def test_a_download_goes_on_once_there_is_room(world: World) -> None:
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(StackError, match="Fix: free some space"):
            world.fetch_hip(world.mirror)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    world.fetch_hip(world.mirror)
    assert world.has_hip()
    assert world.server.requests[-1][1] == "bytes=100000-"


def test_a_cache_that_is_not_a_folder_is_explained(world: World) -> None:
    world.cache.root.touch()
    with pytest.raises(StackError, match=r"Not a directory.\nFix: .*ROCM_STACK_CACHE"):
        world.fetch_hip(world.mirror)


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("variants/rocm-7.2.yaml", "llvm_deb:", "z3_deb: libz3-4\nllvm_deb:", "z3_deb"),
        ("variants/rocm-7.2.yaml", "llvm_deb:\n  - libllvm22\n", "", "llvm_deb is missing"),
        ("variants/rocm-7.2.yaml", "libllvm22", "libllvm23", "llvm_deb is libllvm23"),
        ("variants/rocm-7.2.yaml", '"7.2.4"', '"7.2.5"', "hip_version is 7.2.5"),
        ("variants/rocm-7.2.yaml", "experimental sid", "sid", "from experimental"),
        ("conda_build_config.yaml", '"0.9.5"', '"0.9.6"', "ggml_version is 0.9.6"),
        ("sources.lock.yaml", "'7.2':", "'7.1':", "does not have that version"),
    ],
)
def test_a_lock_that_is_out_of_step_says_to_run_lock(
    world: World, file: str, old: str, new: str, named: str
) -> None:
    edit(world.root / file, old, new)
    with pytest.raises(UsageError, match=f"{named}.*\nFix: run `scripts/rocm-stack lock`"):
        world.fetch(world.mirror)
    assert not world.server.requests
    world.publish_suite(
        "sid",
        *[(name, "7.2.4-2") for name in ("libamdhip64-7", "libz3-4")],
        ("libllvm22", "22-1"),
        ("libllvm23", "23-1"),
    )
    world.lock()
    world.fetch(world.mirror)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2", "line 2: format is 2, and this rocm-stack reads only format 1"),
        ("size: 600000", "size: big", r"line \d+: size is big"),
        ("sha256: ", "sha256: ../", r"line 7: sha256 is \.\./\w+, not 64 hex digits"),
        ("path: pool/", "path: pool/../", r"line \d+: path is .*, not a path under pool/"),
        ("suite: sid", "suit: sid", r"line 24: suit is an unknown key.\nFix: write suite"),
    ],
)
def test_a_lock_that_cannot_be_read_names_the_line(
    world: World, old: str, new: str, message: str
) -> None:
    edit(world.root / "sources.lock.yaml", old, new)
    with pytest.raises(UsageError, match=message):
        read_lock(world.root)
