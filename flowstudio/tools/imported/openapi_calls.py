"""Performs an operation of an OpenAPI description."""

import mimetypes
from collections.abc import Iterator
from email.message import Message
from urllib.parse import quote

import httpx

from flowstudio.connections.kinds import OpenConnection
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.declaration import ToolCall
from flowstudio.tools.imported.input_validation import validate
from flowstudio.tools.imported.openapi import FORM, MULTIPART, PLACEHOLDER, is_json
from flowstudio.tools.network import authenticated
from flowstudio.tools.network.exchange import RequestBody, Response, encode_form
from flowstudio.tools.network.headers import validate_headers
from flowstudio.tools.run_files import FileContent

_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|"}


async def perform(connection: OpenConnection, declared: JsonObject, given: Json, call: ToolCall) -> Json:
    operation, schema = declared["call"], declared["inputSchema"]
    values = validate(schema, given)
    located: dict[str, JsonObject] = {"path": {}, "query": {}, "header": {}}
    for key, parameter in operation["parameters"].items():
        if values.get(key) is not None:
            located[parameter["in"]].update(_serialize(parameter, values[key]))
    try:
        headers = validate_headers({name: spell(value) for name, value in located["header"].items()})
    except ValueError as error:
        raise StepError("step-failed", f"The request {error}.") from None
    body = None
    if operation["mediaType"] and values.get("body") is not None:
        body = await _content(operation["mediaType"], schema["properties"]["body"], values["body"], call)
    path = PLACEHOLDER.sub(lambda found: _segment(found[1], located["path"].get(found[1])), operation["path"])
    spec = authenticated.RequestSpec(operation["method"], path, located["query"], headers, body, call.key)
    is_file = declared["outputSchema"]["properties"]["body"].get("format") == "file"
    reply = await authenticated.send(
        connection,
        spec,
        repeatable=declared["reads"],
        timeout_ms=call.timeout_ms,
        as_bytes=is_file,
        on_send=call.departure.begin,
    )
    return {
        "status": reply.status,
        "body": await _store_as_file(reply, declared["name"], call) if is_file else reply.body,
    }


def _segment(name: str, value: Json) -> str:
    """An empty one, or a dot, would turn a call about one record into a call about all of them."""
    text = "" if value is None else spell(value)
    if not text.strip(". "):
        raise StepError("step-failed", f"“{name}” is part of the address, so it cannot be “{text}”.")
    return quote(text, safe=",")


def _serialize(parameter: JsonObject, value: Json) -> JsonObject:
    name, style, explode = parameter["name"], parameter["style"], parameter["explode"]
    in_query = parameter["in"] == "query"
    if style == "json":
        return {name: codec.dumps(value)}
    if style == "deepObject":
        return dict(_bracketed(name, value))
    if isinstance(value, dict):
        if in_query and explode:
            return value
        value = [f"{key}{'=' if explode else ','}{spell(item)}" for key, item in value.items()]
    if isinstance(value, list) and not (in_query and explode):
        return {name: _DELIMITERS.get(style, ",").join(map(spell, value))}
    return {name: value}


def _bracketed(name: str, value: Json) -> Iterator[tuple[str, Json]]:
    if isinstance(value, dict):
        parts = list(value.items())
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        parts = list(enumerate(value))
    else:
        parts = []
        yield name, value
    for key, item in parts:
        yield from _bracketed(f"{name}[{key}]", item)


async def _content(media_type: str, schema: JsonObject, body: Json, call: ToolCall) -> RequestBody:
    if is_json(media_type):
        return RequestBody(
            "application/json" if "*" in media_type else media_type, codec.dumps(body).encode()
        )
    if media_type == FORM:
        return encode_form(dict(pair for name, value in body.items() for pair in _bracketed(name, value)))
    if media_type == MULTIPART:
        return await _multipart(schema.get("properties", {}), body, call)
    if schema["format"] != "file":
        return RequestBody(media_type, body.encode())
    file = await call.read_file(body)
    return RequestBody(file.media_type if "*" in media_type else media_type, file.data)


async def _multipart(properties: JsonObject, body: JsonObject, call: ToolCall) -> RequestBody:
    parts: list[tuple[str, tuple[str | None, bytes, str | None]]] = []
    for name, value in body.items():
        schema = properties.get(name, {})
        for item in value if isinstance(value, list) else [value]:
            if item is not None and schema.get("items", schema).get("format") == "file":
                file = await call.read_file(item)
                parts.append((name, (file.name, file.data, file.media_type)))
            elif item is not None:
                parts.append((name, (None, spell(item).encode(), None)))
    encoded = httpx.Request("POST", "/", files=parts)
    return RequestBody(encoded.headers.get("Content-Type", MULTIPART), encoded.read())


async def _store_as_file(reply: Response, name: str, call: ToolCall) -> str:
    headers = Message()
    for header in ("content-type", "content-disposition"):
        headers[header] = call.scrub(reply.headers.get(header, ""))
    media_type = headers.get_content_type()
    name = headers.get_filename() or name + (mimetypes.guess_extension(media_type) or "")
    data = call.scrub(reply.body.decode("latin-1")).encode("latin-1")
    return await call.keep_file(FileContent(name, media_type, data))
