"""Reads http, https and file URLs, and keeps their credentials out of every message.

requests brings proxies, CAs, ~/.netrc and redirects, and urllib3 the retries and their pauses.
"""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import Any, BinaryIO, Self
from urllib.parse import urlsplit
from urllib.request import url2pathname

import requests
from urllib3 import HTTPResponse, Retry
from urllib3.exceptions import HTTPError, InvalidHeader

from rocm_stack.sources.pace import LEAST_BYTES, PacedAdapter, TooSlowError
from rocm_stack.system.console import say
from rocm_stack.system.credentials import without_credentials

TIMEOUTS = (15.0, 60.0)  # seconds to connect, and between two reads
LONGEST_WAIT = 120  # seconds; a server that asks for more is given up
MOST_WAITS = 8  # for one request

_ANYTHING = "*/*"
_BLOCK = 1 << 16
_LARGEST_PAGE = 1 << 25
_NETWORK_ERRORS = (OSError, HTTPException, HTTPError, TooSlowError)


class TransferError(Exception):
    """The text is a short reason that is safe to print."""


class NotFoundError(TransferError):
    pass


class TooLargeError(TransferError):
    pass


class _Retry(Retry):
    """A server that throttles is working, so it gets more tries than one that fails."""

    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return super().parse_retry_after(retry_after)
        except (InvalidHeader, OverflowError, ValueError):
            return 0  # The usual pause follows.

    def get_backoff_time(self) -> float:
        return min(self.backoff_factor * 2.0 ** (len(self.history) - 1), LONGEST_WAIT)

    def increment(self, *args: Any, **kwargs: Any) -> Self:
        retries, response = self, kwargs.get("response")
        asked = self.get_retry_after(response) if response else None
        if asked and asked > LONGEST_WAIT:
            raise TransferError(f"it is busy, and asks for a wait of more than {LONGEST_WAIT} s")
        is_throttled = asked or (response and response.status == HTTPStatus.TOO_MANY_REQUESTS)
        if is_throttled:
            retries = self.new(total=(self.total or 0) + 1 if len(self.history) < MOST_WAITS else 0)
        retries = Retry.increment(retries, *args, **kwargs)
        if is_throttled:
            say(f"The server is busy. Trying again in {asked or retries.get_backoff_time():.0f} s.")
        return retries


RETRIES = _Retry(
    total=2,
    backoff_factor=1,
    status_forcelist={HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600)},
    raise_on_status=False,
)


@dataclass(frozen=True)
class Page:
    """As much of a response as unearth reads."""

    url: str  # after redirects
    content: bytes
    headers: Mapping[str, str]
    status_code: int = 200
    reason_phrase: str = "OK"
    encoding: str = "utf-8"


