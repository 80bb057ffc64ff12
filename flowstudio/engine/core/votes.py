"""The rules of an approval: who may vote on a card, and when the votes settle it.

- Each person has one vote. A stand-in's vote uses up the absent person's too.
- A card is settled by `quorum` equal votes, by one vote for the `veto`, or by one `enough` (null).
- `excludeStarter` bars whoever is behind the run. For an agent's call, that includes whoever has steered an
  agent of the run, since agents pass words on to each other.
- `excludeAnswerersOf` bars whoever has voted at the named steps in the same call of the flow, whether or not
  that card was settled. Votes about another item of the same for-each do not count.

Who is asked depends on roles and groups as they stand, which only `checkpoints/roster.py` knows.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from flowstudio.engine.core import state, stopping
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Card
from flowstudio.engine.core.execution import Execution, Frame, Vote, frame_key
from flowstudio.language import coercion
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.steps import CheckpointStep
from flowstudio.language.values import Json, JsonObject, same

SettledBy = Literal["quorum", "veto", "enough"]


def votes_needed(quorum: int, values: Sequence[Json]) -> int:
    """How many more votes the leading answer needs."""
    return quorum - max((sum(same(value, other) for other in values) for value in values), default=0)


def veto_option(options: list[Json] | None, veto: str | bool | None) -> Json:
    """A veto names its option as an answer would, since the checker cannot see those of `optionsFrom`."""
    try:
        return None if veto is None else coercion.choose(options or [], veto)
    except ValueError:
        return None


def settled_by(quorum: int, veto: Json, values: Sequence[Json]) -> SettledBy | None:
    """Why the last of the votes settles the card, if it does. `veto` comes from `veto_option`."""
    if values[-1] is None:
        return "enough"
    if votes_needed(quorum, values) <= 0:
        return "quorum"
    return "veto" if same(values[-1], veto) else None


def requesters(facts: JsonObject) -> list[str]:
    """The starter, or the people behind the trigger that started the run."""
    starter = facts.get("startedBy") or {}
    return list(starter.get("behind", [starter["name"]] if "name" in starter else []))


def excluded_by(context: ExecutionContext, frame: Frame, step: CheckpointStep) -> list[str]:
    """The names of those whom the step's rules bar at this moment."""
    behind = requesters(context.head.facts)
    if not isinstance(context.step_of(frame), CheckpointStep):
        behind = [*behind, *(name for name in context.head.steered_by if name not in behind)]
    return sorted(_answerers(context, frame, step)) + (behind if step.exclude_starter else [])


def may_vote(context: ExecutionContext, frame: Frame, vote: Vote) -> bool:
    assert frame.wait is not None
    barred = {*frame.wait.excluded, *(name for earlier in frame.wait.votes for name in earlier.voters)}
    if isinstance(step := context.step_of(frame), CheckpointStep):
        barred |= _answerers(context, frame, step)
    return barred.isdisjoint(vote.voters)


def cast_on(execution: Execution, card: Card) -> tuple[Vote, ...]:
    """The votes so far on an open card."""
    frame = execution.parts.get(frame_key(card.frame))
    return frame.wait.votes if isinstance(frame, Frame) and frame.wait else ()


def remember_voters(context: ExecutionContext, frame: Frame, voters: Sequence[str]) -> None:
    """In the scope of the flow, and of each item around the frame. A branch's scope would hide them."""
    if not _steps_excluding(context, frame):
        return
    for_each = None
    for owner, around in owners(context, frame):
        scope = state.writable_scope(context, owner)
        if for_each is None:
            scope.answerers = _with(scope.answerers, frame.step, voters)
        else:
            merged = _with(scope.item_answerers.get(for_each, {}), frame.step, voters)
            scope.item_answerers = scope.item_answerers | {for_each: merged}
        for_each = around


def cards_closed_to_voters(flow: CheckedFlow, execution: Execution, card: Card) -> list[str]:
    """The ids of the other open cards from which a vote on this one will bar its voters."""
    context = ExecutionContext(flow, execution, 0)
    frame = context.frame(card.frame)
    if not (steps := _steps_excluding(context, frame)):
        return []
    own_item = {holder.id: body for body, holder, _ in context.bodies_around(frame) if body.kind == "item"}
    found, pending = [], [context.frame(frame.flow_frames[-1])]
    while pending:
        other = pending.pop()
        if other.wait and other.wait.kind == "card" and other.step in steps and other.id != frame.id:
            found.append(other.wait.effect)
        inside = [own_item[other.id]] if other.id in own_item else stopping.children(context, other)
        pending += (child for child in inside if child.id != child.flow_frames[-1])
    return found


def _steps_excluding(context: ExecutionContext, frame: Frame) -> set[str]:
    return {
        step.name
        for step in context.flow_of(frame).steps.values()
        if isinstance(step, CheckpointStep) and frame.step in (step.exclude_answerers_of or ())
    }


def _answerers(context: ExecutionContext, frame: Frame, step: CheckpointStep) -> set[str]:
    if not (named := step.exclude_answerers_of):
        return set()
    around = {for_each for _, for_each in owners(context, frame)}
    records = []
    for scope in state.scopes(context, frame):
        records.append(scope.answerers)
        records += (record for for_each, record in scope.item_answerers.items() if for_each not in around)
    return {person for record in records for name in named for person in record.get(name, ())}


def owners(context: ExecutionContext, frame: Frame) -> Iterator[tuple[Frame, str | None]]:
    """Each item around the frame, innermost first, with the key of its for-each. Last, the flow's frame."""
    for body, holder, _ in context.bodies_around(frame):
        if body.kind == "item" and holder.nest:
            yield body, str(holder.nest.first)
    yield context.frame(frame.flow_frames[-1]), None


def _with(record: dict[str, list[str]], step: str, people: Iterable[str]) -> dict[str, list[str]]:
    return record | {step: sorted({*record.get(step, ()), *people})}
