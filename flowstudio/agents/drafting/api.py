"""What an author asks of a model connection outside any run."""

import asyncio
from typing import Annotated

from django.http import Http404
from pydantic import StringConstraints

from flowstudio.agents.drafting import actions
from flowstudio.agents.providers.kinds import MODEL_KINDS
from flowstudio.connections import opening
from flowstudio.flows.outline import is_id
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.values import JsonObject
from flowstudio.web.bodies import Body, Name, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

MAX_DESCRIPTION_LENGTH = 20_000
MAX_FLOW_LENGTH = 200_000  # characters of JSON: the model must write all of it again


class ProposalRequest(Body):
    description: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_DESCRIPTION_LENGTH)
    ]
    connection: Name
    model: Name
    definition: JsonObject | None = None


class OfferedModels(Reply):
    names: list[str]


@endpoint("POST", "flow-proposals/")
def create_proposal(actor: User, body: ProposalRequest) -> actions.FlowProposal:
    """A flow that a model proposes, anew or as a change to `definition`. Nothing is saved."""
    require(actor, Permission.EDIT_FLOWS)
    if body.definition is not None and not is_id(body.definition.get("id")):
        raise Problem(422, "The flow to change needs an id.")
    if len(codec.dumps(body.definition)) > MAX_FLOW_LENGTH:
        raise Problem(422, "This flow is too large for a model to rewrite. Change it by hand.")
    return actions.draft_flow(body.description, body.definition, body.connection, body.model, actor=actor)


@endpoint("GET", "connections/<str:name>/models/")
def list_offered_models(actor: User, name: str) -> OfferedModels:
    """The models that its server lists. It may have others."""
    from flowstudio.agents.providers.listing import list_models

    require(actor, Permission.EDIT_FLOWS)
    row = opening.find(actor.workspace_id, name)
    if row is None or row.kind not in MODEL_KINDS:
        raise Http404
    try:
        with actions.model_request_slot():
            return OfferedModels(names=asyncio.run(list_models(opening.open_row(row))))
    except StepError as error:
        raise Problem(502, error.message) from None
