"""uvicorn's HTTP protocol, with limits on the size of a request's headers and on how long they take."""

import asyncio

from flowstudio.web.content_policy import HEADER, STRICT
from flowstudio.web.limits import MAX_HEAD_BYTES, MAX_SILENCE_SECONDS
from flowstudio.web.problems import MEDIA_TYPE, Problem
from flowstudio.web.upgrades import DecliningUpgrades

_LINGER_SECONDS = 5  # closing on a caller who is still sending would lose the reply


class LimitedHttpProtocol(DecliningUpgrades):
    _pending = 0  # bytes since the parser last finished something
    _idle_timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._idle_timer = self.loop.call_later(MAX_SILENCE_SECONDS, transport.close)

    def connection_lost(self, exc: Exception | None) -> None:
        self._idle_timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._pending > MAX_HEAD_BYTES:
            return
        self._pending += len(data)
        super().data_received(data)
        if self._pending > MAX_HEAD_BYTES and not self.transport.is_closing():
            self._refuse()

    def on_headers_complete(self) -> None:
        self._pending = 0
        self._idle_timer.cancel()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._pending = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        if not self.pipeline and not self.transport.is_closing():
            self._idle_timer = self.loop.call_later(MAX_SILENCE_SECONDS, self.transport.close)
        super().on_response_complete()

    def _refuse(self) -> None:
        detail = f"The address and headers are larger than the limit of {MAX_HEAD_BYTES // 1024} kB."
        body = Problem(431, detail).response().content
        head = [
            "HTTP/1.1 431 Request Header Fields Too Large",
            f"content-type: {MEDIA_TYPE}",
            f"content-length: {len(body)}",
            f"{HEADER}: {STRICT}",
            "connection: close",
        ]
        self.transport.write("\r\n".join(head).encode() + b"\r\n\r\n" + body)
        self.loop.call_later(_LINGER_SECONDS, self.transport.close)
