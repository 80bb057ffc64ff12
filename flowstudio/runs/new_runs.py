"""What a start and a retry both give a new run."""

import secrets
from typing import Unpack
from uuid import UUID

from flowstudio.engine.core.events import RunOrigin
from flowstudio.installation.address import address
from flowstudio.language.moments import iso
from flowstudio.language.values import JsonObject
from flowstudio.runs.models import Run
from flowstudio.runs.runner import OpenRun
from flowstudio.workspaces.models import User


def new_id(now: int) -> UUID:
    """Version 7, so that new rows land together in every index."""
    return UUID(int=now << 80 | 7 << 76 | secrets.randbits(12) << 64 | 2 << 62 | secrets.randbits(62))


def facts_of(row: Run, started_by: JsonObject) -> JsonObject:
    url = f"{address()}/runs/{row.id}/"
    return {"id": str(row.id), "url": url, "startedAt": iso(row.started_at), "startedBy": started_by}


def emit_start(run: OpenRun, values: JsonObject, *, actor: User | str, **details: Unpack[RunOrigin]) -> None:
    flow, by = run.flow.definition, actor if isinstance(actor, str) else actor.name
    run.emit(
        {
            "type": "run-started",
            "input": values,
            "by": by,
            "flowId": flow.id,
            "flowVersion": flow.version,
            **details,
        }
    )
    trigger = {"trigger": details["trigger"]} if "trigger" in details else {}
    run.audit("run.started", actor=actor, version=flow.version, title=run.row.title, **trigger)
