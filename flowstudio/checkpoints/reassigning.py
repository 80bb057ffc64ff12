"""Giving a card to other people. Exclusions and used says stay with the card, whoever gets it."""

from collections.abc import Callable
from uuid import UUID

from flowstudio.checkpoints.actions import lock_open_card, put_on_record, require_say
from flowstudio.checkpoints.audience import Reviewer, the_card
from flowstudio.checkpoints.mailing import summon
from flowstudio.checkpoints.models import Checkpoint
from flowstudio.checkpoints.roster import Audience, Roster
from flowstudio.checkpoints.wait_handler import roster_for, show_waiting
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User


def reassign_card(
    card_id: UUID, people: list[str], groups: list[str], *, actor: User, comment: str | None = None
) -> None:
    """An admin replaces everyone who is asked. A reviewer hands their own say to one person."""
    with lock_open_card(_reassignable(actor), card_id) as (run, checkpoint):
        roster = roster_for(run)
        before, instead = roster.audience(checkpoint), {}
        chosen = {_candidate(login, roster, before) for login in people}
        if may(actor, Permission.MANAGE_PEOPLE):
            _replace(checkpoint, chosen, groups, roster)
        else:
            _hand_over(checkpoint, chosen, groups, actor)
            instead = {"insteadOf": actor.name}
        after = roster.audience(checkpoint)
        if not after.waited_for:
            raise Problem(422, "Choose at least one person who may answer this card.")
        if not roster.can_settle(checkpoint, after):
            needed = checkpoint.votes_needed
            raise Problem(422, f"This card needs {needed} more answers, and fewer people would be left.")
        names, groups = roster.names(chosen, most=None), sorted(set(groups))
        checkpoint.notes.create(person=actor, text=comment, reassigned_to=names + groups, at=run.now)
        told = {"people": names, "groups": groups, "comment": comment, **instead}
        put_on_record(run, checkpoint, "reassigned", actor=actor, **told)
        summon(checkpoint, passed_over=before.waited_for)
        show_waiting(run, checkpoint, after.waited_for)


def candidates(actor: User, card_id: UUID) -> list[str]:
    checkpoint, roster = _reassignable(actor)(card_id), Roster(actor.workspace_id)
    return roster.names(roster.people.keys() - roster.audience(checkpoint).barred, most=None)


def _reassignable(actor: User) -> Callable[[UUID], Checkpoint]:
    if may(actor, Permission.MANAGE_PEOPLE):
        return lambda card_id: the_card(
            Checkpoint.objects.filter(workspace_id=actor.workspace_id, id=card_id)
        )
    return Reviewer(actor).card


def _candidate(login: str, roster: Roster, audience: Audience) -> int:
    person = roster.find(login)
    if person is None:
        raise Problem(422, f"No reviewer is called “{login}”.")
    if person in audience.barred:
        name = roster.people[person].name
        raise Problem(422, f"{name} has already had a say on this card, or the flow's rules keep them out.")
    return person


def _replace(checkpoint: Checkpoint, people: set[int], groups: list[str], roster: Roster) -> None:
    for name in groups:
        if not roster.groups_named([name]):
            raise Problem(422, f"No group is called “{name}”.")
    checkpoint.for_everyone = False
    checkpoint.save(update_fields=["for_everyone"])
    checkpoint.people.set(people)
    checkpoint.groups.set(roster.groups_named(groups))
    checkpoint.released.clear()


def _hand_over(checkpoint: Checkpoint, people: set[int], groups: list[str], actor: User) -> None:
    if require_say(Reviewer(actor), checkpoint).on_behalf_of:
        raise Problem(403, "A stand-in cannot pass a card on. An admin can reassign it.")
    if groups or len(people) != 1 or actor.id in people:
        raise Problem(422, "Choose one other person to answer in your place.")
    checkpoint.people.add(*people)
    checkpoint.released.remove(*people)
    checkpoint.released.add(actor)
