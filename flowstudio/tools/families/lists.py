"""Filtering, sorting, counting, adding up, grouping and pairing lists."""

from collections import defaultdict, deque
from decimal import Decimal
from functools import reduce
from typing import Any, Literal

from pydantic import Field

from flowstudio.language.catalog import declares_column
from flowstudio.language.failures import StepError
from flowstudio.language.labels import humanize
from flowstudio.language.moments import current_zone, parse_date, to_ms
from flowstudio.language.normal_forms import normalize_text, normalized
from flowstudio.language.paths import reader, value_at
from flowstudio.language.templates import spell
from flowstudio.language.values import MISSING, Json, JsonObject, Number, is_absent, is_number, json_type
from flowstudio.tools.comparing import Comparison, compared_with_field, compares, comparison_field
from flowstudio.tools.declaration import ToolData
from flowstudio.tools.families.numbers import WIDE, plain
from flowstudio.tools.pure import NUMBER, choice, pure_tool

_ANY_LIST: JsonObject = {"type": "array"}
_SORTABLE = ["text", "number", "boolean", "date", "choice", "file", "person"]
_GROUP: JsonObject = {
    "type": "object",
    "properties": {
        "key": {"title": "Shared value", "typeOf": "column"},
        "count": {"title": "Count", **NUMBER},
        "sum": {"title": "Sum", "typeOf": "sum", **NUMBER},
        "items": {"title": "Items", "typeOf": "list", **_ANY_LIST},
    },
    "required": ["key", "count", "sum", "items"],
}
_PAIR: JsonObject = {
    "type": "object",
    "properties": {
        "key": {"title": "Shared value", "typeOf": "column"},
        "item": {"title": "From the first list", "itemOf": "list"},
        "other": {"title": "From the second list", "itemOf": "other"},
    },
    "required": ["key", "item", "other"],
}
_MATCHED: JsonObject = {
    "type": "object",
    "properties": {
        "pairs": {"title": "Pairs", "description": "In the first list's order.", "items": _PAIR, **_ANY_LIST},
        "onlyInList": {
            "title": "Only in the first list",
            "description": "Its items that are in no pair.",
            "typeOf": "list",
            **_ANY_LIST,
        },
        "onlyInOther": {
            "title": "Only in the second list",
            "description": "Its items that are in no pair.",
            "typeOf": "other",
            **_ANY_LIST,
        },
    },
    "required": ["pairs", "onlyInList", "onlyInOther"],
}


def _column(
    title: str = "Column", description: str = "Leave it empty for a list of plain values.", **marks: Json
) -> Any:
    return Field(None, title=title, description=description, json_schema_extra={"columnOf": "list", **marks})


class Items(ToolData):
    items: list[Json] = Field(alias="list", title="List", description="The list to work on.")


class ItemTest(ToolData):
    column: str | None = _column()
    operator: Comparison = comparison_field()
    value: Json = compared_with_field("column")


class Filter(Items):
    where: list[ItemTest] = Field(min_length=1, title="Conditions", description="What an item must meet.")
    match: Literal["all", "any"] = choice(
        "Keep items that meet",
        "How many must hold.",
        {"all": "all conditions", "any": "any condition"},
        "all",
    )


class Sorting(Items):
    column: str | None = _column("Sort by", accepts=_SORTABLE)
    descending: bool = Field(False, title="Largest first", description="Empty values come last either way.")


class Sum(Items):
    column: str | None = _column("Add up", accepts=["number"])


class Grouping(Items):
    column: str | None = _column("Group by")
    sum: str | None = _column("Add up", "A column to add up in each group.", accepts=["number"], spare=True)


class Taking(Items):
    column: str = Field(title="Column", description="What to take.", json_schema_extra={"columnOf": "list"})


class Matching(ToolData):
    items: list[Json] = Field(alias="list", title="First list", description="Such as an invoice's lines.")
    column: str | None = _column("Column of the first list", accepts=_SORTABLE)
    other: list[Json] = Field(title="Second list", description="Such as the order's lines.")
    other_column: str | None = _column("Column of the second list", accepts=_SORTABLE, columnOf="other")


def _values(
    items: list[Json], column: str | None, *, needed: bool = True, setting: str = "list"
) -> list[Json]:
    """A misspelt column must not pass for an empty one. A declared one, such as an optional field, may be."""
    if not column:
        return items
    found = [
        item[column] if type(item) is dict and column in item else value_at(column, reader(item))
        for item in items
    ]
    if (
        needed
        and found
        and all(value is MISSING for value in found)
        and not declares_column.get()(setting, column)
    ):
        raise StepError("missing-value", f"No item of the list has “{humanize(column.rpartition('.')[2])}”.")
    return found


def _filter(given: Filter) -> list[Json]:
    columns = [
        _values(given.items, test.column, needed=test.operator not in ("exists", "absent"))
        for test in given.where
    ]
    enough = all if given.match == "all" else any
    return [
        item
        for n, item in enumerate(given.items)
        if enough(
            compares(values[n], test.operator, test.value, f"Item {n + 1}")
            for test, values in zip(given.where, columns, strict=True)
        )
    ]


