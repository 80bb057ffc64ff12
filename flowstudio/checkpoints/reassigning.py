"""Giving a card to other people. Its exclusions and votes stay, whoever gets it."""

from collections.abc import Callable
from uuid import UUID

from django.db.models import Q

from flowstudio.checkpoints.actions import lock_open_card, record_action, require_vote
from flowstudio.checkpoints.addressing import ADDRESS_COLUMNS, address
from flowstudio.checkpoints.guest_links import end_links, send_links
from flowstudio.checkpoints.mailing import queue_card_email
from flowstudio.checkpoints.models import Addressee, Checkpoint, guest_name
from flowstudio.checkpoints.reviewer import Reviewer, card_or_404
from flowstudio.checkpoints.roster import Audience, Roster
from flowstudio.checkpoints.rule_cards import rules_relying_on
from flowstudio.checkpoints.wait_handler import announce, location_of, roster_for
from flowstudio.engine.core.effects import People
from flowstudio.engine.core.events import CardLinkSent, CardReassigned
from flowstudio.flows.mail_use import NO_MAIL
from flowstudio.mail import outbox
from flowstudio.runs.runner import read_run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User


def reassign_card(
    card_id: UUID, people: list[str], groups: list[str], *, actor: User, comment: str | None = None
) -> None:
    """An admin replaces everyone who is asked. A reviewer hands their own vote to one person."""
    with lock_open_card(_finder(actor), card_id) as (run, checkpoint):
        roster = roster_for(run)
        before = roster.audience(checkpoint)
        replaces_all = may(actor, Permission.MANAGE_PEOPLE)
        any_role = replaces_all and checkpoint.any_role
        chosen = {_candidate(login, roster, before, any_role) for login in people}
        given = chosen | roster.resolve(People([], groups, any_role=any_role)) - before.barred
        for rule, counting in rules_relying_on(run, checkpoint.card, roster):
            if others := roster.names(given - counting):
                raise Problem(
                    422,
                    f"The rule “{rule.name}” relies on this card, and {others[0]} would not count for it.",
                )
        if replaces_all:
            _replace(checkpoint, chosen, groups, roster)
        else:
            _hand_over(
                checkpoint, chosen, groups, actor, _vote_holders(checkpoint, roster, before, but=actor.id)
            )
        after = roster.audience(checkpoint)
        if not after.waited_for:
            raise Problem(422, "Choose at least one person who may answer this card.")
        left, needed = len(roster.possible_voters(checkpoint, after)), checkpoint.votes_needed
        if left < needed:
            raise Problem(422, f"This card needs {needed} more answers, and fewer people would be left.")
        if replaces_all:
            checkpoint.spare_seats = left + len(checkpoint.given_answers) - checkpoint.card.quorum
        names, groups = roster.names(chosen, most=None), sorted(set(groups))
        checkpoint.notes.create(person=actor, text=comment, reassigned_to=names + groups, at=run.now)
        event: CardReassigned = {
            "type": "card-reassigned",
            **location_of(checkpoint),
            "by": actor.name,
            "people": names,
            "groups": groups,
            "comment": comment,
        }
        if not replaces_all:
            event["insteadOf"] = actor.name
        record_action(run, checkpoint, event, actor=actor)
        queue_card_email(checkpoint, already_asked=before.waited_for)


def send_new_link(card_id: UUID, *, actor: User) -> None:
    """To each guest of the card. Their earlier links stop working."""
    require(actor, Permission.MANAGE_PEOPLE)
    with lock_open_card(_finder(actor), card_id) as (run, checkpoint):
        if not (guests := roster_for(run).audience(checkpoint).guests):
            raise Problem(409, "This card asks no guest.")
        if not outbox.is_set_up():
            raise Problem(409, NO_MAIL)
        end_links(checkpoint.guest_links.all())
        send_links(checkpoint, guests, run.now)
        event: CardLinkSent = {
            "type": "card-link-sent",
            **location_of(checkpoint),
            "by": actor.name,
            "people": list(map(guest_name, guests)),
        }
        record_action(run, checkpoint, event, actor=actor)


