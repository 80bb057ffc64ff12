"""uvicorn's HTTP protocol, which by itself keeps a request's address and headers however long they grow."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from flowstudio.web.limits import MAX_HEAD_BYTES
from flowstudio.web.problems import MEDIA_TYPE, Problem

_LINGER_SECONDS = 5  # closing on a caller who is still sending would lose the reply


class BoundedHeads(HttpToolsProtocol):
    _pending = 0  # bytes since the parser last finished something

    def data_received(self, data: bytes) -> None:
        if self._pending > MAX_HEAD_BYTES:
            return
        self._pending += len(data)
        super().data_received(data)
        if self._pending > MAX_HEAD_BYTES and not self.transport.is_closing():
            self._refuse()

    def on_headers_complete(self) -> None:
        self._pending = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._pending = 0
        super().on_body(body)

    def _refuse(self) -> None:
        detail = f"The address and headers are larger than the limit of {MAX_HEAD_BYTES // 1024} kB."
        body = Problem(431, detail).response().content
        head = [
            "HTTP/1.1 431 Request Header Fields Too Large",
            f"content-type: {MEDIA_TYPE}",
            f"content-length: {len(body)}",
            "connection: close",
        ]
        self.transport.write("\r\n".join(head).encode() + b"\r\n\r\n" + body)
        self.loop.call_later(_LINGER_SECONDS, self.transport.close)
