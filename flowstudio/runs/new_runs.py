"""What every new run is given, whether it starts a request or continues one."""

import secrets
from typing import Unpack
from uuid import UUID

from flowstudio.engine.core.events import RunOrigin
from flowstudio.installation.address import address
from flowstudio.language.moments import iso
from flowstudio.language.values import JsonObject
from flowstudio.runs.models import Continuation, Run
from flowstudio.runs.runner import OpenRun
from flowstudio.workspaces.models import User


def new_id(now: int) -> UUID:
    """Version 7, so that new rows land together in every index."""
    return UUID(int=now << 80 | 7 << 76 | secrets.randbits(12) << 64 | 2 << 62 | secrets.randbits(62))


def facts_of(row: Run, started_by: JsonObject) -> JsonObject:
    return {
        "id": str(row.id),
        "number": row.number,
        "url": f"{address()}/runs/{row.id}/",
        "startedAt": iso(row.started_at),
        "startedBy": started_by,
    }


def continue_request(old: Run, new: Run, how: Continuation) -> None:
    """Makes `new` the newest run of the request. `old` is locked, and hands over its `uniqueBy` values."""
    new.request_id, new.number = old.request_id, old.number
    old.continued_as, old.continuation = new.id, how
    old.needs_attention = old.holds_values = False
    old.save(update_fields=["continued_as", "continuation", "holds_values"])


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
    about = {"version": flow.version, "title": run.row.title, "number": run.row.number}
    run.audit("run.started", actor=actor, **about, **trigger)
