"""Says the settings of one flow in plain words. It takes any saved JSON, faults and all."""

import re
from copy import copy
from decimal import Decimal, localcontext
from typing import Self

from flowstudio.language import codec
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker.call_graph import Labels
from flowstudio.language.checker.lookup import Value
from flowstudio.language.checker.outline import Node, Outline, as_list, as_object, comparison_of, text_at
from flowstudio.language.checker.tool_inputs import InputKeys, find_column, input_at
from flowstudio.language.checker.value_types import ANY, TYPE_WORDS
from flowstudio.language.checker.wording import listed_in_full, quoted_in_full
from flowstudio.language.labels import DATE_VERBS, KIND_TITLES, PART_SEPARATOR, VERBS, label_of
from flowstudio.language.limits import MAX_NUMBER_DIGITS
from flowstudio.language.money import show_money
from flowstudio.language.paths import Path, parse_path, walk
from flowstudio.language.settings import held_by
from flowstudio.language.templates import parse_template, spell, whole_path
from flowstudio.language.values import Json, JsonObject, Number, is_number

_WORDS_FOR = {
    "kind": {kind: quoted_in_full(words) for kind, words in KIND_TITLES.items()},
    "action": {
        "retry": "to try again",
        "skip": "to carry on",
        "fail": "to stop",
        "escalate": "to call in the owner",
    },
    "form": {"yes-no": "yes or no"},
    "type": TYPE_WORDS,
}
_UNITS = (("day", 86_400_000), ("hour", 3_600_000), ("minute", 60_000), ("second", 1_000), ("millisecond", 1))


def show_number(number: Number) -> str:
    return format(Decimal(spell(number)), ",f")


def show_duration(ms: int) -> str:
    parts = []
    for unit, length in _UNITS:
        count, ms = divmod(ms, length)
        if count:
            parts.append(f"{count:,} {unit}{'' if count == 1 else 's'}")
    return " ".join(parts) or "no time"


