"""Says what guards each call and ending of a flow, and which rule would keep it so."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from flowstudio.language.catalog import Catalog
from flowstudio.language.checker.call_graph import CallGraph
from flowstudio.language.checker.wording import capital, listed_in_full
from flowstudio.language.limits import MAX_NAME_LENGTH, MAX_RULE_PARTS
from flowstudio.language.paths import Path, format_path
from flowstudio.language.proof import audiences
from flowstudio.language.proof.approvals import Approval, people_in
from flowstudio.language.proof.audiences import Audience
from flowstudio.language.proof.cells import EVERYTHING, Cells, Range
from flowstudio.language.proof.compiler import compile_flow
from flowstudio.language.proof.program import Call, Program, TooTangledError
from flowstudio.language.proof.prover import Proof
from flowstudio.language.proof.regions import Name, Names, Region, shared_by, subtract
from flowstudio.language.proof.search import budget_for
from flowstudio.language.proof.survey import Way, changes_something, destination, survey
from flowstudio.language.proof.terms import Keys, Unknown
from flowstudio.language.rules import Rule, Target
from flowstudio.language.values import Json, JsonObject


class Safeguard(BaseModel):
    step: str | None = None
    text: str
    # Only where this flow is proved to keep the rule.
    connection: str | None = None
    table: str | None = None
    rule: Rule | None = None


class _Guard(NamedTuple):
    """So many people of one audience, and the ways on which they have approved."""

    audience: Audience
    people: int
    having: list[tuple[Way, list[Approval]]]
    lacking: list[Region]
    certain: list[Region]  # where no way lacks it


def safeguards(definition: Json, catalog: Catalog) -> list[Safeguard]:
    """Of any JSON, as far as it is a flow."""
    graph = CallGraph(definition, catalog, may_call_itself=True)
    graph.infer_types()  # for the currencies of calculated amounts
    try:
        program = compile_flow(graph)
        writer = _Writer(graph, program)
        found = [safeguard for call in program.calls for safeguard in writer.of_call(call)]
    except TooTangledError:
        return [Safeguard(text="This flow has too many different routes to say what guards its calls.")]
    if not writer.survey.is_complete:
        text = "This flow has so many routes that it may need approvals which are not listed here."
        found.insert(0, Safeguard(text=text))
    return _with_proved_rules(found, program, graph)


class _Writer:
    def __init__(self, graph: CallGraph, program: Program) -> None:
        groups_of = graph.catalog.groups_of
        self._is_within = cache(lambda narrow, wide: not audiences.outsiders(wide, narrow, groups_of))
        self._cells = Cells(program.numbers)
        self._budget = budget_for(program)
        self.survey = survey(program, self._cells)

    def of_call(self, call: Call) -> Iterator[Safeguard]:
        if not (ways := self.survey.ways.get(call)):
            return
        names, step = Names(self._cells), call.place.own_step.name
        regions = [names.region(way, way.parts(), replacing=True) for way in ways]
        guards, shared = list(self._guards(ways, regions, names)), shared_by(regions)
        if not guards:
            claim = (
                "can be reached without an approval"
                if any(way.approvals for way in ways)
                else "needs no approval"
            )
            yield Safeguard(step=step, text=f"{subject(call)} {claim}.")
        for guard in guards:
            when = names.when(names.simplified(guard.certain, shared)) if guard.lacking else ""
            rest = ", and none otherwise" if when and len(guards) == 1 else ""
            text = f"{subject(call)} needs {approval_by(guard.audience, guard.people)}{when}{rest}."
            safeguard = Safeguard(step=step, text=" ".join([text, *_remarks(call, guard)]))
            kind, name = destination(call)
            if call.kind == "call" and kind != "other" and name and (rule := _rule(guard, when, names)):
                safeguard = safeguard.model_copy(update={kind: name, "rule": rule})
            yield safeguard

    def _guards(self, ways: list[Way], regions: list[Region], names: Names) -> Iterator[_Guard]:
        """One for each audience. Where the routes go to different people, also one for any of them."""
        own = list(dict.fromkeys(approval.card.audience for way in ways for approval in way.approvals))
        anyone = tuple(dict.fromkeys(people for audience in own for people in audience))
        plain: list[Region] = [
            {name: values for name, values in region.items() if name.kind != "answer"} for region in regions
        ]
        said: list[_Guard] = []
        for audience in dict.fromkeys([*own, anyone] if own else []):
            self._budget.spend(len(ways))
            fitting = [
                [each for each in way.approvals if self._is_within(each.card.audience, audience)]
                for way in ways
            ]
            counts = [people_in(approvals) for approvals in fitting]
            for people in sorted(set(counts) - {0}):
                having = [place for place, count in enumerate(counts) if count >= people]
                lacking = [region for region, count in zip(plain, counts, strict=True) if count < people]
                certain = names.simplified(
                    subtract([plain[place] for place in having], lacking, self._budget)
                )
                stricter = [
                    guard
                    for guard in said
                    if guard.people >= people and self._is_within(guard.audience, audience)
                ]
                known = (region for guard in stricter for region in guard.certain)
                if names.simplified(subtract(certain, known, self._budget)):
                    said.append(
                        _Guard(audience, people, [(ways[n], fitting[n]) for n in having], lacking, certain)
                    )
                    yield said[-1]


def subject(call: Call) -> str:
    title = call.place.title
    return capital(
        {"ending": f"the ending {title}", "agent": f"a call by the agent of {title}"}.get(call.kind, title)
    )


def approval_by(audience: Audience, people: int) -> str:
    who = audiences.in_words(audience)
    if people > 1:
        return f"the approval of {people} people" + (
            "" if audience == audiences.ANY_REVIEWER else f" from {who}"
        )
    is_name = len(audience) == 1 and audience[0].kind in ("group", "user")
    return f"{who}’s approval" if is_name else f"the approval of {who}"


def _shown(guard: _Guard) -> dict[Keys, Unknown]:
    first = guard.having[0][0].parts()
    shown = {keys: part for keys, part in first.items() if isinstance(part, Unknown)}
    for way, approvals in guard.having:
        parts = way.parts()
        shown = {
            keys: part
            for keys, part in shown.items()
            if keys in parts
            and people_in([each for each in approvals if each.shows(parts[keys])]) >= guard.people
        }
    return shown


def _remarks(call: Call, guard: _Guard) -> Iterator[str]:
    is_barred = all(each.card.step.exclude_starter for _, approvals in guard.having for each in approvals)
    yield "The requester cannot approve." if is_barred else "The requester is not kept from approving."
    if changes_something(call):
        shown, parts = _shown(guard), guard.having[0][0].parts()
        hidden = [
            part.label for keys, part in parts.items() if keys not in shown and isinstance(part, Unknown)
        ]
        if hidden and call.kind == "call":
            yield f"The card does not show {listed_in_full(list(dict.fromkeys(hidden)), 'or')} as it is sent."
        if any(set(approvals).isdisjoint(way.unused) for way, approvals in guard.having):
            yield "One approval can cover several calls."


def _rule(guard: _Guard, when: str, names: Names) -> Rule | None:
    approvers: JsonObject = {}
    for people in guard.audience:
        if people.kind in ("group", "user"):
            approvers.setdefault(f"{people.kind}s", []).append(people.name)
        elif people.kind == "manager":
            approvers["manager"] = True
        elif people.within:
            approvers.setdefault("groups", []).extend(people.within)
    condition = _condition(guard, names) if guard.lacking else None
    if guard.lacking and condition is None:
        return None
    name = capital(f"{approval_by(guard.audience, guard.people)}{when}".removeprefix("the "))
    written = {
        "name": " ".join(name.split())[:MAX_NAME_LENGTH],
        "when": condition,
        "approvers": None if audiences.ANY_REVIEWER[0] in guard.audience else approvers or None,
        "count": guard.people,
        "shown": [format_path(Path(keys)) for keys in _shown(guard)][:MAX_RULE_PARTS],
    }
    with suppress(ValidationError):
        return Rule.model_validate(written)
    return None


def _condition(guard: _Guard, names: Names) -> JsonObject | None:
    """Over one part of the call: the values that it has on no way without the approval."""
    for name, term in names.terms.items():
        free = reduce(or_, (region.get(name, EVERYTHING) for region in guard.lacking))
        if name.kind != "part" or not isinstance(term, Unknown) or not (guarded := term.possible & ~free):
            continue
        path = _path_of(name)
        options = [*names.cells.named_texts(guarded), True, False] if guarded > 0 else []
        tests = [_compare(path, "equals", option) for option in options if names.cells.of(option) & guarded]
        tests += [_within(path, numbers) for numbers in names.cells.ranges(guarded)]
        if tests and all(tests):
            return _joined("any", tests)
    return None


def _path_of(name: Name) -> str:
    assert isinstance(name.key, tuple)
    return format_path(Path(name.key))


def _compare(path: str, operator: str, value: object) -> JsonObject:
    return {"path": path, "operator": operator, "value": value}


def _joined(joint: str, tests: Sequence[JsonObject]) -> JsonObject:
    return {joint: list(tests)} if len(tests) > 1 else tests[0] if tests else {}


def _within(path: str, numbers: Range) -> JsonObject:
    ends = (("greater-than", numbers.low, numbers.has_low), ("less-than", numbers.high, numbers.has_high))
    tests = [
        _joined("any", [_compare(path, each, end) for each in (operator, "equals")[: 1 + is_included]])
        for operator, end, is_included in ends
        if end is not None
    ]
    return _joined("all", tests)


def _with_proved_rules(found: list[Safeguard], program: Program, graph: CallGraph) -> list[Safeguard]:
    """A rule holds for every call through its connection, so another step of the flow may break it."""
    rules: dict[Target, list[Rule]] = {}
    for safeguard in found:
        if safeguard.rule and safeguard.rule not in (own := rules.setdefault(_target(safeguard), [])):
            own.append(safeguard.rule)
    violations, unproved = Proof(program, rules, graph).run() if rules else ([], [])
    broken = {id(rule): rule for rule in (*unproved, *(violation.rule for violation in violations))}.values()
    return [Safeguard(step=each.step, text=each.text) if each.rule in broken else each for each in found]


def _target(safeguard: Safeguard) -> Target:
    return (
        Target("table", safeguard.table)
        if safeguard.table
        else Target("connection", safeguard.connection or "")
    )
