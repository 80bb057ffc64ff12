"""Says why too few people can answer: for a card that cannot open, and for the editor beforehand."""

from collections.abc import Iterator
from itertools import islice

from flowstudio.checkpoints.roster import Audience, Roster
from flowstudio.engine.core.effects import Card, People
from flowstudio.workspaces.models import User

_MOST_NAMED = 3


def explain_shortage(card: Card, starter: User | None, audience: Audience, roster: Roster) -> str:
    causes = list(islice(_absentees(card.assignees, starter, roster), _MOST_NAMED))
    if barred := audience.addressed & audience.barred:
        names = _listed(roster.names(barred), "and")
        causes.append(f"The flow's rules keep out {names}, for starting the run or for an earlier answer.")
    if audience.waited_for:
        return " ".join([f"{card.quorum} people must agree, but fewer than that may answer.", *causes])
    return " ".join(["Nobody could be asked.", *(causes or ["It is addressed to no reviewer."])])


def _absentees(named: People | None, starter: User | None, roster: Roster) -> Iterator[str]:
    """A sentence for each name that leads to no reviewer."""
    if named is None:
        return
    if named.manager and starter is None:
        yield "It asks the requester's manager, but a trigger started this run."
    elif named.manager and starter:
        manager = User.objects.filter(reports=starter).first()
        if manager is None:
            yield f"{starter.name} has no manager. An admin can name one, under People."
        elif manager.id not in roster.people:
            yield f"{starter.name}'s manager, {manager.name}, {_obstacle(manager)}"
    for login in named.users:
        if roster.find(login) is None:
            people = User.objects.known_as(login.replace("\0", " ")).filter(workspace_id=roster.workspace_id)
            person = people.first()
            yield f"{person.name} {_obstacle(person)}" if person else f"Nobody is called “{login[:200]}”."
    for group in named.groups:
        if not roster.resolve(People([], [group])):
            yield f"The group “{group}” has no reviewer."


def _obstacle(person: User) -> str:
    return "does not have the role Reviewer." if person.is_active else "has been removed."


def _listed(names: list[str], joint: str) -> str:
    *others, last = names[:_MOST_NAMED] + ["others"] * (len(names) > _MOST_NAMED)
    return f"{', '.join(others)} {joint} {last}" if others else last
