"""Drives the real interpreter with a virtual clock and scripted results."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Self
from zoneinfo import ZoneInfo

from msgspec import to_builtins
from msgspec.structs import replace
from pydantic import Field, model_validator

from flowstudio.engine.core.card_forms import fields_of, fill_card_form
from flowstudio.engine.core.effects import (
    Call,
    Card,
    Effect,
    People,
    SignalWait,
    Timer,
    ToolCall,
    TransactionalCall,
    step_of,
)
from flowstudio.engine.core.events import Event
from flowstudio.engine.core.execution import Advance, Execution, Part, state_of
from flowstudio.engine.core.interpreter import advance, start
from flowstudio.engine.core.outcomes import Cancel, EffectResult, Elapsed, Failed, Succeeded, Voted
from flowstudio.engine.rules import pretending
from flowstudio.engine.rules.book import NO_RULES, RuleBook
from flowstudio.engine.rules.check import check_call
from flowstudio.engine.rules.records import Standing
from flowstudio.engine.simulation.recording import Frames
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.definition import Definition
from flowstudio.language.failures import ErrorKind, StepError
from flowstudio.language.form_context import FormContext
from flowstudio.language.form_rules import has_rules
from flowstudio.language.moments import iso
from flowstudio.language.values import Json, JsonObject, is_number

PRETEND_FACTS: JsonObject = {
    "id": "test",
    "number": 1,
    "url": "/runs/test/",
    "startedAt": iso(0),
    "startedBy": {"name": "starter", "email": "starter@example.com", "manager": "manager"},
}


class ScriptedVote(Definition):
    by: str
    value: Json
    comment: str | None = None


class Scripted(Definition):
    """The result of one visit. With neither `error` nor `timeout` it is `value`, which may be null.

    On a card, `value` is the settled answer, while `votes` are counted by the card's rules.
    """

    value: Json = None
    error: str | None = None
    kind: ErrorKind = "step-failed"
    timeout: bool = False
    send_back: str | None = None  # a card sends the request back, with this comment
    votes: list[ScriptedVote] = Field(default_factory=list)
    cost_minor_units: Json = 0

    @model_validator(mode="after")
    def _is_one_result(self) -> Self:
        if (self.value is not None) + (self.error is not None) + self.timeout > 1:
            raise ValueError("must be only one of a value, an error or a timeout")
        if self.send_back is not None and self.model_fields_set != {"send_back"}:
            raise ValueError("sends the request back, so it can hold nothing else")
        if self.votes and (self.value is not None or self.error is not None):
            raise ValueError("can have a timeout after its votes, but no value or error")
        if not is_number(self.cost_minor_units):
            raise ValueError("must give its cost as a number")
        return self


class TooLongError(ValueError):
    """A dry run was stopped before its end. The message says why."""


# Performs a call on a copy of the data. It gives None to leave the call to the script, or raises StepError.
Rehearsal = Callable[[TransactionalCall], Scripted | None]


class DryRun:
    def __init__(
        self,
        flow: CheckedFlow,
        values: JsonObject,
        script: Mapping[str, list[Scripted]],
        *,
        facts: JsonObject = PRETEND_FACTS,
        zone: str = "UTC",
        holidays: tuple[str, ...] = (),
        now: int = 0,
        rules: RuleBook = NO_RULES,
        directory: pretending.Directory = pretending.nobody,
        rehearse: Rehearsal | None = None,
    ) -> None:
        self._rehearse = rehearse
        self.flow, self.now = flow, now
        self._rules, self._directory = rules, directory
        self.script = {step: deque(results) for step, results in script.items()}
        self.parts: dict[str, Part] = {}
        self.open: dict[str, Effect] = {}
        self.events: list[JsonObject] = []
        self.cards: list[Card] = []
        self._keep_events([{"type": "run-started", "input": values, "flowId": flow.definition.id}])
        self._apply(
            start(flow, values, now, facts=facts, zone=zone, holidays=holidays, scripted=frozenset(script))
        )

    def play(self, max_events: int | None = None) -> Effect | None:
        """Goes on until the run ends, or gives the effect that has no scripted result left."""
        while self.head.ending is None:
            if max_events is not None and len(self.events) > max_events:
                raise TooLongError(
                    f"The test was stopped after {max_events:,} events. Does the flow go round?"
                )
            effect = next(pending for pending in self.open.values() if not _is_limit(pending))
            if isinstance(effect, Timer):
                self._pass_time(effect, effect.due_at)
            elif refusal := self._refusal(effect):
                self._send(refusal)
            elif (scripted := self.next_result(effect)) is None:
                return effect
            elif scripted.send_back is not None:
                if not (isinstance(effect, Card) and effect.send_back):
                    return effect
                self._send(Cancel(send_back=scripted.send_back))
            elif scripted.votes:
                for vote in scripted.votes:
                    standing = self._standing(effect, vote.by)
                    self._send(Voted(effect.id, vote.by, vote.value, vote.comment, standing=standing))
                if self.open.get(effect.id) is effect:
                    if not scripted.timeout:
                        return effect
                    self._pass_time(effect, self._timeout_of(effect))
            elif scripted.timeout:
                self._pass_time(effect, self._timeout_of(effect))
            elif scripted.error is not None:
                self._send(Failed(effect.id, scripted.kind, scripted.error, scripted.cost_minor_units))
            else:
                value = self._as_taken(effect, scripted.value)
                quorum = effect.quorum if isinstance(effect, Card) and self._rules.rules else 0
                answers = pretending.approvers(
                    effect.id, quorum, value, self._standing(effect), iso(self.now)
                )
                self._send(Succeeded(effect.id, value, scripted.cost_minor_units, answers=answers))
        return None

    def _refusal(self, effect: Effect) -> Failed | None:
        if not (self._rules.rules and isinstance(effect, ToolCall)):
            return None
        checked = check_call(self.flow, Execution(self.head, self.parts), effect, self._rules)
        if checked is None or isinstance(checked, Failed):
            return checked
        self._apply(checked)
        return None

    def _standing(self, effect: Effect, name: str | None = None) -> Standing | None:
        """A voter who is no real person is taken to be one of those whom the card asks."""
        if not (self._rules.rules and isinstance(effect, Card)):
            return None
        asked = [effect.assignees, *filter(None, [effect.escalate_to])]
        pretended = pretending.weakest_standing(asked, self._rules, self._directory)
        real = self._directory(name) if name else None
        return replace(real, is_manager=bool(pretended and pretended.is_manager)) if real else pretended

    def _as_taken(self, effect: Effect, value: Json) -> Json:
        """A pretended answer gets its calculated fields, and loses its hidden ones, as a real one does."""
        if not isinstance(effect, Card) or type(value) is not dict or not has_rules(fields_of(effect)):
            return value
        context = FormContext(
            tools=self.flow.tools, zone=ZoneInfo(self.head.zone), holidays=self.head.holidays
        )
        form = fill_card_form(effect, value, context)
        return value if form.faults else form.values

    def next_result(self, effect: Effect) -> Scripted | None:
        if left := self.script.get(effect.step or ""):
            return left.popleft()
        if isinstance(effect, TransactionalCall) and self._rehearse:
            try:
                return self._rehearse(effect)
            except StepError as error:
                return Scripted(error=error.message, kind=error.kind)
        if isinstance(effect, ToolCall) and (tool := self.flow.tools.get(effect.tool)) and tool.pure:
            labels = self.flow.called.get(effect.flow_id or "", self.flow).labels
            declares = partial(labels.declares_column, effect.step or "")
            try:
                return Scripted(
                    value=tool.compute(effect.input, ZoneInfo(self.head.zone), declares, self.head.holidays)
                )
            except StepError as error:
                return Scripted(error=error.message, kind=error.kind)
        return None

    def result(self) -> JsonObject:
        head, ending = self.head, self.head.ending
        result: JsonObject = {"status": head.status if ending else "waiting"}
        if ending and ending.error:
            result["errorKind"] = ending.error.kind
        elif ending:
            result |= {"outcome": ending.outcome, "output": ending.output, "message": ending.message}
        spend = {"steps": head.meter.steps, "costMinorUnits": head.meter.cost}
        return result | {
            "state": state_of(self.parts),
            "spend": spend,
            "effects": effects_of(self.flow, self.events),
            "cards": [_describe_card(card) for card in self.cards],
        }

    def _timeout_of(self, effect: Effect) -> int | None:
        if timeout := step_of(self.flow, effect).timeout_ms:
            return self.now + timeout
        return None if isinstance(effect, Card | SignalWait) else self.now

    def _pass_time(self, effect: Effect, due: int | None) -> None:
        """With no `due`, silence lasts until a limit around the step ends it."""
        limits = [(timer.due_at or 0, timer.id) for timer in self.open.values() if _is_limit(timer)]
        if limits and (due is None or min(limits)[0] <= due):
            due, first = min(limits)
            self.now = max(self.now, due)
            self._send(Elapsed(first))
            if not isinstance(effect, Call):
                return
        self.now = max(self.now, due or 0)
        self._send(Elapsed(effect.id))

    def _send(self, reply: EffectResult | Voted | Cancel) -> None:
        self._apply(advance(self.flow, Execution(self.head, self.parts), reply, self.now))

    def _apply(self, moved: Advance) -> None:
        self.head = moved.head
        moved.write_to(self.parts)
        for effect in moved.closed:
            self.open.pop(effect, None)
        self.open.update((effect.id, effect) for effect in moved.effects)
        self.cards += [effect for effect in moved.effects if isinstance(effect, Card)]
        self._keep_events(moved.events)

    def _keep_events(self, events: list[Event]) -> None:
        at = iso(self.now)
        self.events.extend(
            {"seq": seq, "at": at, **event} for seq, event in enumerate(events, len(self.events) + 1)
        )


def effects_of(flow: CheckedFlow, events: list[JsonObject]) -> list[JsonObject]:
    """A result's `effects`, from the run's events."""
    asked, frames = [], Frames(flow)
    for event in events:
        frames.follow(event)
        # A pure tool has one event only, and it is the one with the input.
        is_pure_tool = event["type"] == "step-completed" and "input" in event
        if is_pure_tool or (event["type"] == "step-started" and "count" not in event):
            is_tool = frames.step_of(event).kind == "tool"
            keys = ("step", "input") if is_tool else ("step", "prompt", "question")
            asked.append({key: event[key] for key in keys if key in event})
    return asked


def _describe_card(card: Card) -> JsonObject:
    """Who is asked and what they see. It holds no label, field name or choice, which an author may rename."""
    return {
        "step": card.step,
        "question": card.question,
        "facts": [fact["value"] for fact in card.reads],
        "prefilled": [field.get("default") for field in card.fields or ()],
        "assignees": _describe_people(card.assignees),
        "excluded": card.excluded,
        "escalateTo": _describe_people(card.escalate_to),
        "quorum": card.quorum,
        "hasVeto": card.veto is not None,
    }


def _describe_people(people: People | None) -> JsonObject | None:
    """The rarer keys stand only where they are set. Saved tests compare all of this."""
    if people is None:
        return None
    usual = ("users", "groups", "manager")
    return {key: value for key, value in to_builtins(people).items() if value or key in usual}


def _is_limit(effect: Effect) -> bool:
    return isinstance(effect, Timer) and effect.purpose == "limit"
