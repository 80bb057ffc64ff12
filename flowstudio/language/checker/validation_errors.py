"""Turns pydantic's errors into sentences, each with its JSON Pointer."""

import re
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.outline import Node, text_at
from flowstudio.language.checker.wording import listed, quoted
from flowstudio.language.definition import keys_of
from flowstudio.language.faults import pointer
from flowstudio.language.labels import label_of
from flowstudio.language.limits import MAX_FAULTS
from flowstudio.language.settings import key_words
from flowstudio.language.values import Json

Keys = tuple[str | int, ...]

_TYPES = {
    "string_type": "text",
    "int_type": "a whole number",
    "bool_type": "yes or no",
    "list_type": "a list",
    "dict_type": "a group of values",
    "model_type": "a group of settings",
}
_RULES = {
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
    "string_too_short": "must not be empty",
    "string_too_long": "must be at most {max_length:,} characters long",
    "too_short": "must not be empty",
    "too_long": "must have at most {max_length:,} entries",
    "value_error": "{error}",
}
_PATTERNS = {
    "id": "may hold only the letters A to Z, digits, _, - and dots, and must start with a letter or digit",
    "currency": "must be a code of three capital letters, such as EUR",
}
_ENTRIES = {
    "cases": "case",
    "branches": "branch",
    "all": "condition",
    "any": "condition",
    "options": "choice",
    "input": "field",
    "output": "field",
    "fields": "field",
    "members": "member",
}


def report_errors(
    error: ValidationError,
    model: type[BaseModel],
    raw: Json,
    node: Node | None,
    collector: FaultCollector,
    *,
    whole: str = "the flow",
) -> list[ErrorDetails] | None:
    """Gives the errors, or None where there are too many to go through."""
    whole = node.title if node else whole
    if error.error_count() > MAX_FAULTS or collector.is_full("error"):
        collector.add("invalid", node, "", f"{whole} has too many faults to list.")
        return None
    errors = error.errors(include_url=False)
    places: dict[Keys, list[ErrorDetails]] = {}
    for details in errors:
        places.setdefault(_keys(details, raw), []).append(details)
    for keys, (first, *others) in places.items():
        if first["type"] == "missing":
            words = key_words(str(keys[-1]))
            message = f"{_name(keys[:-1], raw, whole)} needs {'an' if words[0] in 'aeiou' else 'a'} {words}."
        elif first["type"] == "extra_forbidden":
            hint = collector.hint(str(keys[-1]), sorted(keys_of(_model_at(model, keys[:-1]))))
            message = f"{_name(keys[:-1], raw, whole)} has no setting called {quoted(str(keys[-1]))}.{hint}"
        elif first["type"] == "too_short" and keys[-1] == "options":
            message = f"{_name(keys[:-1], raw, whole)} has no choices. Add at least one choice."
        else:
            message = f"{_name(keys, raw, whole)} {_rule([first, *others], keys, collector)}"
        collector.add("invalid", node, pointer(*keys), message)
    return errors


def _keys(details: ErrorDetails, raw: Json) -> Keys:
    """Leaves out the names that pydantic gives to the members of a union."""
    if details["type"] == "missing":
        return details["loc"]
    for depth, key in enumerate(details["loc"]):
        if not (key in raw if type(raw) is dict else type(raw) is list and type(key) is int):
            return details["loc"][:depth]
        raw = raw[key]
    return details["loc"]


def _rule(errors: list[ErrorDetails], keys: Keys, collector: FaultCollector) -> str:
    """A union gives an error for each of its members."""
    details = next((error for error in errors if error["type"] not in _TYPES), None)
    if details is None:
        return f"must be {listed([_TYPES[error['type']] for error in errors], 'or')}."
    context = details.get("ctx", {})
    if details["type"] == "literal_error":
        return one_of(details["input"], re.findall(r"'([^']+)'", context["expected"]), collector)
    if details["type"] == "string_pattern_mismatch":
        return _PATTERNS[str(keys[-1])] + "."
    return _RULES.get(details["type"], "cannot be read").format(**context) + "."


def one_of(given: Json, allowed: list[str], collector: FaultCollector) -> str:
    if type(given) is str and (hint := collector.hint(given, allowed)):
        return f"cannot be {quoted(given)}.{hint}"
    return f"must be {'one of ' if len(allowed) > 1 else ''}{', '.join(map(quoted, allowed))}."


def _name(keys: Keys, raw: Json, whole: str) -> str:
    """Such as: the next step of case 2 of “Large amount?”."""
    parts = [whole]
    for depth, key in enumerate(keys):
        raw = raw[key]
        if key == "budget" and depth + 1 < len(keys):
            continue  # a limit's own title names it well enough
        if isinstance(key, str):
            parts.append(f"the {key_words(key)}")
        elif entry := _ENTRIES.get(str(keys[depth - 1])):
            label = label_of(text_at(raw, "label"), text_at(raw, "name") or "")
            parts[-1] = f"the {entry} {quoted(label)}" if label else f"{entry} {key + 1}"
        else:
            parts.append(f"entry {key + 1}")
    return " of ".join(reversed(parts))


def _model_at(model: type[BaseModel], keys: Keys) -> type[BaseModel]:
    for key in keys:
        for name, field in model.model_fields.items():
            if key == (field.alias or name):
                model = _model_in(field.annotation) or model
                break
    return model


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
