"""What became of each call that may have changed something outside.

The run page, the report and a batch's results all read it here, so they cannot disagree.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from msgspec import convert

from flowstudio.engine.agents.messages import Message, ToolUse
from flowstudio.engine.core.calls import idempotency_key
from flowstudio.engine.core.held_calls import HELD_MESSAGE
from flowstudio.engine.core.storage import load_head
from flowstudio.engine.rules.records import RuleKept
from flowstudio.flows import pinning
from flowstudio.language import codec
from flowstudio.language.failures import IN_DOUBT_KINDS
from flowstudio.language.rules import only_reads
from flowstudio.language.steps import ToolStep
from flowstudio.language.tables import HOLD
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs.linked import LinkedEvent, linked_events, linked_runs
from flowstudio.runs.models import Run
from flowstudio.tools.declaration import SEPARATOR

CallOutcome = Literal["sending", "done", "failed", "not-sent", "unknown"]

_DESCRIPTIONS: dict[CallOutcome, str] = {
    "sending": "being sent",
    "done": "went through",
    "failed": "failed",
    "not-sent": "not sent",
    "unknown": "sent, result unknown",
}
_HELD = "may have been sent before the backup was restored"


@dataclass(kw_only=True)
class CallRecord:
    number: int  # counts from 1 across the linked runs
    run_id: UUID  # the run that sent it
    label: str
    tool: str
    connection: str | None = None
    agent: str | None = None  # the name of the agent that asked for it
    key: str | None = None
    began_at: str | None = None  # None if the run that sent it has been erased
    ended_at: str | None = None
    outcome: CallOutcome = "sending"
    stopped: bool = False  # its step was stopped before the reply came
    held: bool = False  # it was not sent from here, because its run came from a backup
    entered_by: str | None = None  # who said at a retry that it happened, and typed in its result
    resent_by: str | None = None  # who chose at a retry to send it again
    events: list[tuple[UUID, int]] = field(default_factory=list)  # the run and `seq` of each about it
    sent: Json = None  # this and `result` are what `CallLog.excerpt` kept
    result: Json = None
    error: str | None = None
    rules: list[RuleKept] = field(default_factory=list)  # those that applied, with the approvals used

    @property
    def in_doubt(self) -> bool:
        """It may have happened, and neither a reply nor a person has said."""
        return self.outcome == "unknown" and not self.resent_by

    @property
    def description(self) -> str:
        if self.entered_by:
            return f"went through, according to {self.entered_by}, who entered the result by hand"
        chosen = (
            f"; {self.resent_by} chose to send it{'' if self.held else ' again'}" if self.resent_by else ""
        )
        return _HELD + chosen if self.held else _DESCRIPTIONS[self.outcome] + chosen


def calls_of(run: Run) -> list[CallRecord]:
    """Of all the runs of its request, oldest first."""
    runs, log = linked_runs(run), CallLog()
    for linked in linked_events(runs):
        log.add(linked)
    return log.finish(runs[-1])


def gap_in_history(calls: Sequence[CallRecord], run: Run) -> str | None:
    """Says why the run may have made calls that are not among `calls`."""
    if run.erased_at:
        is_cut_short = run.status != "completed" and _can_call_out(run)
        return "The run's data was erased, so what it sent is no longer known." if is_cut_short else None
    is_checked = run.status == "completed" and any(call.entered_by or call.resent_by for call in calls)
    if run.doubted and not is_checked and _can_call_out(run):
        return "The run was restored from a backup, and what it sent after that backup is not known."
    return None


def _can_call_out(run: Run) -> bool:
    top = pinning.load(run.version_id, run.pins)
    steps = (step for flow in (top, *top.called.values()) for step in flow.steps.values())
    tools = [step.tool for step in steps if isinstance(step, ToolStep)]
    tools += [tool for agent in top.agents.values() for tool in agent.tools]
    return any(tool not in top.tools or not top.tools[tool].pure for tool in tools)


def warning_about(calls: Sequence[CallRecord], run: Run) -> str | None:
    """What someone must know before they start the run again. It quotes none of the run's data."""
    unfinished = run.status in ("failed", "cancelled")
    unsure = [call for call in calls if call.in_doubt or (call.outcome == "sending" and unfinished)]
    done = [call for call in calls if call.outcome == "done" and (unfinished or call.entered_by)]
    if run.status == "cancelled":
        done = [call for call in done if call.tool != HOLD]  # it has given itself back
    counts = Counter(f"“{call.label}”: {call.description}" for call in unsure + done)
    sentences = [f"{line}." if count == 1 else f"{line} ({count:,} calls)." for line, count in counts.items()]
    if gap := gap_in_history(calls, run):
        sentences.append(gap)
    if unsure or gap:
        sentences.insert(0, "May have gone through: do not send again.")
    return " ".join(sentences) or None