def candidates(actor: User, card_id: UUID) -> list[str]:
    checkpoint, roster = _finder(actor)(card_id), Roster(actor.workspace_id)
    audience = roster.audience(checkpoint)
    is_admin = may(actor, Permission.MANAGE_PEOPLE)
    people = set(roster.able(is_admin and checkpoint.any_role)) - audience.barred
    if not is_admin:
        people -= _vote_holders(checkpoint, roster, audience, but=actor.id)
    if checkpoint.status == "open":
        for _, counting in rules_relying_on(read_run(checkpoint.run_id), checkpoint.card, roster):
            people &= counting
    return roster.names(people, most=None)


def notify_new_manager(person: User, **_: object) -> None:
    """The cards that ask for this person's manager have just changed hands."""
    on_terms = Addressee.objects.filter(manager_of=person).values("checkpoint")
    cards = Checkpoint.objects.filter(
        Q(manager_of=person) | Q(id__in=on_terms), workspace_id=person.workspace_id, status="open"
    )
    for checkpoint in cards.only("id"):
        others = Roster(person.workspace_id).audience(checkpoint).waited_for - {person.manager_id}
        queue_card_email(checkpoint, already_asked=others)
        announce(person.workspace_id, checkpoint.id)


def _finder(actor: User) -> Callable[[UUID], Checkpoint]:
    if may(actor, Permission.MANAGE_PEOPLE):
        cards = Checkpoint.objects.filter(workspace_id=actor.workspace_id)
        return lambda card_id: card_or_404(cards.filter(id=card_id))

    def own_card(card_id: UUID) -> Checkpoint:
        checkpoint = Reviewer(actor).card(card_id)
        if not may(actor, Permission.ANSWER_CARDS):
            raise Problem(403, "Only a reviewer can pass a card on. An admin can reassign it.")
        return checkpoint

    return own_card


def _vote_holders(checkpoint: Checkpoint, roster: Roster, audience: Audience, *, but: int) -> set[int]:
    """Nobody votes twice, so a vote handed to one of these would be lost. With no quorum, one is enough."""
    if checkpoint.card.quorum == 1:
        return set()
    return audience.waited_for | roster.stand_ins(audience.waited_for - {but}, audience)


def _candidate(login: str, roster: Roster, audience: Audience, any_role: bool) -> int:
    person = roster.find(login, any_role=any_role)
    if person is None:
        raise Problem(422, f"{'Nobody' if any_role else 'No reviewer'} is called “{login}”.")
    if person in audience.barred:
        name = roster.member(person).name
        raise Problem(422, f"{name} has already had a say on this card, or the flow's rules keep them out.")
    return person


def _replace(checkpoint: Checkpoint, people: set[int], groups: list[str], roster: Roster) -> None:
    for name in groups:
        if not roster.groups_named([name]):
            raise Problem(422, f"No group is called “{name}”.")
    checkpoint.for_everyone, checkpoint.manager_of = False, None
    for relation in (checkpoint.people, checkpoint.groups, checkpoint.released):
        relation.clear()
    checkpoint.addressees.all().delete()
    end_links(checkpoint.guest_links.all())
    checkpoint.guest_links.all().delete()
    address(checkpoint, People(roster.names(people, most=None), groups, any_role=checkpoint.any_role), roster)
    checkpoint.save(update_fields=["for_everyone", *ADDRESS_COLUMNS])


def _hand_over(
    checkpoint: Checkpoint, people: set[int], groups: list[str], actor: User, vote_holders: set[int]
) -> None:
    if require_vote(Reviewer(actor), checkpoint).on_behalf_of:
        raise Problem(403, "A stand-in cannot pass a card on. An admin can reassign it.")
    if groups or len(people) != 1 or actor.id in people:
        raise Problem(422, "Choose one other person to answer in your place.")
    if people & vote_holders:
        raise Problem(422, "That person can answer this card already, and counts only once. Choose another.")
    checkpoint.people.add(*people)
    checkpoint.released.remove(*people)
    checkpoint.released.add(actor)
