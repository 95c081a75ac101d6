"""Which Debian mirror to use, and what to say when it fails."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from rocm_stack.sources.apt_sources import debian_archive
from rocm_stack.sources.download import MismatchError
from rocm_stack.sources.transport import TransferError
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import console, say
from rocm_stack.system.credentials import without_credentials
from rocm_stack.system.errors import StackError, UsageError

ETC = Path("/etc")
VARIABLE = "ROCM_STACK_DEBIAN_MIRROR"
WHAT_TO_PASS = "--debian-mirror URL, the folder of a Debian mirror that holds dists/ and pool/"


@dataclass(frozen=True)
class Mirror:
    url: str = field(repr=False)
    origin: str
    typed: bool = False

    def __str__(self) -> str:
        return f"{without_credentials(self.url)} ({self.origin})"

    @contextmanager
    def serving(self, name: str) -> Iterator[None]:
        """Explain a failure to get the file called `name`."""
        try:
            yield
        except TransferError as error:
            raise StackError(
                f"Cannot download {name} from the Debian mirror {self}: {error}.",
                "check the network and run again, or pass another --debian-mirror URL.",
            ) from None
        except MismatchError as error:
            raise StackError(
                f"The Debian mirror {self} sent a wrong copy of {name}: {error}.",
                "run again; if it happens again, pass another --debian-mirror URL.",
            ) from None


def choose_mirror(argument: str | None, cache: Cache) -> Mirror:
    mirror = _configured(argument, cache) or Mirror(_as_url(_ask()), "as you typed it", typed=True)
    say(f"Debian mirror: {mirror}")
    if mirror.typed and without_credentials(mirror.url) != mirror.url:
        say(f"Its login is not remembered. Keep that in ~/.netrc, or the whole URL in {VARIABLE}.")
    return mirror


def remember(mirror: Mirror, cache: Cache) -> None:
    """Call this once the mirror has worked, so that a typing error is not kept."""
    if mirror.typed:
        new = cache.root / f".debian-mirror.{os.getpid()}"
        new.touch(mode=0o600)  # Any part of a private mirror's path may be its key.
        new.write_text(without_credentials(mirror.url) + "\n")
        new.replace(_memory(cache))


def _memory(cache: Cache) -> Path:
    return cache.root / "debian-mirror"


def _configured(argument: str | None, cache: Cache) -> Mirror | None:
    if argument:
        return Mirror(_as_url(argument), "from --debian-mirror", typed=True)
    if url := os.environ.get(VARIABLE):
        return Mirror(_as_url(url), f"from {VARIABLE}")
    with suppress(FileNotFoundError):
        if url := _memory(cache).read_text().strip():
            return Mirror(_as_url(url), f"remembered in {_memory(cache)}")
    if url := debian_archive(ETC):
        return Mirror(_as_url(url), "from apt's configuration")
    return None


def _ask() -> str:
    problem = "The ROCm packages come from a Debian mirror, and none is configured."
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        say(f"{problem} Any on Debian's list of mirrors will do.")
        with suppress(EOFError):
            if answer := console.input("Its URL (most end in /debian): ").strip():
                return answer
    raise UsageError(problem, f"pass {WHAT_TO_PASS}, or set {VARIABLE}.")


def _as_url(text: str) -> str:
    text = text.strip()
    if text.startswith(("http://", "https://", "file:")):
        return text.rstrip("/")
    if Path(text).is_dir():
        return Path(text).resolve().as_uri()
    raise UsageError(
        f"The Debian mirror '{without_credentials(text)}' is not a folder "
        "or an http, https or file URL.",
        f"pass {WHAT_TO_PASS}.",
    )
