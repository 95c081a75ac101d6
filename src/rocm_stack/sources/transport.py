"""Reads http, https and file URLs, and keeps their credentials out of every message."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit
from urllib.request import url2pathname

import requests
import urllib3

from rocm_stack.system.credentials import without_credentials

TIMEOUTS = (15.0, 60.0)  # seconds to connect, and between two reads
RETRY_PAUSES = (1.0, 3.0)

_BLOCK = 1 << 16
_LARGEST_PAGE = 1 << 25
_NETWORK_ERRORS = (OSError, HTTPException, urllib3.exceptions.HTTPError)
_T = TypeVar("_T")


class TransferError(Exception):
    """The text is a short reason that is safe to print."""


class NotFoundError(TransferError):
    pass


class TransientError(TransferError):
    """Worth another try."""


@dataclass(frozen=True)
class Body:
    url: str  # after redirects
    start: int  # 0 when the server ignored the offset
    content_type: str
    blocks: Iterator[bytes]


@dataclass(frozen=True)
class Page:
    url: str
    content_type: str
    content: bytes


@dataclass(frozen=True)
class Client:
    """Proxies, CA bundles and .netrc come from the environment unless they are set here."""

    ca_bundle: str | None = None
    proxy: str | None = None
    trusted_hosts: tuple[str, ...] = ()
    # URLs whose credentials also serve the links that lead to the same server.
    logins: tuple[str, ...] = field(default=(), repr=False)

    @contextmanager
    def open(self, url: str, offset: int = 0, accept: str = "*/*") -> Iterator[Body]:
        if url.startswith("file:"):
            yield Body(url, offset, "text/html", _file_blocks(local_path(url), offset))
            return
        headers = {"Accept": accept, "Accept-Encoding": "identity"}
        if offset:
            headers["Range"] = f"bytes={offset}-"
        with self._get(url, headers) as response:
            if offset and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                yield Body(response.url, offset, "", iter(()))
                return
            _check_status(response)
            start = offset if response.status_code == HTTPStatus.PARTIAL_CONTENT else 0
            content_type = response.headers.get("Content-Type", "")
            # Some servers label a .tar.gz as gzip-encoded; only a page may be decoded.
            yield Body(response.url, start, content_type, _http_blocks(response, accept != "*/*"))

    def read(self, url: str, accept: str = "*/*") -> Page:
        """A small file, whole."""

        def attempt() -> Page:
            content = bytearray()
            with self.open(url, accept=accept) as body:
                for block in body.blocks:
                    content += block
                    if len(content) > _LARGEST_PAGE:
                        raise TransferError("the answer is too large for an index")
                return Page(body.url, body.content_type, bytes(content))

        return retrying(attempt)

    def _get(self, url: str, headers: dict[str, str]) -> requests.Response:
        with _network_errors():
            trusted = {urlsplit(url).hostname, _server(url)[1]} & {*self.trusted_hosts}
            logins = (login for login in (url, *self.logins) if _server(login) == _server(url))
            return requests.get(
                url,
                headers=headers,
                auth=next(filter(any, map(requests.utils.get_auth_from_url, logins)), None),
                proxies={"http": self.proxy, "https": self.proxy} if self.proxy else None,
                verify=False if trusted else self.ca_bundle or True,
                timeout=TIMEOUTS,
                stream=True,
            )


def retrying(attempt: Callable[[], _T], progress: Callable[[], int] = lambda: 0) -> _T:
    """An attempt that got further than any before it does not count against the limit."""
    pauses = iter(RETRY_PAUSES)
    furthest = progress()
    while True:
        try:
            return attempt()
        except TransientError:
            if progress() > furthest:
                pauses, furthest = iter(RETRY_PAUSES), progress()
            pause = next(pauses, None)
            if pause is None:
                raise
            time.sleep(pause)


def local_path(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))


def _server(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.rpartition("@")[2]


def _check_status(response: requests.Response) -> None:
    status = response.status_code
    reason = f"HTTP {status} {response.reason}"
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise NotFoundError(reason)
    if status >= 500 or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS):
        raise TransientError(reason)
    if status == HTTPStatus.UNAUTHORIZED:
        raise TransferError(f"{reason}; a login goes in the URL or in ~/.netrc")
    if status not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
        raise TransferError(reason)


def _http_blocks(response: requests.Response, decode: bool) -> Iterator[bytes]:
    with _network_errors():
        yield from response.raw.stream(_BLOCK, decode_content=decode)


def _file_blocks(path: Path, offset: int) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            file.seek(offset)
            while block := file.read(_BLOCK):
                yield block
    except FileNotFoundError as error:
        raise NotFoundError(error.strerror) from None
    except OSError as error:
        raise TransferError(error.strerror) from None


@contextmanager
def _network_errors() -> Iterator[None]:
    try:
        yield
    except requests.exceptions.SSLError as error:
        raise TransferError(f"{_reason(error)}; REQUESTS_CA_BUNDLE names the CAs") from None
    except requests.exceptions.ProxyError as error:
        raise TransientError(f"the proxy failed: {_reason(error)}") from None
    except ValueError:
        # These messages quote the URL, password and all.
        raise TransferError("its URL, or the proxy's, is not valid") from None
    except _NETWORK_ERRORS as error:
        raise TransientError(_reason(error)) from None


def _reason(error: BaseException) -> str:
    """The innermost cause: "Connection refused", not the three wrappers around it."""
    while isinstance(inner := error.__cause__ or error.__context__, _NETWORK_ERRORS):
        error = inner
    text = getattr(error, "strerror", None) or str(error)
    return " ".join(map(without_credentials, text.split()))
