"""The ways in which a new version of a flow can make a call on less than the old one needed.

Each new way to a call is compared with the old ways to it. Where the old version, in the same situation,
needed no more, all is well. Where it needed more, the difference is a sentence. A situation in which it never
made the call is judged by the nearest ones: first whatever was answered, and then by what is sent alone.
"""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import NamedTuple, cast

from flowstudio.language.catalog import Catalog
from flowstudio.language.checker.call_graph import CallGraph
from flowstudio.language.checker.outline import as_object, text_at
from flowstudio.language.proof.audiences import GroupsOf
from flowstudio.language.proof.cells import EVERYTHING, Cells
from flowstudio.language.proof.compiler import compile_flow
from flowstudio.language.proof.program import Call, Card, Program, TooTangledError
from flowstudio.language.proof.regions import Names, Region, overlap, shared_by, subtract
from flowstudio.language.proof.safeguards import subject
from flowstudio.language.proof.search import budget_for
from flowstudio.language.proof.shortfalls import Shortfall, shortfalls
from flowstudio.language.proof.survey import (
    Survey,
    Way,
    card_answered,
    changes_something,
    destination,
    survey,
)
from flowstudio.language.proof.terms import NOTHING, Keys, part_of
from flowstudio.language.renames import Renames
from flowstudio.language.values import Json

_UNSURE = (
    "This flow has too many different routes to be compared in full. "
    "Check for yourself that no call needs less approval than before."
)
_COSMETIC = frozenset({"label", "note", "description", "layout", "version", "remindAfterMs", "help"})
_ALL, _NO_ANSWERS, _SENT = ("part", "value", "answer"), ("part", "value"), ("part",)


class Weakening(NamedTuple):
    step: str | None
    text: str


class _OldWay(NamedTuple):
    way: Way
    region: Region
    is_own: bool  # to the same step, not only to a call like it
    is_declined: bool  # it is open only after an answer that does not approve


def weakenings(before: Json, after: Json, catalog: Catalog, callers: Iterable[Json] = ()) -> list[Weakening]:
    """`callers` run this flow. An approval and its call may be one in each, so they are compared too."""
    old, new = (CallGraph(side, catalog, may_call_itself=True) for side in (before, after))
    if _substance(old) == _substance(new):
        return []
    found = _between(old, new, Renames(before, after))
    own_id = text_at(after, "id") or ""
    for caller in callers:
        old, new = (
            CallGraph(caller, _with_flow(catalog, own_id, side), may_call_itself=True)
            for side in (before, after)
        )
        start = f"{new.root.title} runs this flow, and would change too."
        found += (Weakening(None, f"{start} {text}") for _, text in _between(old, new, None))
    return found


def _with_flow(catalog: Catalog, flow_id: str, definition: Json) -> Catalog:
    # A workspace's catalog reads a flow only when asked for it, so it is not copied. Nothing writes to it.
    flows = cast("MutableMapping[str, Json]", catalog.flows)
    return replace(catalog, flows=ChainMap({flow_id: definition}, flows))


def _between(before: CallGraph, after: CallGraph, renames: Renames | None) -> list[Weakening]:
    for graph in (before, after):
        graph.infer_types()  # for the currencies of calculated amounts
    try:
        comparison = _Comparison(before, after, renames)
        found = list(comparison.weakenings())
    except TooTangledError:
        return [Weakening(None, _UNSURE)]
    return (
        found
        if comparison.old.is_complete and comparison.new.is_complete
        else [*found, Weakening(None, _UNSURE)]
    )


def _substance(graph: CallGraph) -> Json:
    def plain(holder: Json) -> Json:
        return {
            key: repr(value) for key, value in as_object(holder).items() if key not in (*_COSMETIC, "steps")
        }

    shape = graph.root.shape
    return plain(shape.settings), [(node.at, plain(node.raw)) for node in shape.outline.nodes]


