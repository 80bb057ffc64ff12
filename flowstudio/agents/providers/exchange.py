"""One streamed request through pydantic-ai, and the few cases in which it is sent again."""

import asyncio
import random
from collections.abc import Callable

from msgspec.structs import replace
from pydantic_ai import direct
from pydantic_ai import messages as ai_messages
from pydantic_ai.exceptions import AgentRunError, UserError
from pydantic_ai.models import Model, StreamedResponse

from flowstudio.agents.providers import errors, pricing, translation
from flowstudio.agents.providers.clients import settings
from flowstudio.agents.providers.live_text import LiveText
from flowstudio.agents.providers.requests import (
    Completion,
    ContextOverflowError,
    ModelError,
    Progress,
    Request,
    Usage,
)
from flowstudio.agents.providers.tokens import estimate_tokens, tokens_in, was_truncated
from flowstudio.connections.kinds import OpenConnection
from flowstudio.engine.agents.messages import Message, Text, fix_surrogates, strip_code_fence

MAX_BUSY_RETRIES = 3
MAX_BUSY_WAIT_SECONDS = 60  # in all
FIRST_BUSY_WAIT_SECONDS = 1.0  # where the server names none; it doubles each time
_LONGEST_QUOTE = 300
_MAX_TOKENS = 10**9


class Exchange:
    def __init__(
        self,
        model: Model,
        connection: OpenConnection,
        request: Request,
        on_text: Callable[[str], None] | None,
        progress: Progress,
    ) -> None:
        self._model = model
        self._connection = connection
        self._request = request
        self._progress = progress
        self._live = LiveText(connection.scrub, on_text)
        self._stream: StreamedResponse | None = None
        # A compatible server that enforces a schema leaves the model no way to call a tool.
        self._enforce_schema = bool(
            request.output_schema
            and model.profile.get("supports_json_schema_output")
            and not (request.tools and connection.kind == "openai-compatible")
        )

    async def run(self) -> Completion:
        retries, waited = 0, 0.0
        while True:
            try:
                response = await self._receive()
            except Exception as error:
                unread = self._stream is None
                if unread and self._enforce_schema and errors.refuses_schemas(error):
                    self._enforce_schema = False
                    continue
                wait = _wait(error, retries) if unread and errors.is_busy(error) else None
                if wait is None or waited + wait > MAX_BUSY_WAIT_SECONDS:
                    # The cause is not chained: a traceback would quote the server unscrubbed.
                    raise self._failure(error) from None
                retries, waited = retries + 1, waited + wait
                await asyncio.sleep(wait)
            else:
                return self._reply(response)

    async def _receive(self) -> ai_messages.ModelResponse:
        whole = False
        try:
            async with direct.model_request_stream(
                self._model,
                translation.history(self._request, self._connection.name, self._model.system),
                model_settings=settings(self._request, self._connection.kind),
                model_request_parameters=translation.parameters(
                    self._request, enforce_schema=self._enforce_schema
                ),
                instrument=False,
            ) as self._stream:
                async for event in self._stream:
                    match event:
                        case (
                            ai_messages.PartStartEvent(part=ai_messages.TextPart(content=text))
                            | ai_messages.PartDeltaEvent(delta=ai_messages.TextPartDelta(content_delta=text))
                        ):
                            self._live.add(text)
                whole = True
                return self._stream.get()
        finally:
            if self._stream:
                self._account(self._stream.get(), whole=whole)

    def _account(self, response: ai_messages.ModelResponse, *, whole: bool) -> None:
        blocks = translation.blocks_of(response.parts, self._request, self._connection)
        finished = translation.blocks_of(response.parts[:-1], self._request, self._connection)
        self._progress.finished = blocks if whole else finished
        counts = response.usage
        input_tokens, output_tokens = _count(counts.input_tokens), _count(counts.output_tokens)
        read = min(_count(counts.cache_read_tokens), input_tokens)
        usage = Usage(
            input_tokens, output_tokens, read, min(_count(counts.cache_write_tokens), input_tokens - read)
        )
        # Output is counted at the end of a stream, if at all. Without a guess, no budget would hold.
        if not whole or counts.unmeasured_requests:
            input_tokens = input_tokens or estimate_tokens(self._request)
            output_tokens = max(output_tokens, tokens_in(blocks))
            usage = replace(usage, input_tokens=input_tokens, output_tokens=output_tokens, estimated=True)
        served = (response.provider_details or {}).get("service_tier")
        self._progress.usage = pricing.priced(
            usage,
            self._request.model,
            self._connection.settings.base_url,
            self._request.prices,
            served if isinstance(served, str) else self._request.service_tier,
        )

    def _reply(self, response: ai_messages.ModelResponse) -> Completion:
        message, usage = Message("assistant", self._progress.finished), self._progress.usage
        details, name = response.provider_details or {}, f"“{self._request.model}”"
        if response.finish_reason == "content_filter":
            words = self._quote(str(details.get("refusal") or message.text))
            raise ModelError("provider", f"{name} declined to answer. Reword the prompt.{words}", usage)
        if details.get("finish_reason") == "model_context_window_exceeded":
            raise ContextOverflowError("too-large", errors.overflow(self._request.model), usage)
        if self._connection.kind == "openai-compatible" and was_truncated(
            self._request, response.usage.input_tokens
        ):
            problem = (
                f"The server of {name} read only {usage.input_tokens:,} tokens, and dropped the rest. "
                "Give it less to read, or raise the server's context size (OLLAMA_CONTEXT_LENGTH for Ollama)."
            )
            raise ContextOverflowError("too-large", problem, usage)
        if response.finish_reason == "length":
            problem = f"The reply of {name} was cut off at its length limit. Ask for a shorter answer."
            raise ModelError("provider", problem, usage)
        if response.finish_reason == "error":
            raise ModelError("provider", f"{name} failed in the middle of its reply. Try again later.", usage)
        if not message.text.strip() and not message.tool_uses:
            raise ModelError(
                "provider", f"{name} gave an empty reply. Try again, or reword the prompt.", usage
            )
        self._live.flush()
        if self._request.output_schema and not message.tool_uses:
            message = Message("assistant", [Text(strip_code_fence(message.text))])
        return Completion(message, usage)

    def _failure(self, error: Exception) -> ModelError:
        usage, model = self._progress.usage, self._request.model
        if errors.is_overflow(error):
            return ContextOverflowError("too-large", errors.overflow(model), usage)
        if isinstance(error, UserError) and not isinstance(error, AgentRunError):
            sentence = f"“{model}” cannot take this request. Choose another model.{self._quote(str(error))}"
        else:
            sentence = errors.explain(error, self._connection.name, model)
            # A provider that refuses a key quotes part of it, which no scrubber would know.
            sentence += "" if errors.refuses_key(error) else self._quote(errors.server_message(error))
        return ModelError("provider", sentence, usage)

    def _quote(self, words: str) -> str:
        line = " ".join(self._connection.scrub(words).replace("\0", "").split())[:_LONGEST_QUOTE]
        return f" It said: “{fix_surrogates(line)}”" if line else ""


def _wait(error: Exception, retries: int) -> float | None:
    if retries >= MAX_BUSY_RETRIES:
        return None
    asked: float | None = getattr(error, "retry_after", None)
    # Spread out, so that runs which were turned away together do not come back together.
    return (FIRST_BUSY_WAIT_SECONDS * 2**retries if asked is None else asked) * random.uniform(1, 1.2)


def _count(reported: int) -> int:
    return min(max(int(reported), 0), _MAX_TOKENS)
