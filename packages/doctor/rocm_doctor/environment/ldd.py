"""`ldd -r`: what the dynamic loader would load for a binary, and what it cannot resolve."""

import contextlib
import os
import re
import signal
import subprocess
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rocm_doctor import machinery

# ldd itself is a bash script that sets these variables and runs the loader. Doing so here needs
# no PATH, and no bash, which a broken libtinfo on LD_LIBRARY_PATH would stop.
LOADER = "/lib64/ld-linux-x86-64.so.2"
_TRACE = {"LD_TRACE_LOADED_OBJECTS": "1", "LD_WARN": "yes", "LD_BIND_NOW": "yes", "LC_ALL": "C"}
_TIMEOUT_SECONDS = 120
_SIDE_BY_SIDE = 16

_GLIBC = re.compile(
    r"(ld-linux-x86-64|linux-vdso|lib(c|m|mvec|dl|rt|pthread|util|resolv|anl))\.so\.\d+"
)
_NOT_FOUND = re.compile(r"\t(.+) => not found")
_FOUND = re.compile(r"\t(?:([^/ ]+) => )?(.+) \(0x[0-9a-f]+\)")
_UNDEFINED = re.compile(r"undefined symbol: ([^\s,]+)(?:, version (\S+))?\t\((.+)\)")
_WRONG_VERSION = re.compile(r"symbol (\S+?),? version (\S+) not defined in file .*\t\((.+)\)")
_NO_VERSION = re.compile(r".*: version `(.+)' not found \(required by (.+)\)")
_FATAL = re.compile(r".*: error while loading shared libraries: (.+)")


class Library(NamedTuple):
    name: str
    path: str


class Unresolved(NamedTuple):
    symbol: str
    needed_by: str


class Trace(NamedTuple):
    loaded: tuple[Library, ...] = ()
    missing: tuple[str, ...] = ()
    unresolved: tuple[Unresolved, ...] = ()
    error: str | None = None  # Why the loader gave up.


def is_glibc(name: str) -> bool:
    return _GLIBC.fullmatch(name) is not None


def is_inside(path: str, prefix: Path) -> bool:
    """Judged by name alone, because an environment's files may be links into a cache."""
    folder = os.path.normpath(prefix).rstrip("/")
    return f"{os.path.normpath(path)}/".startswith(f"{folder}/")


def parse_trace(output: str) -> Trace:
    loaded, missing, unresolved, error = [], [], [], None
    for line in output.split("\n"):
        if match := _NOT_FOUND.fullmatch(line):
            missing.append(match[1])
        elif match := _FOUND.fullmatch(line):
            loaded.append(Library(match[1] or match[2].rpartition("/")[2], match[2]))
        elif match := _UNDEFINED.fullmatch(line) or _WRONG_VERSION.fullmatch(line):
            symbol = f"{match[1]}@{match[2]}" if match[2] else match[1]
            unresolved.append(Unresolved(symbol, match[3]))
        elif match := _NO_VERSION.fullmatch(line):
            unresolved.append(Unresolved(f"version {match[1]}", match[2]))
        elif match := _FATAL.fullmatch(line):
            error = match[1]
    return Trace(
        tuple(loaded), tuple(dict.fromkeys(missing)), tuple(dict.fromkeys(unresolved)), error
    )


def trace(binary: Path, library_path: str | None) -> Trace:
    """Trace without LD_PRELOAD: a preload is not ours to judge, and could hide a gap.

    Raises OSError if the trace fails for a reason that does not lie in the binary.
    """
    variables = _TRACE | ({"LD_LIBRARY_PATH": library_path} if library_path else {})
    try:
        process = subprocess.run(
            [LOADER, binary],
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise TimeoutError(str(error)) from None
    found = parse_trace(os.fsdecode(process.stdout + b"\n" + process.stderr))
    if process.returncode == -signal.SIGKILL:
        raise ChildProcessError("the dynamic loader was killed")
    if found.error and _lacks_room(found.error):
        raise ChildProcessError(found.error)
    if process.returncode < 0:
        return Trace(error="the dynamic loader crashed, as it does on a truncated library")
    if process.returncode and not (found.error or found.missing or found.unresolved):
        return Trace(error=os.fsdecode(process.stderr).strip() or "the dynamic loader failed")
    if ".cpython-" in binary.name:  # The interpreter that imports a module has these.
        rest = (each for each in found.unresolved if not each.symbol.startswith(("Py", "_Py")))
        return found._replace(unresolved=tuple(rest))
    return found


def _lacks_room(error: str) -> bool:
    cramped = "map " in error and bool(machinery.tight_limits())
    return cramped or machinery.tells_of_shortage(error)


def trace_all(binaries: Iterable[Path], library_path: str | None) -> dict[Path, Trace]:
    """Side by side, on plain threads: importing a pool takes longer than most traces."""
    wanted = list(binaries)
    waiting, traces, threads = iter(wanted), {}, []

    def work() -> None:
        with contextlib.suppress(*machinery.ERRORS):
            for binary in waiting:
                traces[binary] = trace(binary, library_path)

    with contextlib.suppress(RuntimeError):  # There is no room for another thread.
        for _ in range(machinery.room_for_children(min(len(wanted), _SIDE_BY_SIDE))):
            thread = threading.Thread(target=work)
            thread.start()
            threads.append(thread)
    for thread in threads:
        thread.join()
    # What failed beside the others may succeed alone.
    return {b: traces[b] if b in traces else trace(b, library_path) for b in wanted}


def outsiders(found: Trace, prefix: Path) -> list[Library]:
    """The libraries that come from outside the environment, glibc's and preloads aside."""
    outside = [
        library
        for library in found.loaded
        if not is_glibc(library.name) and not is_inside(library.path, prefix)
    ]
    libc = next((library for library in found.loaded if library.name == "libc.so.6"), None)
    if not outside or libc is None:
        return outside
    # Whatever is loaded even for libc comes from /etc/ld.so.preload.
    preloaded = trace(Path(libc.path), None).loaded
    return [library for library in outside if library not in preloaded]
