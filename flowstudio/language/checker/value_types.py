"""What the checker knows of a value."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC
from functools import reduce
from typing import Literal, NamedTuple

from flowstudio.language.fields import FieldType, ItemField, NamedField
from flowstudio.language.labels import label_of
from flowstudio.language.moments import parse_date
from flowstudio.language.values import Json, is_number

Kind = FieldType | Literal["any"]

# Steps that each wrap the last one's result twice double its type; past this, what is inside is `any`.
_MAX_PARTS = 2_000
_MAX_LEVELS = 24

TEXTUAL = frozenset({"text", "choice", "date", "file", "person"})


class Member(NamedTuple):
    name: str
    type: ValueType
    optional: bool = False
    label: str | None = None

    @property
    def title(self) -> str:
        return label_of(self.label, self.name)


class ValueType(NamedTuple):
    kind: Kind
    options: tuple[str, ...] = ()
    currency: str | None = None
    items: ValueType | None = None
    members: tuple[Member, ...] = ()
    open: bool = False  # an object that may have other keys too
    parts: int = 1
    levels: int = 1

    def member(self, name: str) -> Member | None:
        return next((member for member in self.members if member.name == name), None)

    @property
    def family(self) -> str:
        """Its JSON type."""
        return "text" if self.kind in TEXTUAL else self.kind

    @property
    def words(self) -> str:
        return "an amount of money" if self.currency else TYPE_WORDS[self.kind]


TYPE_WORDS = {
    "any": "a value",
    "text": "text",
    "number": "a number",
    "boolean": "yes or no",
    "date": "a date",
    "choice": "a choice",
    "file": "a file",
    "person": "a person",
    "list": "a list",
    "object": "a group of values",
}

ANY = ValueType("any")
TEXT = ValueType("text")
NUMBER = ValueType("number")
BOOLEAN = ValueType("boolean")
DATE = ValueType("date")
PERSON = ValueType("person")
FILE = ValueType("file")
ANY_OBJECT = ValueType("object", open=True)


def choice_of(options: Iterable[str]) -> ValueType:
    return ValueType("choice", options=tuple(dict.fromkeys(options)))


def list_of(items: ValueType) -> ValueType:
    if items.levels >= _MAX_LEVELS:
        items = ANY
    return ValueType("list", items=items, parts=items.parts + 1, levels=items.levels + 1)


def object_of(members: Iterable[Member], *, open: bool = False) -> ValueType:
    kept = []
    parts = levels = 1
    for member in members:
        inner = member.type
        if inner.levels >= _MAX_LEVELS or (inner.parts > 1 and parts + inner.parts > _MAX_PARTS):
            member = member._replace(type=ANY)
        kept.append(member)
        parts += member.type.parts
        levels = max(levels, member.type.levels + 1)
    return ValueType("object", members=tuple(kept), open=open, parts=parts, levels=levels)


def of_field(field: ItemField, *, given: bool = False) -> ValueType:
    """`given` asks for the type before coercion, where a field with a default may be left out."""
    if field.items is not None:
        return list_of(of_field(field.items, given=given))
    if field.fields is not None:
        return of_fields(field.fields, given=given)
    single = ValueType(
        "text" if field.from_table else field.type,
        options=tuple(field.options or ()),
        currency=field.currency,
    )
    return list_of(single) if field.several else single


def of_fields(fields: Iterable[NamedField], *, given: bool = False) -> ValueType:
    return object_of(member_of(field, given=given) for field in fields)


def has_default(field: ItemField) -> bool:
    """Blank text fills in only a text field that may be left empty."""
    if type(field.default) is str and not field.default.strip():
        return field.type == "text" and not field.required
    return field.default is not None


def member_of(field: NamedField, *, given: bool = False) -> Member:
    optional = given if has_default(field) else not field.required or field.required_if is not None
    if field.show_if or (given and field.calculate):
        optional = True
    return Member(field.name, of_field(field, given=given), optional, field.label)


def of_literal(value: Json) -> ValueType:
    if type(value) is str:
        return DATE if parse_date(value, UTC) else TEXT
    if type(value) is list:
        return list_of(either(map(of_literal, value)))
    if type(value) is dict:
        return object_of(Member(key, of_literal(item)) for key, item in value.items())
    return BOOLEAN if type(value) is bool else NUMBER if is_number(value) else ANY


def either(types: Iterable[ValueType]) -> ValueType:
    """What can be said of a value that has one of these types."""
    distinct = list(dict.fromkeys(types))
    return reduce(_join, distinct) if distinct else ANY


def _join(left: ValueType, right: ValueType) -> ValueType:
    if left == right:
        return left
    if left.kind != right.kind:
        # A date on one route may be put in order, so joined with text it must not become text.
        return TEXT if {left.kind, right.kind} <= {"text", "choice", "person"} else ANY
    if left.items and right.items:
        return list_of(_join(left.items, right.items))
    if left.kind == "choice":
        return choice_of(left.options + right.options)
    if left.kind == "object":
        return _join_objects(left, right)
    return ValueType(left.kind)


def _join_objects(left: ValueType, right: ValueType) -> ValueType:
    first, second = ({member.name: member for member in side.members} for side in (left, right))
    members = []
    for name, member in (second | first).items():
        if name in first and name in second:
            twin = second[name]
            joined = _join(member.type, twin.type)
            members.append(member._replace(type=joined, optional=member.optional or twin.optional))
        elif not (right if name in first else left).open:
            members.append(member._replace(optional=True))
    if len(members) > _MAX_PARTS:
        return ANY_OBJECT
    return object_of(members, open=left.open or right.open)
