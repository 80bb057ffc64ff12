"""The file that carries a flow to another workspace, with the flows, agents and teams that it uses."""

from typing import Annotated, Literal

from pydantic import Field

from flowstudio.flows.limits import MAX_FLOWS_PER_IMPORT
from flowstudio.flows.models import StartLimit
from flowstudio.flows.outline import Ref, id_of
from flowstudio.flows.saved_tests import NewTest
from flowstudio.language.values import Json, JsonObject, is_number
from flowstudio.web.bodies import Body, parse
from flowstudio.web.problems import Problem
from flowstudio.workspaces.profiles import Groups

EXPORT_FORMAT: Literal[1] = 1


class BundledFlow(Body):
    definition: JsonObject
    tests: list[NewTest] = Field(default_factory=list)
    start_limit: Annotated[StartLimit, Field(strict=False)] | None = None  # None: the file does not say
    start_groups: Groups = Field(default_factory=list)
    editor_groups: Groups = Field(default_factory=list, exclude_if=lambda groups: not groups)


class Bundle(Body):
    flowstudio_export: Literal[1]
    flows: list[BundledFlow] = Field(min_length=1, max_length=MAX_FLOWS_PER_IMPORT)  # the main one first
    agents: list[JsonObject] = Field(default_factory=list, max_length=MAX_FLOWS_PER_IMPORT)
    teams: list[JsonObject] = Field(default_factory=list, max_length=MAX_FLOWS_PER_IMPORT)
    left_out: list[str] = Field(default_factory=list)


def read_bundle(data: Json) -> dict[Ref, BundledFlow]:
    """All that an export holds, the main flow first; or a bare definition."""
    if not isinstance(data, dict) or not data.keys() & {"flowstudioExport", "steps"}:
        raise Problem(422, "This file is neither a Flowstudio export nor a flow.")
    if "flowstudioExport" not in data:
        return {Ref("flow", id_of(data)): BundledFlow(definition=data)}
    if is_number(data["flowstudioExport"]) and data["flowstudioExport"] > EXPORT_FORMAT:
        raise Problem(422, "This file is from a newer Flowstudio. Update this one to import it.")
    return contents_of(parse(Bundle, data))


def contents_of(bundle: Bundle) -> dict[Ref, BundledFlow]:
    agents, teams = (
        [BundledFlow(definition=definition) for definition in definitions]
        for definitions in (bundle.agents, bundle.teams)
    )
    found = {}
    for kind, listed in (("flow", bundle.flows), ("agent", agents), ("team", teams)):
        for bundled in listed:
            if (ref := Ref(kind, id_of(bundled.definition, kind))) in found:
                raise Problem(422, f"This file holds two {kind}s with the same id.")
            found[ref] = bundled
    return found
