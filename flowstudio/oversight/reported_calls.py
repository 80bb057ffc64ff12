"""The calls of a run that may have changed something outside, put together from its events."""

from typing import Literal

from msgspec import convert

from flowstudio.engine.agents.messages import Message, ToolUse
from flowstudio.flows.redaction import redact
from flowstudio.language import codec
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.steps import ToolStep
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.declaration import SEPARATOR
from flowstudio.tools.registry import is_plugin
from flowstudio.web.bodies import Reply

MAX_REPORTED_CALLS = 1_000
MAX_REPORTED_LENGTH = 5_000
_FEW_PARTS = 20


class ReportedCall(Reply):
    label: str
    agent: str | None  # the name of the agent that asked for it
    tool: str
    connection: str | None
    key: str | None  # its idempotency key
    began_at: str | None  # none where the run that this one goes on from made it
    sent: Json
    status: Literal["open", "done", "failed", "stopped"] = "open"
    ended_at: str | None = None
    result: Json = None
    error: str | None = None
    cut: bool  # some of `sent` or `result` is left out


class Calls:
    """It hears events whose `input` and `result` are still text, and reads only those that it lists."""

    def __init__(self, top: CheckedFlow) -> None:
        self._top = top
        self.listed: list[ReportedCall] = []
        self.left_out = 0
        # By frame and step, or by conversation and call. None for one that is not listed.
        self._latest: dict[tuple[int, str], ReportedCall | None] = {}
        self._agents: dict[int, str] = {}
        self._uses: dict[int, dict[str, ToolUse]] = {}  # of each conversation's newest reply

    def hear_step(self, event: JsonObject, step: ToolStep, label: str) -> None:
        kind, place = event["type"], (event["frame"], step.name)
        if kind == "step-started":
            self._latest[place] = self._begin(event, label, step.tool, _read(event, "input"))
        elif kind == "step-completed" and place not in self._latest:
            self._latest[place] = self._begin({}, label, step.tool, None)
        if not (call := self._unsettled(place)):
            return
        if kind == "step-stopped":
            call.status, call.ended_at = "stopped", event["at"]
        elif kind in ("step-completed", "step-failed", "late-result"):
            _settle(call, event["at"], _read(event, "result"), event.get("error", {}).get("message"))

    def hear_agent(self, event: JsonObject, label: str) -> None:
        talk = event["transcript"]
        match event["type"]:
            case "agent-started":
                self._agents[talk] = event["agentName"]
            case "agent-ended":
                self._uses.pop(talk, None)
            case "agent-message" if event["said"]["role"] == "assistant":
                self._uses[talk] = {use.id: use for use in convert(event["said"], Message).tool_uses}
                for call_id in self._uses[talk]:  # a model may use an id again
                    self._latest.pop((talk, call_id), None)
            case "agent-tool" if "key" in event:
                use = self._uses.get(talk, {}).get(event["callId"])
                sent, agent = use and use.read_arguments(), self._agents.get(talk)
                self._latest[talk, event["callId"]] = self._begin(event, label, event["tool"], sent, agent)
            case "agent-tool" if "result" in event and (call := self._unsettled((talk, event["callId"]))):
                told = _read(event, "result")
                if event["status"] == "aborted":
                    call.status, call.ended_at = "stopped", event["at"]
                elif event["status"] == "done":
                    _settle(call, event["at"], _as_value(told), None)
                else:
                    _settle(call, event["at"], None, told)

    def _unsettled(self, place: tuple[int, str]) -> ReportedCall | None:
        call = self._latest.get(place)
        return call if call and call.status in ("open", "stopped") else None

    def _begin(
        self, event: JsonObject, label: str, tool: str, sent: Json, agent: str | None = None
    ) -> ReportedCall | None:
        # Our own tools are repeatable only where they read. A plug-in's may be because it sends its key.
        known = self._top.tools.get(tool)
        if known and (known.pure or (sent is not None and known.repeatable(sent) and not is_plugin(tool))):
            return None
        if len(self.listed) == MAX_REPORTED_CALLS:
            self.left_out += 1
            return None
        named = sent.get("connection") if type(sent) is dict else None
        connection = tool.partition(SEPARATOR)[0] if SEPARATOR in tool else named
        sent = redact(sent).value  # a report is made to be handed on
        shown = _shortened(sent)
        call = ReportedCall(
            label=label,
            agent=agent,
            tool=tool,
            connection=_cut(connection, 100) if type(connection) is str else None,
            key=event.get("key"),
            began_at=event.get("at"),
            sent=shown,
            cut=shown is not sent,
        )
        self.listed.append(call)
        return call


def _settle(call: ReportedCall, at: str, result: Json, error: str | None) -> None:
    call.status, call.ended_at = "done" if error is None else "failed", at
    result = redact(result).value
    call.result, call.error = _shortened(result), error and _cut(error, MAX_REPORTED_LENGTH)
    call.cut |= call.result is not result


def _read(event: JsonObject, key: str) -> Json:
    return codec.loads(bytes(event[key])) if key in event else None


def _as_value(told: str) -> Json:
    """An agent is told of a result in text."""
    try:
        return codec.read(told) if told.startswith(("{", "[")) else told
    except codec.UnreadableJsonError:
        return told


def _shortened(value: Json) -> Json:
    """The value itself if it fits. Else its parts share the room, so that a long body hides no address."""
    if type(value) is not dict or len(value) > _FEW_PARTS:
        return _cut(value, MAX_REPORTED_LENGTH)
    if len(spell(value)) <= MAX_REPORTED_LENGTH:
        return value
    return {_cut(key, 100): _cut(part, MAX_REPORTED_LENGTH // len(value)) for key, part in value.items()}


def _cut(value: Json, length: int) -> Json:
    text = spell(value)
    return value if len(text) <= length else f"{text[:length]}…"
