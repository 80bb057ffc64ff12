"""A card from its opening to its answer. `votes.py` has the rules by which people settle it."""

from collections.abc import Sequence

from msgspec.structs import replace

from flowstudio.engine.core import state, votes
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Card, People
from flowstudio.engine.core.execution import Frame, StepFrame, Vote, Wait
from flowstudio.engine.core.facts import fact
from flowstudio.engine.core.outcomes import Failed, Succeeded, Voted
from flowstudio.engine.rules.records import Approver
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.fields import ItemField
from flowstudio.language.form_rules import paths_outside
from flowstudio.language.moments import iso
from flowstudio.language.paths import Reader, format_path, parse_path, value_at, walk
from flowstudio.language.steps import Assignees, CheckpointStep
from flowstudio.language.values import MISSING, Json, JsonObject, is_absent, measure, same

_NO_ANSWER: JsonObject = {"answered": False, "by": None, "at": None, "comment": None, "votes": []}
APPROVE, REFUSE = "Approve", "Refuse"  # the answers on a card about an agent's call
_MANAGER = parse_path("$run.startedBy.manager")


def ask(context: ExecutionContext, frame: StepFrame, step: CheckpointStep) -> None:
    question = state.fill_for_display(context, frame, step.question)
    open_card(context, frame, step, question, [_fact(context, frame, path) for path in step.reads or ()])
    context.emit_started(frame, question=question)
    frame.asked = True


def open_card(
    context: ExecutionContext,
    frame: Frame,
    step: CheckpointStep,
    question: str,
    reads: list[JsonObject],
    *,
    barred: Sequence[str] = (),
) -> None:
    """Every card is made here. An agent's tool call passes a `step` that stands for its approval."""
    read = state.reader(context, frame)
    options = _options(context, frame, step)
    by_agent = context.step_of(frame).kind != "checkpoint"
    has_starter = walk(context.head.facts, ("startedBy", "behind")) is MISSING  # or a trigger started it

    def after(ms: int | None) -> int | None:
        return None if ms is None else context.now + ms

    card = Card(
        **context.origin(frame),
        due_at=after(step.timeout_ms),
        question=question,
        form="fields" if step.fields is not None else step.form or ("choice" if options else "text"),
        options=options,
        fields=None if step.fields is None else [_prefilled(context, frame, field) for field in step.fields],
        outside=_values_for_rules(step, read),
        reads=reads,
        assignees=people_of(step.assignees, read) if step.assignees else None,
        excluded=[*votes.excluded_by(context, frame, step), *barred],
        quorum=step.quorum or 1,
        veto=step.veto,
        enough=step.enough,
        remind_at=after(step.remind_after_ms),
        escalate_at=after(step.escalate.after_ms if step.escalate else None),
        by_agent=by_agent,
        escalate_to=people_of(step.escalate.assignees, read) if step.escalate else None,
        unverified_sender=walk(context.head.facts, ("startedBy", "unverified")) is True,
        send_back=step.send_back and has_starter,
        refusals=step.refusals if has_starter and not by_agent else [],
    )
    measure([card.fields, card.outside, card.reads])
    wait = Wait(
        effect=card.id, kind="card", excluded=tuple(card.excluded), quorum=card.quorum if card.by_agent else 1
    )
    context.wait_for(frame, card, wait)


def count_vote(
    context: ExecutionContext, frame: Frame, wait: Wait, voted: Voted
) -> Succeeded | Failed | None:
    """Gives the card's reply if this vote closes it."""
    at = voted.at or iso(context.now)
    vote = Vote(
        by=voted.by,
        value=voted.value,
        at=at,
        comment=voted.comment,
        on_behalf_of=voted.on_behalf_of,
        guest=voted.guest,
        account=voted.account,
        standing=voted.standing,
    )
    if not votes.may_vote(context, frame, vote):
        return None
    votes.remember_voters(context, frame, vote.voters)
    cast = (*wait.votes, vote)
    values = [each.value for each in cast]
    quorum, veto = wait.quorum, REFUSE
    if isinstance(step := context.step_of(frame), CheckpointStep) and step.quorum:
        quorum = step.quorum
        veto = votes.veto_option(_options(context, frame, step), step.veto)
    if votes.settled_by(quorum, veto, values):
        details = {
            "by": vote.by,
            "at": at,
            "comment": vote.comment,
            "votes": [each.as_json() for each in cast],
        }
        return Succeeded(wait.effect, vote.value, details=details, answers=tuple(map(_as_answer, cast)))
    if voted.voters_left is not None and voted.voters_left < votes.votes_needed(quorum, values):
        return Failed(wait.effect, "nobody", f"No answer can still be chosen by {quorum} people.")
    frame.wait = replace(wait, votes=cast)
    return None


