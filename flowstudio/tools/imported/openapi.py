"""The operations of an OpenAPI 3 description, as typed tools."""

import re
from collections.abc import Iterator

from flowstudio.connections.kinds import OpenConnection
from flowstudio.language.checker.outline import as_list, as_object
from flowstudio.language.checker.wording import in_words
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.imported.declarations import declare, toolset_of
from flowstudio.tools.imported.documents import read_document
from flowstudio.tools.imported.schemas import one_line, resolve_ref, simplify
from flowstudio.tools.network import authenticated
from flowstudio.tools.run_files import FILE

FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_METHODS = ("get", "head", "post", "put", "patch", "delete")
_RESERVED_HEADERS = {"accept", "content-type", "authorization", "idempotency-key", "content-length", "host"}
_PLACES = ("path", "query", "header", "cookie")
_STATUS = {"title": "Status code", "type": "integer"}


async def discover(connection: OpenConnection, description: bytes | None) -> list[JsonObject] | None:
    settings = connection.settings
    document: Json = description
    if description is None:
        if not settings.description_url:
            return None
        document = (await authenticated.read_for_admin(connection, settings.description_url)).body
    supplied = {name.lower() for name in (*connection.secrets.headers, *settings.plain_headers)}
    supplied |= {name.lower() for name in connection.secrets.query}
    document = read_document(document) if isinstance(document, str | bytes) else document
    return operations_of(document, only=set(settings.only), supplied=supplied)


def operations_of(document: Json, *, only: set[str], supplied: set[str]) -> list[JsonObject]:
    """`supplied` has the lower-case names of the parameters that the connection fills in."""
    root = as_object(document)
    if "swagger" in root:
        raise StepError("step-failed", "This is a Swagger 2 description. Convert it to OpenAPI 3 first.")
    if isinstance(root.get("openapi"), list | dict) or not str(root.get("openapi")).startswith("3"):
        raise StepError("step-failed", "This is no OpenAPI 3 description: it has no line “openapi: 3…”.")
    tools = toolset_of(_declarations(root, only, supplied))
    if not tools:
        which = " that “Only these” names" if only else ""
        raise StepError("step-failed", f"The description has no operation{which}.")
    return tools


def _declarations(root: JsonObject, only: set[str], supplied: set[str]) -> Iterator[JsonObject]:
    for path, raw in as_object(root.get("paths")).items():
        item = {key.lower(): value for key, value in resolve_ref(root, raw).items()}
        for method in _METHODS:
            operation = item.get(method)
            if not isinstance(operation, dict) or not path.startswith("/"):
                continue
            name = one_line(operation.get("operationId"), 200) or f"{method} {path}"
            tags = [tag for tag in as_list(operation.get("tags")) if isinstance(tag, str)]
            if only and only.isdisjoint((name, *tags)):
                continue
            listed = [*as_list(item.get("parameters")), *as_list(operation.get("parameters"))]
            takes, call = _input(root, path, listed, operation.get("requestBody"), supplied)
            yield declare(
                name,
                title=operation.get("summary"),
                description=operation.get("description") or operation.get("summary"),
                takes=takes,
                gives=_output(root, operation),
                reads=method in ("get", "head"),
                call={"method": method.upper(), "path": path.partition("#")[0], **call},
            )


def _input(
    root: JsonObject, path: str, listed: list[Json], raw_body: Json, supplied: set[str]
) -> tuple[JsonObject, JsonObject]:
    properties = {}
    required = []
    places = {}
    body = resolve_ref(root, raw_body)
    media_type, schema = _content(body)
    for (place, name), parameter in _parameters(root, path, listed, supplied).items():
        key = f"{name}_{place}" if name in properties or (name == "body" and media_type) else name
        shape = simplify(root, parameter.get("schema") or _content(parameter)[1], is_input=True)
        described = one_line(parameter.get("description"), 500)
        properties[key] = {
            "title": in_words(name),
            **shape,
            **({"description": described} if described else {}),
        }
        if place == "path" or parameter.get("required") is True:
            required.append(key)
        style = one_line(parameter.get("style"), 20) or ("form" if place == "query" else "simple")
        places[key] = {
            "name": name,
            "in": place,
            "style": "json" if "content" in parameter else style,
            "explode": parameter.get("explode", style == "form") is True,
        }
    if media_type:
        properties["body"] = {"title": "Data to send", **_body(root, media_type, schema)}
        if body.get("required") is True or properties["body"].get("required"):
            required.append("body")
    takes = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    return takes, {"parameters": places, "mediaType": media_type}


def _parameters(
    root: JsonObject, path: str, listed: list[Json], supplied: set[str]
) -> dict[tuple[str, str], JsonObject]:
    found: dict[tuple[str, str], JsonObject] = {("path", name): {} for name in PLACEHOLDER.findall(path)}
    for parameter in (resolve_ref(root, raw) for raw in listed):
        place, name = one_line(parameter.get("in"), 40).lower(), one_line(parameter.get("name"), 200)
        if name and place not in _PLACES:
            message = f"The parameter “{name}” of {path} is in “{place}”, not in {', '.join(_PLACES)}."
            raise StepError("step-failed", message)
        is_supplied = name.lower() in supplied or (place == "header" and name.lower() in _RESERVED_HEADERS)
        if name and (
            (place in ("query", "header") and not is_supplied) or (place == "path" and f"{{{name}}}" in path)
        ):
            found[place, name] = parameter
    return found


def _content(holder: JsonObject) -> tuple[str | None, Json]:
    content = {
        name.partition(";")[0].strip().lower(): media
        for name, media in as_object(holder.get("content")).items()
    }
    ranked = sorted(content, key=lambda name: (not is_json(name), name != FORM, name != MULTIPART))
    return (ranked[0], as_object(content[ranked[0]]).get("schema")) if ranked else (None, None)


def is_json(media_type: str) -> bool:
    return media_type.endswith(("/json", "+json")) or media_type == "*/*"


def _body(root: JsonObject, media_type: str, schema: Json) -> JsonObject:
    if is_json(media_type):
        return simplify(root, schema, is_input=True)
    if media_type in (FORM, MULTIPART):
        return simplify(root, schema, is_input=True, files=media_type == MULTIPART) | {"type": "object"}
    return {"type": "string", "format": "multiline" if _is_text(media_type) else "file"}


def _is_text(media_type: str) -> bool:
    return media_type.startswith("text/") or media_type.endswith(("/xml", "+xml", "yaml", "json", "jsonl"))


def _output(root: JsonObject, operation: JsonObject) -> JsonObject:
    responses = as_object(operation.get("responses"))
    good = [code for code in sorted(responses) if code.startswith("2")]
    contents = [_content(resolve_ref(root, responses[code])) for code in good]
    shapes = [
        simplify(root, schema, is_input=False) for kind, schema in contents[:5] if kind and is_json(kind)
    ]
    if contents and all(kind and not is_json(kind) and not _is_text(kind) for kind, _ in contents):
        shapes = [FILE]
    alike = shapes and all(shape == shapes[0] for shape in shapes)
    body = {"title": "Reply", **(shapes[0] if alike else {})}
    return {"type": "object", "properties": {"status": _STATUS, "body": body}, "required": ["status", "body"]}
