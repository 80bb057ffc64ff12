"""Finds what would break a program written against an older OpenAPI description or JSON Schema."""

import re

METHODS = ("get", "post", "put", "patch", "delete")
CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
ANY_TYPE = {"string", "number", "integer", "boolean", "object", "array", "null"}


def in_schema(old, new):
    """Of a document that users write, such as a flow."""
    return Comparison(old, new, is_input=True).of(old, new, "")


def in_api(old, new):
    inputs, outputs = Comparison(old, new, is_input=True), Comparison(old, new, is_input=False)
    found, served = [], _operations(new)
    for route, was in _operations(old).items():
        if (now := served.get(route)) is None:
            found.append(f"{route} is gone")
            continue
        found += inputs.of(_request(was), _request(now), route)
        for status, response in was["responses"].items():
            if status not in now["responses"]:
                found.append(f"{route} no longer answers {status}")
            else:
                found += outputs.of(_media(response), _media(now["responses"][status]), f"{route} {status}")
    return found


def in_surface(old, new):
    found = []
    for side in ("inputs", "outputs"):
        for name, was in old[side].items():
            if (now := new[side].get(name)) is None:
                found.append(f"{name} is gone")
            elif was or not name.startswith("flowstudio."):  # a library's callable has no arguments on record
                found += Comparison(was, now, is_input=side == "inputs").of(was, now, name)
    return found


def _operations(description):
    """The name of a part of the path is nothing that a program sends."""
    return {
        f"{method.upper()} {re.sub(r'{[^}]*}', '{}', path)}": operation
        for path, methods in description["paths"].items()
        for method, operation in methods.items()
        if method in METHODS
    }


def _request(operation):
    """All of its inputs, as the fields of one object."""
    named = [one for one in operation.get("parameters", []) if one["in"] != "path"]
    fields = {f"?{one['name']}": one["schema"] for one in named}
    required = [f"?{one['name']}" for one in named if one.get("required")]
    if body := operation.get("requestBody"):
        fields["body"] = _media(body)
        required += ["body"] if body.get("required") else []
    return {"type": "object", "properties": fields, "required": required}


def _media(body):
    fields = {name: one.get("schema", {}) for name, one in body.get("content", {}).items()}
    return {"type": "object", "properties": fields}


class Comparison:
    """Whatever the old schema allowed, the new one must. An output must also keep to its old types."""

    def __init__(self, old_root, new_root, *, is_input):
        self.old_root, self.new_root, self.is_input = old_root, new_root, is_input
        self.known = {}

    def of(self, old, new, at):
        pair = id(old), id(new)
        if pair not in self.known:
            self.known[pair] = (old, new, faults := [])  # first, since a schema may hold itself
            faults += self._of_unions(old, new, "")
        return [at + fault for fault in self.known[pair][2]]

    def _of_unions(self, old, new, at):
        olds, news = _forms(old, self.old_root), _forms(new, self.new_root)
        found = []
        for form in olds:
            if kin := [one for one in news if _types(form) <= _types(one)]:
                kin = [one for one in kin if _tags(one) & _tags(form)] or kin
                found += min((self._of_forms(form, one, at) for one in kin), key=len)
            else:
                found.append(f"{at} can no longer be {' or '.join(sorted(_types(form)))}")
        added = set().union(*map(_types, news)) - set().union(*map(_types, olds))
        if added and not self.is_input:
            found.append(f"{at} may now be {' or '.join(sorted(added))}")
        return found

    def _of_forms(self, old, new, at):
        found = []
        if (allowed := _values(new)) is not None:
            if _values(old) is not None:
                found += [f"{at} lost the value {one!r}" for one in _values(old) if one not in allowed]
            elif self.is_input:
                found.append(f"{at} takes only listed values")
        if self.is_input:
            found += [f"{at} has a narrower {rule}" for rule in _narrowed(old, new)]
        was, now = set(old.get("required", ())), set(new.get("required", ()))
        changed, how = (now - was, "is now required") if self.is_input else (was - now, "may now be left out")
        found += [f"{at}/{name} {how}" for name in sorted(changed)]
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                found += self.of(field, new["properties"][name], f"{at}/{name}")
            else:
                found.append(f"{at}/{name} is gone")
        for key in ("items", "additionalProperties", "propertyNames"):
            before, after = old.get(key, True), new.get(key, True)
            if before is not False and after is False and self.is_input:
                found.append(f"{at} no longer takes {key}")
            elif False not in (before, after) and (before, after) != (True, True):
                found += self.of(*({} if one is True else one for one in (before, after)), f"{at}/*")
        for place, pair in enumerate(
            zip(old.get("prefixItems", ()), new.get("prefixItems", ()), strict=False)
        ):
            found += self.of(*pair, f"{at}/{place}")
        return found


def _forms(schema, root):
    """Its alternatives, each with one type at most, and with references followed."""
    if "$ref" in schema:
        target = root
        for key in schema["$ref"].split("/")[1:]:
            target = target[key]
        return _forms(target | {key: schema[key] for key in schema.keys() - {"$ref"}}, root)
    for key in ("anyOf", "oneOf", "allOf"):
        if key in schema:
            assert key != "allOf" or len(schema[key]) == 1, "An intersection cannot be compared yet."
            shared = {name: schema[name] for name in schema.keys() - {key}}
            return [form for one in schema[key] for form in _forms(shared | one, root)]
    if isinstance(schema.get("type"), list):
        return [schema | {"type": one} for one in schema["type"]]
    return [schema]


def _types(form):
    return {"number": {"number", "integer"}, None: ANY_TYPE}.get(form.get("type"), {form.get("type")})


def _tags(form):
    """What tells the members of a union apart, such as a step's kind."""
    return {(name, str(one["const"])) for name, one in form.get("properties", {}).items() if "const" in one}


def _values(form):
    return [form["const"]] if "const" in form else form.get("enum")


def _narrowed(old, new):
    yield from (rule for rule in CEILINGS if rule in new and new[rule] < old.get(rule, float("inf")))
    yield from (rule for rule in FLOORS if rule in new and new[rule] > old.get(rule, float("-inf")))
    for rule in ("pattern", "format", "multipleOf", "uniqueItems"):
        if rule in new and new[rule] != old.get(rule):
            yield rule
