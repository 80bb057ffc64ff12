from typing import Literal, Self
from uuid import UUID

from pydantic import model_validator
from rest_framework.request import Request

from flowstudio.agents.actions import send_message
from flowstudio.agents.transcripts import Transcripts, transcripts_of
from flowstudio.engine.agents.agent_state import ModelChoice
from flowstudio.language.agents import Effort, ServiceTier
from flowstudio.runs.lookup import find_run
from flowstudio.web.bodies import Body, Name, Query, Text
from flowstudio.web.endpoints import IDEMPOTENCY_KEY, endpoint
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.models import User


class ModelChange(Body):
    connection: Name | None = None
    model: Name | None = None
    effort: Effort | None = None
    service_tier: ServiceTier | None = None

    @model_validator(mode="after")
    def _names_a_model_there(self) -> Self:
        if self.connection and not self.model:
            raise ValueError("must name a model of that connection too")
        return self


class NewAgentMessage(Body):
    step: Text
    mode: Literal["steer", "follow-up", "stop"]
    text: Text | None = None
    model: Name | ModelChange | None = None
    transcript: int | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.mode != "stop" and not (self.text or "").strip():
            raise ValueError("needs a “text” for the agent")
        return self


class TranscriptsQuery(Query):
    step: Text | None = None


@endpoint("POST", "runs/<uuid:id>/messages/", 202, parameters=[IDEMPOTENCY_KEY])
def post_message(request: Request, actor: User, id: UUID, body: NewAgentMessage) -> None:
    """Steers, follows up or stops the agent at work in that step. 409 if there is none."""
    change = ModelChange(model=body.model) if isinstance(body.model, str) else body.model
    send_message(
        find_run(actor, id, Permission.MANAGE_RUNS).id,
        body.step,
        body.mode,
        body.text or "",
        actor=actor,
        model=ModelChoice(**dict(change)) if change else None,
        transcript=body.transcript,
        idempotency_key=request.headers.get("Idempotency-Key"),
    )


@endpoint("GET", "runs/<uuid:id>/transcripts/")
def list_transcripts(actor: User, id: UUID, query: TranscriptsQuery) -> Transcripts:
    return transcripts_of(find_run(actor, id, Permission.READ_RUNS), query.step)
