"""uvicorn's HTTP protocol, which by itself drops the body of a request that offers another protocol.

Java's HTTP client and `curl --http2` offer HTTP/2 unasked. The parser ends such a request at its headers, so
it is read again without the offer.
"""

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class DecliningUpgrades(HttpToolsProtocol):
    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while data:
            data = self._parse(data)

    def on_headers_complete(self) -> None:
        if not self._is_declined():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self._is_declined():
            super().on_message_complete()

    def _parse(self, data: bytes) -> bytes:
        """Gives what has to be read again."""
        try:
            self.parser.feed_data(data)
        except HttpParserError:
            self.send_400_response("This is not a valid HTTP request.")
        except HttpParserUpgrade as upgrade:
            if self._is_declined():
                rest: bytes = data[upgrade.args[0] :]
                head, self.parser = self._head_without_offer(), HttpRequestParser(self)
                return head + rest
            if self._should_upgrade():
                self.handle_websocket_upgrade()
        return b""

    def _is_declined(self) -> bool:
        # The parser also calls a CONNECT an upgrade, and that has no header to take away.
        return (
            self.parser.should_upgrade()
            and not self._should_upgrade()
            and any(name == b"upgrade" for name, _ in self.headers)
        )

    def _head_without_offer(self) -> bytes:
        version = self.parser.get_http_version().encode()
        lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)]
        lines += [b"%b: %b" % (name, value) for name, value in self.headers if name != b"upgrade"]
        return b"\r\n".join(lines) + b"\r\n\r\n"
