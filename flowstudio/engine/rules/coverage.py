"""Finds the approvals that cover a call.

- An approval is a card that people settled with an approving answer. Only their own answers count, each for
  the person as they stood then, and a stand-in's for the absent person. The requester never counts.
- Each call that a rule applies to spends the cards that it uses: whole, or one item of a list on them.
  A card serves all the rules of one call, and every attempt at it.
- An agent's call is covered only by a card that asked about that very call.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from flowstudio.engine.core import calls, state, votes
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Frame, StepFrame, ToolUseFrame
from flowstudio.engine.rules import ledger
from flowstudio.engine.rules.book import Demand, RuleBook, counts_for, demands_on
from flowstudio.engine.rules.records import Approval, Approver
from flowstudio.engine.rules.shown import Portion, portions_showing
from flowstudio.language.paths import parse_path, walk
from flowstudio.language.steps import ToolStep
from flowstudio.language.tables import KEEP
from flowstudio.language.templates import whole_path
from flowstudio.language.values import MISSING, Json


class Sending(NamedTuple):
    """A call that is about to leave."""

    id: str  # the same for every attempt at it
    demands: list[Demand]
    written: Json  # the step's input, as its author wrote it
    place: ledger.Place
    items: list[tuple[int, Json]]  # each for-each item around it, innermost first, after its position
    by_agent: bool = False
    among: Container[str] | None = None  # for a call of the past, the cards that were settled before it


@dataclass
class Cover:
    """What one rule's demand has got."""

    demand: Demand
    approvals: list[tuple[Approval, Approver]] = field(default_factory=list)  # of different people
    obstacle: str | None = None  # why the nearest approval that could not be used does not count

    @property
    def missing(self) -> int:
        return self.demand.rule.count - len(self.approvals)


def sending_of(context: ExecutionContext, frame: Frame, book: RuleBook, tool: str, given: Json) -> Sending:
    holds = ledger.holds(context) if tool == KEEP else ()
    demands = demands_on(book, context.top_flow.tools.get(tool), tool, given, holds, context.zone)
    if not demands:
        return Sending("", [], None, (), [])
    place = ledger.place_of(context, frame)
    if isinstance(frame, ToolUseFrame):
        return Sending(agent_call_id(frame), demands, None, place, [], by_agent=True)
    firsts = {body: first for first, body in place}
    items = [
        (body.id - firsts[body.id], item)
        for body in context.ancestry(frame)
        if isinstance(body, StepFrame) and body.kind == "item"
        for item in state.scope_of(context, body.id).given.values()
    ]
    step = context.step_of(frame)
    first_key = calls.idempotency_key(context.head.key_seed, f"{frame.id}.{frame.visit}.1")
    return Sending(first_key, demands, step.input if isinstance(step, ToolStep) else None, place, items)


def agent_call_id(frame: ToolUseFrame) -> str:
    return f"agent.{frame.id}"


def find_cover(context: ExecutionContext, sending: Sending) -> tuple[list[Cover], dict[str, Portion]]:
    """Also gives what the call would spend, by card. It changes nothing."""
    taken: dict[str, Portion] = {}
    # The rule that looks at most values says best which item of a list is meant.
    demands = sorted(sending.demands, key=lambda demand: -len(demand.rule.shown))
    return [_cover(context, sending, demand, taken) for demand in demands], taken


def _cover(context: ExecutionContext, sending: Sending, demand: Demand, taken: dict[str, Portion]) -> Cover:
    cover, barred = Cover(demand), set(votes.requesters(context.head.facts))
    own = ledger.uses_of(context, sending.id) | {card: portion.item for card, portion in taken.items()}
    usable: list[tuple[Approval, Approver, Portion]] = []
    chosen = usable
    for approval in _candidates(context, sending, own):
        people = [person for person in approval.approvers if barred.isdisjoint(person.names)]
        counting = [person for person in people if counts_for(demand.rule, person.standing)]
        portion = free_portion(context, sending, demand, approval, own) if counting else None
        if portion is None:
            cover.obstacle = cover.obstacle or _obstacle(sending, demand, approval, people, counting)
            continue
        on_card = [(approval, person, portion) for person in counting]
        usable += on_card
        chosen = _different_people(on_card if len(on_card) >= demand.rule.count else usable)
        if len(chosen) >= demand.rule.count:
            break
    for approval, person, portion in chosen[: demand.rule.count]:
        cover.approvals.append((approval, person))
        taken.setdefault(approval.card, portion)
    return cover


def _candidates(context: ExecutionContext, sending: Sending, own: dict[str, str]) -> Iterator[Approval]:
    others = (card for card in ledger.cards_in_reach(context, sending.place) if card not in own)
    for card in chain(own, others):
        if sending.among is not None and card not in sending.among:
            continue
        approval = ledger.find(context, card)
        if approval and approval.only_for == (sending.id if sending.by_agent else None):
            yield approval


def free_portion(
    context: ExecutionContext, sending: Sending, demand: Demand, approval: Approval, own: dict[str, str]
) -> Portion | None:
    if approval.card not in own and ledger.is_spent_whole(context, approval.card):
        return None
    # One `rows.keep` can keep a hold for each of a card's items.
    has_parts = any(other.input is not demand.input for other in sending.demands)
    for portion in _portions(sending, demand, approval):
        if approval.card in own:
            if has_parts or own[approval.card] == portion.item:
                return portion
        elif ledger.is_free(context, approval.card, portion):
            return portion
    return None


def _portions(sending: Sending, demand: Demand, approval: Approval) -> Iterator[Portion]:
    if sending.by_agent:  # its card showed all of the call
        return iter([Portion("", "", ())])
    paths = [path.keys for path in map(parse_path, demand.rule.shown) if path]
    wanted = [walk(demand.input, keys) for keys in paths]
    for keys, value in zip(paths, wanted, strict=True):
        if value is MISSING and not _is_written(sending.written, keys):
            return iter(())  # it may travel under another name
    return portions_showing(approval, wanted, sending.items)


def _is_written(written: Json, keys: tuple[str, ...]) -> bool:
    """Whether the step puts a value of the run at this part of its input, which may turn out empty."""
    parts = (walk(written, keys[:length]) for length in range(len(keys) + 1))
    return any(type(part) is str and whole_path(part) for part in parts)


def _different_people(
    usable: Sequence[tuple[Approval, Approver, Portion]],
) -> list[tuple[Approval, Approver, Portion]]:
    """A stand-in's answer uses up two people, so people's answers for themselves go first."""
    chosen, counted = [], set[str]()
    for entry in sorted(usable, key=lambda entry: len(entry[1].names)):
        if counted.isdisjoint(entry[1].names):
            chosen.append(entry)
            counted |= entry[1].names
    return chosen


def _obstacle(
    sending: Sending, demand: Demand, approval: Approval, people: list[Approver], counting: list[Approver]
) -> str:
    at = f"“{approval.label}”"
    if not people:
        return f"The requester’s own answer at {at} does not count."
    if not counting:
        return f"{people[0].by} approved at {at}, but did not count for this rule."
    if next(_portions(sending, demand, approval), None) is None:
        return f"The card at {at} did not show the values that this call would send."
    return f"The approval at {at} has been used for another call."
