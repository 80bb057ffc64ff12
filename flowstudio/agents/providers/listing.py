"""The models that a connection offers. Asking costs nothing, and proves the address and the key."""

import asyncio

import httpx2

from flowstudio.agents.providers.wire import WireError, base_url, http_client
from flowstudio.connections.kinds import OpenConnection
from flowstudio.language.failures import StepError

_TIMEOUT_SECONDS = 15
_MAX_MODELS = 1_000


async def list_models(connection: OpenConnection) -> list[str]:
    path = f"/v1/models?limit={_MAX_MODELS}" if connection.kind == "anthropic" else "/models"
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS), http_client(connection) as client:
            reply = await client.get(base_url(connection) + path)
    except (WireError, TimeoutError, httpx2.InvalidURL) as error:
        cause = error if isinstance(error, WireError) else "did not answer"
        raise StepError("provider", f"The server {cause}. Check the address, and that it runs.") from None
    if reply.status_code in (401, 403):
        raise StepError("provider", "The server did not accept the API key.")
    try:
        names = [str(model["id"])[:200] for model in (reply.json()["data"] or [])[:_MAX_MODELS]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise StepError(
            "provider",
            f"The server answered (status {reply.status_code}), but not with a list of models. "
            "Check the address: it often ends in /v1.",
        ) from None
    return connection.scrub(names)
