"""Which calls wait for a card's approval. It plays the run on from an approving answer, and keeps nothing.

The cards that follow are taken as approved, and a call's result as empty. So it finds the calls that this
card alone stands before, with the very values that they would send.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from flowstudio.engine.core import cards, state, stopping
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Card, ToolCall
from flowstudio.engine.core.execution import Advance, Execution, Frame, Part, Parts, StepFrame
from flowstudio.engine.core.interpreter import advance
from flowstudio.engine.core.outcomes import EffectResult, Elapsed, Succeeded
from flowstudio.engine.rules import coverage, ledger, pretending
from flowstudio.engine.rules.book import Demand, RuleBook
from flowstudio.engine.rules.pretending import Directory
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.steps import CheckpointStep
from flowstudio.language.values import Json

MAX_EFFECTS_AHEAD = 300
MAX_CALLS_NAMED = 3


class GuardedCall(NamedTuple):
    label: str  # of its step
    demands: list[Demand]  # those that lack this card's approval
    needs_others: bool  # more people than one are still to approve


@dataclass
class Outlook:
    calls: list[GuardedCall] = field(default_factory=list)
    has_more: bool = False  # further items of a list may follow
    is_certain: bool = False  # it came to a call under a rule, or to the end without a guess


class _Overlay:
    def __init__(self, stored: Parts) -> None:
        self._stored = stored
        self.changed: dict[str, Part | None] = {}

    def get(self, key: str, /) -> Part | None:
        return self.changed[key] if key in self.changed else self._stored.get(key)


def look_ahead(
    flow: CheckedFlow, execution: Execution, card: Card, book: RuleBook, directory: Directory, now: int
) -> Outlook:
    return _LookAhead(flow, execution, card, book, directory, now).play()


class _LookAhead:
    def __init__(
        self,
        flow: CheckedFlow,
        execution: Execution,
        card: Card,
        book: RuleBook,
        directory: Directory,
        now: int,
    ) -> None:
        self.flow, self.card, self.book, self.directory, self.now = flow, card, book, directory, now
        self.parts = _Overlay(execution.parts)
        self.head = replace(execution.head, whole_agents=True)
        self.outlook = Outlook()
        self.needs_others = card.quorum > 1
        self.has_guessed = False
        self.pending: deque[tuple[int, ToolCall | None]] = deque([(card.frame, None)])

    def play(self) -> Outlook:
        context = self._context()
        own = context.frame(self.card.frame)
        step = context.step_of(own)
        if not (isinstance(step, CheckpointStep) and step.approving):
            return Outlook(is_certain=True)
        own_items = self._items(context, own)
        for body in context.ancestry(own):
            if isinstance(body, StepFrame) and body.kind == "branch" and body.parent is not None:
                beside = stopping.descendants(context, context.frame(body.parent))
                self.pending.extend((frame.id, None) for frame in beside if frame.wait and frame is not own)
        for _ in range(MAX_EFFECTS_AHEAD):
            if not self.pending:
                self.outlook.is_certain |= self.head.ending is not None and not self.has_guessed
                break
            frame_id, call = self.pending.popleft()
            context = self._context()
            frame = context.find(frame_id)
            if not (isinstance(frame, StepFrame) and frame.wait and frame.status == "waiting"):
                continue
            if frame.wait.unsent:  # it comes up again once a cost ceiling has room for it
                continue
            if any(own_items.get(first, item) != item for first, item in self._items(context, frame).items()):
                continue
            is_own_step = (frame.flow_id, frame.step) == (own.flow_id, own.step)
            if is_own_step and frame.wait.effect != self.card.id:  # the flow has gone round
                continue
            if call and self._judge(context, frame, call):
                break
            reply = self._reply(context, frame, frame.wait.effect, frame.wait.kind)
            self._apply(advance(self.flow, Execution(self.head, self.parts), reply, self.now))
        return self.outlook

    def _context(self) -> ExecutionContext:
        return ExecutionContext(self.flow, Execution(self.head, self.parts), self.now)

    def _items(self, context: ExecutionContext, frame: Frame) -> dict[int, int]:
        place = ledger.place_of(context, frame)
        return {first: body for first, body in place if getattr(context.frame(body), "kind", "") == "item"}

    def _apply(self, moved: Advance) -> None:
        self.head = moved.head
        self.parts.changed.update(moved.parts)
        for effect in moved.effects:
            if getattr(effect, "purpose", None) not in ("limit", "pause"):
                self.pending.append((effect.frame, effect if isinstance(effect, ToolCall) else None))

    def _reply(self, context: ExecutionContext, frame: Frame, effect: str, kind: str) -> EffectResult:
        step = context.step_of(frame)
        if kind in ("timer", "timeout", "backoff"):
            return Elapsed(effect)
        if not (isinstance(step, CheckpointStep) and step.approving):
            self.has_guessed |= step.assign_to is not None or step.kind == "branch"
            return Succeeded(effect, None)
        value: Json = step.approving[0] if step.fields is None else {"choice": step.approving[0]}
        self.has_guessed |= step.fields is not None or len(step.approving) > 1
        standing = None  # so that what the call lacks without this card shows
        if effect != self.card.id:
            self.needs_others = True
            asked = cards.people_of(step.assignees, state.reader(context, frame)) if step.assignees else None
            standing = pretending.weakest_standing([asked], self.book, self.directory)
        return Succeeded(
            effect, value, answers=pretending.approvers(effect, step.quorum or 1, value, standing, "")
        )

    def _judge(self, context: ExecutionContext, frame: Frame, call: ToolCall) -> bool:
        """Whether there is nothing more to find."""
        sending = coverage.sending_of(context, frame, self.book, call.tool, call.input)
        if not sending.demands:
            return False
        self.outlook.is_certain = True
        covers, taken = coverage.find_cover(context, sending)
        approval, demands = ledger.find(context, self.card.id), []
        for cover in covers:
            if (
                approval
                and cover.missing
                and (portion := coverage.free_portion(context, sending, cover.demand, approval, {}))
            ):
                taken.setdefault(approval.card, portion)
                demands.append(cover.demand)
                self.needs_others |= cover.missing > 1
        if demands and len(self.outlook.calls) == MAX_CALLS_NAMED:
            self.outlook.has_more = True
            return True
        if demands:
            self.outlook.calls.append(
                GuardedCall(context.step_of(frame).screen_title, demands, self.needs_others)
            )
            if not taken[self.card.id].on_list:
                return True
        ledger.spend(context, sending.id, taken)
        self._apply(context.finish())
        return False
