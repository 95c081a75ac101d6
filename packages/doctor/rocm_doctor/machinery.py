"""What the doctor needs of its own process, and what it says when it lacks that."""

import errno
import os
import resource
import signal
import sys
from collections.abc import Callable, Iterable

from rocm_doctor.results import DOCTOR_FAILED, Result

# Python raises the last two for a thread that cannot start, and a module that cannot be mapped.
ERRORS = (OSError, MemoryError, RuntimeError, ImportError)
_SHORTAGES = (
    *(errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM),
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG),
)
# ulimit's option, its unit, and a value below which ROCm may die with no word of the cause.
_LIMITS = {
    resource.RLIMIT_AS: ("-v", 1024, 1 << 40),
    resource.RLIMIT_DATA: ("-d", 1024, 16 << 30),
    resource.RLIMIT_STACK: ("-s", 1024, 1 << 20),
    resource.RLIMIT_NOFILE: ("-n", 1, 32),
    resource.RLIMIT_NPROC: ("-u", 1, 256),
    resource.RLIMIT_CPU: ("-t", 1, 60),
}
_FILES_OF_OUR_OWN, _FILES_TO_START_A_CHILD = 8, 10


def settle() -> None:
    """Undoes what a service or an installer may pass on, and child processes cannot work with."""
    # The kernel would discard each child's exit code.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    # The next pipe would take a closed stream's number, and a child's stream would replace it.
    while (free := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(free, True)
    os.close(free)
    # With no stderr, print() falls back on stdout.
    sys.stderr = sys.stderr or os.fdopen(2, "w", errors="replace", closefd=False)


def room_for_children(wanted: int) -> int:
    """How many of them may run at once."""
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0] - _FILES_OF_OUR_OWN
    return max(1, min(wanted, files // _FILES_TO_START_A_CHILD))


def raise_shortage(error: BaseException) -> None:
    """For a handler that would blame the file: this process has run out of something."""
    if isinstance(error, OSError) and error.errno in _SHORTAGES:
        raise error


def tells_of_shortage(output: str) -> bool:
    return any(words in output for words in (*map(os.strerror, _SHORTAGES), "std::bad_alloc"))


def tight_limits() -> list[str]:
    return [
        f"ulimit {option} {limit // unit}"
        for kind, (option, unit, enough) in _LIMITS.items()
        if 0 <= (limit := resource.getrlimit(kind)[0]) < enough
    ]


def gave_up(check: str, cause: object) -> Result:
    message = (
        "rocm-doctor could not carry out this check, so it says nothing about the GPU or the "
        f"packages: {cause}"
    )
    fix = "run rocm-doctor again, with more memory, disk space, open files or processes to spare"
    if limits := tight_limits():
        fix = f"run rocm-doctor again, with a higher limit than {' and '.join(limits)}"
    return Result(check, "skipped", DOCTOR_FAILED, message, fix)


def guarded(check: str, run: Callable[[], Iterable[Result]]) -> list[Result]:
    try:
        return list(run())
    except ERRORS as error:
        return [gave_up(check, f"{type(error).__name__}: {error}.")]