class CallLog:
    """Folds the events of linked runs into calls."""

    def __init__(self) -> None:
        self._calls: list[CallRecord] = []
        self._by_key: dict[str, CallRecord] = {}
        # The newest call of each frame, or None for one that only reads. A retry keeps the frames' ids.
        self._by_frame: dict[int, CallRecord | None] = {}
        self._entered_by: dict[int, str] = {}  # by frame, until its step takes the result
        self._by_tool_use: dict[tuple[int, str], CallRecord | None] = {}
        self._agent_names: dict[int, str] = {}
        self._tool_uses: dict[int, dict[str, ToolUse]] = {}  # of each conversation's newest reply

    def excerpt(self, call: CallRecord, data: Json) -> Json:
        """What to keep of the call's input or result. A subclass that shows them overrides this."""
        return None

    def add(self, linked: LinkedEvent) -> None:
        event = linked.event
        if event["type"] == "run-started":
            if "resubmissionOf" in event:  # its frames are not those of the run before
                self._by_frame.clear()
                self._entered_by.clear()
            self._add_decisions(linked)
        elif event["type"] == "call-approved":
            if approved := self._by_key.get(event["key"]):
                approved.rules = event["rules"]
        elif event.get("transcript") is not None:
            self._add_agent_event(linked)
        elif event["type"] == "late-result":
            call = self._by_key.get(event["key"]) if "key" in event else self._by_frame.get(event["frame"])
            if call:
                call.stopped = True
                self._settle(call, linked, _outcome_of(event), linked.data("result"), event.get("error"))
        elif isinstance(step := linked.flow.steps.get(event.get("step") or ""), ToolStep):
            self._add_step_event(linked, step)

    def finish(self, newest: Run) -> list[CallRecord]:
        is_idle = not load_head(newest.head).calls
        for call in self._calls:
            if call.outcome == "sending" and (is_idle or call.run_id != newest.id):
                # Every call that left owes a `late-result`. In 0.1.0, that of an agent's call had no key.
                call.outcome = "unknown" if call.agent else "not-sent"
        return self._calls

    def _add_decisions(self, linked: LinkedEvent) -> None:
        by = linked.event["by"]
        for effect, decision in linked.event.get("decisions", {}).items():
            call = self._by_key.get(idempotency_key(load_head(linked.run.head).key_seed, effect))
            if "result" in decision:
                self._entered_by[int(effect.partition(".")[0])] = by
                if call:
                    call.entered_by = by
                    self._settle(call, linked, "done", decision["result"])
            elif call:
                call.resent_by = by

    def _add_step_event(self, linked: LinkedEvent, step: ToolStep) -> None:
        event, frame = linked.event, linked.event["frame"]
        kind, call = event["type"], self._by_frame.get(frame)
        if kind == "step-started":
            if call and call.outcome == "sending":  # it was stopped in the very commit that opened it
                call.outcome = "not-sent"
            self._by_frame[frame] = self._begin(linked, step.tool, linked.data("input"))
        elif kind == "step-completed" and (by := self._entered_by.pop(frame, None)):
            if call is None and (call := self._begin(linked, step.tool, None)):
                call.began_at, call.entered_by = None, by
            if call:
                self._settle(call, linked, "done", linked.data("result"))
        elif call and call.outcome == "sending" and not call.stopped:
            if kind == "step-stopped":
                call.stopped = True
                _note_end(call, linked)
            elif kind in ("step-completed", "step-failed"):
                self._settle(call, linked, _outcome_of(event), linked.data("result"), event.get("error"))

    def _add_agent_event(self, linked: LinkedEvent) -> None:
        event, transcript = linked.event, linked.event["transcript"]
        match event["type"]:
            case "agent-started":
                self._agent_names[transcript] = event["agentName"]
            case "agent-ended" if event["status"] == "completed":
                self._tool_uses.pop(transcript, None)
            case "agent-message" if event["said"]["role"] == "assistant":
                uses = {use.id: use for use in convert(event["said"], Message).tool_uses}
                self._tool_uses[transcript] = uses
                for use_id in uses:  # a model may use an id again
                    self._by_tool_use.pop((transcript, use_id), None)
            case "agent-tool" if "key" in event:
                use = self._tool_uses.get(transcript, {}).get(event["callId"])
                call = self._begin(linked, event["tool"], use and use.read_arguments())
                self._by_tool_use[transcript, event["callId"]] = call
                if call:
                    call.agent = self._agent_names.get(transcript)
            case "agent-tool" if "result" in event:
                call = self._by_tool_use.get((transcript, event["callId"]))
                if call and call.outcome == "sending":
                    self._settle_agent_call(call, linked)

    def _begin(self, linked: LinkedEvent, tool: str, sent: Json) -> CallRecord | None:
        known = linked.top.tools.get(tool)
        if known and (known.pure or (sent is not None and only_reads(known, sent))):
            return None
        event = linked.event
        named = sent.get("connection") if type(sent) is dict else None
        connection = tool.partition(SEPARATOR)[0] if SEPARATOR in tool else named
        call = CallRecord(
            number=len(self._calls) + 1,
            run_id=linked.run.id,
            label=linked.label,
            tool=tool,
            connection=connection if type(connection) is str else None,
            key=event.get("key"),
            began_at=event["at"],
            events=[(linked.run.id, event["seq"])],
        )
        call.sent = self.excerpt(call, sent)
        self._calls.append(call)
        if call.key:
            self._by_key[call.key] = call
        return call

    def _settle(
        self, call: CallRecord, linked: LinkedEvent, outcome: CallOutcome, result: Json, error: Json = None
    ) -> None:
        call.outcome = outcome
        call.result = self.excerpt(call, result)
        call.error = error["message"] if error else None
        call.held = call.held or call.error == HELD_MESSAGE
        _note_end(call, linked)

    def _settle_agent_call(self, call: CallRecord, linked: LinkedEvent) -> None:
        status, text = linked.event["status"], linked.data("result")
        if status == "aborted":
            call.stopped = True
            _note_end(call, linked)
        elif status == "done":
            self._settle(call, linked, "done", _parse_tool_result(text))
        else:
            outcome: CallOutcome = "unknown" if status == "interrupted" else "failed"
            outcome = "not-sent" if status == "refused" else outcome
            self._settle(call, linked, outcome, None, {"message": text})


def _outcome_of(event: JsonObject) -> CallOutcome:
    if (error := event.get("error")) is None:
        return "done"
    if error["kind"] in IN_DOUBT_KINDS:
        return "unknown"
    return "not-sent" if error["kind"] in ("cancelled", "unapproved") else "failed"


def _note_end(call: CallRecord, linked: LinkedEvent) -> None:
    call.ended_at = linked.event["at"]
    call.events.append((linked.run.id, linked.event["seq"]))


def _parse_tool_result(text: str) -> Json:
    """An agent is given a result as text."""
    try:
        return codec.read(text) if text.startswith(("{", "[")) else text
    except codec.UnreadableJsonError:
        return text
