"""Runs long commands: progress on the screen, the rest in a log that a failure names."""

import os
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from rocm_stack.system.console import console, say
from rocm_stack.system.credentials import Redactor, redact
from rocm_stack.system.errors import StackError, disk_full, says_disk_full

_NINJA_STEP = re.compile(rb"^\[(\d+)/([1-9]\d*)\]")
_SECONDS_BETWEEN_LINES = 60
_SECONDS_BETWEEN_LOOKS = 0.2
# A daemon that the command started may hold its output open for ever.
_SECONDS_FOR_LAST_OUTPUT = 5
_TAIL_BYTES = 1 << 16
_TAIL_LINES = 12
# With less than this left, a failure is the disk's, whatever the log managed to say.
_FULL_BYTES = 50_000_000


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


class Job:
    """A running command. It inherits `lock`, so its folder stays locked even if we are killed."""

    def __init__(
        self,
        title: str,
        command: Sequence[str | Path],
        log: Path,
        *,
        writes_to: Path,
        environment: Mapping[str, str],
        lock: int,
    ) -> None:
        self.title, self.log, self.writes_to = title, log, writes_to
        self.started, self.share_done = time.monotonic(), 0.0
        log.parent.mkdir(parents=True, exist_ok=True)
        output = log.open("wb", buffering=0)
        self.child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            pass_fds=[lock],
        )
        streams = self.child.stdout, output
        self.logger = threading.Thread(target=self._log, args=streams, daemon=True)
        self.logger.start()

    @property
    def elapsed(self) -> str:
        return duration(time.monotonic() - self.started)

    def _log(self, lines: IO[bytes], log: IO[bytes]) -> None:
        """Builders and clients print the URLs that they were given."""
        redacted = Redactor()
        with lines, log:
            for line in lines:
                if step := _NINJA_STEP.match(line):
                    self.share_done = int(step[1]) / int(step[2])
                # On a full disk the command must still be read, or it would wait for ever.
                with suppress(OSError):
                    log.write(os.fsencode(redacted(os.fsdecode(line))))

    def __str__(self) -> str:
        share = self.share_done
        return f"{self.title}: {self.elapsed}" + (f", {share:.0%}" if share else "")

    def stop(self) -> None:
        if self.child.poll() is None:
            _kill_tree(self.child)

    def finish(self) -> None:
        """Wait for the command, and raise its failure."""
        try:
            first_to_end([self])
        finally:
            self.stop()
        if not self.child.returncode:
            return
        tail = _tail(self.log).decode(errors="replace")
        fullest = min(self.writes_to, self.log.parent, key=lambda f: shutil.disk_usage(f).free)
        if says_disk_full(tail) or shutil.disk_usage(fullest).free < _FULL_BYTES:
            raise disk_full(fullest)
        # After this, rattler-build only tells how to enter a folder that we remove.
        last_lines = _last_lines(tail.partition("Script execution failed")[0])
        raise StackError(
            f"{self.title} failed:{last_lines}", f"read the log, {self.log}, then run this again."
        )


def output_of(
    command: Sequence[str | Path],
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
    given: str = "",
) -> str:
    """The stdout of a command that must succeed."""
    result = subprocess.run(
        command, env=environment, cwd=folder, input=given, capture_output=True, errors="replace"
    )
    if result.returncode:
        raise StackError(
            f"{command[0]} ended with status {result.returncode}:"
            + _last_lines(result.stdout + result.stderr),
            "correct what it reports, and run this again.",
        )
    return result.stdout


def _last_lines(text: str) -> str:
    return "".join(f"\n  {line[:200]}" for line in redact(text).strip().splitlines()[-_TAIL_LINES:])


def first_to_end(jobs: Collection[Job], summary: Callable[[], str] = str) -> Job:
    """Shows their progress meanwhile."""
    last_line = time.monotonic()
    with console.status("") as status:
        while True:
            for job in jobs:
                if job.child.poll() is not None:
                    job.logger.join(_SECONDS_FOR_LAST_OUTPUT)
                    return job
            progress = "; ".join(filter(None, [summary(), *map(str, jobs)]))
            status.update(progress)
            if not console.is_terminal and time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
                say(f"  {progress}")
                last_line = time.monotonic()
            time.sleep(_SECONDS_BETWEEN_LOOKS)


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
