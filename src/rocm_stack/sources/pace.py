"""Gives up on a server that drips. A timeout does not: each byte starts it anew."""

import http.client
import io
from collections.abc import Buffer
from time import monotonic
from typing import Any

from requests.adapters import HTTPAdapter

LEAST_BYTES = 150_000  # in each period
_PERIOD = 30  # seconds
# One long silence is no drip: the server may have been thinking, or we were suspended.
_LONGEST_COUNTED = 10


class TooSlowError(Exception):
    """No OSError, which urllib3 would answer with another try."""


class _PacedSocket(io.RawIOBase):
    def __init__(self, socket: io.RawIOBase) -> None:
        self.socket, self.received, self.waited = socket, 0, 0.0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int | None:
        if self.waited >= _PERIOD:
            raise TooSlowError(f"it sent less than {LEAST_BYTES // 1000} kB in {_PERIOD} s")
        start = monotonic()
        count = self.socket.readinto(buffer)
        self.waited += min(monotonic() - start, _LONGEST_COUNTED)
        self.received += count or 0
        if self.received >= LEAST_BYTES:
            self.received, self.waited = 0, 0.0
        return count

    def close(self) -> None:
        self.socket.close()
        super().close()


class _PacedResponse(http.client.HTTPResponse):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        socket: Any = self.fp.detach()
        self.fp = io.BufferedReader(_PacedSocket(socket))


class PacedAdapter(HTTPAdapter):
    """It watches the socket, so that dripping headers count like a dripping body."""

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        plain = type(pool).ConnectionCls
        pool.ConnectionCls = type(plain.__name__, (plain,), {"response_class": _PacedResponse})
        return pool
