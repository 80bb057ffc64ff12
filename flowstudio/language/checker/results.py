"""The types of what the language itself provides: `$run`, errors, answers and the results of bodies."""

from typing import get_args

from flowstudio.language.checker.value_types import (
    ANY,
    BOOLEAN,
    DATE,
    NUMBER,
    PERSON,
    TEXT,
    Member,
    ValueType,
    choice_of,
    list_of,
    member_of,
    object_of,
    of_fields,
)
from flowstudio.language.failures import ErrorKind
from flowstudio.language.steps import AgentStep, CheckpointStep

_STARTER = object_of(
    [
        Member("name", PERSON, label="Name"),
        Member("email", TEXT, label="Email"),
        Member("manager", PERSON, label="Manager"),
    ]
)
RUN = object_of(
    [
        Member("id", TEXT, label="Run reference"),
        Member("number", NUMBER, label="Request number"),
        Member("url", TEXT, label="Link to the run"),
        Member("startedAt", DATE, label="When it started"),
        Member("startedBy", _STARTER, label="Who started it"),
    ]
)
ERROR = object_of(
    [
        Member("kind", choice_of(get_args(ErrorKind)), label="Kind of failure"),
        Member("step", TEXT, label="Step"),
        Member("message", TEXT, label="Message"),
    ]
)
LOOP_RESULT = object_of(
    [
        Member("converged", BOOLEAN, label="Goal reached"),
        Member("stop", choice_of(["until", "give-up", "max"]), label="Why it stopped"),
        Member("iterations", NUMBER, label="Rounds done"),
    ]
)
VERDICT = object_of(
    [Member("approved", BOOLEAN, label="Approved"), Member("remarks", list_of(TEXT), label="Remarks")]
)
CHOICE = Member("choice", ANY, label="Answer")


def agent_result(step: AgentStep) -> ValueType:
    if step.output is not None:
        return of_fields(step.output)
    return VERDICT if step.verdict else TEXT


def offered(step: CheckpointStep, listed: ValueType) -> ValueType | None:
    """The type of the chosen option, if there is a choice. `listed` is that of `optionsFrom`."""
    if step.options is not None:
        return choice_of(step.options)
    if step.options_from is not None:
        return listed.items or ANY
    return BOOLEAN if step.form else None


def answer(step: CheckpointStep, choice: ValueType | None) -> ValueType:
    if step.fields is None:
        return choice or TEXT
    chosen = [CHOICE._replace(type=choice)] if choice else []
    members = [member_of(field) for field in step.fields]
    if type(step.default) is dict:
        members = [
            member._replace(optional=member.optional or member.name not in step.default) for member in members
        ]
    return object_of([*members, *chosen])


def details(answer: ValueType) -> ValueType:
    """What a checkpoint's `detailsTo` gets."""
    given = [
        Member("by", PERSON, label="Answered by"),
        Member("at", DATE, label="Answered at"),
        Member("comment", TEXT, label="Comment"),
    ]
    own = [Member("value", answer, label="Answer"), Member("onBehalfOf", PERSON, True, "On behalf of")]
    votes = Member("votes", list_of(object_of([*given, *own])), label="Votes")
    return object_of([Member("answered", BOOLEAN, label="Answered"), *given, votes])


def body_report(output: ValueType | None, outcomes: list[str | None], *, may_fail: bool) -> list[Member]:
    """What a map says of an item, or a parallel step of a branch. `output` is None if it is not known."""
    named = [outcome for outcome in outcomes if outcome is not None]
    outcome = choice_of(named) if named and output else TEXT
    return [
        Member("ok", BOOLEAN, label="Succeeded"),
        Member("outcome", outcome, may_fail or None in outcomes, "Outcome"),
        Member("output", output or ANY, may_fail, "Result"),
        Member("error", ERROR, True, "Error"),
    ]
