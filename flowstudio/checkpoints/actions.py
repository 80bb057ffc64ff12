"""Answering and commenting. The run's lock settles races with other answers, the deadline and a cancel."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db.models import QuerySet

from flowstudio.checkpoints.answers import is_veto, read_answer
from flowstudio.checkpoints.audience import Reviewer, VotingRight, the_card
from flowstudio.checkpoints.exclusions import exclude_after_answer
from flowstudio.checkpoints.models import Answer, Checkpoint
from flowstudio.checkpoints.search import add_words
from flowstudio.checkpoints.wait_handler import announce, roster_for, show_waiting, tell
from flowstudio.database import writes
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.language.moments import iso
from flowstudio.language.values import Json, JsonObject, same
from flowstudio.runs.driving import catch_up
from flowstudio.runs.entry import Entry
from flowstudio.runs.runner import OpenRun, lock_run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

MAX_NOTES = 200

_CLOSED = {
    "expired": "The time to answer this card has run out.",
    "cancelled": "This card was withdrawn, because its work was stopped.",
}


def answer_card(
    card_id: UUID, value: Json, *, actor: User, comment: str | None = None, locale: str | None = None
) -> None:
    reviewer, entry = Reviewer(actor), Entry(actor)
    with lock_open_card(reviewer.card, card_id) as (run, checkpoint):
        card, say = checkpoint.card, require_say(reviewer, checkpoint)
        value = read_answer(card, value, locale=locale, confirm=entry.confirm)
        entry.attach(run.row)
        answers = checkpoint.given_answers
        answer = Answer(checkpoint=checkpoint, person=actor, value=value, comment=comment, at=run.now)
        answer.on_behalf_of = say.on_behalf_of
        writes.insert(answer)
        answers.append(answer)
        put_on_record(run, checkpoint, "answered", actor=actor, value=value, comment=comment, **_for(answer))
        for other in exclude_after_answer(run, checkpoint, answer):
            show_waiting(run, other, roster_for(run).audience(other).waited_for)
        _count(run, checkpoint, answers)


def add_comment(card_id: UUID, text: str, *, actor: User) -> None:
    with lock_open_card(Reviewer(actor).card, card_id) as (run, checkpoint):
        if checkpoint.notes.count() >= MAX_NOTES:
            raise Problem(409, f"This card has {MAX_NOTES} comments, and takes no more.")
        checkpoint.notes.create(person=actor, text=text, at=run.now)
        put_on_record(run, checkpoint, "commented", actor=actor, comment=text)
        announce(checkpoint.workspace_id, checkpoint.id)


@contextmanager
def lock_open_card(find: Callable[[UUID], Checkpoint], card_id: UUID) -> Iterator[tuple[OpenRun, Checkpoint]]:
    """An open card, read under its run's lock: until then it may close, or go to someone else."""
    with lock_run(the_card(_run_of(card_id)), urgent=True) as run:
        catch_up(run)
        checkpoint = find(card_id)
        if checkpoint.status == "answered":
            raise Problem(409, f"{checkpoint.given_answers[-1].person.name} has already answered this card.")
        if checkpoint.status != "open":
            raise Problem(409, _CLOSED[checkpoint.status])
        if checkpoint.due_at is not None and checkpoint.due_at <= run.now:  # one catch-up rings only so many
            raise Problem(409, _CLOSED["expired"])
        yield run, checkpoint


@prepared
def _run_of(card_id: UUID) -> QuerySet[Checkpoint, UUID]:
    return Checkpoint.objects.filter(id=card_id).values_list("run_id", flat=True)


def require_say(reviewer: Reviewer, checkpoint: Checkpoint) -> VotingRight:
    if say := reviewer.say_on(checkpoint):
        return say
    for answer in checkpoint.given_answers:
        if answer.person_id == reviewer.person.id:
            raise Problem(409, "You have already answered this card.")
        if answer.on_behalf_of_id == reviewer.person.id:
            raise Problem(409, f"{answer.person.name} has already answered this card for you.")
    raise Problem(409, "The person you stand in for has already had their say on this card.")


def put_on_record(run: OpenRun, checkpoint: Checkpoint, deed: str, *, actor: User, **details: Json) -> None:
    """In the run's history, in the audit log, and among the words that the card is found by."""
    card = checkpoint.card
    tell(run, checkpoint, f"card-{deed}", by=actor.name, **details)
    about = {"label": checkpoint.label, "question": card.question, "step": card.step}
    run.audit(f"checkpoint.{deed}", actor=actor, **about, checkpointId=str(checkpoint.id), **details)
    names = [actor.name, *map(details.get, ("onBehalfOf", "people", "groups"))]
    add_words(checkpoint.id, names, details.get("comment"), details.get("value"))


def vote_of(answer: Answer) -> JsonObject:
    vote = {"by": answer.person.name, "value": answer.value, "comment": answer.comment, "at": iso(answer.at)}
    return vote | _for(answer)


def _for(answer: Answer) -> JsonObject:
    return {"onBehalfOf": answer.on_behalf_of.name} if answer.on_behalf_of else {}


def _count(run: OpenRun, checkpoint: Checkpoint, answers: list[Answer]) -> None:
    card, last = checkpoint.card, answers[-1]
    missing = card.quorum - sum(same(answer.value, last.value) for answer in answers)
    if last.value is None or missing <= 0 or is_veto(card, last.value):
        details = {"by": last.person.name, "comment": last.comment, "votes": list(map(vote_of, answers))}
        run.send(Succeeded(card.id, last.value, details=details))
        return
    checkpoint.votes_needed = min(checkpoint.votes_needed, missing)
    writes.update(checkpoint, "votes_needed")
    roster = roster_for(run)
    audience = roster.audience(checkpoint)
    if roster.can_settle(checkpoint, audience):
        show_waiting(run, checkpoint, audience.waited_for)
    else:
        run.send(Failed(card.id, "nobody", f"No answer can still be chosen by {card.quorum} people."))
