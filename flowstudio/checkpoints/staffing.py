"""Says why too few people can answer: for a card that cannot open, and for the editor beforehand."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from django.db.models import Q
from pydantic import ValidationError

from flowstudio.checkpoints.roster import Audience, Roster
from flowstudio.engine.core.effects import Card, People
from flowstudio.language.checker.outline import Node, Outline
from flowstudio.language.checker.wording import listed_in_full
from flowstudio.language.faults import Fault, fault
from flowstudio.language.paths import parse_path
from flowstudio.language.steps import CheckpointStep
from flowstudio.language.values import Json
from flowstudio.workspaces.models import User, fold

_MOST_NAMED = 3
_STARTER = (parse_path("$run.startedBy.name"), parse_path("$run.startedBy.email"))
_ONLY_STARTER = "This asks only the requester, who may not answer, so it would fail every time."
_ALONE = "Only you can answer this, and the requester may not. A run that you start yourself would fail here."


def explain_shortage(
    card: Card, starter: User | None, audience: Audience, roster: Roster, known_causes: list[str]
) -> str:
    causes = [*known_causes, *islice(_absentees(card.assignees, starter, roster), _MOST_NAMED)]
    if barred := audience.addressed & audience.barred:
        names = _listed(roster.names(barred), "and")
        causes.append(f"The flow's rules keep out {names}, for starting the run or for an earlier answer.")
    if audience.waited_for:
        return " ".join([f"{card.quorum} people must agree, but fewer than that may answer.", *causes])
    return " ".join(["Nobody could be asked.", *(causes or ["It is addressed to no reviewer."])])


def _absentees(named: People | None, starter: User | None, roster: Roster) -> Iterator[str]:
    """A sentence for each name that leads to nobody who can answer."""
    if named is None:
        return
    outside = f"is not in the group {_listed([f'“{group}”' for group in named.within], 'or')}."
    if named.manager and starter is None:
        yield "It asks the requester's manager, but a trigger started this run."
    elif named.manager and starter:
        manager = User.objects.filter(reports=starter).first()
        if manager is None:
            yield f"{starter.name} has no manager. An admin can name one, under People."
        elif manager.id not in roster.able(named.any_role):
            yield f"{starter.name}'s manager, {manager.name}, {_obstacle(manager)}"
        elif named.within and manager.id not in roster.members_of(named.within):
            yield f"{starter.name}'s manager, {manager.name}, {outside}"
    for login in named.from_value:
        found = roster.find(login, any_role=named.any_role)
        if found and found not in roster.members_of(named.within):
            yield f"{roster.member(found).name} {outside}"
    for login in named.users + named.from_value:
        if roster.find(login, any_role=named.any_role) is None:
            people = User.objects.known_as(login.replace("\0", " ")).filter(workspace_id=roster.workspace_id)
            person = people.first()
            yield f"{person.name} {_obstacle(person)}" if person else f"Nobody is called “{login[:200]}”."
    for group in named.groups:
        if not roster.resolve(People([], [group], any_role=named.any_role)):
            yield f"The group “{group}” has no {'member' if named.any_role else 'reviewer'}."


def _obstacle(person: User) -> str:
    return "does not have the role Reviewer." if person.is_active else "has been removed."


def _listed(names: list[str], joint: str) -> str:
    return listed_in_full(names[:_MOST_NAMED] + ["others"] * (len(names) > _MOST_NAMED), joint)


def staffing_warnings(author: User, definition: Json) -> Iterator[Fault]:
    """For a flow that is being edited, as the workspace stands."""
    if not (questions := {node.name: (node, step) for node, step in checkpoints_of(definition)}):
        return
    roster = Roster(author.workspace_id)
    for node, step in questions.values():
        path = step.assignees and step.assignees.from_
        able = None if step.escalate else _able(step, roster)  # an escalation brings more people
        if step.exclude_starter and path and parse_path(path) in _STARTER and not _names_anyone(step):
            yield fault("self-approval", f"{node.at}/excludeStarter", _ONLY_STARTER, node.name)
        elif able is not None and (shortage := _shortage(step, able, questions, roster)):
            message = f"{shortage} {_remedy(step, roster)}"
            yield fault("understaffed", f"{node.at}/assignees", message, node.name)
        elif step.exclude_starter and _could_answer(step, roster) == {author.id}:
            yield fault("self-approval", f"{node.at}/excludeStarter", _ALONE, node.name)


def checkpoints_of(definition: Json) -> Iterator[tuple[Node, CheckpointStep]]:
    for node in Outline(definition).nodes:
        with suppress(ValidationError):  # the checker reports it
            if node.kind == "checkpoint":
                yield node, CheckpointStep.model_validate(node.raw)


def _names_anyone(step: CheckpointStep) -> bool:
    return bool(step.assignees and (step.assignees.users or step.assignees.groups or step.assignees.guest))


def _could_answer(step: CheckpointStep, roster: Roster) -> set[int] | None:
    """Everyone whom it could ever ask. None if that may be a guest."""
    asked = step.all_assignees.values()
    if any(assignees.guest is not None for assignees in asked):
        return None
    return set(roster.able(any(assignees.any_role for assignees in asked)))


def _able(step: CheckpointStep, roster: Roster) -> set[int] | None:
    """None if only a run can tell."""
    if step.assignees is None:
        return roster.resolve(None)
    asked = step.assignees
    if asked.guest is not None:
        return None
    named = roster.resolve(People(asked.users or [], asked.groups or [], any_role=asked.any_role))
    if asked.from_ is None:
        return named
    possible = roster.resolve(People([], asked.within or [], any_role=asked.any_role))
    return named if asked.within and not possible else None


def _shortage(
    step: CheckpointStep, able: set[int], questions: Mapping[str, tuple[Node, CheckpointStep]], roster: Roster
) -> str | None:
    if not able:
        return "Nobody who is asked can answer."
    spare = len(able) - (step.quorum or 1)
    if spare < 0:
        return f"Only {_listed(roster.names(able), 'and')} can answer, but {step.quorum} must agree."
    for name in step.exclude_answerers_of or ():
        if name in questions and name != step.name:
            node, earlier = questions[name]
            both = able & (_able(earlier, roster) or set())
            spare -= min(len(both), earlier.quorum or 1)
            if spare < 0:
                names = _listed(roster.names(both), "or")
                return f"If {names} answers {node.title}, too few are left to answer this."
    return None


def _remedy(step: CheckpointStep, roster: Roster) -> str:
    if step.assignees is None:
        return "An admin can give more people the role Reviewer, under People."
    logins = [fold(login) for login in step.assignees.users or () if "\0" not in login]
    groups = roster.groups_named([*(step.assignees.groups or ()), *(step.assignees.within or ())])
    named = Q(folded_name__in=logins) | Q(folded_email__in=logins) | Q(groups__in=groups)
    people = User.objects.filter(named, workspace_id=roster.workspace_id, is_active=True)
    able = roster.able(step.assignees.any_role)
    unable = sorted({person.name for person in people if person.id not in able})
    if not unable:
        return "Ask more people."
    return f"An admin can give {_listed(unable, 'or')} the role Reviewer, under People."
