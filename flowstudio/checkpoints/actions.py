"""Answering and commenting. The run's lock settles races with other answers, the deadline and a cancel."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from uuid import UUID

from django.db.models import QuerySet
from msgspec.structs import replace

from flowstudio.checkpoints.answer_values import card_context, read_answer
from flowstudio.checkpoints.models import GUEST, Answer, Checkpoint
from flowstudio.checkpoints.reviewer import Reviewer, VotingRight, card_or_404
from flowstudio.checkpoints.search import add_words
from flowstudio.checkpoints.standing import standing_now
from flowstudio.checkpoints.wait_handler import announce, location_of, locked_cards, roster_for
from flowstudio.database import writes
from flowstudio.database.prepared import prepared
from flowstudio.database.transactions import commit_in_group
from flowstudio.engine.core import votes
from flowstudio.engine.core.effects import Card
from flowstudio.engine.core.events import (
    CardAnswered,
    CardCommented,
    CardLinkSent,
    CardReassigned,
    CardSentBack,
)
from flowstudio.engine.core.outcomes import Voted
from flowstudio.language.paths import walk
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs import comments
from flowstudio.runs.driving import fire_due_timers
from flowstudio.runs.entry import Entry
from flowstudio.runs.runner import OpenRun, lock_run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User, shown_name_of

MAX_NOTES = 200

_CLOSED = {
    "expired": "The time to answer this card has run out.",
    "cancelled": "This card was withdrawn, because its work was stopped.",
}


def answer_card(
    card_id: UUID, value: Json, *, actor: User, comment: str | None = None, locale: str | None = None
) -> Checkpoint:
    """Stores the answer, and gives it to the interpreter, which decides whether it settles the card."""
    return commit_in_group(partial(_answer, card_id, value, actor, comment, locale), urgent=True)


def _answer(card_id: UUID, value: Json, actor: User, comment: str | None, locale: str | None) -> Checkpoint:
    reviewer, entry = Reviewer(actor), Entry(actor)
    with lock_open_card(reviewer.card, card_id) as (run, checkpoint):
        card, absent = checkpoint.card, require_vote(reviewer, checkpoint).on_behalf_of
        value = read_answer(
            card,
            value,
            locale=locale,
            confirm=entry.confirm,
            context=card_context(checkpoint, actor.workspace),
        )
        entry.attach(run.row)
        answer = Answer(
            checkpoint=checkpoint, person=actor, on_behalf_of=absent, value=value, comment=comment, at=run.now
        )
        if comment and _choice_in(checkpoint.card, value) in checkpoint.card.refusals:
            comments.add_comment(run, comment, actor=actor, is_reason=True)
        cast_vote(run, checkpoint, answer)
    return checkpoint


def _choice_in(card: Card, value: Json) -> Json:
    return value if card.fields is None else walk(value, ("choice",))


def cast_vote(run: OpenRun, checkpoint: Checkpoint, answer: Answer, account: User | None = None) -> None:
    """A person's answer or a guest's. `account` is whoever has the guest's address."""
    card = checkpoint.card
    writes.insert(answer)
    checkpoint.given_answers.append(answer)
    event: CardAnswered = {
        "type": "card-answered",
        **location_of(checkpoint),
        "by": answer.by,
        "value": answer.value,
        "comment": answer.comment,
    }
    if answer.on_behalf_of:
        event["onBehalfOf"] = answer.on_behalf_of.name
    if answer.guest:
        event["guest"] = answer.guest
    if account:
        event["account"] = account.name
    record_action(run, checkpoint, event, actor=answer.person)
    _bar_from_other_cards(run, checkpoint, [account.id] if account else answer.voters)
    left = _voters_left(run, checkpoint)
    voted = Voted(card.id, answer.by, answer.value, answer.comment, event.get("onBehalfOf"), left)
    # With no rules it is left out, which saves a query. Should one be set, the audit log tells it.
    person = answer.on_behalf_of or answer.person
    standing = standing_now(person, run.row.starter_id) if person and run.rules.rules else None
    run.send(replace(voted, guest=event.get("guest"), account=event.get("account"), standing=standing))
    if checkpoint.status == "open":
        cast = votes.cast_on(run.execution, card)
        if all(vote.by != answer.by for vote in cast):
            raise Problem(409, "The flow's rules do not let you answer this card.")
        checkpoint.votes_needed = votes.votes_needed(card.quorum, [vote.value for vote in cast])


