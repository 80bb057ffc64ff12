"""Converts declared values to their types, once, as they come in. What is not declared is dropped.

Every way into a form ends here, and so does the browser's question while someone types. The values are worked
out first, each after those it depends on. Limits and `requiredIf` are judged once all values are known.
"""

from collections.abc import Sequence
from graphlib import CycleError
from itertools import count
from typing import NamedTuple

from flowstudio.language.faults import Fault, FaultsError, fault, pointer
from flowstudio.language.field_values import Confirm, check_number, choose, read_value
from flowstudio.language.fields import Calculation, ItemField, LookUp, NamedField
from flowstudio.language.form_context import NO_CONTEXT, FormContext, FormTables, TableError
from flowstudio.language.form_rules import Level, has_rules, working_order
from flowstudio.language.form_scope import Calculator, EmptyInputError, Scope, is_empty
from flowstudio.language.labels import label_of
from flowstudio.language.table_fields import TableReads
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, TooLargeError, is_number, json_type, measure, same

__all__ = ["Confirm", "FilledForm", "choose", "convert", "convert_value", "fill_form"]

_MAX_FAULTS = 100


class FilledForm(NamedTuple):
    """As much as could be made of a form. Places in it are JSON Pointers."""

    values: JsonObject
    faults: list[Fault]
    shown: list[str]  # the fields whose `showIf` holds
    required: list[str]  # the fields whose `requiredIf` holds
    currencies: dict[str, str]  # of the calculated amounts


def convert(
    fields: list[NamedField] | None,
    data: Json,
    *,
    locale: str | None = None,
    confirm: Confirm | None = None,
    entered: bool = True,
    context: FormContext = NO_CONTEXT,
) -> JsonObject:
    """With no `fields`, any object passes as it is.

    Money that was `entered` from outside must not be negative or finer than its currency, unless its field
    allows it. What a flow or an agent worked out is held only to the `min` and `places` that a field states.
    """
    form = fill_form(fields, data, locale=locale, confirm=confirm, entered=entered, context=context)
    if form.faults:
        raise FaultsError(form.faults)
    return form.values


def fill_form(
    fields: list[NamedField] | None,
    data: Json,
    *,
    locale: str | None = None,
    confirm: Confirm | None = None,
    entered: bool = True,
    context: FormContext = NO_CONTEXT,
) -> FilledForm:
    """As `convert`, for a form that may be unfinished: it gives the faults and does not raise them."""
    converter = _Converter(locale, confirm, entered)
    values: JsonObject = {}
    if type(data) is not dict:
        converter.refuse("", f"Expected named values, but got {json_type(data)}.")
        return FilledForm(values, converter.faults, [], [], {})
    try:
        values = data if fields is None else converter.group(fields, data, _Place(Scope(context)), "", None)
        converter.finish(values)
    except TooLargeError as error:
        values, converter.faults = {}, [fault("bad-input", "", str(error))]
    return FilledForm(values, converter.faults, converter.shown, converter.required, converter.currencies)


def convert_value(
    field: ItemField,
    value: Json,
    *,
    locale: str | None = None,
    confirm: Confirm | None = None,
    entered: bool = True,
) -> Json:
    """One field by itself, so without the rules that need the rest of its form."""
    converter = _Converter(locale, confirm, entered)
    label = label_of(field.label, field.name if isinstance(field, NamedField) else "The value")
    try:
        converted = converter.value(field, value, _Place(Scope(NO_CONTEXT), "", label), None)
        converter.finish(converted)
    except TooLargeError as error:
        converter.refuse("", str(error))
    if converter.faults:
        raise FaultsError(converter.faults)
    return converted


class _Place(NamedTuple):
    scope: Scope
    at: str = ""
    label: str = ""
    is_calculated: bool = False  # so the sender's locale has no say in it, and nobody entered it


