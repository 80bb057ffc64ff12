"""Checks a step's input against what its tool or called flow takes."""

from flowstudio.language.checker.comparisons import literal_words
from flowstudio.language.checker.reading import EMPTY_BY_DESIGN, Reading
from flowstudio.language.checker.value_types import ANY, TEXT, Member, ValueType, list_of, of_literal
from flowstudio.language.checker.wording import closest, listed, quoted
from flowstudio.language.coercion import convert_value
from flowstudio.language.faults import FaultsError, pointer
from flowstudio.language.fields import ItemField
from flowstudio.language.templates import whole_path
from flowstudio.language.values import Json, JsonObject


class InputCheck:
    def __init__(self, reading: Reading, *, coerces: bool) -> None:
        self.reading = reading
        self.coerces = coerces  # a flow converts what it is given, and drops unknown keys

    def check(self, template: Json, wanted: ValueType, at: str, place: Member | None = None) -> None:
        reading = self.reading
        optional = place is not None and place.optional
        allow = EMPTY_BY_DESIGN if optional else 0
        if wanted.kind == "any" or (template is None and optional):
            reading.template(template, at, allow)
        elif type(template) is dict and wanted.kind == "object":
            self._check_object(template, wanted, at)
        elif type(template) is list and wanted.items:
            item = place and place._replace(optional=False)
            for number, part in enumerate(template):
                self.check(part, wanted.items, f"{at}/{number}", item)
        elif type(template) is str and (path := whole_path(template)):
            value = reading.read(path, at, allow)
            if not self.fits(value.type, wanted):
                self._refuse(f"{value.title}, which is {value.type.words},", wanted, at, place)
        elif type(template) is str and "{{" in template:
            reading.text(template, at, allow)
            if wanted.family != "text" and not (self.coerces and wanted.kind in ("number", "boolean")):
                self._refuse(TEXT.words, wanted, at, place)
        else:
            reading.template(template, at)
            if not self._literal_fits(template, wanted, optional):
                self._refuse(literal_words(template), wanted, at, place)

    def _check_object(self, template: JsonObject, wanted: ValueType, at: str) -> None:
        left_out = {member.name: member for member in wanted.members if member.name not in template}
        for key, part in template.items():
            member = wanted.member(key)
            if member and not member.optional and part in ("", None) and member.type.kind != "any":
                left_out[key] = member
                continue
            self.check(part, member.type if member else ANY, at + pointer(key), member)
            if member or wanted.open:
                continue
            meant = closest(key, left_out)
            if meant or not self.coerces:
                hint = f" Did you mean {quoted(meant)}?" if meant else ""
                message = f"fills in {quoted(key)}, which is not asked for.{hint}"
                self.reading.report("bad-input", at + pointer(key), message)
                left_out.pop(meant or "", None)
        for name, member in left_out.items():
            if not member.optional:
                message = f"needs {quoted(member.title)} to be filled in."
                self.reading.report("bad-input", at + pointer(name), message)

    def fits(self, given: ValueType, wanted: ValueType) -> bool:
        if "any" in (given.kind, wanted.kind):
            return True
        if given.items and wanted.items:
            return self.fits(given.items, wanted.items)
        if given.kind == wanted.kind == "object":
            return all(self._has(given, member) for member in wanted.members)
        if given.kind == wanted.kind == "choice":
            return not self._spelt(given.options).isdisjoint(self._spelt(wanted.options))
        if given.family != wanted.family:
            return self.coerces and (given.kind, wanted.kind) == ("number", "text")
        if given.kind == wanted.kind or wanted.kind == "text":
            return True
        return given.kind in ("text", "choice") and wanted.kind != "file"

    def _has(self, given: ValueType, wanted: Member) -> bool:
        member = given.member(wanted.name)
        return self.fits(member.type, wanted.type) if member else wanted.optional or given.open

    def _spelt(self, options: tuple[str, ...]) -> set[str]:
        return {option.casefold() if self.coerces else option for option in options}

    def _literal_fits(self, value: Json, wanted: ValueType, optional: bool) -> bool:
        if value is None or wanted.kind in ("list", "object"):
            return False
        if self.coerces:
            field = {"type": wanted.kind, "options": list(wanted.options) or None, "required": not optional}
            return is_coercible(ItemField.model_validate(field), value)
        if wanted.kind == "choice":
            return value in wanted.options
        given = of_literal(value)
        return given.kind == "date" if wanted.kind == "date" else given.family == wanted.family

    def _refuse(self, given: str, wanted: ValueType, at: str, place: Member | None) -> None:
        target = quoted(place.title) if place else "its input"
        self.reading.report(
            "bad-input", at, f"gives {given} for {target}, which must be {_wanted_words(wanted)}."
        )


def _wanted_words(wanted: ValueType) -> str:
    if wanted.options:
        return listed([quoted(option) for option in wanted.options], "or")
    if wanted.items and wanted != list_of(ANY):
        return f"a list in which each item is {_wanted_words(wanted.items)}"
    if wanted.members:
        return f"{wanted.words} with {listed([quoted(member.title) for member in wanted.members])}"
    return wanted.words


def is_coercible(field: ItemField, value: Json) -> bool:
    try:
        convert_value(field, value, entered=False)
    except FaultsError:
        return False
    return True
