"""Sends a socket's messages in one write. A write for each was half the cost of telling many sockets."""

import asyncio
from typing import Any, ClassVar, cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol


class GatheringProtocol(WebSocketsSansIOProtocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(cast(asyncio.Transport, _Gathering(cast(asyncio.Transport, transport))))


class _Gathering:
    """Holds writes until another socket is written to, or the event loop comes round."""

    _holding: ClassVar["_Gathering | None"] = None

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._held = transport, list[bytes]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if _Gathering._holding is None:
            asyncio.get_running_loop().call_soon(_Gathering._let_go)
        elif _Gathering._holding is not self:
            _Gathering._holding._flush()
        _Gathering._holding = self
        self._held.append(data)

    def close(self) -> None:
        self._flush()
        self._transport.close()

    @staticmethod
    def _let_go() -> None:
        holding, _Gathering._holding = _Gathering._holding, None
        if holding:
            holding._flush()

    def _flush(self) -> None:
        held, self._held = self._held, []
        if held and not self._transport.is_closing():
            self._transport.write(b"".join(held))
