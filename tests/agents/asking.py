"""Asks the scripted model server directly, with no run around the request."""

import asyncio
import uuid
from decimal import Decimal

import pytest

from flowstudio.agents.providers import asking
from flowstudio.agents.providers.kinds import MODEL_KINDS
from flowstudio.agents.providers.requests import (
    ModelError,
    Request,
    ToolOffer,
)
from flowstudio.connections.kinds import KINDS, OpenConnection
from flowstudio.connections.scrubbing import Scrubber
from flowstudio.engine.agents.messages import Message, Text
from tests.support.model_server import KEY

COMPATIBLE = "openai-compatible"
every_kind = pytest.mark.parametrize("kind", MODEL_KINDS)
HELLO = Message("user", [Text("Hello")])
PAY = ToolOffer(
    "bank.pay",
    "Pays.",
    {"type": "object", "properties": {"sum": {"type": "number", "minimum": Decimal("0.01")}}},
)
KNOWN = {"anthropic": "claude-sonnet-5-5", "openai": "gpt-6.1-sol", COMPATIBLE: "scripted"}


def opened(model, kind=COMPATIBLE, key=KEY, **settings):
    body = model.connection(kind, key=key)
    return OpenConnection(
        id=uuid.uuid4(),
        revision=1,
        workspace_id=1,
        name="models",
        kind=kind,
        settings=KINDS[kind].settings.model_validate(body["settings"] | settings),
        secrets=KINDS[kind].secrets.model_validate(body["secrets"]),
        scrub=Scrubber(body["secrets"]),
    )


def run(work):
    async def then_close():
        try:
            return await work
        finally:
            await asking.close()

    return asyncio.run(then_close())


def ask(connection, on_text=None, **request):
    request = Request(**{"model": KNOWN[connection.kind], "messages": [HELLO], **request})
    return run(asking.ask(connection, request, on_text=on_text))


def failure(connection, **request):
    with pytest.raises(ModelError) as caught:
        ask(connection, **request)
    return caught.value
