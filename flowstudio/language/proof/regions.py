"""Sets of runs, described by names that mean the same in two versions of a flow, and in words."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from flowstudio.language.checker.wording import listed_in_full
from flowstudio.language.labels import VERBS
from flowstudio.language.proof.cells import ABSENT, BOOLEANS, EVERYTHING, FALSE, TRUE, Cells, Range
from flowstudio.language.proof.evaluation import Budget, roots_of
from flowstudio.language.proof.facts import Comparison
from flowstudio.language.proof.reasons import show
from flowstudio.language.proof.survey import Way, card_answered
from flowstudio.language.proof.terms import Constant, Keys, Term, Unknown, leaves
from flowstudio.language.renames import Renames

_MOST_ALTERNATIVES = 3
_MOST_CONDITIONS = 4
_DENIALS = {
    "greater-than": "is not more than",
    "less-than": "is not less than",
    "equals": "is not",
    "contains": "does not contain",
}


class Name(NamedTuple):
    kind: str  # "part" of the call's input, "answer" to a card, or any other "value"
    key: Hashable


# The values that each name can have. A name that is left out can have any.
Region: TypeAlias = Mapping[Name, int]


class Names:
    """Names terms, and remembers one term of each name for its label and type."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.terms: dict[Name, Unknown | Comparison] = {}
        self._possible: dict[Name, int] = {}  # in either version

    def region(
        self, way: Way, parts: Mapping[Keys, Term], *, replacing: bool, renames: Renames | None = None
    ) -> Region:
        """What is known of a value among `parts` goes by its place in the call, `replacing` its own name.

        A way of an older version takes the names that `renames` gives its values.
        """
        region: dict[Name, int] = {}
        for keys, part in parts.items():
            if isinstance(part, Unknown):
                region[self._named(Name("part", keys), part)] = way.facts.get(part, part.possible)
            elif isinstance(part, Constant):
                region[Name("part", keys)] = self.cells.of(part.value)
        sent = set(parts.values())
        aliases: dict[Name, int] = {}
        for term, values in way.facts.items():
            if any(root.source.name[0] == "other" for root in roots_of(term)):
                continue  # the search made its name up, so the name means nothing in another version
            name = self._named(Name("answer" if card_answered(term) else "value", _key(term, renames)), term)
            known = aliases if term in sent else region
            known[name] = known.get(name, 0) | values  # two rounds of a cycle share a name
        return region if replacing else aliases | region

    def _named(self, name: Name, term: Unknown | Comparison) -> Name:
        self.terms.setdefault(name, term)
        self._possible[name] = self._possible.get(name, 0) | term.possible
        return name

    def possible(self, name: Name) -> int:
        return self._possible.get(name, EVERYTHING)

    def simplified(self, regions: Iterable[Region], left_out: Iterable[Name] = ()) -> list[Region]:
        """Without the answers, what cannot be, and what says nothing; and merged where they can be."""
        ignored = set(left_out)
        found: list[Region] = []
        for region in regions:
            known = {
                name: values & self.possible(name) for name, values in region.items() if name in self.terms
            }
            if all(known.values()):
                self._add(
                    found,
                    {name: known[name] for name in known if name.kind != "answer" and name not in ignored},
                )
        return found

    def _add(self, regions: list[Region], new: Region) -> None:
        new = {name: values for name, values in new.items() if values != self.possible(name)}
        for other in regions:
            pairs = {
                name: (other.get(name, self.possible(name)), new.get(name, self.possible(name)))
                for name in {**other, **new}
            }
            differing = [(first, second) for first, second in pairs.values() if first != second]
            is_nested = all(not a & ~b for a, b in differing) or all(not b & ~a for a, b in differing)
            if is_nested or len(differing) == 1:
                regions.remove(other)
                self._add(regions, {name: first | second for name, (first, second) in pairs.items()})
                return
        regions.append(new)

    def when(self, regions: Sequence[Region]) -> str:
        """Such as " when Amount is over €500.00". Empty for always. The regions are `simplified`."""
        if not all(regions):
            return ""
        if len(regions) > _MOST_ALTERNATIVES or max(map(len, regions)) > _MOST_CONDITIONS:
            return " in some cases"
        each = (listed_in_full([self._phrase(name, region) for name in region]) for region in regions)
        return " when " + ", or when ".join(each)

    def _phrase(self, name: Name, region: Region) -> str:
        term, values, cells = self.terms[name], region[name], self.cells
        if isinstance(term, Comparison):
            currency = term.left.domain.currency if isinstance(term.left, Unknown) else None
            verb = VERBS[term.operator] if values & TRUE else _DENIALS[term.operator]
            return f"{_words(term.left, None)} {verb} {_words(term.right, currency)}"
        label, possible = term.label, self.possible(name)
        namesakes = (
            other for other in region if other != name and getattr(self.terms[other], "label", "") == label
        )
        if name.kind == "part" and any(namesakes):
            label = f"the {label} that is sent"
        if values in (ABSENT, possible & ~ABSENT):
            return f"{label} {VERBS['absent' if values == ABSENT else 'exists']}"
        missing = possible & ~values
        if values & cells.numbers and missing & cells.numbers:
            # The cells that it cannot have would only break the ranges up.
            ranges = cells.ranges(values | ~possible)
            words = [_range(each, term.domain.currency) for each in ranges if _cells_of(each, cells) & values]
            return f"{label} is {' or '.join(words)}"
        is_negative = values < 0
        named = missing if is_negative else values
        options = [
            *cells.named_texts(named),
            *(flag for flag, cell in ((True, TRUE), (False, FALSE)) if named & cell),
        ]
        if not options or (is_negative and not missing & (cells.texts | BOOLEANS)):
            return f"{label} has certain values"
        choices = listed_in_full([show(option, None) for option in options], "or")
        return f"{label} is {'not ' * is_negative}{choices}"


