"""The whole server: HTTP, the socket, and the background work that lives as long as they do."""

from typing import Any

from channels.routing import ProtocolTypeRouter

from flowstudio.project.http import http_application

_http = http_application()  # sets Django up, which the imports below need

from flowstudio.live.consumer import LiveConsumer  # noqa: E402
from flowstudio.live.pushes import pushing  # noqa: E402
from flowstudio.live.texts import passing_text_on  # noqa: E402
from flowstudio.live.waiting import WaitingMiddleware  # noqa: E402
from flowstudio.runs.chores import doing_chores  # noqa: E402
from flowstudio.runs.embedded import Dispatcher  # noqa: E402


async def _lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    async with pushing(), passing_text_on(), Dispatcher().running(), doing_chores():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})


async def _websocket(scope: Any, receive: Any, send: Any) -> None:
    if scope["path"] == "/ws/":
        await LiveConsumer()(scope, receive, send)
    else:
        await send({"type": "websocket.close"})


application = ProtocolTypeRouter(
    {"http": WaitingMiddleware(_http), "websocket": _websocket, "lifespan": _lifespan}
)