class Phrases:
    def __init__(self, definition: Json, catalog: Catalog | None = None) -> None:
        self.outline = Outline(definition)
        self.steps = {node.name: node for node in reversed(self.outline.nodes) if node.name}
        self._catalog = catalog or Catalog()
        self._labels = Labels(definition, self._catalog)
        self._node: Node | None = None
        self._calculating: JsonObject | None = None  # the calculation of a field that is being described

    def within(self, node: Node) -> Self:
        """For the settings of this step. What a path means depends on the for-each steps around it."""
        phrases = copy(self)
        phrases._node = node
        return phrases

    def _find(self, path: Path | str) -> Value:
        return self._labels.value(path, self._node.name if self._node else None)

    def path(self, text: Json) -> str:
        return self._find(text).title if type(text) is str and parse_path(text) else self.value(text)

    def step(self, name: Json) -> str:
        return self.steps[name].title if type(name) is str and name in self.steps else self.value(name)

    def text(self, template: str) -> str:
        """With each value as its label in square brackets."""
        pieces = parse_template(template).pieces
        return "".join(
            piece if isinstance(piece, str) else f"[{self._find(piece).label}]" for piece in pieces
        )

    def value(self, value: Json, currency: str | None = None) -> str:
        if type(value) is str:
            path = whole_path(value)
            return f"the value of {self._find(path).title}" if path else quoted_in_full(self.text(value))
        if is_number(value):
            is_money = currency is not None and re.fullmatch("[A-Z]{3}", currency)
            return show_money(value, currency or "") if is_money else show_number(value)
        if type(value) is list:
            return listed_in_full([self.value(item) for item in value]) or "an empty list"
        if type(value) is dict:
            return (
                listed_in_full(
                    [f"{quoted_in_full(key)} as {self.value(item)}" for key, item in value.items()]
                )
                or "empty"
            )
        return "nothing" if value is None else "yes" if value else "no"

    def setting(self, key: str, value: Json, currency: str | None = None) -> str:
        holds = held_by(key)
        if "Condition" in holds and type(value) is dict:
            return f"when {self.condition(value)}"
        if key == "assignees":
            unnamed = "every reviewer" if value is None or as_object(value).get("anyRole") else "nobody"
            return listed_in_full([*self.members(key, value).values()]) or unnamed
        if key == "calculate" and type(value) is dict:
            return self._calculation(value)
        if key in ("fromTable", "lookUp") and type(value) is dict:
            return self._from_table(key, value)
        if key == "escalate" and type(value) is dict:
            whom = self.setting("assignees", value.get("assignees") or {})
            return f"{whom} after {self.setting('afterMs', value.get('afterMs'))}"
        if type(value) is str and (name := self._name_in_catalog(key, value)):
            return quoted_in_full(name)
        if key == "memory" and value == "flow":
            return "the flow"
        if key == "over" and type(value) is list:
            return self.value(value)
        if "path" in holds or "step" in holds:
            say = self.path if "path" in holds else self.step
            return (
                listed_in_full([say(item) for item in value]) or "empty"
                if type(value) is list
                else say(value)
            )
        if key.endswith("Ms") and is_number(value) and value >= 0 and value == int(value):
            return show_duration(int(value))
        if key == "maxCostMinorUnits" and is_number(value):
            with localcontext(prec=2 * MAX_NUMBER_DIGITS):
                amount = Decimal(value) / 100
            return f"{amount:,.2f}" if value == int(value) else show_number(amount)
        if type(value) is str and value in _WORDS_FOR.get(key, ()):
            return _WORDS_FOR[key][value]
        if type(value) is bool and key not in ("default", "veto", "approves", "output"):
            return "on" if value else "off"
        return self.value(value, currency)

    def _calculation(self, calculation: JsonObject) -> str:
        phrases = copy(self)
        phrases._calculating = calculation
        given = phrases.input_value((), calculation.get("input") or {})
        return f"{self.setting('tool', calculation.get('tool'))}, with {given}"

    def _from_table(self, key: str, settings: JsonObject) -> str:
        table_id = text_at(settings, "table") or ""
        table = (self._catalog.tables or {}).get(table_id)
        source = f"the table {quoted_in_full(table.name if table else table_id)}"

        def column(name: Json) -> str:
            found = table and table.column(str(name))
            return quoted_in_full(label_of(found.label if found else None, str(name)))

        if key == "lookUp":
            return f"{column(settings.get('column'))} of {source}, for {self.value(settings.get('key'))}"
        tests = map(as_object, as_list(settings.get("where")))
        only = listed_in_full(
            [f"{column(test.get('column'))} is {self.value(test.get('value'))}" for test in tests]
        )
        shown = listed_in_full([column(name) for name in as_list(settings.get("show"))])
        return f"the rows of {source}{only and f' whose {only}'}{shown and f', showing {shown}'}"

    def _name_in_catalog(self, key: str, name: str) -> str | None:
        catalog = self._catalog
        match key:
            case "tool" if name in catalog.tools:
                return catalog.tools[name].title
            case "flowId" if name in catalog.flows:
                return text_at(catalog.flows[name], "name")
            case "agentId" | "among" if name in catalog.agents:
                return catalog.agents[name].name
            case "teamId" if name in catalog.teams:
                return catalog.teams[name].name
        return None

    def _input_schema(self) -> JsonObject:
        """The titles of what the step's tool or called flow takes."""
        raw = self._calculating or (self._node.raw if self._node else {})
        if tool := self._catalog.tools.get(text_at(raw, "tool") or ""):
            return tool.input_schema
        called = self._catalog.flows.get(text_at(raw, "flowId") or "")
        return _titles({"fields": as_object(called).get("input")})

    def state_label(self, keys: InputKeys) -> str:
        return self._find(Path(tuple(map(str, keys)))).label

    def input_label(self, keys: InputKeys) -> str:
        template = self._node.raw.get("input") if self._node else None
        for depth in range(len(keys)):
            # Below a value of the flow, the parts are that value's.
            if type(template) is str and (path := whole_path(template)):
                inner = self._find(path._replace(keys=(*path.keys, *map(str, keys[depth:])))).labels[
                    depth - len(keys) :
                ]
                return PART_SEPARATOR.join([*input_at(self._input_schema(), keys[:depth])[0], *inner])
            template = walk(template, (str(keys[depth]),))
        return PART_SEPARATOR.join(input_at(self._input_schema(), keys)[0])

    def input_choice(self, keys: InputKeys, value: Json) -> Json:
        """The label of a column or choice that the step's form offers. Any other value stays as it is."""
        if type(value) is not str or not value:
            return value
        schema = input_at(self._input_schema(), keys)[1]
        if (source := text_at(schema, "columnOf")) and (
            raw := self._calculating or (self._node and self._node.raw)
        ):
            path = whole_path(text_at(raw.get("input"), source) or "")
            items = self._find(path).type.items if path else None
            return PART_SEPARATOR.join(find_column(Value(items or ANY, ()), value).labels)
        return text_at(schema.get("labels"), value) or value

    def input_value(self, keys: InputKeys, value: Json) -> str:
        """A part of the step's input, as its form shows it."""
        if type(value) is list and value:
            return listed_in_full([self.input_value((*keys, n), item) for n, item in enumerate(value)])
        root = self._input_schema()
        if type(value) is dict and value:
            labels = {key: quoted_in_full(input_at(root, (*keys, key))[0][-1]) for key in value}
            return listed_in_full(
                [f"{labels[key]} as {self.input_value((*keys, key), value[key])}" for key in value]
            )
        return self.value(value if type(value) is str and "{{" in value else self.input_choice(keys, value))

    def members(self, key: str, value: Json) -> dict[str, str]:
        """The words for each member of a list, or each of the people. Its key outlasts a new label."""
        if key != "assignees":
            return {codec.dumps(member): self.setting(key, member) for member in as_list(value)}
        named = as_object(value)
        words = [self.value(member) for member in as_list(named.get("users"))]
        words += [f"the group {self.value(member)}" for member in as_list(named.get("groups"))]
        members = {member: member for member in words}
        if path := named.get("from"):
            groups = " or ".join(self.value(group) for group in as_list(named.get("within")))
            limit = groups and f" (if in the group {groups})"
            members[codec.dumps(path) + limit] = f"the person in {self.path(path)}{limit}"
        if members and named.get("anyRole"):
            members["anyRole"] = "those named who are not reviewers"
        if path := named.get("guest"):
            members[f"guest {codec.dumps(path)}"] = f"a guest at the address in {self.path(path)}"
        return members

    def compared_with(self, comparison: JsonObject) -> str:
        if comparison.get("operator") in ("exists", "absent"):
            return ""
        if comparison.get("valuePath") is not None:
            return self.path(comparison["valuePath"])
        value = comparison.get("value")
        if type(value) is str:
            return quoted_in_full(value)
        return self.value(value, self._find(text_at(comparison, "path") or "").type.currency)

    def condition(self, condition: Json, *, nested: bool = False) -> str:
        if single := comparison_of(condition):
            comparison, verb = single
            is_date = self._find(text_at(comparison, "path") or "").type.kind == "date"
            words = (is_date and DATE_VERBS.get(verb)) or VERBS[verb]
            return f"{self.path(comparison.get('path'))} {words} {self.compared_with(comparison)}".rstrip()
        for key, joint in (("all", " and "), ("any", " or ")):
            if parts := as_list(as_object(condition).get(key)):
                words = joint.join(self.condition(part, nested=True) for part in parts)
                return f"({words})" if nested else words
        return "a condition that is not filled in holds"


def _titles(field: Json) -> JsonObject:
    """A field's labels, in the form of a JSON Schema."""
    field = as_object(field)
    parts = {name: part for part in as_list(field.get("fields")) if (name := text_at(part, "name"))}
    return {
        "title": text_at(field, "label"),
        "items": _titles(field["items"]) if field.get("items") else None,
        "properties": {name: _titles(part) for name, part in parts.items()},
    }
