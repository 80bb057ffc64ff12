"""What a value is sure to be.

The checker's types say what a value should be. Only a form and a pure tool make certain of it, so what comes
from outside, such as a service's reply, can be anything here.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import Literal

from flowstudio.language.checker.outline import as_list, as_object, text_at
from flowstudio.language.fields import FieldType, ItemField, NamedField
from flowstudio.language.money import places_of
from flowstudio.language.proof.cells import ABSENT, BOOLEANS, EVERYTHING, LIST, OBJECT, Cells
from flowstudio.language.values import Json, Number, is_number

_SCHEMA_TYPES: dict[str, FieldType] = {
    "number": "number",
    "string": "text",
    "boolean": "boolean",
    "array": "list",
}


@dataclass(frozen=True, slots=True, eq=False)
class Domain:
    kind: FieldType | Literal["any", "nothing"]
    optional: bool = False
    options: Sequence[Json] = ()
    low: Number | None = None
    high: Number | None = None
    places: int | None = None
    items: "Domain | None" = None
    members: Mapping[str, "Domain"] = field(default_factory=dict)
    is_closed: bool = False  # an object with no other members, since a form drops them
    declared: ItemField | None = None
    currency: str | None = None  # for messages

    @property
    def is_calculated(self) -> bool:
        return isinstance(self.declared, NamedField) and self.declared.calculate is not None

    def member(self, key: str) -> "Domain":
        if self.kind == "list" and key == "length":
            return Domain("number", self.optional, low=0, places=0)
        found = self.members.get(
            key, Domain("nothing") if self.is_closed or self.kind == "nothing" else ANYTHING
        )
        return replace(found, optional=True) if self.optional else found

    def cells(self, cells: Cells) -> int:
        if self.kind in ("any", "nothing"):
            return EVERYTHING if self.kind == "any" else ABSENT
        if self.kind == "number":
            found = cells.numbers if self.places is None else cells.with_places(self.places)
            found &= ~(0 if self.low is None else cells.below(self.low))
            found &= ~(0 if self.high is None else cells.above(self.high))
        elif self.kind == "choice":
            found = reduce(or_, map(cells.of, self.options), 0)
        else:
            found = {"boolean": BOOLEANS, "list": LIST, "object": OBJECT}.get(self.kind, cells.texts)
        return found | (ABSENT if self.optional else 0)


ANYTHING = Domain("any")


def of_fields(fields: Iterable[NamedField], *, entered: bool) -> Domain:
    """Money that was `entered` by a person is not negative, and has its currency's decimals."""
    members = {named.name: of_field(named, entered=entered) for named in fields}
    return Domain("object", members=members, is_closed=True)


def of_field(declared: ItemField, *, entered: bool) -> Domain:
    named = declared if isinstance(declared, NamedField) else None
    optional = not declared.required or bool(named and (named.show_if or named.required_if))
    entered = entered and declared.default is None and not (named and named.calculate)
    domain = Domain(
        declared.type, optional, declared.options or (), declared=declared, currency=declared.currency
    )
    if declared.several:
        return replace(domain, kind="list", items=Domain("choice", options=domain.options))
    if declared.items:
        return replace(domain, items=of_field(declared.items, entered=entered))
    if declared.fields is not None:
        return replace(domain, members=of_fields(declared.fields, entered=entered).members, is_closed=True)
    if declared.type != "number":
        return domain
    currency = declared.currency if entered else None
    return replace(
        domain,
        low=declared.min if is_number(declared.min) else 0 if currency else None,
        high=declared.max if is_number(declared.max) else None,
        places=places_of(currency) if declared.places is None and currency else declared.places,
    )


def of_schema(schema: Json) -> Domain:
    """Of a pure tool's result."""
    kind = text_at(schema, "type")
    if kind == "object":
        required = as_list(schema.get("required"))
        parts = as_object(schema.get("properties")).items()
        return Domain("object", members={key: of_schema(part) for key, part in parts if key in required})
    return Domain(_SCHEMA_TYPES[kind]) if kind in _SCHEMA_TYPES else ANYTHING


def survives(given: Domain, taken: Domain) -> bool:
    """Whether a form's field of `taken` leaves every value of `given` as it is."""
    declared = taken.declared
    if declared is None or given.kind != taken.kind or may_replace(taken):
        return False
    if declared.default is not None and (given.optional or given.kind == "text"):
        return False  # blank text takes the default too
    if taken.kind == "object":
        return given.members.keys() == taken.members.keys() and all(
            survives(member, taken.members[key]) for key, member in given.members.items()
        )
    if taken.kind == "list" and not declared.several:
        return bool(given.items and taken.items and survives(given.items, taken.items))
    if declared.options:
        return list(given.options) == declared.options
    return declared.format in (None, "long", given.declared and given.declared.format)


def may_replace(taken: Domain) -> bool:
    """Whether the form may drop what it is given for this field, or work out a value of its own."""
    return taken.is_calculated or (isinstance(taken.declared, NamedField) and bool(taken.declared.show_if))
