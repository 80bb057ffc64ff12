from datetime import datetime

from django.db.models import Q, QuerySet
from rest_framework.request import Request

from flowstudio.flows import actions
from flowstudio.flows.access import closed_flows, group_names, is_bound, viewed_flows
from flowstudio.flows.api.versions import SavedVersion, saved
from flowstudio.flows.catalog import stored
from flowstudio.flows.lookup import find_flow, visible_flows
from flowstudio.flows.models import TRIALS, Flow, StartLimit
from flowstudio.flows.ownership import AccessChange, change_access
from flowstudio.flows.starters import is_within_limit, within_limit
from flowstudio.language.values import Json, JsonObject
from flowstudio.text.search import holding
from flowstudio.web.bodies import Body, Reply, Search, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User


class FlowQuery(PageQuery):
    q: Search = ""
    archived: bool = False


class NewFlow(Body):
    definition: Json
    note: Text | None = None


class FlowChange(Body):
    archived: bool


class FlowSummary(Reply):
    id: str
    name: str
    description: str | None
    owner: str
    newest_version: int
    published_version: int | None
    archived: bool
    updated_at: datetime
    last_run_at: datetime | None
    start_limit: StartLimit
    start_groups: list[str]
    may_start: bool  # whether the limit lets the caller in
    viewer_groups: list[str]
    editor_groups: list[str]
    may_edit: bool
    may_see_requests: bool  # all of them, in its register


class StartForm(Reply):
    name: str
    description: str | None
    input: list[JsonObject] | None


class FlowDetail(FlowSummary):
    form: StartForm | None
    definition: Json  # the newest; null for those who may only start the flow


@endpoint("GET", "flows/", operation_id="flows_list")
def list_flows(request: Request, actor: User, query: FlowQuery) -> Page[FlowSummary]:
    """The last changed first. `q` matches words of the name, the description and the id."""
    require(actor, Permission.START_FLOWS)
    flows = _listed(actor).filter(archived=query.archived)
    if query.archived:
        flows = flows.exclude(TRIALS)
    if not may(actor, Permission.READ_FLOWS):
        viewed = flows.filter(id__in=viewed_flows(actor.id))
        flows = viewed if query.archived else viewed | within_limit(actor, flows)
    flows = flows.filter(holding(query.q, f"{_shown_version(actor)}__folded_words"))
    return paginate(request, query, flows, ["-updated_at", "-id"], lambda flow: _summary(flow, actor))


@endpoint("POST", "flows/", 201)
def create_flow(actor: User, body: NewFlow) -> SavedVersion:
    """Kept even with faults. The flow's id is `definition.id`."""
    require(actor, Permission.EDIT_FLOWS)
    return saved(actions.create_flow(actor, body.definition, body.note or "", actor=actor).newest, actor)


@endpoint("GET", "flows/<str:id>/")
def get_flow(actor: User, id: str) -> FlowDetail:
    return _detail(find_flow(actor, id, Permission.START_FLOWS), actor)


@endpoint("PATCH", "flows/<str:id>/")
def change_flow(actor: User, id: str, body: FlowChange) -> FlowDetail:
    """An archived flow cannot be started. Its runs, and the flows that call it, carry on."""
    flow = find_flow(actor, id, Permission.EDIT_FLOWS)
    actions.set_archived(flow, body.archived, actor=actor)
    return _detail(flow, actor)


@endpoint("PATCH", "flows/<str:id>/access/")
def change_flow_access(actor: User, id: str, body: AccessChange) -> FlowDetail:
    """Who owns the flow, and who may start it, change it and see its requests. For its owner and admins."""
    flow = find_flow(actor, id, Permission.EDIT_FLOWS)
    change_access(flow, body, actor=actor)
    return _detail(flow, actor)


def _listed(person: User) -> QuerySet[Flow]:
    flows = visible_flows(person).select_related("owner", "newest", "published")
    flows = flows.defer("newest__text", "published__text").annotate(
        is_closed=Q(id__in=closed_flows(person.id).values("id")), is_viewed=Q(id__in=viewed_flows(person.id))
    )
    return flows.prefetch_related("start_groups", "viewer_groups", "editor_groups")


def _shown_version(person: User) -> str:
    """A draft's name and description are no more public than the draft."""
    return "newest" if may(person, Permission.READ_FLOWS) else "published"


def _summary(flow: Flow, person: User) -> FlowSummary:
    shown = getattr(flow, _shown_version(person))

    def has(permission: Permission) -> bool:
        return may(person, permission) and not (is_bound(person, permission) and vars(flow)["is_closed"])

    return FlowSummary.of(
        flow,
        id=flow.key,
        name=shown.name,
        description=shown.description or None,
        owner=flow.owner.name,
        newest_version=flow.newest.number,
        published_version=flow.published.number if flow.published else None,
        start_groups=sorted(group.name for group in flow.start_groups.all()),
        may_start=is_within_limit(person, flow),
        may_edit=has(Permission.EDIT_FLOWS),
        may_see_requests=has(Permission.READ_RUNS) or vars(flow)["is_viewed"],
        **group_names(flow),
    )


def _detail(flow: Flow, person: User) -> FlowDetail:
    flow = _listed(person).get(pk=flow.pk)
    form = None
    if flow.published_id and (may(person, Permission.READ_FLOWS) or is_within_limit(person, flow)):
        published = stored(flow.published_id).definition
        form = StartForm(**{key: published.get(key) for key in ("name", "description", "input")})
    definition = stored(flow.newest_id).definition if may(person, Permission.READ_FLOWS) else None
    return FlowDetail(**dict(_summary(flow, person)), form=form, definition=definition)
