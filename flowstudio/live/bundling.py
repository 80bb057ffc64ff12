"""Lets a socket be sent several messages in one write, framed once for all the sockets that get them."""

from functools import lru_cache
from typing import Any

from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State

# An ASGI extension: where the scope names it, `websocket.send` takes `texts`, a tuple.
BUNDLES = "flowstudio.bundles"
LARGEST_BUNDLE = 1_000_000  # characters: it is copied as it is framed, and then kept


class BundlingProtocol(WebSocketsSansIOProtocol):
    async def run_asgi(self) -> None:
        self.scope["extensions"][BUNDLES] = {}
        await super().run_asgi()

    async def send(self, message: Any) -> None:
        if "texts" not in message:
            return await super().send(message)
        await self.writable.wait()
        if self.conn.state is not State.OPEN or self.transport.is_closing():
            raise ClientDisconnected
        return self.transport.write(_frames(message["texts"]))


@lru_cache(maxsize=2)
def _frames(texts: tuple[str, ...]) -> bytes:
    return b"".join(Frame(Opcode.TEXT, text.encode()).serialize(mask=False) for text in texts)
