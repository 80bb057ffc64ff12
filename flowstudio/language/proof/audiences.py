"""Who may answer a card or satisfy a rule, and whether one such circle of people lies within another."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple, TypeAlias

from flowstudio.language.checker.wording import listed_in_full
from flowstudio.language.normal_forms import fold
from flowstudio.language.paths import parse_path
from flowstudio.language.rules import Approvers
from flowstudio.language.steps import Assignees, CheckpointStep

GroupsOf: TypeAlias = Callable[[str], Collection[str]]

_MANAGER = parse_path("$run.startedBy.manager")


class People(NamedTuple):
    kind: Literal["reviewers", "user", "group", "manager", "value", "guest"]
    name: str = ""  # a value's path
    within: tuple[str, ...] = ()
    any_role: bool = False


Audience: TypeAlias = tuple[People, ...]

ANY_REVIEWER: Audience = (People("reviewers"),)


def of_card(step: CheckpointStep) -> Audience:
    later = _named(step.escalate.assignees) if step.escalate else ()
    return tuple(dict.fromkeys((*_named(step.assignees), *later)))


def _named(assignees: Assignees | None) -> Audience:
    if assignees is None:
        return ANY_REVIEWER
    any_role, within = assignees.any_role, tuple(assignees.within or ())
    named = [People("group", name, (), any_role) for name in assignees.groups or ()]
    named += [People("user", name, (), any_role) for name in assignees.users or ()]
    if (path := assignees.from_) is not None:
        is_manager = parse_path(path) == _MANAGER
        named.append(
            People("manager", "", within, any_role) if is_manager else People("value", path, within, any_role)
        )
    if assignees.guest is not None:
        named.append(People("guest", assignees.guest, (), True))
    return tuple(named) or ANY_REVIEWER


def of_rule(approvers: Approvers | None) -> Audience:
    if approvers is None:
        return ANY_REVIEWER
    named = [People("group", name) for name in approvers.groups or ()]
    named += [People("user", name) for name in approvers.users or ()]
    return (*named, People("manager")) if approvers.manager else tuple(named)


def includes(wide: Audience, people: People, groups_of: GroupsOf) -> bool:
    """Whether all of these people are sure to be in the audience."""
    if people.kind != "guest" and not people.any_role and ANY_REVIEWER[0] in wide:
        return True
    groups = {fold(other.name) for other in wide if other.kind == "group"}
    within = {*map(fold, people.within)}
    if within and within <= groups:
        return True
    same = (other for other in wide if other.kind == people.kind and fold(other.name) == fold(people.name))
    if any(not other.within or (within and within <= {*map(fold, other.within)}) for other in same):
        return True
    return people.kind == "user" and bool(groups) and not groups.isdisjoint(map(fold, groups_of(people.name)))


def outsiders(wide: Audience, narrow: Audience, groups_of: GroupsOf) -> Audience:
    return tuple(people for people in narrow if not includes(wide, people, groups_of))


def are_strangers(first: Audience, second: Audience) -> bool:
    """Whether nobody is in both. One person may be named both by their name and by their address."""
    if any(people.kind != "user" for people in (*first, *second)):
        return False
    names = [{fold(people.name) for people in audience} for audience in (first, second)]
    return names[0].isdisjoint(names[1]) and len({"@" in name for name in names[0] | names[1]}) == 1


def in_words(audience: Audience, last: str = "or") -> str:
    return listed_in_full(list(dict.fromkeys(map(_words, audience))), last)


def _words(people: People) -> str:
    inside = f" in {listed_in_full(people.within, 'or')}" if people.within else ""
    return {
        "reviewers": "any reviewer",
        "manager": f"the requester’s manager{inside}",
        "value": f"a person{inside} whom the flow picks",
        "guest": "a guest",
    }.get(people.kind, people.name)
