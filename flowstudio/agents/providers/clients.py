"""A connection's client. Making one imports its provider's library, so it is made in a thread."""

from collections.abc import Callable
from typing import cast

import httpx2
from pydantic_ai.models import Model
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.settings import ModelSettings

from flowstudio.agents.providers.requests import ModelError, Request
from flowstudio.agents.providers.wire import base_url, http_client
from flowstudio.connections.kinds import OpenConnection

# The transport sends the real key. A client that is given none looks for one in the environment.
_NO_KEY = "unused"
_MODELS_KEPT = 100
# Nothing is assumed from a model's name: any server may call any model anything.
_COMPATIBLE = OpenAIModelProfile(
    supports_json_schema_output=True,
    json_schema_transformer=None,
    openai_supports_strict_tool_definition=False,
    openai_chat_function_tools_require_reasoning_off=False,
)


class Client:
    def __init__(self, connection: OpenConnection) -> None:
        self.revision = connection.revision
        self.http = http_client(connection)
        self.models: dict[str, Model] = {}
        try:
            self._make = (_anthropic if connection.kind == "anthropic" else _openai)(connection, self.http)
        except httpx2.InvalidURL:
            problem = (
                f"The address of the connection “{connection.name}” is not valid. Ask an admin to mend it."
            )
            raise ModelError("provider", problem) from None

    def model(self, name: str) -> Model:
        if len(self.models) > _MODELS_KEPT:
            self.models.clear()
        model = self.models[name] = self._make(name)
        return model


def _anthropic(connection: OpenConnection, http: httpx2.AsyncClient) -> Callable[[str], Model]:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(api_key=_NO_KEY, base_url=base_url(connection), http_client=http, max_retries=0)
    provider = AnthropicProvider(anthropic_client=client)
    return lambda name: AnthropicModel(name, provider=provider)


def _openai(connection: OpenConnection, http: httpx2.AsyncClient) -> Callable[[str], Model]:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(api_key=_NO_KEY, base_url=base_url(connection), http_client=http, max_retries=0)
    provider = OpenAIProvider(openai_client=client)
    if connection.kind == "openai":
        # OpenAI's newer models cannot both reason and call tools through /chat/completions.
        return lambda name: OpenAIResponsesModel(name, provider=provider)
    return lambda name: OpenAIChatModel(name, provider=provider, profile=_COMPATIBLE)


def settings(request: Request, kind: str) -> ModelSettings:
    chosen: dict[str, object] = {"service_tier": request.service_tier}
    if kind == "openai-compatible":
        chosen["openai_reasoning_effort"] = request.effort
    else:
        chosen["thinking"] = False if request.effort == "none" else request.effort
        # Writing to the cache costs extra, and pays only where the conversation goes on.
        chosen["cache"] = True if request.tools else None
    if kind == "openai":
        chosen |= {"openai_store": False, "openai_send_reasoning_ids": False}
    return cast(ModelSettings, {key: value for key, value in chosen.items() if value is not None})
