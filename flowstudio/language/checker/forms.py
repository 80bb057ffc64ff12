"""Checks the rules of a form's fields, and works out which calculated numbers are money."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError
from typing import NamedTuple, TypeVar

from flowstudio.language.catalog import Catalog, ToolSignature
from flowstudio.language.checker.comparisons import check_condition
from flowstudio.language.checker.dataflow import BLANK, GAPS, Keys
from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.form_tables import check_choices, check_look_up
from flowstudio.language.checker.guards import proven_by
from flowstudio.language.checker.lookup import Unknown, Value, descend, key_labels
from flowstudio.language.checker.reading import Reading, ValueSource
from flowstudio.language.checker.references import absence
from flowstudio.language.checker.value_types import ValueType, member_of, of_field
from flowstudio.language.checker.wording import listed, quoted
from flowstudio.language.fields import Calculation, ItemField, NamedField
from flowstudio.language.form_rules import CHOICE, Level, has_rules, resolve, template_paths, working_order
from flowstudio.language.labels import label_of
from flowstudio.language.paths import Path
from flowstudio.language.steps import ToolStep
from flowstudio.language.templates import whole_path

_Field = TypeVar("_Field", bound=ItemField)

_SPELT = ("number", "text")  # a text field takes a number, and spells it


class FormTools(NamedTuple):
    signatures: Mapping[str, ToolSignature]
    result_of: Callable[[ToolStep, Reading], ValueType]


@dataclass
class _FormValues:
    """What a path means to the rules of one field."""

    levels: tuple[Level, ...]
    typed: dict[int, NamedField]  # the fields that have been checked, by the id of what the author wrote
    choice: ValueType | None
    outside: ValueSource | None
    keys_read: set[str]

    def find(self, path: Path, state: int | None, proven: Container[Keys]) -> Value | Unknown:
        if target := resolve(path, self.levels):
            member = member_of(self.typed.get(id(target.field), target.field))
            skipped = path.keys[: len(path.keys) - len(target.keys) + 1]
            gaps = BLANK if member.optional and skipped not in proven else 0
            return descend(Value(member.type, (member.title,), gaps), path.keys, len(skipped), proven)
        if self.choice and path == Path((CHOICE,)):
            return Value(self.choice, ("Answer",))
        if self.outside:
            return self.outside.find(path, state, proven)
        others = [field for fields, current in self.levels for field in fields if field is not current]
        known = [(field.name, label_of(field.label, field.name)) for field in others]
        labels = key_labels(path.keys) or ("Everything",)
        return Unknown(labels, "the form has no other field of that name", "".join(path.keys[:1]), known)


def check_form(
    fields: list[NamedField],
    at: str,
    reading: Reading,
    tools: FormTools,
    choice: ValueType | None = None,
) -> list[NamedField]:
    """Gives the fields with the currency of each calculated amount filled in."""
    if not has_rules(fields):
        return fields
    return _FormCheck(reading, tools, choice).group(fields, at, (), frozenset())


class _FormCheck:
    def __init__(self, reading: Reading, tools: FormTools, choice: ValueType | None) -> None:
        self._reading = reading
        self._tools = tools
        self._tables = Catalog(tools=tools.signatures).tables
        self._choice = choice
        self._typed: dict[int, NamedField] = {}

    def group(
        self, fields: list[NamedField], at: str, around: tuple[Level, ...], proven: frozenset[Keys]
    ) -> list[NamedField]:
        positions = {field.name: number for number, field in enumerate(fields)}
        try:
            order = working_order(fields, around)
        except CycleError as error:
            circle = sorted({positions[name] for name in error.args[1]})
            names = listed([_title(fields[number]) for number in circle])
            complaint = f"has fields that depend on each other in a circle: {names}."
            self._reading.report("invalid", f"{at}/{circle[0]}", complaint)
            order = fields
        for field in order:
            levels = (*around, Level(fields, field))
            self._typed[id(field)] = self._named(field, f"{at}/{positions[field.name]}", levels, proven)
        return [self._typed[id(field)] for field in fields]

    def _named(
        self, field: NamedField, at: str, levels: tuple[Level, ...], proven: frozenset[Keys]
    ) -> NamedField:
        reading = self._reading_at(levels, proven)
        for key, condition in (("showIf", field.show_if), ("requiredIf", field.required_if)):
            if condition:
                # Any field may still be empty while the form is filled in, and then simply does not match.
                check_condition(condition, f"{at}/{key}", replace(reading, allowed=GAPS))
        if field.show_if:
            # A field that is shown under the same condition is there whenever this one is.
            proven |= proven_by(field.show_if, True) | {
                (other.name,)
                for other in levels[-1].fields
                if other.show_if == field.show_if and other.required and not other.required_if
            }
        typed = self._parts(field, at, levels, proven)
        if field.look_up and self._tables is not None:
            check_look_up(
                field, field.look_up, f"{at}/lookUp", self._tables, self._reading_at(levels, proven)
            )
        if field.calculate:
            reading = self._reading_at(levels, proven)
            if not field.required or field.required_if:
                reading = replace(reading, allowed=GAPS)
            currency = self._calculation(field, field.calculate, f"{at}/calculate", levels, reading)
            if currency and field.type == "number" and not field.currency:
                return typed.model_copy(update={"currency": currency})
        return typed

    def _parts(self, field: _Field, at: str, levels: tuple[Level, ...], proven: frozenset[Keys]) -> _Field:
        self._limits(field, at, levels)
        if field.from_table and self._tables is not None:
            check_choices(field.from_table, f"{at}/fromTable", self._tables, self._reading_at(levels, proven))
        if field.items:
            return field.model_copy(update={"items": self._parts(field.items, f"{at}/items", levels, proven)})
        if field.fields:
            return field.model_copy(
                update={"fields": self.group(field.fields, f"{at}/fields", levels, proven)}
            )
        return field

    def _reading_at(self, levels: tuple[Level, ...], proven: frozenset[Keys]) -> Reading:
        around = self._reading
        outside = around.lookup if around.node else None
        values = _FormValues(levels, self._typed, self._choice, outside, around.lookup.keys_read)
        owner = f"The field {_title(levels[-1].current)}"
        owner = f"{around.node.title}: {owner}" if around.node else owner
        return replace(around, lookup=values, currencies={}, proven=around.proven | proven, owner=owner)

    def _limits(self, field: ItemField, at: str, levels: tuple[Level, ...]) -> None:
        reading = self._reading_at(levels, frozenset())
        wanted = "date" if field.type == "date" else "number"
        for key, limit in (("min", field.min), ("max", field.max)):
            if type(limit) is str and (path := whole_path(limit)):
                value = reading.read(path, f"{at}/{key}", GAPS)
                if value.type.kind not in ("any", wanted):
                    complaint = f"needs a {wanted} as its limit, but {value.title} is {value.type.words}."
                    reading.report("type-mismatch", f"{at}/{key}", complaint)

    def _calculation(
        self,
        field: NamedField,
        calculation: Calculation,
        at: str,
        levels: tuple[Level, ...],
        reading: Reading,
    ) -> str | None:
        """Gives the currency of the result."""
        tool = self._tools.signatures.get(calculation.tool)
        if tool is None:
            complaint = absence("tool", calculation.tool, self._tools.signatures, reading.collector)
            reading.report("unknown-tool", f"{at}/tool", complaint)
            return None
        if tool.pure is None:
            complaint = f"is calculated with {quoted(tool.title)}, which does more than work out a value."
            reading.report("invalid", f"{at}/tool", complaint)
            return None
        for path in template_paths(calculation.input):
            if (target := resolve(path, levels)) and _is_later(target.field, levels[target.depth]):
                complaint = f"is calculated from {_title(target.field)}, which comes after it. Move it down."
                reading.report("unknown-value", f"{at}/input", complaint)
        # The checks of a tool's input report their faults at `/input`, as for a step.
        inner = replace(reading, collector=FaultCollector())
        step = ToolStep(name=field.name, kind="tool", tool=calculation.tool, input=calculation.input)
        result = self._tools.result_of(step, inner)
        currency = result.currency or _currency_of_product(calculation, inner)
        start = len(reading.node.at) if reading.node else 0
        for found in inner.collector.faults:
            reading.collector.add(found.code, reading.node, at + found.at[start:], found.message)
        wanted = of_field(field)
        if result.kind != "any" and result.family != wanted.family and (result.kind, wanted.kind) != _SPELT:
            reading.report(
                "type-mismatch", at, f"is {wanted.words}, but its calculation gives {result.words}."
            )
        return currency


def _currency_of_product(calculation: Calculation, reading: Reading) -> str | None:
    """In a step the other number may be a rate of exchange. A field that is converted states its currency."""
    operation = calculation.input.get("operation")
    if calculation.tool != "number.calculate" or operation not in ("multiply", "divide"):
        return None
    first, second = (
        reading.template(calculation.input.get(key), f"/input/{key}", GAPS).currency
        for key in ("first", "second")
    )
    if operation == "divide":
        return None if second else first
    return None if first and second else first or second


def _title(field: NamedField) -> str:
    return quoted(label_of(field.label, field.name))


def _is_later(field: NamedField, level: Level) -> bool:
    names = [other.name for other in level.fields]
    return names.index(field.name) > names.index(level.current.name)


def refuse_rules(fields: Sequence[NamedField] | None, at: str, reading: Reading) -> None:
    """For fields that no person fills in."""
    for number, field in enumerate(fields or ()):
        if has_rules([field]):
            complaint = (
                f"gives {_title(field)} a condition, a calculation, a table or a changing limit, "
                "as only a form can."
            )
            reading.report("invalid", f"{at}/{number}", complaint)
