"""Lets a view's reply wait for its run. `live/waiting.py` does the waiting, so that it takes no thread."""

from collections.abc import Callable
from typing import NamedTuple
from uuid import UUID

from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response

from flowstudio.runs.models import Run

MAX_WAIT_SECONDS = 300
SCOPE_KEY = "flowstudio.held_reply"


class HeldReply(NamedTuple):
    run_id: UUID
    seconds: float
    build_body: Callable[[], BaseModel]  # called on a thread once the waiting is over; it may raise Problem


def must_wait(request: Request, run: Run, seconds: float) -> bool:
    """Only `flowstudio serve` can wait. Under Django's own handlers the reply goes at once."""
    return bool(seconds) and run.status == "running" and "asgi.scope" in request.META


def hold_reply(request: Request, run: Run, seconds: float, build_body: Callable[[], BaseModel]) -> Response:
    """The response's status and headers are sent later, with that body."""
    request.META["asgi.scope"][SCOPE_KEY] = HeldReply(run.id, min(seconds, MAX_WAIT_SECONDS), build_body)
    return Response(None, 201)
