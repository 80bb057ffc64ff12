"""The whole server: HTTP, the socket, and the background work that lives as long as they do."""

from typing import Any

from channels.routing import ProtocolTypeRouter

from flowstudio.project.http import http_application
from flowstudio.web.rates import RateLimited

_http = http_application()  # sets Django up, which the imports below need

from flowstudio.live.consumer import LiveConsumer  # noqa: E402
from flowstudio.live.waiting import WaitingMiddleware  # noqa: E402
from flowstudio.project.background import beside_requests  # noqa: E402
from flowstudio.project.outage_guard import guard_against_outages  # noqa: E402


async def _lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    async with beside_requests():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})


async def _websocket(scope: Any, receive: Any, send: Any) -> None:
    if scope["path"] == "/ws/":
        await LiveConsumer()(scope, receive, send)
    else:
        await send({"type": "websocket.close"})


_router: Any = ProtocolTypeRouter(
    {"http": WaitingMiddleware(_http), "websocket": _websocket, "lifespan": _lifespan}
)
application = RateLimited(guard_against_outages(_router))