class _Comparison:
    def __init__(self, before: CallGraph, after: CallGraph, renames: Renames | None) -> None:
        self._renames = renames
        old, new = compile_flow(before), compile_flow(after)
        self._groups_of: GroupsOf = after.catalog.groups_of
        self._cells = Cells(old.numbers | new.numbers)
        self._budget = budget_for(new)
        self.old = survey(old, self._cells)
        if meant := self._meant_to_approve(old, self.old):
            old = compile_flow(before, meant)
            self.old = survey(old, self._cells)
        if kept := _kept_meanings(old, new):
            new = compile_flow(after, kept)
        self.new = survey(new, self._cells)
        self._cards = {card.place.name: card for card in old.cards}

    def _meant_to_approve(self, program: Program, found: Survey) -> dict[Keys, Sequence[Json]]:
        """With no rule, nothing made an author put the approving answer first. It is what leads to a call."""
        passing: dict[Keys | None, int] = {}
        for call, ways in found.ways.items():
            for way in ways if changes_something(call) else ():
                for term, values in way.facts.items():
                    passing[card_answered(term)] = passing.get(card_answered(term), 0) | values
        meant: dict[Keys, Sequence[Json]] = {}
        for card in program.cards:
            if (values := passing.get(card.place.name, 0)) and not values & self._approving(card):
                meant[card.place.name] = [each for each in _offered(card) if self._cells.of(each) & values]
        return meant

    def _approving(self, card: Card) -> int:
        return reduce(or_, map(self._cells.of, card.approving))

    def weakenings(self) -> Iterator[Weakening]:
        # A flow that calls nothing, such as an approval that other flows use, acts through its endings.
        judges_endings = not any(map(changes_something, self.old.ways))
        by_name: dict[object, Call] = {_identity(call): call for call in self.old.ways}
        by_kind: dict[object, list[Call]] = {}
        for call in self.old.ways:
            if changes_something(call) or (call.kind == "ending" and destination(call)[1]):
                for kind in dict.fromkeys((_operation(call), destination(call), destination(call)[0])):
                    by_kind.setdefault(kind, []).append(call)
        for call, ways in self.new.ways.items():
            if call.kind == "ending" and not judges_endings:
                continue
            own, (kind, name) = by_name.get(_identity(call)), destination(call)
            alike = by_kind.get(_operation(call)) or by_kind.get(destination(call) if name else kind) or []
            if (
                own
                and _operation(own) != _operation(call)
                and _operation(own) not in map(_operation, self.new.ways)
            ):
                alike = [*alike, *by_kind.get(_operation(own), ())]
            if call.kind != "ending" and not changes_something(call):
                alike = []
            if olds := [*filter(None, [own]), *(other for other in alike if other is not own)]:
                for text in self._of_call(call, ways, olds, own):
                    yield Weakening(call.place.own_step.name, f"{subject(call)} {text}.")

    def _of_call(self, call: Call, ways: list[Way], olds: list[Call], own: Call | None) -> Iterator[str]:
        names = Names(self._cells)
        pairs = [(way, other is own) for other in olds for way in self.old.ways[other]]
        places = list(dict.fromkeys(keys for way, _ in pairs for keys in way.parts()))
        found: dict[Shortfall, list[Region]] = {}
        for way in ways:
            self._budget.spend(len(pairs))
            parts = {keys: part for keys in places if (part := part_of(way.input, keys)) != NOTHING}
            old_ways = [self._old_way(old, is_own, parts, names) for old, is_own in pairs]
            region = names.region(way, parts, replacing=False)
            shared = {name: old_ways[0].region[name] for name in shared_by([old.region for old in old_ways])}
            aliases = region.keys() - names.region(way, parts, replacing=True).keys()
            for text, where in self._of_way(call, way, region, old_ways):
                telling = (name for name in where if name not in aliases and where[name] != shared.get(name))
                found.setdefault(text, []).append({name: where[name] for name in telling})
        for (start, end), regions in found.items():
            if plain := names.simplified(regions):
                yield start if end is None else f"{start}{names.when(plain)}{end}"

    def _old_way(self, way: Way, is_own: bool, sent_now: Mapping[Keys, object], names: Names) -> _OldWay:
        parts = {keys: part for keys, part in way.parts().items() if keys in sent_now}
        answers = ((self._cards.get(card_answered(term) or ()), values) for term, values in way.facts.items())
        is_declined = any(card and not values & self._approving(card) for card, values in answers)
        return _OldWay(
            way, names.region(way, parts, replacing=True, renames=self._renames), is_own, is_declined
        )

    def _of_way(
        self, call: Call, way: Way, region: Region, olds: list[_OldWay]
    ) -> Iterator[tuple[Shortfall, Region]]:
        if not changes_something(call) and all(old.is_declined for old in olds):
            return  # such as the news of a refusal, which no approval guards
        lacks = [list(shortfalls(old.way, way, self._groups_of)) for old in olds]
        left = [region]
        for kinds in (_ALL, _NO_ANSWERS, _SENT):
            for is_own in (True, False):
                rivals = [
                    ({name: values for name, values in old.region.items() if name.kind in kinds}, lack)
                    for old, lack in zip(olds, lacks, strict=True)
                    if old.is_own == is_own and (lack or kinds is _ALL or not old.is_declined)
                ]
                left = subtract(left, (other for other, lack in rivals if not lack), self._budget)
                # Of the old ways in one situation, the one that needed least is the measure.
                for other, lack in sorted(
                    (rival for rival in rivals if rival[1]), key=lambda rival: len(rival[1])
                ):
                    for both in filter(
                        lambda both: both is not None, (overlap(each, other) for each in left)
                    ):
                        yield from ((text, both or {}) for text in lack)
                    left = subtract(left, [other], self._budget)
                if not left:
                    return
        if not way.approvals:
            yield from self._higher_amounts(region, olds)

    def _higher_amounts(self, region: Region, olds: list[_OldWay]) -> Iterator[tuple[Shortfall, Region]]:
        for name, values in region.items():
            before = reduce(or_, (old.region.get(name, EVERYTHING) for old in olds)) & self._cells.numbers
            higher = values & self._cells.numbers & -(1 << before.bit_length())
            if name.kind == "part" and before and higher:
                yield (
                    Shortfall("can now be reached with no approval", ", which was not possible at all"),
                    {name: higher},
                )


def _identity(call: Call) -> object:
    return call.kind, call.place.name, call.kind == "agent" and call.tool


def _operation(call: Call) -> object:
    """What makes two steps the same kind of call."""
    given = call.deliveries[0].input if call.deliveries else NOTHING
    written = (getattr(part_of(given, (key,)), "value", None) for key in ("method", "url", "query"))
    return destination(call), call.tool, *written


def _offered(card: Card) -> Sequence[Json]:
    return [True, False] if card.step.form else card.step.options or card.approving


def _kept_meanings(old: Program, new: Program) -> dict[Keys, Sequence[Json]]:
    """An answer that a card offered before means what it meant, wherever it now stands in the list."""
    cards = {card.place.name: card for card in old.cards}
    kept: dict[Keys, Sequence[Json]] = {}
    for card in new.cards:
        if before := cards.get(card.place.name):
            approving = [
                each
                for each in _offered(card)
                if each in (before if each in _offered(before) else card).approving
            ]
            if approving != list(card.approving):
                kept[card.place.name] = approving
    return kept
