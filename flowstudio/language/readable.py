"""Values as people read them in mail, chat and documents: money, dates and lists, never JSON.

A tool's input schema marks the settings that people read with `readable`: `text` for a text, and `table`
for a list that is drawn with the `columns` beside it.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from flowstudio.language.checker.outline import as_list, as_object
from flowstudio.language.checker.tool_inputs import part_schema
from flowstudio.language.checker.value_types import ANY, Member, ValueType
from flowstudio.language.limits import MAX_STATE_SIZE
from flowstudio.language.moments import parse_date
from flowstudio.language.money import show_money
from flowstudio.language.paths import Path, Reader
from flowstudio.language.templates import parse_template, spell, whole_path
from flowstudio.language.values import Json, JsonObject, is_absent, is_number, too_large

_DAY_LENGTH = len("2030-01-31")
_ENDS_IN_AN_ADDRESS = re.compile(r"https?://\S*\Z")
_LONGEST_ADDRESS = 2_000


def show_moment(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return f"{local.day} {local:%B %Y, %H:%M %Z}"


def show(value: Json, kind: ValueType = ANY, zone: tzinfo = UTC, *, is_inner: bool = False) -> str:
    """A list of groups takes a line for each, unless it is inside another value."""
    if type(value) is bool:
        return "Yes" if value else "No"
    if is_number(value) and kind.currency:
        return show_money(value, kind.currency)
    if type(value) is str and kind.kind in ("date", "any"):
        return _show_date(value, zone)
    if type(value) is list:
        items = [show(item, kind.items or ANY, zone, is_inner=True) for item in value if not is_absent(item)]
        if not any(type(item) in (dict, list) for item in value):
            return ", ".join(items)
        return "; ".join(items) if is_inner else "\n".join(f"• {item}" for item in items)
    if type(value) is dict:
        members = (part for part in members_of([value], kind) if not is_absent(value.get(part.name)))
        return (", " if is_inner else "\n").join(
            _show_member(value[part.name], part, zone) for part in members
        )
    return spell(value)


def _show_member(value: Json, member: Member, zone: tzinfo) -> str:
    shown = show(value, member.type, zone, is_inner=True)
    return f"{member.title}: ({shown})" if type(value) is dict else f"{member.title}: {shown}"


def _show_date(text: str, zone: tzinfo) -> str:
    if (moment := parse_date(text, zone)) is None:
        return text
    try:
        return f"{moment.day} {moment:%B %Y}" if len(text) == _DAY_LENGTH else show_moment(moment, zone)
    except OverflowError:  # the first or last day of the calendar, seen from another zone
        return text


def members_of(groups: list[JsonObject], kind: ValueType) -> list[Member]:
    """The declared parts in their order, and then any others that the groups have."""
    members = {member.name: member for member in kind.members}
    for name in dict.fromkeys(name for group in groups for name in group):
        members.setdefault(name, Member(name, ANY))
    return list(members.values())


@dataclass(frozen=True)
class Presenter:
    """Writes out the readable settings of one step."""

    schema: JsonObject
    read: Reader
    type_of: Callable[[Path], ValueType]
    zone: tzinfo

    def present(self, template: Json, filled: Json, schema: JsonObject | None = None) -> Json:
        """`filled` is the template as it is filled for any tool."""
        schema = self.schema if schema is None else schema
        if schema.get("readable") == "text" and type(template) is str and not is_absent(filled):
            return self._text(template)
        if type(template) is list:
            items = part_schema(self.schema, schema, 0)
            return [self.present(*pair, items) for pair in zip(template, filled, strict=True)]
        if type(template) is not dict:
            return filled
        shown = dict(filled)
        for key, value in filled.items():
            part = part_schema(self.schema, schema, key)
            if value is None and part.get("readable"):
                del shown[key]
            elif part.get("readable") == "table" and type(value) is list:
                shown["table"] = self._table(template[key], value, as_list(filled.get("columns")))
                shown[key] = []
            else:
                shown[key] = self.present(template[key], value, part)
        return shown

    def _text(self, template: str) -> str:
        text = ""
        for piece in parse_template(template).pieces:
            if isinstance(piece, str):
                text += piece
            elif _ENDS_IN_AN_ADDRESS.search(text[-_LONGEST_ADDRESS:]):  # a program will read this one
                text += spell(self.read(piece))
            else:
                text += show(self.read(piece), self.type_of(piece), self.zone)
            if len(text) > MAX_STATE_SIZE:
                raise too_large()
        return text

    def _table(self, template: Json, rows: list[Json], columns: list[Json]) -> JsonObject:
        path = whole_path(template) if type(template) is str else None
        kind = (self.type_of(path).items if path else None) or ANY
        return tabulate(rows, [spell(column) for column in columns], kind, self.zone)


def tabulate(rows: list[Json], columns: list[str], kind: ValueType, zone: tzinfo) -> JsonObject:
    """The headings and cells as text. `unknown` has the chosen columns that the list turns out to lack."""
    if not all(type(row) is dict for row in rows):
        cells = [[show(row, kind, zone, is_inner=True)] for row in rows]
        return {"headings": [], "numeric": [kind.kind == "number"], "cells": cells, "unknown": columns}
    known = {member.name: member for member in members_of(rows, kind)}
    chosen = [known.get(name) or Member(name, ANY) for name in columns or known]
    return {
        "headings": [member.title for member in chosen],
        "numeric": [any(is_number(row.get(member.name)) for row in rows) for member in chosen],
        "cells": [
            [show(row.get(part.name), part.type, zone, is_inner=True) for part in chosen] for row in rows
        ],
        "unknown": [name for name in columns if rows and name not in known],
    }


def paths_in(template: Json, key: str) -> Iterator[Path]:
    """The values in one top-level text of a step's input."""
    if type(text := as_object(template).get(key)) is str:
        yield from (piece for piece in parse_template(text).pieces if isinstance(piece, Path))
