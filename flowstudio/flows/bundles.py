"""The file that carries a flow to another workspace, with the flows that it calls and their tests."""

from typing import Literal

from pydantic import Field

from flowstudio.flows.limits import MAX_FLOWS_PER_IMPORT
from flowstudio.flows.outline import id_of
from flowstudio.flows.saved_tests import NewTest
from flowstudio.language.values import Json, JsonObject, is_number
from flowstudio.web.bodies import Body, parse
from flowstudio.web.problems import Problem

EXPORT_FORMAT: Literal[1] = 1


class BundledFlow(Body):
    definition: JsonObject
    tests: list[NewTest] = Field(default_factory=list)


class Bundle(Body):
    flowstudio_export: Literal[1]
    flows: list[BundledFlow] = Field(min_length=1, max_length=MAX_FLOWS_PER_IMPORT)  # the main one first
    left_out: list[str] = Field(default_factory=list)


def read_bundle(data: Json) -> dict[str, BundledFlow]:
    """The flows of an export, or a bare definition, by id."""
    if not isinstance(data, dict) or not data.keys() & {"flowstudioExport", "steps"}:
        raise Problem(422, "This file is neither a Flowstudio export nor a flow.")
    if "flowstudioExport" not in data:
        return {id_of(data): BundledFlow(definition=data)}
    if is_number(data["flowstudioExport"]) and data["flowstudioExport"] > EXPORT_FORMAT:
        raise Problem(422, "This file is from a newer Flowstudio. Update this one to import it.")
    listed = parse(Bundle, data).flows
    flows = {id_of(one.definition): one for one in listed}
    if len(flows) < len(listed):
        raise Problem(422, "This file holds two flows with the same id.")
    return flows
