"""Picking a register's values, and saving views of it."""

from uuid import UUID

from django.db.models import Q, QuerySet

from flowstudio.database.transactions import writing
from flowstudio.flows.access import may_on, require_all_runs
from flowstudio.flows.actions import audit_flow
from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Flow
from flowstudio.language import codec
from flowstudio.language.paths import Path, format_path
from flowstudio.language.values import JsonObject
from flowstudio.register.entries import with_contents
from flowstudio.register.indexing import lock_register, picks_of, register_of, start_over
from flowstudio.register.limits import MAX_VIEWS
from flowstudio.register.models import SavedView
from flowstudio.register.sources import Source, offers_of
from flowstudio.runs.lookup import inside_runs
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.models import User

_SAMPLED_RUNS = 10


def path_of(source: Source) -> str:
    return format_path(Path(source.keys))


def offers(flow: Flow, person: User) -> dict[str, Source]:
    """By path: what the published version's steps give, and what is picked already."""
    found: list[Source] = []
    if flow.published_id:
        runs = inside_runs(person).filter(flow=flow, erased_at=None).order_by("-started_at")
        sample: JsonObject = {}
        for sampled in (runs.filter(status="completed"), runs):
            for run in with_contents(sampled[:_SAMPLED_RUNS], state=True):
                sample = codec.loads(vars(run)["state"])["values"] | sample
        found = offers_of(flow.workspace_id, stored(flow.published_id).definition, sample)
    by_path = {path_of(source): source for source in found}
    kept = {path_of(pick): pick for pick in picks_of(register_of(flow))}
    return by_path | {path: pick for path, pick in kept.items() if path not in by_path}


def pick_values(flow: Flow, paths: list[str], *, actor: User) -> None:
    """Earlier requests get the columns too."""
    require_all_runs(actor, flow)
    offered = offers(flow, actor)
    if unknown := [path for path in paths if path not in offered]:
        raise Problem(422, f"No step of the published version gives the value “{unknown[0][:200]}”.")
    picks = [offered[path] for path in dict.fromkeys(paths)]
    with writing():
        register = lock_register(flow)
        if (before := picks_of(register)) != picks:
            register.picks = [pick.model_dump() for pick in picks]
            start_over(register)
            labels = {"from": [pick.label for pick in before], "to": [pick.label for pick in picks]}
            audit_flow(flow, "register-changed", {"values": labels}, actor=actor)


def views_of(flow: Flow, person: User) -> QuerySet[SavedView]:
    views = SavedView.objects.filter(Q(owner=person) | Q(shared=True), flow=flow)
    return views.select_related("owner").order_by("name", "id")


def save_view(flow: Flow, name: str, query: JsonObject, *, shared: bool, actor: User) -> SavedView:
    """It takes the place of their view with that name."""
    with writing():
        lock_register(flow)
        if SavedView.objects.filter(flow=flow, owner=actor).exclude(name=name).count() >= MAX_VIEWS:
            raise Problem(422, f"You can save {MAX_VIEWS} views of a register. Remove one first.")
        settings = {"query": query, "shared": shared}
        return SavedView.objects.update_or_create(flow=flow, owner=actor, name=name, defaults=settings)[0]


def remove_view(flow: Flow, view_id: UUID, *, actor: User) -> None:
    """The flow's editors can remove a shared one, which would otherwise outlast whoever saved it."""
    if (view := views_of(flow, actor).filter(id=view_id).first()) is None:
        raise Problem(404, "There is no such view. Someone may have removed it.")
    if view.owner != actor and not may_on(actor, flow, Permission.EDIT_FLOWS):
        raise Problem(403, f"Only {view.owner.name} and the flow's editors may remove this view.")
    with writing():
        view.delete()
