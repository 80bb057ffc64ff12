"""Makes one model call for a run. Whatever becomes of it, the reply says what it cost."""

import asyncio
from collections.abc import Callable
from decimal import Decimal
from uuid import UUID

from django.db.models import QuerySet
from django.dispatch import Signal

from flowstudio.agents import attachments, prompts
from flowstudio.agents.needs import connection_problem
from flowstudio.agents.providers import asking
from flowstudio.agents.providers.kinds import MODEL_KINDS
from flowstudio.agents.providers.requests import ContextOverflowError, ModelError, Progress, Request, Usage
from flowstudio.agents.providers.tokens import estimate_tokens, tokens_in
from flowstudio.connections.kinds import OpenConnection
from flowstudio.connections.opening import open_connection
from flowstudio.database.chunks import chunked
from flowstudio.database.prepared import prepared
from flowstudio.database.threads import retry_on_outage
from flowstudio.engine.agents.messages import Attachment, Message
from flowstudio.engine.core.effects import ModelCall, WhenCall
from flowstudio.engine.core.execution import StoredMessage, message_key
from flowstudio.engine.core.outcomes import Failed, ModelReport, Succeeded
from flowstudio.engine.core.storage import load_part
from flowstudio.language.failures import StepError
from flowstudio.runs.handlers import Caller
from flowstudio.runs.models import RunPart

# Sent on the event loop as a reply is written, with `run_id` and `piece`. A receiver that fails is ignored.
text_written = Signal()

SUMMARY_THRESHOLD = 0.8  # of the model's context
_SUMMARY_TRIES = 4
_KEYS_A_QUERY = 500


class _Requests:
    """The requests of one call, and what they add up to."""

    def __init__(self, call: ModelCall | WhenCall, connection: OpenConnection) -> None:
        self._call, self._connection = call, connection
        self._usages: list[Usage] = []
        self._model = ""
        self._message: Message | None = None

    async def ask(self, request: Request, on_text: Callable[[str], None] | None = None) -> Message:
        self._model, progress = request.model, Progress()
        try:
            reply = await asking.ask(self._connection, request, on_text=on_text, progress=progress)
        except ModelError as error:
            self._usages.append(error.usage)
            raise
        except asyncio.CancelledError:
            self._usages.append(progress.usage)
            self._message = Message("assistant", progress.finished)
            # The runner knows why: the call was stopped, or its time is up.
            raise ModelError("cancelled", "The model's reply was stopped.") from None
        self._usages.append(reply.usage)
        self._message = reply.message
        return reply.message

    def succeeded(self, value: object) -> Succeeded:
        return Succeeded(self._call.id, value, self._cost(), report=self._report(needs_summary=False))

    def failed(self, error: StepError, *, needs_summary: bool = False) -> Failed:
        return Failed(
            self._call.id, error.kind, error.message, self._cost(), self._report(needs_summary=needs_summary)
        )

    def _cost(self) -> Decimal:
        return sum((usage.cost for usage in self._usages), Decimal(0))

    def _report(self, *, needs_summary: bool) -> ModelReport:
        read = sum(usage.input_tokens for usage in self._usages)
        written = sum(usage.output_tokens for usage in self._usages)
        notice = None
        if not all(usage.price_known for usage in self._usages):
            notice = (
                f"The price of the model “{self._model}” is not known, so it counts as free and no spending "
                "limit holds it back. You can enter its prices on the agent's page."
            )
        asked = self._usages and (read or not needs_summary)
        return ModelReport(
            message=self._message,
            tokens=(read, written) if asked else None,
            most_cost=max((usage.most_cost for usage in self._usages), default=0),
            needs_summary=needs_summary,
            notice=notice,
        )


