"""A workspace's own name, time zone, holidays and rules."""

from datetime import UTC
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from django.db import IntegrityError, transaction
from pydantic import AfterValidator, Field

from flowstudio.audit.actions import record
from flowstudio.language.limits import MAX_HOLIDAYS
from flowstudio.language.moments import parse_date
from flowstudio.language.values import JsonObject
from flowstudio.web.bodies import Body, Name
from flowstudio.workspaces.actions import refusal
from flowstudio.workspaces.models import User, Workspace

known_zones = cache(available_timezones)


def _zone(name: str) -> str:
    if name not in known_zones():
        raise ValueError("must be a time zone, such as Europe/Berlin")
    return name


Zone = Annotated[Name, AfterValidator(_zone)]


def _days(days: list[str]) -> list[str]:
    for day in days:
        if not (moment := parse_date(day, UTC)) or moment.date().isoformat() != day:
            raise ValueError(f"must hold only days, such as 2026-12-25, but has “{day[:40]}”")
    return sorted(set(days))


class WorkspaceChange(Body):
    """What is left out stays as it is."""

    name: Name | None = None
    timezone: Zone | None = None
    holidays: Annotated[list[Name], Field(max_length=MAX_HOLIDAYS), AfterValidator(_days)] | None = None
    second_person_publishes: bool | None = None


@transaction.atomic
def create_workspace(name: str, timezone: str, *, actor: User) -> Workspace:
    workspace = Workspace(name=name, timezone=timezone)
    _save(workspace, None)
    for where in (actor.workspace_id, workspace.id):
        record(where, "workspace.created", name, actor=actor)
    return workspace


@transaction.atomic
def change_workspace(change: WorkspaceChange, *, actor: User) -> Workspace:
    workspace = Workspace.objects.select_for_update(no_key=True).get(id=actor.workspace_id)
    details: JsonObject = {}
    wanted = change.model_dump(exclude_none=True)
    for column, value in wanted.items():
        if value != getattr(workspace, column):
            key = WorkspaceChange.model_fields[column].alias or column
            details[key] = {"from": getattr(workspace, column), "to": value}
            setattr(workspace, column, value)
    if details:
        _save(workspace, list(wanted))
        record(workspace.id, "workspace.changed", workspace.name, actor=actor, details=details)
    return workspace


def _save(workspace: Workspace, columns: list[str] | None) -> None:
    try:
        workspace.save(update_fields=columns)
    except IntegrityError:
        raise refusal(409, "name", f"There is already a workspace called “{workspace.name}”.") from None
