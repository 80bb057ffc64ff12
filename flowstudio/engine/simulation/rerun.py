"""Runs a flow on a virtual clock, with each reply arriving when it did, so that races end as they did.

A dry run cannot do that: it takes items and branches one at a time, and its replies take no time.
"""

import heapq
from collections import Counter
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from flowstudio.engine.core.effects import Call, Card, Effect, SignalWait, Timer
from flowstudio.engine.core.execution import Advance, Execution, Part
from flowstudio.engine.core.interpreter import advance, start
from flowstudio.engine.core.outcomes import Cancel, Elapsed, Failed, Outcome, Signal, Succeeded, Voted
from flowstudio.engine.simulation.recording import Frames, Place, Visit, moment_of
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.values import JsonObject

_FIRST, _LAST = -1, 2**62  # among what happens at one moment; the rest keeps its recorded order


class PastRun(NamedTuple):
    flow: CheckedFlow  # the version that it ran on
    events: list[JsonObject]
    facts: JsonObject
    zone: str
    holidays: tuple[str, ...] = ()


class Known(NamedTuple):
    """What came of a request: a result after `took` ms, or silence for at least that long."""

    visit: Visit
    took: int


class Unknown(NamedTuple):
    why: str  # completes a sentence that starts with the step's title


class NewRequest(NamedTuple):
    """The past run never made this request, so no reply to it is recorded."""

    change: str  # stands between "It would have" and the step's title
    is_added: bool = False  # the past run did not visit the step, or not this often


class Stuck(NamedTuple):
    effect: Effect
    cause: Unknown | NewRequest


class StepId(NamedTuple):
    flow: str
    name: str


class Rerun:
    def __init__(
        self,
        flow: CheckedFlow,
        values: JsonObject,
        past: PastRun,
        recall: Callable[[Call | Card, Place, int | None], Known | Unknown | NewRequest],
    ) -> None:
        """`recall` is given a request, its place, and the ms that it may take."""
        self.flow, self.now, self.event_count = flow, moment_of(past.events[0]), 0
        self.vote_count = 0
        self.visited: Counter[StepId] = Counter()
        self.outside: set[StepId] = set()  # steps that wait, or that someone else would notice
        self.end: JsonObject | None = None  # the run-ended event
        self._recall, self._frames, self._horizon = recall, Frames(flow), moment_of(past.events[-1])
        self._parts: dict[str, Part] = {}
        self._open: set[str] = set()
        self._coming: list[tuple[int, int, int, Outcome | Stuck]] = []
        self._ticket = count()
        for event in past.events:
            if event["type"] == "signal-received":
                self._expect(moment_of(event), event["seq"], Signal(event["name"], event["payload"]))
            elif event["type"] == "run-ended" and event["status"] == "cancelled":
                self._expect(moment_of(event), event["seq"], Cancel())
        self._apply(
            start(
                flow,
                values,
                self.now,
                facts=past.facts,
                zone=past.zone,
                holidays=past.holidays,
                whole_agents=True,
            )
        )

    def play(self, max_events: int) -> Stuck | None:
        """Goes on until the run ends, it needs what nobody knows, or it has made `max_events`."""
        while self.end is None and self._coming and self.event_count < max_events:
            at, _, _, coming = heapq.heappop(self._coming)
            if isinstance(coming, Stuck):
                if coming.effect.id in self._open:
                    return coming
            elif not isinstance(coming, Elapsed | Voted) or coming.effect in self._open:
                self.vote_count += isinstance(coming, Voted)
                self.now = max(self.now, at)
                self._apply(advance(self.flow, Execution(self._head, self._parts), coming, self.now))
        return None

    def _apply(self, moved: Advance) -> None:
        self._head = moved.head
        moved.write_to(self._parts)
        self.event_count += len(moved.events)
        for event in moved.events:
            self._note(dict(event))
        self._open.difference_update(moved.closed)
        for effect in moved.effects:
            self._open.add(effect.id)
            self._await(effect)

    def _note(self, event: JsonObject) -> None:
        self._frames.follow(event)
        kind = event["type"]
        if kind == "run-ended":
            self.end = event
        elif kind in ("step-completed", "step-failed", "step-stopped") and event.get("action") != "retry":
            step = StepId(self._frames.flows[event["frame"]].definition.id, event["step"])
            self.visited[step] += 1
            if self._frames.reaches_outside(event) or self._frames.step_of(event).kind == "wait":
                self.outside.add(step)

    def _await(self, effect: Effect) -> None:
        due = self.now + effect.timeout_ms if isinstance(effect, Call) else effect.due_at
        if due is not None:
            self._expect(due, _FIRST, Elapsed(effect.id))
        if isinstance(effect, SignalWait):
            unknown = Unknown("would wait for a signal that had not come")
            self._expect(self._horizon, _LAST, Stuck(effect, unknown))
        elif not isinstance(effect, Timer):
            allowed = None if due is None else due - self.now
            match self._recall(effect, self._frames.places[effect.frame], allowed):
                case Known(visit, took):
                    self._await_reply(effect, visit, self.now + took)
                case cause:
                    self._expect(self.now, _LAST, Stuck(effect, cause))

    def _await_reply(self, effect: Effect, visit: Visit, at: int) -> None:
        result = visit.result
        for vote in visit.votes:
            is_last = result is not None and "value" in result and vote is visit.votes[-1]
            cast_at = (
                at if is_last else min(self.now + moment_of(vote) - visit.started_at, at if result else _LAST)
            )
            voted = Voted(
                effect.id,
                vote["by"],
                vote["value"],
                vote["comment"],
                vote.get("onBehalfOf"),
                at=vote["at"],
                guest=vote.get("guest"),
                account=vote.get("account"),
            )
            self._expect(cast_at, vote["seq"], voted)
        if result is None or "timeout" in result:
            # A real run lags behind its timers, so this one may be early.
            silent_until = max(at, visit.ended_at or self._horizon)
            unknown = Unknown("would wait longer for a reply than it did")
            self._expect(silent_until, _LAST, Stuck(effect, unknown))
            return
        cost = result.get("costMinorUnits", 0)
        if "error" in result:
            self._expect(at, visit.ended_seq, Failed(effect.id, result["kind"], result["error"], cost))
        elif visit.votes:  # the interpreter counts them, so with another quorum the card may still be open
            self._expect(at, _LAST, Stuck(effect, NewRequest("needed more answers at")))
        else:
            self._expect(at, visit.ended_seq, Succeeded(effect.id, result["value"], cost))

    def _expect(self, at: int, rank: int, coming: Outcome | Stuck) -> None:
        heapq.heappush(self._coming, (at, rank, next(self._ticket), coming))
