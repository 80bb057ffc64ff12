"""A connection for httpcore on asyncio itself. Its own, on AnyIO, takes twice the processor time."""

import asyncio
from typing import Any, cast

import httpcore

_MAX_UNREAD_BYTES = 256 * 1024


class Stream(asyncio.Protocol, httpcore.AsyncNetworkStream):
    def __init__(self) -> None:
        self._unread = bytearray()
        self._is_closed = False
        self._error: Exception | None = None
        self._readable = asyncio.Event()
        self._writable = asyncio.Event()
        self._writable.set()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._unread += data
        self._readable.set()
        if len(self._unread) > _MAX_UNREAD_BYTES:
            self._transport.pause_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_closed = True
        self._error = exc
        self._readable.set()
        self._writable.set()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        await _wait(self._readable, timeout, httpcore.ReadTimeout)
        if self._error and not self._unread:
            raise httpcore.ReadError(str(self._error))
        data = bytes(self._unread[:max_bytes])
        del self._unread[:max_bytes]
        if not self._unread and not self._is_closed:
            self._readable.clear()
            self._transport.resume_reading()
        return data

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if buffer:
            if self._transport.is_closing():
                raise httpcore.WriteError("the connection was closed")
            self._transport.write(buffer)
            await _wait(self._writable, timeout, httpcore.WriteTimeout)

    async def aclose(self) -> None:
        self._transport.abort()  # `close` would go on sending a request that was given up

    def get_extra_info(self, info: str) -> Any:
        # httpcore asks this of an idle connection, and does not use one that has been written to or closed.
        return self._readable.is_set() if info == "is_readable" else None


async def _wait(event: asyncio.Event, seconds: float | None, failure: type[Exception]) -> None:
    if not event.is_set():
        try:
            async with asyncio.timeout(seconds):
                await event.wait()
        except TimeoutError:
            raise failure from None
