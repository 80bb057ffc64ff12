"""What the rule forbids, and who counts as a second person."""

from flowstudio.flows.access import why_not_to_publish
from flowstudio.flows.models import Flow
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, holders, may
from flowstudio.workspaces.models import User


def refuse_lone_publish(person: User) -> None:
    _refuse(person, "you have to ask for their approval")


def refuse_unpublished_run(person: User) -> None:
    _refuse(person, "only what has been published can run")


def refuse_unless_admin(person: User, action: str) -> None:
    """For changes that need no publish, yet would let more be started than a second person approved."""
    if not may(person, Permission.MANAGE_WORKSPACE):
        _refuse(person, f"only an admin may {action}")


def eligible_approvers(flow: Flow, number: int, requester: User) -> list[User]:
    """Those who may publish it, but for whoever asked and whoever saved any of the unpublished versions."""
    # Publishing an old version can release drafts that nobody approved, so their authors are left out too.
    base = max((published for published in flow.ever_published() if published <= number), default=0)
    passed_over = flow.versions.filter(number__gt=base, number__lte=number).values_list("author", flat=True)
    involved = {*unpublished_savers(flow), *filter(None, passed_over)}
    people = holders(flow.workspace_id, Permission.EDIT_FLOWS).exclude(id=requester.id)
    version = flow.versions.defer("text").get(number=number)
    others = people.exclude(name__in=involved).order_by("folded_name")
    return [person for person in others if not why_not_to_publish(person, flow, version)]


def unpublished_savers(flow: Flow) -> list[str]:
    """Those whose work is in the newest version and has never been published. A copy carries them along."""
    published = flow.ever_published()
    drafts = flow.versions.filter(number__gt=max(published, default=0))
    inherited = () if published else flow.copied_from_work_of
    return sorted({*filter(None, drafts.values_list("author", flat=True)), *inherited})


def _refuse(person: User, consequence: str) -> None:
    if person.workspace.second_person_publishes:
        raise Problem(403, f"In this workspace a second person approves each publish, so {consequence}.")
