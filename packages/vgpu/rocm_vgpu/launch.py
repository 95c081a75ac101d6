"""Runs a command with the virtual GPU's library preloaded."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from rocm_vgpu.errors import LaunchError
from rocm_vgpu.machine import Link, Tree

LIBRARY = "librocm-vgpu.so"

_FORWARDED = {
    signal.SIGHUP,
    signal.SIGINT,
    signal.SIGQUIT,
    signal.SIGTERM,
    signal.SIGUSR1,
    signal.SIGUSR2,
}
_PR_SET_PDEATHSIG = 1
_SI_KERNEL = 0x80


def run(command: Sequence[str], library: Path, files: Tree) -> int:
    """Returns the command's exit code, or 128 plus the signal that ended it."""
    # Signals wait from here on, so that none can come between us and the clean-up.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {*_FORWARDED, signal.SIGCHLD})
    with _temporary_folder() as name:
        folder = Path(name)
        try:
            _populate(folder, library, files)
        except OSError as error:
            raise LaunchError(
                f"cannot write to {folder.parent}: {error.strerror}.",
                "set TMPDIR to a folder with free space",
            ) from error
        child = _start(command, _environment(folder / LIBRARY), mask)
        code = _wait(child)
        unseen = folder / "unseen-errors"
        if unseen.exists():
            sys.stderr.write(unseen.read_text(errors="replace"))
    return code if code >= 0 else 128 - code


def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    for parent in (os.environ.get("TMPDIR", ""), "/tmp", "/var/tmp", "/dev/shm"):
        # The dynamic loader splits LD_PRELOAD at spaces and colons, and expands "$".
        if re.fullmatch(r"/[^\s:$]*", parent):
            try:
                return tempfile.TemporaryDirectory(prefix="rocm-vgpu-", dir=parent)
            except OSError:
                continue
    raise LaunchError(
        "there is no temporary folder to write to.",
        "set TMPDIR to a writable folder with no space or colon in its path",
    )


def _populate(folder: Path, library: Path, files: Tree) -> None:
    # The link gives the library a path that is safe in LD_PRELOAD, and the library finds
    # these files beside it, so it needs no variable of its own.
    (folder / LIBRARY).symlink_to(library)
    for name, content in files.items():
        path = folder / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            # Relative, so that it reads as in sysfs and leads to the same file from both roots.
            path.symlink_to(os.path.relpath(content.target, Path(name).parent))
        else:
            path.write_bytes(os.fsencode(content))


def _environment(library: Path) -> dict[bytes, bytes]:
    # Not os.environ: in the C locale Python adds LC_CTYPE to it.
    entries = (entry.partition(b"=") for entry in _initial_environment())
    environment = {name: value for name, equals, value in entries if name and equals}
    others = [
        entry
        for entry in re.findall(rb"[^ :]+", environment.get(b"LD_PRELOAD", b""))
        if Path(os.fsdecode(entry)).name != LIBRARY  # an outer rocm-vgpu's
    ]
    environment[b"LD_PRELOAD"] = b":".join([*others, bytes(library)])
    return environment


def _initial_environment() -> list[bytes]:
    return Path("/proc/self/environ").read_bytes().split(b"\0")


def _start(
    command: Sequence[str], environment: Mapping[bytes, bytes], mask: set[int]
) -> subprocess.Popen[bytes]:
    prctl = ctypes.CDLL(None).prctl

    def prepare() -> None:
        # A time-out that kills the launcher must not leave the command running.
        prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    # If our parent ignored SIGCHLD, none would ever arrive.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        return subprocess.Popen(command, env=environment, close_fds=False, preexec_fn=prepare)
    except OSError as error:
        raise LaunchError(
            f"cannot run {command[0]}: {error.strerror}.",
            "give the path of an executable after --",
            127 if isinstance(error, FileNotFoundError) else 126,
        ) from error


def _wait(child: subprocess.Popen[bytes]) -> int:
    while (code := child.poll()) is None:
        received = signal.sigwaitinfo({*_FORWARDED, signal.SIGCHLD})
        # The terminal has sent its signals to the command already.
        if received.si_signo != signal.SIGCHLD and received.si_code != _SI_KERNEL:
            child.send_signal(received.si_signo)
    return code
