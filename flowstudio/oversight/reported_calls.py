"""A run's calls as the run page and the report show them."""

from typing import Literal
from uuid import UUID

from flowstudio.engine.rules.records import RuleKept
from flowstudio.flows.redaction import redact
from flowstudio.language.templates import spell
from flowstudio.language.values import Json
from flowstudio.runs.call_log import CallLog, CallOutcome, CallRecord
from flowstudio.web.bodies import Reply

MAX_REPORTED_CALLS = 1_000
MAX_REPORTED_LENGTH = 5_000
_FEW_PARTS = 20


class _Call(Reply):
    run_id: UUID  # the one of the linked runs that sent it
    label: str
    outcome: CallOutcome
    description: str  # the outcome in words, which a later release may change
    in_doubt: bool
    held: bool  # it was not sent from here, but may have been before a backup was restored
    stopped: bool  # its step was stopped before the reply came
    entered_by: str | None  # who said at a retry that it happened, and typed in its result


class CallSummary(_Call):
    """It holds none of the run's data, so the run's starter may see it."""

    events: list[int]  # the `seq` of each of the asked run's events about it


class RunCalls(Reply):
    results: list[CallSummary]
    gap: str | None  # why the run may have made other calls too
    unanswered: list[str]  # the labels of the questions whose time ran out


class ReportedCall(_Call):
    agent: str | None  # the name of the agent that asked for it
    tool: str
    connection: str | None
    key: str | None  # its idempotency key
    began_at: str | None  # None if the run that sent it has been erased
    sent: Json
    status: Literal["open", "done", "failed", "stopped"]  # of its step; `outcome` says what happened outside
    ended_at: str | None
    result: Json
    error: str | None
    rules: list[RuleKept]  # the approval rules that applied, with the approvals that it used
    cut: bool  # some of `sent` or `result` is left out


def summarize_call(call: CallRecord, run_id: UUID) -> CallSummary:
    return CallSummary.of(call, events=[seq for run, seq in call.events if run == run_id])


class ReportCallLog(CallLog):
    """Keeps a redacted, shortened copy of what the first calls sent and got back."""

    def __init__(self) -> None:
        super().__init__()
        self._cut: set[int] = set()

    def excerpt(self, call: CallRecord, data: Json) -> Json:
        if call.number > MAX_REPORTED_CALLS:
            self._cut.add(call.number)
            return None
        redacted = redact(data).value  # a report is made to be handed on
        shown = _shortened(redacted)
        if shown is not redacted:
            self._cut.add(call.number)
        return shown

    def report(self, calls: list[CallRecord]) -> list[ReportedCall]:
        """Past the limit, it still lists each call that did not simply get its reply."""
        return [
            ReportedCall.of(
                call,
                connection=call.connection and _cut(call.connection, 100),
                status=_step_status(call),
                error=call.error and _cut(call.error, MAX_REPORTED_LENGTH),
                cut=call.number in self._cut,
            )
            for call in calls
            if call.number <= MAX_REPORTED_CALLS
            or call.outcome == "unknown"
            or call.stopped
            or call.entered_by
        ]


def _step_status(call: CallRecord) -> Literal["open", "done", "failed", "stopped"]:
    if call.outcome == "done":
        return "done"
    return "failed" if call.error else "stopped" if call.stopped else "open"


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
