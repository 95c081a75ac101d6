"""Runs long commands: progress on the screen, the rest in a log that a failure names."""

import re
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from rocm_stack.console import console, say
from rocm_stack.errors import StackError, disk_full, says_disk_full

_NINJA_STEP = re.compile(rb"^\[(\d+/\d+)\]", re.MULTILINE)
_SECONDS_BETWEEN_LINES = 60
_TAIL_BYTES = 1 << 16
_TAIL_LINES = 12
# With less than this left, a failure is the disk's, whatever the log managed to say.
_FULL_BYTES = 50_000_000


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


def run_logged(
    title: str,
    command: Sequence[str | Path],
    log: Path,
    *,
    writes_to: Path,
    environment: Mapping[str, str],
    lock: int,
) -> None:
    """The command inherits `lock`, so that its folder stays locked even if we are killed."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as output:
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            env=environment,
            pass_fds=[lock],
        )
    try:
        _show_progress(title, child, log)
    finally:
        if child.poll() is None:
            _kill_tree(child)
    if not child.returncode:
        return
    tail = _tail(log).decode(errors="replace")
    fullest = min(writes_to, log.parent, key=lambda folder: shutil.disk_usage(folder).free)
    if says_disk_full(tail) or shutil.disk_usage(fullest).free < _FULL_BYTES:
        raise disk_full(fullest)
    # After this, rattler-build only tells how to enter a folder that we remove.
    tail = tail.partition("Script execution failed")[0]
    last_lines = "".join(f"\n  {line[:200]}" for line in tail.strip().splitlines()[-_TAIL_LINES:])
    raise StackError(f"{title} failed:{last_lines}", f"read the log, {log}, then run this again.")


def _show_progress(title: str, child: subprocess.Popen[bytes], log: Path) -> None:
    started = last_line = time.monotonic()
    with console.status(title) as status:
        while True:
            with suppress(subprocess.TimeoutExpired):
                child.wait(1)
                return
            now, steps = time.monotonic(), _NINJA_STEP.findall(_tail(log))
            step = f", step {steps[-1].decode()}" if steps else ""
            progress = f"{title}: {duration(now - started)}{step}"
            status.update(progress)
            if not console.is_terminal and now - last_line >= _SECONDS_BETWEEN_LINES:
                say(f"  {progress}")
                last_line = now


def _tail(log: Path) -> bytes:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _TAIL_BYTES))
        return file.read()


def _kill_tree(child: subprocess.Popen[bytes]) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(child.pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    child.wait()