def _as_answer(vote: Vote) -> Approver:
    return Approver(
        by=vote.by,
        value=vote.value,
        at=vote.at,
        on_behalf_of=vote.on_behalf_of,
        standing=vote.standing,
        is_guest=vote.guest is not None,
    )


def record_answer(context: ExecutionContext, frame: Frame, step: CheckpointStep, details: JsonObject) -> None:
    _mark_assumed(context, frame, step, None)
    if step.details_to:
        answered = _NO_ANSWER | {"answered": True, "at": iso(context.now)} | details
        state.assign(context, frame, {step.details_to: answered})


def assume_default(context: ExecutionContext, frame: Frame, step: CheckpointStep) -> None:
    _mark_assumed(context, frame, step, step.default)
    _record_no_answer(context, frame, step)


def clear_answer(context: ExecutionContext, frame: Frame, step: CheckpointStep) -> None:
    """So that an earlier approval never stands in for one that failed."""
    if step.assign_to:
        state.assign(context, frame, {step.assign_to: None}, limited=False)
    _record_no_answer(context, frame, step)


def _record_no_answer(context: ExecutionContext, frame: Frame, step: CheckpointStep) -> None:
    if step.details_to:
        state.assign(context, frame, {step.details_to: _NO_ANSWER}, limited=False)


def _mark_assumed(context: ExecutionContext, frame: Frame, step: CheckpointStep, default: Json) -> None:
    """So that a later card does not show a deadline's answer as a person's. None takes the mark away."""
    owner, _ = next(votes.owners(context, frame))
    if step.assign_to and (default is not None or _assumed(context, frame, step.assign_to) is not None):
        scope = state.writable_scope(context, owner)
        scope.assumed = scope.assumed | {step.assign_to: default}


def _assumed(context: ExecutionContext, frame: Frame, key: str) -> Json:
    return next((scope.assumed[key] for scope in state.scopes(context, frame) if key in scope.assumed), None)


def _fact(context: ExecutionContext, frame: Frame, text: str) -> JsonObject:
    shown, path = fact(context, frame, text), parse_path(text)
    if path and path.keys and not path.in_run:
        default = _assumed(context, frame, path.keys[0])
        if default is not None and same(walk(default, path.keys[1:]), shown["value"]):
            return shown | {"byDefault": True}
    return shown


def _options(context: ExecutionContext, frame: Frame, step: CheckpointStep) -> list[Json] | None:
    if step.form == "yes-no":
        return [True, False]
    if step.options_from is None:
        return step.options
    found = value_at(step.options_from, state.reader(context, frame))
    offered = {codec.dumps(item): item for item in found if item is not None} if type(found) is list else {}
    if not offered:
        name = state.title_of(context, frame, step.options_from)
        raise StepError("missing-value", f"There is nothing to choose from: {name} holds no choices.")
    return list(offered.values())


def people_of(assignees: Assignees, read: Reader) -> People:
    people = People(
        assignees.users or [],
        assignees.groups or [],
        any_role=assignees.any_role,
        within=assignees.within or [],
    )
    if assignees.guest is not None:
        address = value_at(assignees.guest, read)
        people = replace(people, guest=address if type(address) is str else "")
    if assignees.from_ is None or parse_path(assignees.from_) == _MANAGER:
        return replace(people, manager=assignees.from_ is not None)
    named = value_at(assignees.from_, read)
    found = [name for name in (named if type(named) is list else [named]) if type(name) is str]
    return replace(people, from_value=found) if people.within else replace(people, users=people.users + found)


def _values_for_rules(step: CheckpointStep, read: Reader) -> JsonObject | None:
    found = {format_path(path): read(path) for path in paths_outside(step.fields or ())}
    return {path: value for path, value in found.items() if not is_absent(value)} or None


def _prefilled(context: ExecutionContext, frame: Frame, field: ItemField) -> JsonObject:
    shown = field.model_dump(by_alias=True, exclude_none=True, exclude={"default", "fields"})
    if field.fields is not None:
        shown["fields"] = [_prefilled(context, frame, inner) for inner in field.fields]
    if (default := state.fill_value(context, frame, field.default)) is not None:
        shown["default"] = default
    return shown
