"""The file that carries a flow to another workspace, with all that it uses."""

from collections.abc import Collection
from typing import Annotated, Literal, Protocol

from pydantic import Field

from flowstudio.flows.limits import MAX_FLOWS_PER_IMPORT
from flowstudio.flows.models import StartLimit
from flowstudio.flows.outline import Ref, id_of
from flowstudio.flows.saved_tests import NewTest
from flowstudio.language.values import Json, JsonObject, is_number
from flowstudio.web.bodies import Body, parse
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User
from flowstudio.workspaces.profiles import Groups

EXPORT_FORMAT: Literal[1] = 1


class TableStore(Protocol):
    def export(self, workspace_id: int, ids: Collection[str]) -> list[JsonObject]:
        """The definitions of those that are there."""

    def add(self, definitions: list[JsonObject], *, actor: User) -> dict[str, str]:
        """Makes the tables that are not there yet, and gives the new id of each whose own was taken."""


table_stores: list[TableStore] = []  # added by the app `tables`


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
    tables: list[JsonObject] = Field(default_factory=list, max_length=MAX_FLOWS_PER_IMPORT)  # without rows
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


def tables_in(data: Json) -> list[JsonObject]:
    """Of a file that `read_bundle` has accepted."""
    return list(data.get("tables", [])) if "flowstudioExport" in data else []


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