def _bar_from_other_cards(run: OpenRun, checkpoint: Checkpoint, voters: list[int]) -> None:
    if effects := votes.cards_closed_to_voters(run.flow, run.execution, checkpoint.card):
        for other in Checkpoint.objects.filter(run=run.row, effect__in=effects).only("id"):
            other.excluded.add(*voters)
            announce(checkpoint.workspace_id, other.id)


def _voters_left(run: OpenRun, checkpoint: Checkpoint) -> int | None:
    """Someone who was removed after the card opened still counts, since an admin can replace them."""
    if checkpoint.card.quorum == 1:
        return None
    roster = roster_for(run)
    people = roster.possible_voters(checkpoint, roster.audience(checkpoint))
    seats = checkpoint.card.quorum + checkpoint.spare_seats
    return max(len(people), seats - len(checkpoint.given_answers))


def add_comment(card_id: UUID, text: str, *, actor: User) -> None:
    with lock_open_card(Reviewer(actor).card, card_id) as (run, checkpoint):
        if checkpoint.notes.count() >= MAX_NOTES:
            raise Problem(409, f"This card has {MAX_NOTES} comments, and takes no more.")
        checkpoint.notes.create(person=actor, text=text, at=run.now)
        event: CardCommented = {
            "type": "card-commented",
            **location_of(checkpoint),
            "by": actor.name,
            "comment": text,
        }
        record_action(run, checkpoint, event, actor=actor)


@contextmanager
def lock_open_card(find: Callable[[UUID], Checkpoint], card_id: UUID) -> Iterator[tuple[OpenRun, Checkpoint]]:
    """Reads a card under its run's lock. If it is still open afterwards, it is saved and announced."""
    with lock_run(card_or_404(_run_of(card_id)), urgent=True) as run:
        fire_due_timers(run)
        checkpoint = locked_cards[run] = find(card_id)
        if checkpoint.status == "answered":
            raise Problem(409, f"{checkpoint.given_answers[-1].shown_by} has already answered this card.")
        if checkpoint.status == "cancelled" and (sent_back := run.head.sent_back):
            raise Problem(409, f"{shown_name_of(sent_back['by'])} has sent this request back.")
        if checkpoint.status == "cancelled" and run.row.is_corrected:
            raise Problem(409, "The requester has corrected this request, so this card is out of date.")
        if checkpoint.status != "open":
            raise Problem(409, _CLOSED[checkpoint.status])
        if checkpoint.due_at is not None and checkpoint.due_at <= run.now:  # `fire_due_timers` has a limit
            raise Problem(409, _CLOSED["expired"])
        if not checkpoint.may_have_answers:
            checkpoint.given_answers = []
        yield run, checkpoint
        if checkpoint.status == "open":
            writes.update(checkpoint, "votes_needed", "spare_seats", "folded_text")
            announce(checkpoint.workspace_id, checkpoint.id)


@prepared
def _run_of(card_id: UUID) -> QuerySet[Checkpoint, UUID]:
    return Checkpoint.objects.filter(id=card_id).values_list("run_id", flat=True)


def require_vote(reviewer: Reviewer, checkpoint: Checkpoint) -> VotingRight:
    if right := reviewer.voting_right(checkpoint):
        return right
    for answer in checkpoint.given_answers:
        if answer.person_id == reviewer.person.id:
            raise Problem(409, "You have already answered this card.")
        if answer.on_behalf_of_id == reviewer.person.id:
            raise Problem(409, f"{answer.shown_by} has already answered this card for you.")
    raise Problem(409, "The person you stand in for has already had their say on this card.")


def record_action(
    run: OpenRun,
    checkpoint: Checkpoint,
    event: CardAnswered | CardCommented | CardReassigned | CardSentBack | CardLinkSent,
    *,
    actor: User | None,
) -> None:
    """In the run's history, in the audit log, and among the words that the card is found by.

    An `actor` of None is a guest.
    """
    card = checkpoint.card
    run.emit(event)
    details: JsonObject = {
        key: value for key, value in event.items() if key not in ("type", "step", "frame", "by")
    }
    about = {"label": checkpoint.label, "question": card.question, "step": card.step}
    run.audit(event["type"].replace("card-", "checkpoint."), actor=actor or GUEST, **about, **details)
    names = [event["by"], actor and actor.full_name, *map(details.get, ("onBehalfOf", "people", "groups"))]
    add_words(checkpoint, names, details.get("comment"), details.get("value"))
