"""A form's flat names and values, as the input that its sender meant."""

import re
from uuid import uuid4

from django.core.files.uploadedfile import UploadedFile

from flowstudio.files.sent_along import Uploads
from flowstudio.language.fields import ItemField, NamedField
from flowstudio.language.labels import label_of
from flowstudio.language.values import Json, JsonObject
from flowstudio.triggers.bodies import Form
from flowstudio.web.exact_json import parse_json
from flowstudio.web.problems import Problem

_BRACKETS = re.compile(r"([^\[\]]+)((?:\[[^\[\]]+\]){0,20})(\[\])?")


def as_input(form: Form, fields: list[NamedField] | None) -> tuple[Json, Uploads]:
    declared = {field.name for field in fields or ()}
    match form.pairs:
        case [("payload", str(text))] if text.lstrip().startswith("{") and "payload" not in declared:
            return parse_json(text), {}  # GitHub and Slack wrap their JSON so
    uploads: dict[str, UploadedFile[bytes]] = {}
    data: JsonObject = {}
    for name, value in form.pairs:
        if not isinstance(value, str):
            uploads[placeholder := str(uuid4())] = value
            value = placeholder
        _put(data, name, value, is_plain=name in declared)
    whole = None if fields is None else ItemField(type="object", fields=fields)
    return _shape_each(data, whole, uploads), uploads


def _put(data: JsonObject, name: str, value: str, *, is_plain: bool) -> None:
    """`a[b]=1` nests, and `a[]=1` or a repeated name makes a list."""
    parts = None if is_plain else _BRACKETS.fullmatch(name)
    *around, last = [parts[1], *re.findall(r"[^\[\]]+", parts[2])] if parts else [name]
    clash = Problem(400, f"The form gives “{name[:100]}” both as one value and as a group of values.")
    for key in around:
        data = data.setdefault(key, {})
        if type(data) is not dict:
            raise clash
    earlier = data.get(last)
    if type(earlier) is dict:
        raise clash
    if type(earlier) is list:
        earlier.append(value)
    elif earlier is not None:
        data[last] = [earlier, value]
    else:
        data[last] = [value] if parts and parts[3] else value


def _shape_each(group: JsonObject, field: ItemField | None, uploads: Uploads) -> JsonObject:
    inner = {child.name: child for child in (field and field.fields) or ()}
    return {key: _shape(value, inner.get(key), key, uploads) for key, value in group.items()}


def _shape(value: Json, field: ItemField | None, name: str, uploads: Uploads) -> Json:
    """A form cannot say that a list has one item, or that a text is JSON. The field can."""
    items = ItemField(type="text") if field and field.several else field and field.items
    if type(value) is dict:
        positions = [str(n) for n in range(len(value))]
        if value.keys() != set(positions) or (field and not items):
            return _shape_each(value, field, uploads)
        value = [value[position] for position in positions]
    if type(value) is list:
        return [_shape(item, items, name, uploads) for item in value]
    if field is None or not value:
        return value
    if value.lstrip().startswith({"list": "[", "object": "{"}.get(field.type, ())):
        return parse_json(value)
    if items and not field.several:
        return [_shape(value, items, name, uploads)]
    if value in uploads and field.type != "file":
        raise Problem(
            422, f"“{label_of(field.label, name)}” was sent as a file, but the flow takes none there."
        )
    return value