def _cells_of(numbers: Range, cells: Cells) -> int:
    low = (
        EVERYTHING
        if numbers.low is None
        else cells.above(numbers.low) | cells.of(numbers.low) * numbers.has_low
    )
    high = (
        EVERYTHING
        if numbers.high is None
        else cells.below(numbers.high) | cells.of(numbers.high) * numbers.has_high
    )
    return low & high


def _range(numbers: Range, currency: str | None) -> str:
    low, has_low, high, has_high = numbers
    if low is not None and low == high:
        return show(low, currency)
    ends = [f"{'at least' if has_low else 'over'} {show(low, currency)}"] if low is not None else []
    ends += [f"{'at most' if has_high else 'under'} {show(high, currency)}"] if high is not None else []
    return " and ".join(ends) or "a number"


def _words(term: Term, currency: str | None) -> str:
    if isinstance(term, Constant):
        return show(term.value, currency)
    return term.label if isinstance(term, Unknown) else "a combined value"


def _key(term: Term | Comparison, renames: Renames | None) -> Hashable:
    if isinstance(term, Comparison):
        return term.operator, _key(term.left, renames), _key(term.right, renames)
    if not isinstance(term, Unknown):
        return term if isinstance(term, Constant) else tuple(_key(leaf, renames) for _, leaf in leaves(term))
    match term.source.name:
        case ("input",) if renames:
            return term.source.name, renames.input_keys(term.keys)
        case ("result", kept_as) if renames:
            return ("result", renames.kept_as(kept_as)), term.keys
    return term.source.name, term.keys


def overlap(first: Region, second: Region) -> Region | None:
    both = {**first, **{name: first.get(name, EVERYTHING) & values for name, values in second.items()}}
    return both if all(both.values()) else None


def subtract(regions: list[Region], others: Iterable[Region], budget: Budget) -> list[Region]:
    for other in others:
        budget.spend(len(regions))
        left: list[Region] = []
        for region in regions:
            if overlap(region, other) is None:
                left.append(region)
                continue
            for name, values in other.items():
                if outside := region.get(name, EVERYTHING) & ~values:
                    left.append({**region, name: outside})
                    region = {**region, name: region.get(name, EVERYTHING) & values}
        regions = left
    return regions


def shared_by(regions: Sequence[Region]) -> list[Name]:
    """The names of which all the regions say the same, so that they tell none apart."""
    return [
        name for name, values in regions[0].items() if all(other.get(name) == values for other in regions)
    ]