async def take_turn(call: ModelCall, caller: Caller) -> Succeeded | Failed:
    connection = await _open(call, caller, call.model.connection or "")
    messages, files = await retry_on_outage(_read, caller.run_id, call)
    requests, agent = _Requests(call, connection), caller.flow.agents[call.agent_id]
    try:
        window = await asking.context_window(connection, call.model.model or agent.model)
        if call.purpose != "reply":
            return requests.succeeded(await _summarise(requests, call, caller, messages, window))
        request = prompts.turn(caller.flow, call, messages, files)
        if call.can_shorten and _size(call, request) > SUMMARY_THRESHOLD * window:
            raise ContextOverflowError("too-large", "The conversation is close to the model's limit.")
        await requests.ask(request, _text_broadcaster(call, caller))
    except ModelError as error:
        return requests.failed(
            error, needs_summary=call.can_shorten and isinstance(error, ContextOverflowError)
        )
    return requests.succeeded(None)


async def answer_question(call: WhenCall, caller: Caller) -> Succeeded | Failed:
    if (agent := caller.flow.agents.get(call.agent_id)) is None:
        raise StepError("unavailable", f"The agent “{call.agent_id}” is not published.")
    requests = _Requests(call, await _open(call, caller, agent.connection))
    try:
        message = await requests.ask(prompts.question(agent, call.prompt + call.currencies))
    except ModelError as error:
        return requests.failed(error)
    return requests.succeeded(prompts.yes_or_no(message.text))


async def _open(call: ModelCall | WhenCall, caller: Caller, name: str) -> OpenConnection:
    try:
        return await open_connection(
            caller.workspace_id, name, kinds=MODEL_KINDS, flow_id=caller.flow_of(call), agent_id=call.agent_id
        )
    except StepError as error:
        obstacle = await retry_on_outage(connection_problem, caller.workspace_id, name, call.agent_id)
        raise StepError(error.kind, obstacle or error.message) from None


def _read(run_id: UUID, call: ModelCall) -> tuple[list[Message], dict[str, bytes]]:
    keys = [message_key(call.conversation, position) for position in range(call.start, call.end)]
    texts: dict[str, str] = {}
    for lot in chunked(keys, _KEYS_A_QUERY):
        texts.update(_parts(run_id, lot))
    if len(texts) < len(keys):
        raise StepError("cancelled", "The call was stopped before it was sent.")
    messages = [part.message for key in keys if isinstance(part := load_part(texts[key]), StoredMessage)]
    attached = {
        block.file_id for message in messages for block in message.blocks if isinstance(block, Attachment)
    }
    return messages, attachments.contents_of(run_id, attached) if attached and call.purpose == "reply" else {}


@prepared
def _parts(run_id: UUID, keys: tuple[str, ...]) -> QuerySet[RunPart, tuple[str, str]]:
    return RunPart.objects.filter(run_id=run_id, key__in=keys).values_list("key", "text")


def _size(call: ModelCall, request: Request) -> int:
    """What the model last counted, and a guess at what has been added since."""
    if call.measured is None:
        return estimate_tokens(request)
    tokens, end = call.measured
    return tokens + sum(tokens_in(message.blocks) for message in request.messages[end - call.start :])


async def _summarise(
    requests: _Requests, call: ModelCall, caller: Caller, messages: list[Message], window: int
) -> str:
    agent, record = caller.flow.agents[call.agent_id], prompts.record_of(messages)
    room, tries = min(len(record), 3 * window), 1  # characters, at about four a token
    while True:
        try:
            return (await requests.ask(prompts.summary(agent, call.model, record, room))).text
        except ContextOverflowError:
            if tries == _SUMMARY_TRIES:
                raise
            room, tries = room // 2, tries + 1


def _text_broadcaster(call: ModelCall, caller: Caller) -> Callable[[str], None]:
    offset = 0

    def broadcast(text: str) -> None:
        nonlocal offset
        piece = {
            "step": call.step,
            "transcript": call.transcript,
            "call": call.id,
            "offset": offset,
            "text": text,
        }
        offset += len(text.encode("utf-16-le", "replace")) // 2  # as a browser counts
        text_written.send_robust(ModelCall, run_id=caller.run_id, piece=piece)

    return broadcast
