"""Drafting stores nothing but its audit record."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from threading import BoundedSemaphore

from django.db import transaction

from flowstudio.agents.drafting.proposing import Drafter
from flowstudio.agents.providers.kinds import MODEL_KINDS
from flowstudio.audit.actions import record
from flowstudio.connections import opening
from flowstudio.connections.kinds import OpenConnection
from flowstudio.language.failures import StepError
from flowstudio.language.faults import Fault
from flowstudio.language.values import JsonObject
from flowstudio.web.bodies import ExactNumber, Reply
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

MAX_AT_ONCE = 4  # in one process: each holds one of the threads that serve requests

_slots = BoundedSemaphore(MAX_AT_ONCE)


class FlowProposal(Reply):
    definition: JsonObject
    faults: list[Fault]
    model_calls: int
    cost_minor_units: ExactNumber
    price_known: bool


def draft_flow(
    description: str, current: JsonObject | None, connection: str, model: str, *, actor: User
) -> FlowProposal:
    flow_id = current["id"] if current else None
    with model_request_slot():
        drafter = Drafter(_open_connection(actor.workspace_id, connection, flow_id), model, current)
        proposed = None
        try:
            proposed = drafter.propose(description)
        except StepError as error:
            raise Problem(502 if error.kind == "provider" else 422, error.message) from None
        finally:
            cost = sum((usage.cost for usage in drafter.spent), Decimal(0))
            price_known = all(usage.price_known for usage in drafter.spent)
            details = {
                "description": drafter.connection.scrub(description),
                "connection": connection,
                "model": model,
                "modelCalls": len(drafter.spent),
                "costMinorUnits": cost,
                "priceKnown": price_known,
                "proposed": proposed is not None,
            }
            with transaction.atomic():
                record(
                    actor.workspace_id,
                    "flow.drafted",
                    flow_id or "",
                    actor=actor,
                    flow_id=flow_id,
                    details=details,
                )
    return FlowProposal(
        definition=proposed.definition,
        faults=proposed.faults,
        model_calls=len(drafter.spent),
        cost_minor_units=cost,
        price_known=price_known,
    )


@contextmanager
def model_request_slot() -> Iterator[None]:
    """For a request that waits on a model server."""
    if not _slots.acquire(blocking=False):
        raise Problem(429, "Too many people are waiting for a model just now. Try again in a minute.")
    try:
        yield
    finally:
        _slots.release()


def _open_connection(workspace_id: int, name: str, flow_id: str | None) -> OpenConnection:
    row = opening.find(workspace_id, name)
    if row is None:
        raise Problem(422, opening.absence(name))
    if row.agents is not None:
        raise Problem(422, f"The connection “{name}” is kept for certain agents. Choose another.")
    if reason := opening.refusal(row, kinds=MODEL_KINDS, flow_id=flow_id):
        raise Problem(422, reason)
    try:
        return opening.open_row(row)
    except StepError as error:
        raise Problem(422, error.message) from None