def _sort(given: Sorting) -> list[Json]:
    pairs = list(zip(_values(given.items, given.column), given.items, strict=True))
    filled = [pair for pair in pairs if not is_absent(pair[0])]
    kinds = {json_type(value) for value, _ in filled}
    if len(kinds) > 1 or any(type(value) in (list, dict) for value, _ in filled):
        raise StepError("step-failed", f"The list cannot be sorted by {' and '.join(sorted(kinds))}.")
    moments = [parse_date(value, current_zone.get()) for value, _ in filled]
    keys: list[Json] = [to_ms(moment) for moment in moments if moment]
    if len(keys) < len(filled):
        keys = [_alphabetical(value) if type(value) is str else value for value, _ in filled]
    order = sorted(range(len(filled)), key=keys.__getitem__, reverse=given.descending)
    return [filled[n][1] for n in order] + [item for value, item in pairs if is_absent(value)]


def _alphabetical(text: str) -> str:
    return normalized("NFKD", text).casefold()


def _add_up(values: list[Json]) -> Number:
    for value in values:
        if not is_absent(value) and not is_number(value):
            raise StepError(
                "step-failed", f"“{spell(value)[:60]}” is {json_type(value)}, so it cannot be added."
            )
    return plain(reduce(WIDE.add, filter(is_number, values), Decimal(0)))


def _group(given: Grouping) -> list[JsonObject]:
    amounts = _values(given.items, given.sum) if given.sum else [None] * len(given.items)
    groups: dict[str, tuple[Json, list[int]]] = {}
    for n, value in enumerate(_values(given.items, given.column)):
        key = None if value is MISSING else value
        groups.setdefault(spell([key]), (key, []))[1].append(n)
    return [
        {
            "key": key,
            "count": len(at),
            "sum": _add_up([amounts[n] for n in at]),
            "items": [given.items[n] for n in at],
        }
        for key, at in groups.values()
    ]


def _match(given: Matching) -> JsonObject:
    """An item is in one pair at most, so a line that is billed twice is not matched twice to one order."""
    waiting: defaultdict[str | None, deque[int]] = defaultdict(deque)
    for n, value in enumerate(_values(given.other, given.other_column, setting="other")):
        waiting[_pairing_key(value)].append(n)
    pairs, alone, taken = [], [], set()
    for value, item in zip(_values(given.items, given.column), given.items, strict=True):
        if (key := _pairing_key(value)) and waiting[key]:
            taken.add(n := waiting[key].popleft())
            pairs.append({"key": value, "item": item, "other": given.other[n]})
        else:
            alone.append(item)
    left_over = [item for n, item in enumerate(given.other) if n not in taken]
    return {"pairs": pairs, "onlyInList": alone, "onlyInOther": left_over}


def _pairing_key(value: Json) -> str | None:
    if type(value) in (list, dict):
        raise StepError("step-failed", f"The lists cannot be paired by {json_type(value)}. Choose a column.")
    return None if is_absent(value) else normalize_text(spell(value))


TOOLS = [
    pure_tool(
        name="list.filter",
        title="Filter a list",
        description="Keeps the items that meet a condition.",
        takes=Filter,
        gives=_ANY_LIST,
        gives_type_of="list",
        work=_filter,
    ),
    pure_tool(
        name="list.sort",
        title="Sort a list",
        description="Orders items by a number, a date or a text.",
        takes=Sorting,
        gives=_ANY_LIST,
        gives_type_of="list",
        work=_sort,
    ),
    pure_tool(
        name="list.count",
        title="Count a list",
        description="Gives the number of items.",
        takes=Items,
        gives=NUMBER,
        work=lambda given: len(given.items),
    ),
    pure_tool(
        name="list.sum",
        title="Add up a list",
        description="Gives the exact total of a column. Empty values count as nothing.",
        takes=Sum,
        gives={"typeOf": "column", **NUMBER},
        work=lambda given: _add_up(_values(given.items, given.column)),
    ),
    pure_tool(
        name="list.group",
        title="Group a list",
        description="Gathers items that share a value, with each group's count and total.",
        takes=Grouping,
        gives={"type": "array", "items": _GROUP},
        work=_group,
    ),
    pure_tool(
        name="list.column",
        title="Take a column",
        description="Gives a list of one column's values. Empty ones are left out.",
        takes=Taking,
        gives={"type": "array", "items": {"typeOf": "column"}},
        work=lambda given: [value for value in _values(given.items, given.column) if not is_absent(value)],
    ),
    pure_tool(
        name="list.match",
        title="Match two lists",
        description="Pairs the items that share a value, each once, and lists those that are left over.",
        takes=Matching,
        gives=_MATCHED,
        work=_match,
    ),
]
