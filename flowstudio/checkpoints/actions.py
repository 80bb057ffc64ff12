"""Answering. The run's lock settles every race: with another answer, the deadline or a cancel."""

from flowstudio.checkpoints.answers import read_answer
from flowstudio.checkpoints.audience import may_still_answer
from flowstudio.checkpoints.keeper import announce
from flowstudio.checkpoints.models import Answer, Checkpoint
from flowstudio.engine.outcomes import Failed, Succeeded
from flowstudio.language.moments import iso
from flowstudio.language.values import Json, JsonObject, same
from flowstudio.runs.driving import catch_up
from flowstudio.runs.entry import Entry
from flowstudio.runs.runner import opened
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_CLOSED = {
    "expired": "The time to answer this card has run out.",
    "cancelled": "This card was withdrawn, because its work was stopped.",
}


def answer_card(
    checkpoint: Checkpoint, value: Json, *, actor: User, comment: str | None = None, locale: str | None = None
) -> None:
    card, entry = checkpoint.card, Entry(actor)
    with opened(checkpoint.run_id) as run:
        catch_up(run)
        checkpoint.refresh_from_db(fields=["status"])
        answers = list(checkpoint.answers.select_related("person"))
        _refuse_unless_open(checkpoint, answers, actor, run.now)
        value = read_answer(card, value, locale=locale, confirm=entry.confirm)
        entry.attach(run.row)
        answers.append(checkpoint.answers.create(person=actor, value=value, comment=comment, at=run.now))

        told = {"step": card.step, "checkpointId": str(checkpoint.id), "value": value, "comment": comment}
        run.tell("card-answered", frame=card.frame, by=actor.name, **told)
        run.audit("checkpoint.answered", actor=actor, label=checkpoint.label, question=card.question, **told)
        if value is None or same(value, card.veto) or _votes_for(value, answers) >= card.quorum:
            details = {"by": actor.name, "comment": comment, "votes": [vote_of(one) for one in answers]}
            run.send(Succeeded(card.id, value, details=details))
        elif not _can_still_agree(checkpoint, answers):
            run.send(Failed(card.id, "nobody", f"No answer can still be chosen by {card.quorum} people."))
        else:
            announce(checkpoint.workspace_id, checkpoint.id)


def vote_of(answer: Answer) -> JsonObject:
    return {"by": answer.person.name, "value": answer.value, "comment": answer.comment, "at": iso(answer.at)}


def _refuse_unless_open(checkpoint: Checkpoint, answers: list[Answer], actor: User, now: int) -> None:
    if any(answer.person_id == actor.id for answer in answers):
        raise Problem(409, "You have already answered this card.")
    if checkpoint.status == "answered":
        raise Problem(409, f"{answers[-1].person.name} has already answered this card.")
    if checkpoint.status != "open":
        raise Problem(409, _CLOSED[checkpoint.status])
    if checkpoint.due_at is not None and checkpoint.due_at <= now:  # one catch-up rings only so many
        raise Problem(409, _CLOSED["expired"])


def _votes_for(value: Json, answers: list[Answer]) -> int:
    return sum(same(answer.value, value) for answer in answers)


def _can_still_agree(checkpoint: Checkpoint, answers: list[Answer]) -> bool:
    most = max(_votes_for(answer.value, answers) for answer in answers)
    return most + may_still_answer(checkpoint, with_escalation=True).count() >= checkpoint.card.quorum
