"""Finds a register, and its entries, as one person may see them."""

from django.db.models import QuerySet

from flowstudio.engine.core.storage import load_head
from flowstudio.files.models import File
from flowstudio.flows.access import closed_flows, is_bound, is_viewer, may_on, viewed_flows
from flowstudio.flows.lookup import find_flow
from flowstudio.flows.models import Flow
from flowstudio.language import codec
from flowstudio.register.entries import with_contents
from flowstudio.register.models import Entry
from flowstudio.runs.lookup import seen_by
from flowstudio.runs.models import Run
from flowstudio.runs.sent_input import sent_input
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.models import User


def find_registered_flow(person: User, key: str) -> Flow:
    flow = find_flow(person, key, Permission.START_FLOWS)
    if not (may_on(person, flow, Permission.READ_RUNS) or is_viewer(person, flow.id)):
        raise Problem(
            403, f"You may not see this flow's register. Its owner, {flow.owner.name}, chooses who may."
        )
    return flow


def visible_entries(person: User, flow: Flow) -> QuerySet[Entry]:
    """For someone who may see the register. A run that calls a flow which is closed to them is left out."""
    entries = Entry.objects.filter(flow=flow)
    closed = closed_flows(person.id).filter(workspace_id=flow.workspace_id)
    if is_bound(person, Permission.READ_RUNS) and not is_viewer(person, flow.id) and closed.exists():
        return entries.filter(seen_by(person))
    return entries


def may_open_as_a_viewer(person: User, file: File) -> bool:
    """A viewer opens the files that were sent, that a result names and that the register shows."""
    runs = Run.objects.filter(files__file=file, flow__in=viewed_flows(person.id))
    for run in with_contents(runs, state=False):
        in_register = Entry.objects.filter(flow_id=run.flow_id, number=run.number).values_list("values")
        ending = load_head(run.head).ending
        result = [ending.output, ending.message] if ending else None
        if str(file.id) in codec.dumps([sent_input(run), result, *in_register]):
            return True
    return False
