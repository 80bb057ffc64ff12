"""Approval rules, for the admin who builds one and the auditor who prints them all."""

from itertools import islice
from typing import Literal

from flowstudio.audit.rows import Row
from flowstudio.audit.search import RecordFilter, find_any, newest_seq
from flowstudio.connections.rule_book import as_stored, current_book
from flowstudio.engine.rules.records import RuleKept
from flowstudio.flows.held_flows import flows_held_to
from flowstudio.language import codec
from flowstudio.language.moments import iso
from flowstudio.language.rules import Target
from flowstudio.language.values import JsonObject
from flowstudio.oversight.audit_api import flow_names_of, read_moment
from flowstudio.oversight.rule_parts import CallPart, parts_of_calls
from flowstudio.runs.rule_check import CALL_APPROVED, CALL_REFUSED
from flowstudio.web.bodies import Name, Query, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

MAX_LISTED_CALLS = 5_000


class PartsQuery(Query):
    connection: Name | None = None
    table: Name | None = None


class Period(Query):
    """Both ends are included; a bare date is in the workspace's time zone."""

    since: str | None = None
    until: str | None = None


class HeldFlow(Reply):
    id: str
    name: str
    version: int
    problems: list[str]  # none if it keeps the rules


class RuledTarget(Reply):
    kind: Literal["connection", "table"]
    name: str  # a table's id
    title: str
    rules: list[JsonObject]
    flows: list[HeldFlow]


class RuledCall(Reply):
    seq: int  # of its audit record
    at: str
    approved: bool  # otherwise it was stopped
    run_id: str
    run_title: str | None
    flow_name: str
    label: str | None
    rules: list[RuleKept]
    reason: str | None  # why it was stopped
    erased: bool


class RulesReport(Reply):
    targets: list[RuledTarget]
    calls: list[RuledCall]  # newest first
    has_more: bool


@endpoint("GET", "rules/")
def report_on_rules(actor: User, query: Period) -> RulesReport:
    """Every rule, the published flows that are held to it, and the calls under a rule in the period."""
    require(actor, Permission.READ_AUDIT)
    workspace_id, zone, names = actor.workspace_id, actor.workspace.zone, flow_names_of(actor)
    since = read_moment(query.since, zone, time_of_day="00:00")
    until = read_moment(query.until, zone, time_of_day="23:59:59.999")
    filters = [
        RecordFilter(action=action, since=since, until=until) for action in (CALL_APPROVED, CALL_REFUSED)
    ]
    found = find_any(workspace_id, filters, up_to=newest_seq(workspace_id), newest_first=True)
    rows, book = list(islice(found, MAX_LISTED_CALLS + 1)), current_book(workspace_id)
    return RulesReport(
        targets=[
            RuledTarget(
                **target._asdict(),
                title=book.title_of(target),
                rules=as_stored(rules),
                flows=_flows(workspace_id, target),
            )
            for target, rules in book.rules.items()
        ],
        calls=[_call(row, row.flow_name_in(names) or "") for row in rows[:MAX_LISTED_CALLS]],
        has_more=len(rows) > MAX_LISTED_CALLS,
    )


@endpoint("GET", "rules/parts/")
def list_call_parts(actor: User, query: PartsQuery) -> Page[CallPart]:
    """What a rule of this connection or table can look at."""
    require(actor, Permission.MANAGE_CONNECTIONS)
    if bool(query.connection) == bool(query.table):
        raise Problem(422, "Name either a connection or a table.")
    target = Target("table", query.table) if query.table else Target("connection", query.connection or "")
    return Page(results=parts_of_calls(actor.workspace_id, target), next=None)


def _flows(workspace_id: int, target: Target) -> list[HeldFlow]:
    return [
        HeldFlow(id=flow.key, name=version.name, version=version.number, problems=problems)
        for flow, version, problems in flows_held_to(workspace_id, target)
    ]


def _call(row: Row, flow_name: str) -> RuledCall:
    details = codec.loads(row.details)
    return RuledCall(
        seq=row.seq,
        at=iso(row.at),
        approved=row.action == CALL_APPROVED,
        run_id=row.run_id or "",
        run_title=details.get("title"),
        flow_name=flow_name,
        label=details.get("label"),
        rules=details.get("rules", []),
        reason=details.get("reason"),
        erased=row.erased,
    )
