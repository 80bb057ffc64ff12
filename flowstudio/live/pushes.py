"""Pushes and their groups. A push only says what to read again, so a lost one loses nothing."""

from typing import Any
from uuid import UUID

Push = dict[str, Any]
RUN, INBOX = "run.", "inbox."


def run_group(run_id: UUID) -> str:
    return f"{RUN}{run_id.hex}"


def inbox_group(workspace_id: int) -> str:
    return f"{INBOX}{workspace_id}"


def person_group(person_id: int) -> str:
    return f"person.{person_id}"


def run_push(run_id: UUID, seq: int, status: str) -> Push:
    return {"type": "run.changed", "group": run_group(run_id), "id": run_id.hex, "seq": seq, "status": status}


def card_push(workspace_id: int, card_id: UUID) -> Push:
    return {"type": "card.changed", "group": inbox_group(workspace_id), "id": card_id.hex}
