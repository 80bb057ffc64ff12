"""What the editor asks about a definition that need not be saved."""

from typing import Literal

import msgspec
from django.utils import timezone
from pydantic import Field

from flowstudio.engine import TooLongError
from flowstudio.engine.core.effects import Card, Effect, ToolCall, kind_of
from flowstudio.flows.breakage import compare_versions
from flowstudio.flows.catalog import check_draft, published_catalog, workspace_checks
from flowstudio.flows.connection_use import missing_providers
from flowstudio.flows.dry_runs import DryRuns
from flowstudio.flows.facts import Fact
from flowstudio.language.checker.bounds import Bounds
from flowstudio.language.checker.reach import Reach
from flowstudio.language.diff import Comparison
from flowstudio.language.faults import Fault
from flowstudio.language.flow_schema import flow_schema
from flowstudio.language.moments import to_ms
from flowstudio.language.proof.safeguards import Safeguard, safeguards
from flowstudio.language.values import Json, JsonObject, TooLargeError, measure
from flowstudio.tools.registry import signatures
from flowstudio.web.bodies import Body, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.limits import MAX_JSON_BYTES, MEGABYTE
from flowstudio.web.paging import Page
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User


class Tool(Reply):
    name: str
    title: str
    description: str
    input_schema: JsonObject
    output_schema: JsonObject | None  # null: the result has the type of the input
    pure: bool


class Draft(Body):
    definition: Json


class CheckReport(Reply):
    faults: list[Fault]
    workspace_warnings: list[Fault]  # about its people, triggers and AI providers as they stand
    bounds: Bounds | None
    reach: Reach


class TwoDrafts(Body):
    before: Json
    after: Json


class Walk(Draft):
    input: Json = Field(default_factory=dict)
    outcomes: JsonObject = Field(default_factory=dict)
    expect: JsonObject = Field(default_factory=dict)


class WaitingAt(Reply):
    step: str
    flow_id: str
    kind: Literal["tool", "agent", "team", "when", "checkpoint", "signal", "subflow"]
    input: Json = None
    prompt: str | None = None
    question: str | None = None
    options: list[Json] | None = None
    fields: list[JsonObject] | None = None
    enough: str | None = None
    reads: list[Fact] | None = None
    send_back: bool = False
    outside: dict[str, Json] | None = None  # what the rules of its fields read from the run
    can_time_out: bool


class WalkReport(Reply):
    result: JsonObject
    mismatches: list[str]
    events: list[JsonObject]
    waiting_at: WaitingAt | None


@endpoint("GET", "tools/")
def list_tools(actor: User) -> Page[Tool]:
    require(actor, Permission.READ_FLOWS)
    tools = signatures(actor.workspace_id).values()
    return Page(results=[Tool.of(tool, pure=tool.pure is not None) for tool in tools], next=None)


@endpoint("GET", "flow-schema/", returns=dict)
def get_flow_schema() -> JsonObject:
    """The JSON Schema of a flow's definition."""
    return flow_schema()


@endpoint("POST", "check/")
def check_definition(actor: User, body: Draft) -> CheckReport:
    require(actor, Permission.READ_FLOWS)
    report = check_draft(actor.workspace_id, body.definition)
    warnings = [warning for check in workspace_checks for warning in check(actor, body.definition)]
    warnings += missing_providers(actor.workspace_id, body.definition, published_catalog(actor.workspace_id))
    return CheckReport(
        faults=report.faults,
        workspace_warnings=warnings,
        bounds=report.bounds,
        reach=report.reach,
    )


@endpoint("POST", "safeguards/")
def list_safeguards(actor: User, body: Draft) -> Page[Safeguard]:
    """What guards each call and ending. It costs more than a check, so it is asked for by itself."""
    require(actor, Permission.READ_FLOWS)
    return Page(results=safeguards(body.definition, published_catalog(actor.workspace_id)), next=None)


@endpoint("POST", "compare/")
def compare_drafts(actor: User, body: TwoDrafts) -> Comparison:
    require(actor, Permission.READ_FLOWS)
    return compare_versions(actor.workspace_id, body.before, body.after)


@endpoint("POST", "simulate/")
def simulate_draft(actor: User, body: Walk) -> WalkReport:
    """Touches nothing outside. Called flows run in their published versions."""
    require(actor, Permission.READ_FLOWS)
    try:
        dry_runs = DryRuns(actor, body.definition, now=to_ms(timezone.now()))
        run = dry_runs.run(body.input, body.outcomes, body.expect)
        measure([run.result, run.events], room=MAX_JSON_BYTES, depth=110)
    except TooLongError as error:
        raise Problem(422, str(error)) from None
    except TooLargeError:
        raise Problem(422, f"The test made over {MAX_JSON_BYTES // MEGABYTE} MB of results.") from None
    waiting = _waiting_at(run.waiting_at, body.definition["id"]) if run.waiting_at else None
    return WalkReport(result=run.result, mismatches=run.mismatches, events=run.events, waiting_at=waiting)


def _waiting_at(effect: Effect, top_flow: str) -> WaitingAt:
    asked = msgspec.structs.asdict(effect)
    return WaitingAt.model_validate(
        asked
        | {
            "kind": "tool" if isinstance(effect, ToolCall) else kind_of(effect),
            "flow_id": effect.flow_id or top_flow,
            "reads": effect.reads if isinstance(effect, Card) else None,
            "can_time_out": effect.due_at is not None or "timeout_ms" in asked,
        }
    )
