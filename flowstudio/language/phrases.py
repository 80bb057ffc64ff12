"""Says the settings of one flow in plain words. It takes any saved JSON, faults and all."""

import re
from decimal import Decimal, localcontext

from flowstudio.language import codec
from flowstudio.language.checker.outline import Node, Outline, as_list, as_object, text_at
from flowstudio.language.checker.wording import KIND_WORDS, listed, quoted
from flowstudio.language.limits import MAX_NUMBER_DIGITS
from flowstudio.language.money import show_money
from flowstudio.language.paths import Path, is_position, parse_path
from flowstudio.language.settings import held_by
from flowstudio.language.templates import parse_template, spell, whole_path
from flowstudio.language.values import Json, JsonObject, Number, is_number

OPERATOR_WORDS = {
    "exists": "is filled in",
    "absent": "is empty",
    "equals": "is",
    "not-equals": "is not",
    "greater-than": "is over",
    "less-than": "is under",
    "contains": "contains",
}
_OR_EQUAL = {"greater-than": "is at least", "less-than": "is at most"}
_WORDS_FOR = {
    "kind": {kind: quoted(words) for kind, words in KIND_WORDS.items()},
    "action": {
        "retry": "to try again",
        "skip": "to carry on",
        "fail": "to stop",
        "escalate": "to call in the owner",
    },
    "form": {"yes-no": "yes or no"},
    "type": {"boolean": "yes or no", "object": "a group of values", "text": "text"}
    | {name: f"a {name}" for name in ("number", "date", "choice", "file", "person", "list")},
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


def comparison_of(condition: Json) -> tuple[JsonObject, str] | None:
    """A single comparison and its verb. "At least" and "at most" are stored as `any` of two."""
    condition = as_object(condition)
    if verb := OPERATOR_WORDS.get(text_at(condition, "operator") or ""):
        return condition, verb
    parts = [as_object(part) for part in as_list(condition.get("any"))]
    for one, other in (parts, parts[::-1]) if len(parts) == 2 else ():
        if other == one | {"operator": "equals"} and (verb := _OR_EQUAL.get(text_at(one, "operator") or "")):
            return one, verb
    return None


def _name_exits(question: Node) -> None:
    """The editor draws a branch on the answer as the question's exits, and gives it no label."""
    branch, label = question.block.by_name.get(question.next or ""), text_at(question.raw, "label")
    if branch and label:
        paths = [parse_path(text_at(case, "path") or "") for case in as_list(branch.raw.get("cases"))]
        if paths and all(path and path.keys[:1] == (question.assign_to,) for path in paths):
            branch.shown_as = f"Exits of {label}"


class Phrases:
    def __init__(self, definition: Json) -> None:
        self.outline = Outline(definition)
        self.steps = {node.name: node for node in reversed(self.outline.nodes) if node.name}
        self._roots = _by_name(as_object(definition).get("input"))
        for node in self.outline.nodes:
            form = node.raw.get("fields" if node.kind == "checkpoint" else "output")
            if node.assign_to:
                self._roots.setdefault(node.assign_to, {"fields": form})
            if node.kind == "checkpoint":
                _name_exits(node)
            if node.kind == "map" and (over := parse_path(text_at(node.raw, "over") or "")):
                item = as_object(self._follow(over)[1].get("items"))
                self._roots.setdefault(text_at(node.raw, "as") or "item", item)

    def _follow(self, path: Path) -> tuple[str, JsonObject]:
        """The path's label, and its field as far as that is declared."""
        labels = ["This run"] if path.in_run else []
        known = {} if path.in_run else self._roots
        field: JsonObject = {}
        for key in path.keys:
            field = as_object(field.get("items") if is_position(key) else known.get(key))
            labels.append(text_at(field, "label") or key)
            known = _by_name(field.get("fields"))
        return " › ".join(labels) or "all values", field

    def path(self, text: Json) -> str:
        path = parse_path(text) if type(text) is str else None
        return quoted(self._follow(path)[0]) if path else self.value(text)

    def step(self, name: Json) -> str:
        return self.steps[name].title if type(name) is str and name in self.steps else self.value(name)

    def text(self, template: str) -> str:
        """With each value as its label in square brackets."""
        pieces = parse_template(template).pieces
        return "".join(one if isinstance(one, str) else f"[{self._follow(one)[0]}]" for one in pieces)

    def value(self, value: Json, currency: str | None = None) -> str:
        if type(value) is str:
            path = whole_path(value)
            return f"the value of {quoted(self._follow(path)[0])}" if path else quoted(self.text(value))
        if is_number(value):
            is_money = currency is not None and re.fullmatch("[A-Z]{3}", currency)
            return show_money(value, currency or "") if is_money else show_number(value)
        if type(value) is list:
            return listed([self.value(item) for item in value]) or "an empty list"
        if type(value) is dict:
            return listed([f"{quoted(key)} as {self.value(item)}" for key, item in value.items()]) or "empty"
        return "nothing" if value is None else "yes" if value else "no"

    def setting(self, key: str, value: Json, currency: str | None = None) -> str:
        holds = held_by(key)
        if "Condition" in holds and type(value) is dict:
            return f"when {self.condition(value)}"
        if key == "assignees":
            return (
                "every reviewer"
                if value is None
                else listed([*self.members(key, value).values()]) or "nobody"
            )
        if key == "escalate" and type(value) is dict:
            whom = self.setting("assignees", value.get("assignees") or {})
            return f"{whom} after {self.setting('afterMs', value.get('afterMs'))}"
        if key == "memory" and value == "flow":
            return "the flow"
        if key == "over" and type(value) is list:
            return self.value(value)
        if "path" in holds or "step" in holds:
            say = self.path if "path" in holds else self.step
            return listed([say(one) for one in value]) or "empty" if type(value) is list else say(value)
        if key.endswith("Ms") and is_number(value) and value >= 0 and value == int(value):
            return show_duration(int(value))
        if key == "maxCostMinorUnits" and is_number(value):
            with localcontext(prec=2 * MAX_NUMBER_DIGITS):
                amount = Decimal(value) / 100
            return f"{amount:,.2f}" if value == int(value) else show_number(amount)
        if type(value) is str and value in _WORDS_FOR.get(key, ()):
            return _WORDS_FOR[key][value]
        if type(value) is bool and key not in ("default", "veto", "output"):
            return "on" if value else "off"
        return self.value(value, currency)

    def members(self, key: str, value: Json) -> dict[str, str]:
        """The words for each member of a list, or each of the people. Its key outlasts a new label."""
        if key != "assignees":
            return {codec.dumps(one): self.setting(key, one) for one in as_list(value)}
        named = as_object(value)
        words = [self.value(one) for one in as_list(named.get("users"))]
        words += [f"the group {self.value(one)}" for one in as_list(named.get("groups"))]
        found = {codec.dumps(path): f"the person in {self.path(path)}"} if (path := named.get("from")) else {}
        return {one: one for one in words} | found

    def compared_with(self, comparison: JsonObject) -> str:
        if comparison.get("operator") in ("exists", "absent"):
            return ""
        if comparison.get("valuePath") is not None:
            return self.path(comparison["valuePath"])
        path = parse_path(text_at(comparison, "path") or "")
        value = comparison.get("value")
        if type(value) is str:
            return quoted(value)
        return self.value(value, text_at(self._follow(path)[1], "currency") if path else None)

    def condition(self, condition: Json, *, nested: bool = False) -> str:
        if single := comparison_of(condition):
            comparison, verb = single
            return f"{self.path(comparison.get('path'))} {verb} {self.compared_with(comparison)}".rstrip()
        for key, joint in (("all", " and "), ("any", " or ")):
            if parts := as_list(as_object(condition).get(key)):
                words = joint.join(self.condition(part, nested=True) for part in parts)
                return f"({words})" if nested else words
        return "a condition that is not filled in holds"


def _by_name(fields: Json) -> dict[str, JsonObject]:
    return {name: field for field in as_list(fields) if (name := text_at(field, "name"))}
