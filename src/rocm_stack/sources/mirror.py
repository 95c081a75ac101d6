"""Which Debian mirrors to try, in which order, and what to say when one fails."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from packageurl.contrib.purl2url import get_download_url

from rocm_stack.sources.apt_sources import debian_archive
from rocm_stack.sources.download import MismatchError
from rocm_stack.sources.transport import TransferError
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.credentials import without_credentials
from rocm_stack.system.errors import StackError, UsageError

ETC = Path("/etc")
VARIABLE = "ROCM_STACK_DEBIAN_MIRROR"
FALLBACK_VARIABLE = "ROCM_STACK_DEBIAN_FALLBACK"
WHAT_TO_PASS = "--debian-mirror URL, the folder of a Debian mirror that holds dists/ and pool/"


@dataclass(frozen=True)
class Mirror:
    url: str = field(repr=False)
    origin: str
    typed: bool = False
    may_be_export: bool = True

    def __str__(self) -> str:
        return f"the mirror {without_credentials(self.url)} ({self.origin})"

    @contextmanager
    def serving(self, name: str) -> Iterator[None]:
        """Explain a failure to get the file called `name`."""
        try:
            yield
        except TransferError as error:
            raise StackError(
                f"Cannot download {name} from {self}: {error}.",
                "check the network and run again, or pass another --debian-mirror URL.",
            ) from None
        except MismatchError as error:
            raise StackError(
                f"Got a wrong copy of {name} from {self}: {error}.",
                "run again; if it happens again, pass another --debian-mirror URL.",
            ) from None


def mirrors(argument: str | None, cache: Cache) -> list[Mirror]:
    """The user's, then Debian's own."""
    users, own = _users(argument, cache), _debians_own()
    if users and own and users.url == own.url:
        own = None
    return [mirror for mirror in (users, own) if mirror]


def require_any(found: list[Mirror]) -> list[Mirror]:
    if not found:
        raise UsageError(
            f"No Debian mirror is configured, and {FALLBACK_VARIABLE} turns off Debian's own.",
            f"pass {WHAT_TO_PASS}, or unset {FALLBACK_VARIABLE}.",
        )
    return found


def choose_mirror(argument: str | None, cache: Cache) -> Mirror:
    return require_any(mirrors(argument, cache))[0]


def remember(mirror: Mirror, cache: Cache) -> None:
    """Call this once the mirror has worked, so that a typing error is not kept."""
    if not mirror.typed:
        return
    new = cache.root / f".debian-mirror.{os.getpid()}"
    new.touch(mode=0o600)  # Any part of a private mirror's path may be its key.
    new.write_text(without_credentials(mirror.url) + "\n")
    new.replace(_memory(cache))
    if without_credentials(mirror.url) != mirror.url:
        say(f"Its login is not remembered. Keep that in ~/.netrc, or the whole URL in {VARIABLE}.")


def is_off(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() == "off"


def url_in(variable: str) -> str | None:
    """An empty variable counts as unset, which is how CI passes one on."""
    text = os.environ.get(variable, "").strip()
    if not text or is_off(variable):
        return None
    return _as_url(text, variable, f"set {variable} to one of those or to `off`, or unset it.")


def _memory(cache: Cache) -> Path:
    return cache.root / "debian-mirror"


def _users(argument: str | None, cache: Cache) -> Mirror | None:
    if argument:
        url = _as_url(argument, "--debian-mirror", f"pass {WHAT_TO_PASS}.")
        return Mirror(url, "from --debian-mirror", typed=True)
    if is_off(VARIABLE):
        return None
    if named := url_in(VARIABLE):
        return Mirror(named, f"from {VARIABLE}")
    memory = _memory(cache)
    with suppress(FileNotFoundError):
        if text := memory.read_text(errors="replace").strip():
            return Mirror(
                _as_url(text, str(memory), "delete that file."), f"remembered in {memory}"
            )
    if apts := debian_archive(ETC):
        return Mirror(apts.rstrip("/"), "from apt's configuration", may_be_export=False)
    return None


def _debians_own() -> Mirror | None:
    if is_off(FALLBACK_VARIABLE):
        return None
    if url := url_in(FALLBACK_VARIABLE):
        return Mirror(url, f"from {FALLBACK_VARIABLE}")
    # The library tells only where a package is, and any package will do.
    url = str(get_download_url("pkg:deb/debian/any@1?arch=amd64")).partition("/pool/")[0]
    return Mirror(url, "Debian's own", may_be_export=False)


def _as_url(text: str, origin: str, fix: str) -> str:
    text = text.strip()
    if text.startswith(("http://", "https://", "file:")):
        return text.rstrip("/")
    if os.path.isdir(text):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        return Path(text).resolve().as_uri()
    raise UsageError(
        f"'{without_credentials(text)}' in {origin} is not a folder or an http, https or file URL.",
        fix,
    )
