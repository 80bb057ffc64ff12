"""What rules ask about a person: now, or as they stood at a record of the audit log."""

from itertools import takewhile
from typing import Any

from django.db.models import Exists, QuerySet

from flowstudio.audit.search import RecordFilter, find, newest_seq
from flowstudio.database.prepared import prepared
from flowstudio.engine.rules.records import Standing
from flowstudio.language import codec
from flowstudio.language.values import JsonObject
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User


def standing_now(person: User, starter_id: int | None) -> Standing:
    rows = _groups_and_report(person.id, starter_id or 0)
    return Standing(
        logins=tuple(filter(None, (person.name, person.email))),
        groups=tuple(group for group, _ in rows if group is not None),
        is_manager=any(manages for _, manages in rows),
        is_reviewer=may(person, Permission.ANSWER_CARDS),
    )


@prepared
def _groups_and_report(person_id: int, starter_id: int) -> QuerySet[Any, tuple[str | None, bool]]:
    manages = Exists(User.objects.filter(id=starter_id, manager_id=person_id))
    return User.objects.filter(id=person_id).annotate(manages=manages).values_list("groups__name", "manages")


def standing_at(person: User, starter: User | None, seq: int) -> Standing:
    """It undoes each change of the two people that was recorded after `seq`."""
    now = {
        "email": person.email,
        "roles": person.roles,
        "groups": person.group_names,
        "active": person.is_active,
    }
    then = _before_changes(person, now, seq)
    manager = starter and _before_changes(starter, {"manager": starter.manager and starter.manager.name}, seq)
    return Standing(
        logins=tuple(filter(None, (person.name, then["email"]))),
        groups=tuple(then["groups"]),
        is_manager=bool(manager and manager["manager"] == person.name),
        is_reviewer=may(User(roles=then["roles"], is_active=then["active"]), Permission.ANSWER_CARDS),
    )


def _before_changes(person: User, profile: JsonObject, seq: int) -> JsonObject:
    changes = RecordFilter(action="person.changed", target=person.name)
    newest_first = find(
        person.workspace_id, changes, up_to=newest_seq(person.workspace_id), newest_first=True
    )
    for row in takewhile(lambda row: row.seq > seq, newest_first):
        details = codec.loads(row.details)
        profile = profile | {key: details[key]["from"] for key in profile.keys() & details.keys()}
    return profile