class _Converter:
    def __init__(self, locale: str | None, confirm: Confirm | None, entered: bool) -> None:
        self.locale = locale
        self.confirm = confirm
        self.entered = entered
        self.faults: list[Fault] = []
        self.shown: list[str] = []
        self.required: list[str] = []
        self.currencies: dict[str, str] = {}
        self._calculator = Calculator()
        self._table_reads = TableReads()
        self._orders: dict[int, Sequence[NamedField] | None] = {}  # by the id of a group's fields
        self._to_judge: list[tuple[ItemField, Json, _Place]] = []
        self._not_calculated: list[tuple[str, str]] = []

    def finish(self, converted: Json) -> None:
        measure(converted)
        refused = {found.at for found in self.faults}
        for field, value, place in self._to_judge:
            self._judge(field, value, place, is_refused=place.at in refused)
        # Where a field is missing or wrong, it is no news that what depends on it could not be worked out.
        for at, message in () if self.faults else self._not_calculated[:1]:
            self.refuse(at, message)

    def refuse(self, at: str, message: str) -> None:
        if len(self.faults) < _MAX_FAULTS:
            self.faults.append(fault("bad-input", at, message))

    def group(
        self, fields: list[NamedField], data: JsonObject, around: _Place, within: str, prefilled: Json
    ) -> JsonObject:
        converted: JsonObject = {}
        order = self._order(fields, around)
        for field in order or fields:
            scope = around.scope.inside(Level(fields, field), converted) if order else around.scope
            label = within + label_of(field.label, field.name)
            place = _Place(scope, around.at + pointer(field.name), label, around.is_calculated)
            if field.show_if:
                if not scope.holds(field.show_if):
                    continue
                self.shown.append(place.at)
            if field.calculate:
                value = self._calculated(field, field.calculate, place)
            elif field.look_up and (tables := scope.context.tables):
                value = self._looked_up(field, field.look_up, place, tables)
            elif field.look_up:
                value = self.value(field, data.get(field.name), place._replace(is_calculated=True), None)
            else:
                inner = prefilled.get(field.name) if type(prefilled) is dict else None
                value = self.value(field, data.get(field.name), place, inner)
            if value is not None:
                converted[field.name] = value
        if order:
            return {field.name: converted[field.name] for field in fields if field.name in converted}
        return converted

    def _order(self, fields: list[NamedField], around: _Place) -> Sequence[NamedField] | None:
        """None for a group without rules."""
        if id(fields) not in self._orders:
            try:
                order = working_order(fields, around.scope.levels) if has_rules(fields) else None
            except CycleError:
                self.refuse(around.at, "The form's fields depend on each other in a circle.")
                order = fields
            self._orders[id(fields)] = order
        return self._orders[id(fields)]

    def _calculated(self, field: NamedField, calculation: Calculation, place: _Place) -> Json:
        if field.currency:
            self.currencies[place.at] = field.currency
        try:
            result = self._calculator.calculate(field, calculation, place.scope)
        except TooLargeError:
            raise
        except ValueError as error:
            message = f"“{place.label}” could not be worked out. {error}"
            if not isinstance(error, EmptyInputError):
                self.refuse(place.at, message)
            elif field.required_if:
                self._to_judge.append((field, None, place))
            elif field.required:
                self._not_calculated.append((place.at, message))
            return None
        place = place._replace(is_calculated=True)
        # A quantity of -3 would otherwise take a request under the sum that needs an approval.
        is_money = self.entered and field.currency and field.min is None
        if is_money and is_number(result) and result < 0 and place.scope.has_negative_quantity(calculation):
            self._refuse_value(place, "must not be negative", result)
            return None
        return self.value(field, result, place, None)

    def _looked_up(self, field: NamedField, look_up: LookUp, place: _Place, tables: FormTables) -> Json:
        is_required = field.required and not field.required_if
        try:
            found = self._table_reads.look_up(look_up, place.scope, tables)
        except TableError as error:
            self.refuse(place.at, f"“{place.label}” {error}.")
            return None
        except EmptyInputError as error:
            found = None
            if is_required:
                self._not_calculated.append((place.at, f"“{place.label}” {error}."))
                return None
        if found is None and is_required:
            self.refuse(place.at, f"“{place.label}” could not be looked up, since nothing is on record.")
            return None
        return self.value(field, found, place._replace(is_calculated=True), None)

    def value(self, field: ItemField, value: Json, place: _Place, prefilled: Json) -> Json:
        """`prefilled` is this value's part of the default of a list or a group around it."""
        locale = None if place.is_calculated else self.locale
        prefilled = field.default if prefilled is None else prefilled
        if value is None or (_is_blank(value) and field.type != "text"):
            # The author wrote the default, so the sender's locale has no say in it.
            value, locale = field.default, None
        is_conditional = isinstance(field, NamedField) and field.required_if is not None
        if value is None or _is_blank(value):
            if field.required and not is_conditional:
                self.refuse(place.at, f"“{place.label}” is required.")
            converted = value if field.type == "text" else None
        else:
            converted = self._given(field, value, place, prefilled, locale)
        if is_conditional or field.several or field.min is not None or field.max is not None:
            self._to_judge.append((field, converted, place))
        return converted

    def _given(
        self, field: ItemField, value: Json, place: _Place, prefilled: Json, locale: str | None
    ) -> Json:
        scope, at, label, is_calculated = place
        if field.items and type(value) is list:
            rows = dict(enumerate(prefilled)) if type(prefilled) is list else {}
            places = (_Place(scope, f"{at}/{n}", f"{label}, item {n + 1}", is_calculated) for n in count())
            return [self.value(field.items, item, next(places), rows.get(n)) for n, item in enumerate(value)]
        if field.fields is not None and type(value) is dict:
            return self.group(field.fields, value, place, f"{label}: ", prefilled)
        try:
            if field.from_table:
                return self._table_reads.choose(field, field.from_table, value, scope.context.tables)
            converted = read_value(field, value, locale, self.confirm)
            if field.type == "number":
                # Nobody entered a default, even where a form sends it back.
                is_default = same(converted, prefilled) or same(value, prefilled)
                check_number(field, converted, as_money=self.entered and not (is_default or is_calculated))
            return converted
        except TooLargeError:
            raise
        except ValueError as error:
            self._refuse_value(place, str(error), value)
            return None

    def _judge(self, field: ItemField, value: Json, place: _Place, *, is_refused: bool) -> None:
        condition = field.required_if if isinstance(field, NamedField) else None
        is_required = field.required
        if condition:
            is_required = bool(place.scope.levels) and place.scope.holds(condition)
        if condition and is_required:
            self.required.append(place.at)
        if is_refused or (is_empty(value) and not is_required):
            return
        if is_empty(value) and (condition or field.several):
            self.refuse(place.at, f"“{place.label}” is required.")
        elif value is not None and (complaint := place.scope.breach(field, value)):
            self._refuse_value(place, complaint, len(value) if field.is_counted else value, field.is_counted)

    def _refuse_value(self, place: _Place, complaint: str, value: Json, is_count: bool = False) -> None:
        given = json_type(value) if type(value) in (list, dict) else f"“{spell(value)[:80]}”"
        if is_count:
            found = f"It has {value}."
        else:
            found = f"It comes to {given}." if place.is_calculated else f"It was given as {given}."
        self.refuse(place.at, f"“{place.label}” {complaint}. {found}")


def _is_blank(value: Json) -> bool:
    return type(value) is str and not value.strip()