@dataclass(frozen=True)
class Client:
    """Proxies, CA bundles and .netrc come from the environment unless they are set here."""

    ca_bundle: str | None = None
    proxy: str | None = None
    trusted_hosts: tuple[str, ...] = ()
    # URLs whose credentials also serve the links that lead to the same server.
    logins: tuple[str, ...] = field(default=(), repr=False)

    def read(self, url: str, accept: str = _ANYTHING) -> Page:
        """A small file, whole."""
        file = io.BytesIO()
        # With no checksum, nothing would tell if it changed between two parts.
        response = self.copy(url, file, _LARGEST_PAGE, accept=accept, resume=False)
        content_type = response.headers.get("Content-Type", "")
        return Page(response.url, file.getvalue(), {"Content-Type": content_type})

    def copy(
        self,
        url: str,
        file: BinaryIO,
        limit: int,
        show: Callable[[int], None] = lambda _: None,
        accept: str = _ANYTHING,
        resume: bool = True,
    ) -> requests.Response:
        """Complete `file`. urllib3 repeats a request, but not a body that breaks off."""
        retries, furthest = RETRIES, file.tell()
        while True:
            offset = file.tell() if resume else 0
            with self._get(url, offset, accept) as response:
                if offset and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                    return response
                _check_status(response)
                resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
                file.seek(file.truncate(offset if resumed else 0))
                try:
                    # Some servers label a .tar.gz as gzip-encoded; only a page may be decoded.
                    for block in response.raw.stream(_BLOCK, decode_content=accept != _ANYTHING):
                        if file.tell() + len(block) > limit:
                            raise TooLargeError(f"it is larger than the expected {limit} bytes")
                        file.write(block)
                        show(file.tell())
                    return response
                except TooSlowError as error:
                    raise TransferError(error) from None
                except HTTPError as error:
                    # Tries that make real progress do not count against the limit.
                    if resume and file.tell() >= furthest + LEAST_BYTES:
                        retries, furthest = RETRIES, file.tell()
                    if not retries.total:
                        raise TransferError(_reason(error)) from None
                    retries = retries.increment("GET", error=error)
            retries.sleep()

    @contextmanager
    def _get(self, url: str, offset: int, accept: str) -> Iterator[requests.Response]:
        if url.startswith("file:"):
            with _local_file(url) as response:
                yield response
            return
        headers = {"Accept": accept, "Accept-Encoding": "identity", "User-Agent": "rocm-stack"}
        if offset:
            headers["Range"] = f"bytes={offset}-"
        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, PacedAdapter(max_retries=RETRIES))
            with _network_errors():
                trusted = {urlsplit(url).hostname, _server(url)[1]} & {*self.trusted_hosts}
                logins = (each for each in (url, *self.logins) if _server(each) == _server(url))
                response = session.get(
                    url,
                    headers=headers,
                    auth=next(filter(any, map(requests.utils.get_auth_from_url, logins)), None),
                    proxies={"http": self.proxy, "https": self.proxy} if self.proxy else None,
                    verify=False if trusted else self.ca_bundle or True,
                    timeout=TIMEOUTS,
                    stream=True,
                )
            with response:
                yield response


def local_path(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))


def _local_file(url: str) -> requests.Response:
    """requests has no adapter for file URLs."""
    response = requests.Response()
    response.url, response.status_code = url, HTTPStatus.OK
    response.headers["Content-Type"] = "text/html"
    try:
        response.raw = HTTPResponse(local_path(url).open("rb"), preload_content=False)
    except FileNotFoundError as error:
        raise NotFoundError(error.strerror) from None
    except OSError as error:
        raise TransferError(error.strerror) from None
    except ValueError:
        raise TransferError("its URL is not valid") from None
    return response


def _server(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.rpartition("@")[2]


def _check_status(response: requests.Response) -> None:
    status = response.status_code
    reason = f"HTTP {status} {response.reason}"
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise NotFoundError(reason)
    if status == HTTPStatus.UNAUTHORIZED:
        raise TransferError(f"{reason}; a login goes in the URL or in ~/.netrc")
    if status not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
        raise TransferError(reason)


@contextmanager
def _network_errors() -> Iterator[None]:
    try:
        yield
    except requests.exceptions.SSLError as error:
        raise TransferError(f"{_reason(error)}; REQUESTS_CA_BUNDLE names the CAs") from None
    except requests.exceptions.ProxyError as error:
        raise TransferError(f"the proxy failed: {_reason(error)}") from None
    except ValueError:
        # These messages quote the URL, password and all.
        raise TransferError("its URL, or the proxy's, is not valid") from None
    except _NETWORK_ERRORS as error:
        raise TransferError(_reason(error)) from None


def _reason(error: BaseException) -> str:
    """The innermost cause: "Connection refused", not the three wrappers around it."""
    while isinstance(inner := error.__cause__ or error.__context__, _NETWORK_ERRORS):
        error = inner
    text = getattr(error, "strerror", None) or str(error)
    return " ".join(map(without_credentials, text.split()))
