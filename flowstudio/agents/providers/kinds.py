"""The kinds of connection that give models. Importing this module registers them."""

from typing import Annotated

from pydantic import AfterValidator, Field

from flowstudio.connections.kinds import BaseAddress, Form, Kind, OpenConnection, Secret, register

MODEL_KINDS = ("anthropic", "openai", "openai-compatible")


def _one_word(key: str) -> str:
    if not key.isascii() or " " in key:
        raise ValueError("must be the key alone, without spaces or accents")
    return key


_Key = Annotated[Secret, AfterValidator(_one_word)]
_GATEWAY = "Leave it as it is, unless you use a gateway."


class AnthropicSettings(Form):
    base_url: BaseAddress = Field("https://api.anthropic.com", title="Address", description=_GATEWAY)


class OpenAiSettings(Form):
    base_url: BaseAddress = Field("https://api.openai.com/v1", title="Address", description=_GATEWAY)


class CompatibleSettings(Form):
    base_url: BaseAddress = Field(
        title="Address", description="It usually ends in /v1. Ollama's is http://localhost:11434/v1."
    )
    context_window: int | None = Field(
        None,
        ge=256,
        le=100_000_000,
        title="Context size",
        description="How many tokens the server holds at once. Conversations are shortened to fit.",
        exclude_if=lambda size: size is None,
    )


class RequiredKey(Form):
    api_key: _Key = Field(title="API key", min_length=1)


class OptionalKey(Form):
    api_key: _Key = Field("", title="API key", description="Leave it empty if the server asks for none.")


async def _test(connection: OpenConnection) -> str:
    from flowstudio.agents.providers.listing import list_models

    names = await list_models(connection)
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return (
        f"Connected. It offers {', '.join(names[:5])}{more}." if names else "Connected. It lists no models."
    )


register(
    Kind(
        name="anthropic",
        title="Anthropic",
        description="Claude models, for AI agents.",
        settings=AnthropicSettings,
        secrets=RequiredKey,
        test=_test,
        takes_rules=False,
    )
)
register(
    Kind(
        name="openai",
        title="OpenAI",
        description="GPT models, for AI agents.",
        settings=OpenAiSettings,
        secrets=RequiredKey,
        test=_test,
        takes_rules=False,
    )
)
register(
    Kind(
        name="openai-compatible",
        title="OpenAI-compatible server",
        description="Models for AI agents from Ollama, llama.cpp, vLLM or a hosted service.",
        settings=CompatibleSettings,
        secrets=OptionalKey,
        test=_test,
        takes_rules=False,
        harmless=("contextWindow",),
    )
)
