"""Reduces another system's JSON Schema to what the checker, the forms and the models all understand.

References are filled in. What lies too deep, or goes round in a circle, becomes “any value”.
"""

from collections import deque
from urllib.parse import unquote

from flowstudio.language.checker.outline import as_list, as_object
from flowstudio.language.checker.wording import in_words
from flowstudio.language.values import Json, JsonObject, is_number

MAX_DEPTH = 6
MAX_PARTS = 400  # of one schema; its top level is always whole
MAX_OPTIONS = 1_000
_MAX_HOPS = 20
_TYPES = ("string", "number", "integer", "boolean", "array", "object")
_FORMATS = {"date": "date", "date-time": "date-time"}


def one_line(value: Json, longest: int) -> str:
    text = " ".join(value[: longest * 4].replace("\0", " ").split()) if isinstance(value, str) else ""
    return text if len(text) <= longest else text[: longest - 1] + "…"


def resolve_ref(root: Json, value: Json) -> JsonObject:
    """What `value` refers to within `root`. Another document is never fetched."""
    found = as_object(value)
    for _ in range(_MAX_HOPS):
        reference = found.get("$ref")
        if not isinstance(reference, str):
            return found
        target = root if reference.startswith("#") else None
        for key in unquote(reference).split("/")[1:]:
            key = key.replace("~1", "/").replace("~0", "~")
            if isinstance(target, list) and key.isdecimal() and len(key) < 9:
                target = target[int(key)] if int(key) < len(target) else None
            else:
                target = as_object(target).get(key)
        found = as_object(target) | {key: value for key, value in found.items() if key != "$ref"}
    return {}


def simplify(root: Json, schema: Json, *, is_input: bool, files: bool = False) -> JsonObject:
    """`is_input`: it describes what is sent. `files`: binary parts are Flowstudio's files."""
    return _Simplifier(root, is_input, files).run(schema)


class _Simplifier:
    def __init__(self, root: Json, is_input: bool, files: bool) -> None:
        self._root = root
        self._is_input = is_input
        self._files = files
        self._remaining = MAX_PARTS
        self._waiting: deque[tuple[JsonObject, JsonObject, int]] = deque()

    def run(self, schema: Json) -> JsonObject:
        # Level by level, so that the room runs out at the deepest parts.
        top = self._part(self._flat(schema), 0)
        while self._waiting:
            self._fill(*self._waiting.popleft())
        return top

    def _flat(self, raw: Json) -> JsonObject:
        """With `allOf` merged in, and with a choice between one form and null made that form."""
        flat: JsonObject = {}
        parts = [raw]
        for part in parts:
            schema = resolve_ref(self._root, part)
            forms = [
                resolve_ref(self._root, form) for form in as_list(schema.get("anyOf") or schema.get("oneOf"))
            ]
            real = [form for form in forms if form.get("type") != "null"]
            more = [*as_list(schema.get("allOf")), *(real if len(real) == 1 else ())]
            parts.extend(more[: max(_MAX_HOPS * 5 - len(parts), 0)])
            properties = as_object(schema.get("properties")) | flat.get("properties", {})
            required = [*flat.get("required", ()), *as_list(schema.get("required"))]
            own = {"forms": real} if len(real) > 1 else {}
            nullable = len(real) < len(forms) or "null" in as_list(schema.get("type"))
            flat = schema | own | ({"nullable": True} if nullable else {}) | flat
            flat |= {"properties": properties, "required": required}
        return flat

    def _part(self, flat: JsonObject, depth: int, **part: Json) -> JsonObject:
        self._remaining -= 1
        if description := one_line(flat.get("description"), 500 if self._is_input else 120):
            part["description"] = description
        if kind := self._type_of(flat):
            part["type"] = kind
        options = [flat["const"]] if "const" in flat else as_list(flat.get("enum"))
        if 0 < len(options) <= MAX_OPTIONS and (kept := [value for value in options if _is_scalar(value)]):
            part["enum"] = [str(value) if kind == "string" and is_number(value) else value for value in kept]
        if kind == "string" and (known := self._format_of(flat)):
            part["format"] = known
        if self._is_input and _is_scalar(flat.get("default")):
            part["default"] = flat["default"]
        if kind in ("object", "array") and depth < MAX_DEPTH:
            self._waiting.append((part, flat, depth))
        return part

    def _type_of(self, flat: JsonObject) -> str | None:
        forms = [self._flat(form) for form in as_list(flat.get("forms"))[:_MAX_HOPS]]
        named = {kind for form in (flat, *forms) for kind in _named_types(form)}
        if len(named) == 1 and (_named_types(flat) or all(map(_named_types, forms))):
            return named.pop()
        return None

    def _format_of(self, flat: JsonObject) -> str | None:
        if self._files and (flat.get("format") == "binary" or "contentMediaType" in flat):
            return "file"
        return _FORMATS.get(str(flat.get("format"))) if isinstance(flat.get("format"), str) else None

    def _fill(self, part: JsonObject, flat: JsonObject, depth: int) -> None:
        if self._remaining <= 0:
            return
        if part["type"] == "array":
            part["items"] = self._part(self._flat(flat.get("items")), depth + 1)
            return
        required, properties = [], {}
        for name, raw in self._members(flat).items():
            member = self._flat(raw)
            if member.get("readOnly" if self._is_input else "writeOnly") is True:
                continue
            # A referred schema's title names its type, not this use of it.
            title = one_line(as_object(raw).get("title"), 80) or in_words(name)
            properties[name] = self._part(member, depth + 1, title=title)
            if name in flat["required"] and member.get("nullable") is not True:
                required.append(name)
            elif name in flat["required"] and self._is_input:
                properties[name]["sendsNull"] = True
        if properties:
            part |= {"properties": properties, "required": required}
            if flat.get("additionalProperties", False) is not False or flat.get("forms"):
                part["additionalProperties"] = True
            elif "additionalProperties" in flat:
                part["additionalProperties"] = False

    def _members(self, flat: JsonObject) -> JsonObject:
        """Of several forms, the members that only one has, or that all have alike, can be offered."""
        members: JsonObject = {}
        for form in as_list(flat.get("forms"))[:_MAX_HOPS]:
            for name, raw in self._flat(form)["properties"].items():
                members[name] = raw if members.get(name, raw) is raw else {}
        return members | as_object(flat["properties"])


def _named_types(flat: JsonObject) -> list[str]:
    stated = flat.get("type")
    if stated is None:
        return ["object"] if flat["properties"] else ["array"] if "items" in flat else []
    return [kind for kind in (stated if isinstance(stated, list) else [stated]) if kind in _TYPES]


def _is_scalar(value: Json) -> bool:
    return isinstance(value, str | bool) or is_number(value)
