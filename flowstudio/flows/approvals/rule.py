"""What the rule forbids, and who counts as a second person."""

from flowstudio.flows.models import Flow
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, holders, may
from flowstudio.workspaces.models import User


def refuse_lone_publish(person: User) -> None:
    _refuse(person, "you have to ask for their approval")


def refuse_unpublished_run(person: User) -> None:
    _refuse(person, "only what has been published can run")


def leave_to_admins(person: User, deed: str) -> None:
    """For what would let more run than was approved, without any publish."""
    if not may(person, Permission.MANAGE_WORKSPACE):
        _refuse(person, f"only an admin may {deed}")


def second_people(flow: Flow, number: int, requester: User) -> list[User]:
    """Authors and admins, but for whoever asked and whoever saved any of the unpublished versions."""
    # Going back may bring out versions that were passed over, and so were never shown to anyone else.
    base = max((one for one in flow.ever_published() if one <= number), default=0)
    passed_over = flow.versions.filter(number__gt=base, number__lte=number).values_list("author", flat=True)
    involved = {*unpublished_savers(flow), *filter(None, passed_over)}
    people = holders(flow.workspace_id, Permission.EDIT_FLOWS).exclude(id=requester.id)
    return list(people.exclude(name__in=involved).order_by("folded_name"))


def unpublished_savers(flow: Flow) -> list[str]:
    """Those whose work is in the newest version and has never been published. A copy carries them along."""
    published = flow.ever_published()
    drafts = flow.versions.filter(number__gt=max(published, default=0))
    inherited = () if published else flow.copied_from_work_of
    return sorted({*filter(None, drafts.values_list("author", flat=True)), *inherited})


def _refuse(person: User, consequence: str) -> None:
    if person.workspace.second_person_publishes:
        raise Problem(403, f"In this workspace a second person approves each publish, so {consequence}.")
