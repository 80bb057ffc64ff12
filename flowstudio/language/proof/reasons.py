"""Says why a call lacks its approval on one route, and what to change."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flowstudio.language.catalog import Catalog
from flowstudio.language.checker.wording import capital, in_words, listed, quoted
from flowstudio.language.faults import Breach, Fault, fault
from flowstudio.language.money import show_money
from flowstudio.language.paths import parse_path
from flowstudio.language.proof import audiences
from flowstudio.language.proof.approvals import Approval, people_in
from flowstudio.language.proof.cells import Cells
from flowstudio.language.proof.example import Example
from flowstudio.language.proof.facts import Facts
from flowstudio.language.proof.program import Call, Card, Event, Program
from flowstudio.language.proof.states import State
from flowstudio.language.proof.terms import NOTHING, Constant, Term, Unknown, leaves
from flowstudio.language.rules import Rule, Target
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, is_number

_VALUES_NAMED = 3


class Violation(NamedTuple):
    call: Call
    target: Target
    rule: Rule
    cards: frozenset[Card]  # those whose approval would count
    state: State
    facts: Facts  # the state's, where the rule applies
    shown: Sequence[Term]
    input: Term


class _Reason(NamedTuple):
    what: str  # completes "The call is reached and"
    advice: str


def explain(violation: Violation, program: Program, cells: Cells, catalog: Catalog) -> Fault:
    place, rule = violation.call.place, violation.rule
    items = 2 if any(approval.is_outside for approval in violation.state.approvals) else 1
    example = Example(violation.state, violation.facts, program, cells, catalog, items)
    reason = next(_reasons(violation, example.events, program, catalog))
    opening = _with_values(violation, example)
    message = (
        f"{opening}{place.title} is reached and {reason.what}. "
        f"That breaks the rule {quoted(rule.name)}. {reason.advice}"
    )
    route = [
        event.place.node.name for event in example.events if event.kind == "visit" and not event.place.callers
    ]
    breach = Breach(rule=rule.name, route=route, input=example.input, outcomes=example.outcomes)
    found = fault("unapproved", place.own_step.at, capital(message), place.own_step.name)
    return found.model_copy(update={"breach": breach})


def show(value: Json, currency: str | None) -> str:
    if is_number(value):
        return show_money(value, currency) if currency else spell(value)
    if type(value) is str:
        return quoted(value)
    return "empty" if value is None else "yes" if value else "no"


def _with_values(violation: Violation, example: Example) -> str:
    """What is sent comes first. The answers are left to the reason."""
    sent = {leaf for _, leaf in leaves(violation.input)}
    named = [term for term in example.values if term in sent or term.source.name[:1] == ("input",)]
    named.sort(key=lambda term: term not in sent)
    parts = [
        f"{term.label} {show(example.values[term], term.domain.currency)}" for term in named[:_VALUES_NAMED]
    ]
    return f"With {listed(list(dict.fromkeys(parts)))}, " if parts else ""


def _reasons(
    violation: Violation, events: Sequence[Event], program: Program, catalog: Catalog
) -> Iterator[_Reason]:
    """The nearest miss first."""
    rule = violation.rule
    approvers = audiences.of_rule(rule.approvers)
    nobody = _nobody(approvers)
    held = sorted(
        (approval for approval in violation.state.approvals if approval.card in violation.cards),
        key=lambda approval: approval.card.place.name,
    )
    yield from _unfit(violation, held)
    cards = {card.place.name: card for card in program.cards}
    last = {event.place.name: event for event in events if event.place.name in cards}
    met = [(cards[name], event) for name, event in reversed(last.items())]
    near = [(card, event) for card, event in met if _is_meant_for(card, approvers, catalog)]
    for card, event in near:
        if event.kind == "approval":
            yield _spoilt(card, violation, approvers, catalog)
    for card, event in near:
        yield _unanswered(card, event, nobody, violation.call.place.title)
    who = audiences.in_words(approvers)
    yield _Reason(nobody, f"Ask {who} first on this route, and go on only if they approve.")


def _nobody(approvers: audiences.Audience) -> str:
    who = audiences.in_words(approvers)
    if approvers == audiences.ANY_REVIEWER:
        return "nobody has approved"
    if all(people.kind == "group" for people in approvers):
        return f"nobody from {who} has approved"
    return f"{who} has not approved"


def _is_meant_for(card: Card, approvers: audiences.Audience, catalog: Catalog) -> bool:
    if approvers == audiences.ANY_REVIEWER or any(
        people.kind in ("reviewers", "value") for people in card.audience
    ):
        return True
    return len(audiences.outsiders(approvers, card.audience, catalog.groups_of)) < len(card.audience)


def _unfit(violation: Violation, held: Sequence[Approval]) -> Iterator[_Reason]:
    """Of the approvals that would count, and are not used up."""
    call, count = violation.call.place, violation.rule.count
    fitting = []
    for approval in held:
        title = approval.card.place.title
        hidden = [
            pair
            for pair in zip(violation.rule.shown, violation.shown, strict=True)
            if not approval.shows(pair[1])
        ]
        if approval.card.place.is_beside(call):
            yield _Reason(
                f"it does not wait for {title}", "Put the call after the steps that run at the same time."
            )
        elif approval.is_outside:
            yield _Reason(
                f"the one approval at {title} would have to cover a call for every item",
                "Show the list itself on that card, or ask inside the for-each.",
            )
        elif hidden:
            yield _not_shown(title, *hidden[0])
        else:
            fitting.append(approval)
    if fitting:
        people = people_in(fitting)
        yield _Reason(
            f"it may have been approved by only {people} of the {count} different people needed",
            "Raise the number who must agree, or add a card that leaves out whoever answered the others.",
        )


def _not_shown(card: str, text: str, term: Term) -> _Reason:
    path = parse_path(text)
    part = quoted(in_words(path.keys[-1]) if path and path.keys else "everything")
    if term == NOTHING:
        return _Reason(
            f"it sends no {part}, so {card} cannot have shown that", "Send the value under that name."
        )
    advice = "Show on the card the very value that is sent, and do not change it afterwards."
    if isinstance(term, Constant):
        advice = "Keep that value with “Set values”, show it on the card, and send it from there."
    elif isinstance(term, Unknown) and term.source.name[:1] == ("input",) and len(term.source.name) > 1:
        advice = (
            "The called flow’s form may change that value. Give it a field of the same type, with no default."
        )
    return _Reason(f"{card} did not show the {part} that it sends", advice)


def _spoilt(card: Card, violation: Violation, approvers: audiences.Audience, catalog: Catalog) -> _Reason:
    """Of a card that was approved, and yet gives no approval."""
    title = card.place.title
    if others := audiences.outsiders(approvers, card.audience, catalog.groups_of):
        who = audiences.in_words(others)
        groups = [people.name for people in approvers if people.kind == "group"]
        advice = f"Put that card, and any escalation of it, only to {audiences.in_words(approvers)}."
        if approvers == audiences.ANY_REVIEWER:
            who, advice = "someone who is no reviewer", "Let only reviewers answer that card."
        elif all(people.kind == "value" for people in others) and groups:
            advice = f"Say on that card that the person must be in {listed(groups, 'or')}."
        return _Reason(f"{title} may have been approved by {who}", advice)
    if not card.step.exclude_starter:
        return _Reason(f"the requester may have approved {title}", "Leave the requester out of that card.")
    return _Reason(
        f"an earlier call has used the approval at {title}",
        "An approval covers one call. Remove the other call, or ask again before this one.",
    )


def _unanswered(card: Card, event: Event, nobody: str, call: str) -> _Reason:
    title = card.place.title
    if event.kind == "skip":
        return _Reason(
            f"{nobody}, because {title} was skipped", "Skip it only where the rule does not apply."
        )
    if event.kind == "default":
        advice = f"A default is no approval, so it must not lead to {call}."
        return _Reason(f"{nobody}, because {title} took its default at the deadline", advice)
    if event.kind == "result":
        approving = listed([show(answer, None) for answer in card.approving], "or")
        advice = f"Lead only {approving} to {call}, or mark the other answer as an approval too."
        return _Reason(f"{nobody}, because {title} got an answer that does not approve", advice)
    return _Reason(
        f"{nobody}, because {title} got no answer", f"Do not go on to {call} when that card fails."
    )
