import threading
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Literal
from zoneinfo import ZoneInfo

from django.db import DatabaseError, transaction
from django.http import StreamingHttpResponse
from rest_framework.request import Request

from flowstudio.audit.actions import record
from flowstudio.audit.export import as_csv, as_json_lines
from flowstudio.audit.search import RecordFilter, find_any, newest_seq, records_of_run, terms_of
from flowstudio.audit.shapes import AuditEntry, entry_of
from flowstudio.audit.verification import AlteredError, verify
from flowstudio.audit.wording import LABELS
from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Flow, Publication
from flowstudio.flows.outline import Ref, uses_of
from flowstudio.language.moments import parse_date, to_ms
from flowstudio.web.bodies import Query, Reply, Search
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, next_url, paginate, read_cursor
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

_MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}
_verifying = threading.Semaphore(2)  # each holds one of the server's threads for as long as it reads


class AuditFilters(Query):
    """`since` and `until` are included; a bare date is in the workspace's time zone."""

    q: Search | None = None
    actor: str | None = None
    action: str | None = None
    flow: str | None = None
    called: bool | None = None  # with `flow`: also the flows, agents and teams that it has ever called
    run: str | None = None
    since: str | None = None
    until: str | None = None


class AuditQuery(AuditFilters, PageQuery):
    pass


class AuditExportQuery(AuditFilters):
    format: Literal["csv", "jsonl"] = "csv"


class AuditAction(Reply):
    action: str
    label: str


class AuditPerson(Reply):
    name: str
    active: bool


class Verification(Reply):
    intact: bool
    problem: str | None
    checked: dict[str, int]


@endpoint("GET", "audit/")
def list_records(request: Request, actor: User, query: AuditQuery) -> Page[AuditEntry]:
    """Newest first."""
    require(actor, Permission.READ_AUDIT)
    up_to = read_cursor(request, query.cursor) if query.cursor else newest_seq(actor.workspace_id)
    names = flow_names_of(actor)
    found = find_any(actor.workspace_id, _filters(actor, query, names), up_to=up_to, newest_first=True)
    rows = list(islice(found, query.limit + 1))
    next_page = next_url(request, rows.pop().seq) if len(rows) > query.limit else None
    entries = [entry_of(row, row.flow_name_in(names)) for row in rows]
    return Page(results=entries, next=next_page)


@endpoint("GET", "audit/actions/")
def list_actions(actor: User) -> Page[AuditAction]:
    """What the filter `action` can be, in the order of the labels."""
    require(actor, Permission.READ_AUDIT)
    actions = [AuditAction(action=action, label=label) for action, label in LABELS.items()]
    return Page(results=sorted(actions, key=lambda action: action.label), next=None)


@endpoint("GET", "audit/people/")
def list_actors(request: Request, actor: User, query: PageQuery) -> Page[AuditPerson]:
    """Whom the filter `actor` can name: those who were removed too."""
    require(actor, Permission.READ_AUDIT)
    return paginate(request, query, actor.workspace.people.all(), ["folded_name"], _audit_person)


def _audit_person(person: User) -> AuditPerson:
    return AuditPerson(name=person.name, active=person.is_active)


@endpoint(
    "GET",
    "audit/export/",
    responses={(200, media_type): {"type": "string"} for media_type in _MEDIA_TYPES.values()},
)
def export_records(actor: User, query: AuditExportQuery) -> StreamingHttpResponse:
    """Oldest first, up to the record of this export."""
    require(actor, Permission.READ_AUDIT)
    names = flow_names_of(actor)
    criteria = _filters(actor, query, names)
    with transaction.atomic():
        # Not the words searched for: they may be a run's data, and no erasure would find them here.
        details = query.model_dump(exclude_none=True, exclude={"q"}) | {"searched": bool(query.q)}
        entry = record(actor.workspace_id, "audit.exported", "audit", actor=actor, details=details)
    rows = find_any(actor.workspace_id, criteria, up_to=entry.seq, newest_first=False)
    name = f"audit-{datetime.now(actor.workspace.zone):%Y-%m-%d}.{query.format}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    pieces = as_csv(rows, names) if query.format == "csv" else as_json_lines(rows)
    return StreamingHttpResponse(pieces, f"{_MEDIA_TYPES[query.format]}; charset=utf-8", headers=headers)


@endpoint("POST", "audit/verify/")
def verify_history(actor: User) -> Verification:
    require(actor, Permission.READ_AUDIT)
    if not _verifying.acquire(blocking=False):
        raise Problem(429, "The history is being checked already. Try again when that is done.")
    try:
        result = Verification(intact=True, problem=None, checked=verify(actor.workspace))
    except AlteredError as error:
        result = Verification(intact=False, problem=str(error), checked={})
    finally:
        _verifying.release()
    # A chain can be too damaged to take another record. The finding matters more.
    with suppress(DatabaseError), transaction.atomic():
        details = result.model_dump(exclude_none=True)
        record(actor.workspace_id, "audit.verified", "audit", actor=actor, details=details)
    return result


def flow_names_of(actor: User) -> dict[str, str]:
    return dict(Flow.objects.filter(workspace_id=actor.workspace_id).values_list("key", "newest__name"))


def _filters(actor: User, query: AuditFilters, flow_names: dict[str, str]) -> list[RecordFilter]:
    zone, run_id, text = actor.workspace.zone, query.run, (query.q or "").strip()
    if not run_id and text and any(records_of_run(actor.workspace_id, text.lower())):
        run_id, text = text.lower(), ""  # a run's id, pasted into the search box
    criteria = RecordFilter(
        actor=query.actor,
        action=query.action,
        flow_id=query.flow,
        run_id=run_id,
        since=read_moment(query.since, zone, time_of_day="00:00"),
        until=read_moment(query.until, zone, time_of_day="23:59:59.999"),
        terms=terms_of(text, flow_names),
    )
    filters = [criteria]
    for kind, key in _ever_called(actor.workspace_id, query.flow) if query.flow and query.called else ():
        if kind == "flow":
            filters.append(replace(criteria, flow_id=key))
        elif (action := query.action or "flow.*").startswith("flow."):
            filters.append(
                replace(criteria, flow_id=None, target=key, action=action.replace("flow", kind, 1))
            )
    return filters


def _ever_called(workspace_id: int, flow_id: str) -> set[Ref]:
    """All that any published version of the flow names, and so on down."""
    top = Ref("flow", flow_id)
    found, pending = {top}, [top]
    while pending:
        kind, key = pending.pop()
        published = Publication.objects.filter(
            version__flow__workspace_id=workspace_id, version__flow__kind=kind, version__flow__key=key
        )
        for version_id in set(published.values_list("version", flat=True)):
            new = uses_of(stored(version_id).definition) - found
            found |= new
            pending += new
    return found - {top}


def read_moment(text: str | None, zone: ZoneInfo, *, time_of_day: str) -> int | None:
    if text is None:
        return None
    moment = parse_date(f"{text}T{time_of_day}", zone) or parse_date(text, zone)
    if moment is None:
        raise Problem(422, f"“{text}” is not a date. Write it as 2026-03-31 or 2026-03-31T14:30:00Z.")
    return to_ms(moment)
