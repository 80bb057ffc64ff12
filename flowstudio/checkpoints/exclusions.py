"""Keeps out those who may not answer.

The interpreter names the starter and the answerers of checkpoints that have completed on the way here.
Only these rows know of votes on a card that was never settled, or on one that runs side by side.
"""

from itertools import accumulate

from django.db.models import QuerySet

from flowstudio.checkpoints.models import Answer, Checkpoint
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Card, step_of
from flowstudio.language.steps import CheckpointStep
from flowstudio.runs.runner import OpenRun
from flowstudio.workspaces.models import User


def place_of(run: OpenRun, card: Card) -> tuple[int, str]:
    """The card's `flow_frame` and `items`."""
    context = ExecutionContext(run.flow, run.execution, run.now)
    frame = context.frame(card.frame)
    items = [body.id for body, _, _ in context.bodies_around(frame) if body.kind == "item"]
    return frame.flow_frames[-1], "".join(f"{item}/" for item in reversed(items))


def excluded_at_opening(run: OpenRun, checkpoint: Checkpoint) -> set[int]:
    card, step = checkpoint.card, step_of(run.flow, checkpoint.card)
    people = set[int]()
    if card.excluded:  # removed people too: they may be restored while the card is open
        people.update(User.objects.filter(name__in=card.excluded).values_list("id", flat=True))
    if isinstance(step, CheckpointStep) and step.exclude_answerers_of:
        earlier = _about_the_same_thing(checkpoint).filter(step__in=step.exclude_answerers_of)
        people.update(*(answer.voices for answer in Answer.objects.filter(checkpoint__in=earlier)))
    return people


def exclude_after_answer(run: OpenRun, checkpoint: Checkpoint, answer: Answer) -> list[Checkpoint]:
    """Gives the open cards that the answerer is now kept out of."""
    flow_id = checkpoint.card.flow_id
    steps = (run.flow if flow_id is None else run.flow.called[flow_id]).steps.values()
    strict = [
        step.name
        for step in steps
        if isinstance(step, CheckpointStep) and checkpoint.step in (step.exclude_answerers_of or ())
    ]
    if not strict:
        return []
    others = (
        _about_the_same_thing(checkpoint).filter(step__in=strict, status="open").exclude(id=checkpoint.id)
    )
    for other in others:
        other.excluded.add(*answer.voices)
    return list(others)


def _about_the_same_thing(checkpoint: Checkpoint) -> QuerySet[Checkpoint]:
    """Approving one invoice of a batch does not keep a person from checking another."""
    cards = Checkpoint.objects.filter(run_id=checkpoint.run_id, flow_frame=checkpoint.flow_frame)
    around = accumulate((f"{item}/" for item in checkpoint.items.split("/")[:-1]), initial="")
    return cards.filter(items__in=list(around)) if checkpoint.items else cards
