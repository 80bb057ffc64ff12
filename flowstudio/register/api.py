from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import FileResponse
from rest_framework.request import Request

from flowstudio.database.transactions import writing
from flowstudio.files.tables.download import SPREADSHEET, spreadsheet_download
from flowstudio.flows.actions import audit_flow
from flowstudio.flows.catalog import stored
from flowstudio.flows.lookup import find_flow
from flowstudio.flows.models import Flow
from flowstudio.language.moments import iso
from flowstudio.register import actions, shapes
from flowstudio.register.columns import Column, Columns
from flowstudio.register.exporting import headings_of, rows_of
from flowstudio.register.indexing import catch_up, picks_of, register_of
from flowstudio.register.limits import MAX_GROUPS
from flowstudio.register.lookup import find_registered_flow, visible_entries
from flowstudio.register.models import Entry, SavedView
from flowstudio.register.querying import Order, add_up, groups_of, matching
from flowstudio.runs.models import Run
from flowstudio.runs.views import summaries
from flowstudio.text.search import holding
from flowstudio.web.bodies import parse
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, next_url, read_cursor
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.models import User


@endpoint("GET", "flows/<str:id>/register/")
def get_register(request: Request, actor: User, id: str, query: shapes.RegisterQuery) -> shapes.RegisterPage:
    """One row a request, the newest first. `filter` is a JSON list of `{column, operator, value}`."""
    columns, entries = _selected(actor, find_registered_flow(actor, id), query)
    order, rest = Order(columns, query.sort), entries
    if query.cursor:
        rest = entries.filter(order.after(*read_cursor(request, query.cursor, [query.sort])))
    positions = order.positions(rest, query.limit + 1)
    shown = positions[: query.limit]
    count, erased, totals = add_up(columns, entries)
    return shapes.RegisterPage(
        results=_rows(actor, columns, order.applied_to(entries.filter(number__in=[n for _, n in shown]))),
        next=next_url(request, shown[-1], [query.sort]) if len(positions) > len(shown) else None,
        totals=totals,
        count=count,
        erased=erased,
        columns=list(map(_column, columns)),
    )


@endpoint("GET", "flows/<str:id>/register/groups/")
def get_groups(actor: User, id: str, query: shapes.GroupsQuery) -> shapes.RegisterGroups:
    """The count and the totals for each value of one column, or for each period of a date."""
    columns, entries = _selected(actor, find_registered_flow(actor, id), query)
    groups = groups_of(columns, entries, columns[query.group_by], query.period)
    results = [shapes.RegisterGroup.of(group, count=group.requests) for group in groups[:MAX_GROUPS]]
    return shapes.RegisterGroups(results=results, more=len(groups) > MAX_GROUPS)


@endpoint("GET", "flows/<str:id>/register/export/", responses=SPREADSHEET)
def export_register(actor: User, id: str, query: shapes.ExportQuery) -> FileResponse:
    """All that match. `hide` is a JSON list of the keys of columns to leave out."""
    flow = find_registered_flow(actor, id)
    columns, entries = _selected(actor, flow, query)
    shown = [column for column in columns if column.key not in query.hide]
    rows = rows_of(actor, shown, Order(columns, query.sort).applied_to(entries))
    name = stored(flow.published_id or flow.newest_id).version.name
    today = datetime.now(actor.workspace.zone).date()
    # Not the filters: they may hold a request's data, and no erasure would find it here.
    details = {"format": query.format, "requests": entries.count()}
    with writing():
        audit_flow(flow, "register-exported", details, actor=actor)
    return spreadsheet_download(f"{name} {today}", query.format, headings_of(shown), rows)


@endpoint("GET", "flows/<str:id>/register/values/")
def get_values(actor: User, id: str) -> shapes.RegisterValues:
    """The values of steps that the register shows, and those that it could."""
    return _values(find_flow(actor, id, Permission.EDIT_FLOWS), actor)


@endpoint("PATCH", "flows/<str:id>/register/values/")
def pick_values(actor: User, id: str, body: shapes.ValueChoice) -> shapes.RegisterValues:
    flow = find_flow(actor, id, Permission.EDIT_FLOWS)
    actions.pick_values(flow, body.picked, actor=actor)
    return _values(flow, actor)


@endpoint("GET", "flows/<str:id>/register/views/")
def list_views(actor: User, id: str) -> Page[shapes.RegisterView]:
    """The caller's own and the shared ones, on one page."""
    views = actions.views_of(find_registered_flow(actor, id), actor)
    return Page(results=list(map(_view, views)), next=None)


@endpoint("POST", "flows/<str:id>/register/views/", 201)
def save_view(actor: User, id: str, body: shapes.NewView) -> shapes.RegisterView:
    """It replaces the caller's view of that name."""
    flow, query = find_registered_flow(actor, id), parse(shapes.ViewQuery, body.query)
    columns, _ = _selected(actor, flow, query)
    Order(columns, query.sort)  # which refuses a column that is not there
    given = {str(key): text for key, text in body.query.items()}
    return _view(actions.save_view(flow, body.name, given, shared=body.shared, actor=actor))


@endpoint("DELETE", "flows/<str:id>/register/views/<uuid:saved>/", 204)
def remove_view(actor: User, id: str, saved: UUID) -> None:
    actions.remove_view(find_registered_flow(actor, id), saved, actor=actor)


def _selected(person: User, flow: Flow, query: shapes.Selection) -> tuple[Columns, QuerySet[Entry]]:
    columns = Columns(flow, catch_up(flow))
    filters = (matching(columns, wanted) for wanted in query.filter)
    entries = visible_entries(person, flow).filter(_found(person, query.q), *filters)
    return columns, entries.filter(status=query.status) if query.status else entries


def _found(person: User, search: str) -> Q:
    """A requester is shown by their full name, which can change, so no entry holds it."""
    found = holding(search, "folded_words")
    named = person.workspace.people.filter(full_name__icontains=search)
    return found | Q(starter__in=named) if found else found


def _rows(person: User, columns: Columns, page: QuerySet[Entry]) -> list[shapes.RegisterRow]:
    entries = list(page.select_related("run").defer("numbers", "texts"))
    runs = [entry.run for entry in entries]
    sent = dict(Run.objects.filter(id__in=[run.request_id for run in runs]).values_list("id", "started_at"))
    return [
        shapes.RegisterRow.of(
            entry,
            status=shown.status,
            values=columns.values_of(entry),
            title=shown.title,
            sent_at=iso(sent[entry.run.request_id]),
            ended_at=shown.finished_at,
            sent_back=shown.sent_back,
            waiting_for=shown.waiting_for,
        )
        for entry, shown in zip(entries, summaries(person, runs), strict=True)
    ]


def _column(column: Column) -> shapes.RegisterColumn:
    options = column.source.options if column.source else ()
    return shapes.RegisterColumn.of(column, options=options, built_in=column.source is None)


def _values(flow: Flow, person: User) -> shapes.RegisterValues:
    offered = actions.offers(flow, person).items()
    return shapes.RegisterValues(
        picked=list(map(actions.path_of, picks_of(register_of(flow)))),
        offered=[shapes.OfferedValue(path=path, label=source.label) for path, source in offered],
    )


def _view(view: SavedView) -> shapes.RegisterView:
    return shapes.RegisterView.of(view, owner=view.owner.name)
