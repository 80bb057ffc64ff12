"""Stores whom a card is addressed to. `roster.py` and `reviewer.py` read it."""

from collections.abc import Iterable

from django.db.models import OuterRef, Subquery

from flowstudio.checkpoints.models import Addressee, Checkpoint
from flowstudio.checkpoints.roster import Roster
from flowstudio.database import sql
from flowstudio.engine.core.effects import People
from flowstudio.workspaces.models import User

# What `address` may change on the card itself. Its caller saves them.
ADDRESS_COLUMNS = ("manager_of", "has_terms", "any_role")


def address(checkpoint: Checkpoint, named: People, roster: Roster) -> None:
    """Unknown names are left out. Someone who lacks the role or the group is kept, since they may get it."""
    people, groups = _people(named.users, roster), roster.groups_named(named.groups)
    starter = checkpoint.run.starter_id if named.manager else None
    rows: list[dict[str, int]] = []
    if named.any_role:
        rows += [{"person_id": person} for person in people] + [{"group_id": group} for group in groups]
    else:
        link(checkpoint, "people", "user_id", people)
        link(checkpoint, "groups", "group_id", groups)
    taken = [{"person_id": person} for person in _people(named.from_value, roster)]
    taken += [{"manager_of_id": starter}] if starter else []
    if named.within:
        rows += [row | {"within_id": group} for row in taken for group in roster.groups_named(named.within)]
    elif named.any_role:
        rows += taken
    elif starter:
        checkpoint.manager_of_id = starter
    if rows:
        checkpoint.has_terms = True
        checkpoint.any_role |= named.any_role
        Addressee.objects.bulk_create(
            Addressee(checkpoint=checkpoint, any_role=named.any_role, **row) for row in rows
        )


def keep_present_manager(checkpoint: Checkpoint, roster: Roster) -> None:
    """A closed card stays with the manager who had it, and is never shown to a later one."""
    if checkpoint.manager_of_id is not None:
        manager = roster.resolve(People([], [], manager=True), checkpoint.manager_of_id)
        link(checkpoint, "people", "user_id", manager)
        checkpoint.manager_of_id = None
    if checkpoint.has_terms:
        report = User.objects.filter(id=OuterRef("manager_of")).values("manager")
        checkpoint.addressees.exclude(manager_of=None).update(person=Subquery(report), manager_of=None)


def link(checkpoint: Checkpoint, relation: str, column: str, ids: Iterable[object]) -> None:
    """Like the relation's `add`, at a fraction of its cost."""
    table = f"checkpoints_checkpoint_{relation}"
    statement = f"INSERT INTO {table} (checkpoint_id, {column}) VALUES (%s, %s) ON CONFLICT DO NOTHING"
    sql.execute(statement, *((checkpoint.id, other) for other in ids))


def _people(logins: list[str], roster: Roster) -> set[int]:
    found = (roster.find(login) or roster.find(login, any_role=True) for login in logins)
    return {person for person in found if person is not None}
