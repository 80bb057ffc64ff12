"""A checkpoint's card, and what its answer leaves in the state."""

from flowstudio.engine.core import state
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Card, People
from flowstudio.engine.core.execution import Frame, Wait
from flowstudio.engine.core.facts import fact
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.fields import ItemField
from flowstudio.language.moments import iso
from flowstudio.language.paths import Reader, value_at
from flowstudio.language.steps import Assignees, CheckpointStep
from flowstudio.language.values import Json, JsonObject, measure

_NO_ANSWER: JsonObject = {"answered": False, "by": None, "at": None, "comment": None, "votes": []}


def ask(context: ExecutionContext, frame: Frame, step: CheckpointStep) -> None:
    read = state.reader(context, frame)
    options = _options(step, read)
    excluded = state.answerers(context, frame, step.exclude_answerers_of or [])
    if step.exclude_starter and type(starter := value_at("$run.startedBy.name", read)) is str:
        behind = value_at("$run.startedBy.behind", read)  # the people behind a trigger
        excluded += behind if type(behind) is list else [starter]

    def after(ms: int | None) -> int | None:
        return None if ms is None else context.now + ms

    card = Card(
        **context.origin(frame),
        due_at=after(step.timeout_ms),
        question=state.for_people(context, frame, step.question),
        form="fields" if step.fields is not None else step.form or ("choice" if options else "text"),
        options=options,
        fields=None if step.fields is None else [_drafted(context, frame, field) for field in step.fields],
        reads=[fact(context, frame, text) for text in step.reads or ()],
        assignees=_people(step.assignees, read) if step.assignees else None,
        excluded=excluded,
        quorum=step.quorum or 1,
        veto=step.veto,
        enough=step.enough,
        remind_at=after(step.remind_after_ms),
        escalate_at=after(step.escalate.after_ms if step.escalate else None),
        escalate_to=_people(step.escalate.assignees, read) if step.escalate else None,
    )
    measure([card.fields, card.reads])
    context.emit(frame, "step-started", attempt=frame.attempt, question=card.question)
    frame.asked = True
    context.wait_for(frame, card, Wait(effect=card.id, kind="card"))


def note_answer(context: ExecutionContext, frame: Frame, step: CheckpointStep, details: JsonObject) -> None:
    votes = details.get("votes", ())
    if voters := [vote[key] for vote in votes for key in ("by", "onBehalfOf") if key in vote]:
        state.add_answerers(context, frame, {step.name: voters})
    if step.details_to:
        answered = _NO_ANSWER | {"answered": True, "at": iso(context.now)} | details
        state.assign(context, frame, {step.details_to: answered})


def note_silence(context: ExecutionContext, frame: Frame, step: CheckpointStep) -> None:
    if step.details_to:
        state.assign(context, frame, {step.details_to: _NO_ANSWER}, limited=False)


def clear_answer(context: ExecutionContext, frame: Frame, step: CheckpointStep) -> None:
    """So that an earlier approval never stands in for one that failed."""
    if step.assign_to:
        state.assign(context, frame, {step.assign_to: None}, limited=False)
    note_silence(context, frame, step)


def _options(step: CheckpointStep, read: Reader) -> list[Json] | None:
    if step.form == "yes-no":
        return [True, False]
    if step.options_from is None:
        return step.options
    found = value_at(step.options_from, read)
    offered = {codec.dumps(one): one for one in found if one is not None} if type(found) is list else {}
    if not offered:
        name = step.options_from.removeprefix("$.")
        raise StepError("missing-value", f"There is nothing to choose from: “{name}” holds no choices.")
    return list(offered.values())


def _people(assignees: Assignees, read: Reader) -> People:
    named = value_at(assignees.from_, read) if assignees.from_ else None
    found = [one for one in (named if type(named) is list else [named]) if type(one) is str]
    return People([*(assignees.users or ()), *found], assignees.groups or [])


def _drafted(context: ExecutionContext, frame: Frame, field: ItemField) -> JsonObject:
    drafted = field.model_dump(by_alias=True, exclude_none=True, exclude={"default", "fields"})
    if field.fields is not None:
        drafted["fields"] = [_drafted(context, frame, inner) for inner in field.fields]
    if (default := state.filled(context, frame, field.default)) is not None:
        drafted["default"] = default
    return drafted
