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
from flowstudio.tools.imported.fitting import fitted
from flowstudio.tools.imported.openapi import FORM, MULTIPART, PLACEHOLDER, is_json
from flowstudio.tools.network import signed_in
from flowstudio.tools.network.exchange import Content, Reply, form_of
from flowstudio.tools.network.headers import sendable
from flowstudio.tools.run_files import FileContent

_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|"}


async def perform(connection: OpenConnection, declared: JsonObject, given: Json, call: ToolCall) -> Json:
    how, schema = declared["call"], declared["inputSchema"]
    values = fitted(schema, given)
    placed: dict[str, JsonObject] = {"path": {}, "query": {}, "header": {}}
    for key, parameter in how["parameters"].items():
        if values.get(key) is not None:
            placed[parameter["in"]].update(_written(parameter, values[key]))
    try:
        headers = sendable({name: spell(value) for name, value in placed["header"].items()})
    except ValueError as error:
        raise StepError("step-failed", f"The request {error}.") from None
    body = None
    if how["mediaType"] and values.get("body") is not None:
        body = await _content(how["mediaType"], schema["properties"]["body"], values["body"], call)
    path = PLACEHOLDER.sub(lambda found: _segment(found[1], placed["path"].get(found[1])), how["path"])
    asked = signed_in.Asked(how["method"], path, placed["query"], headers, body, call.key)
    is_file = declared["outputSchema"]["properties"]["body"].get("format") == "file"
    reply = await signed_in.send(
        connection,
        asked,
        repeatable=declared["reads"],
        timeout_ms=call.timeout_ms,
        as_bytes=is_file,
        on_send=call.departure.begin,
    )
    return {
        "status": reply.status,
        "body": await _kept(reply, declared["name"], call) if is_file else reply.body,
    }


def _segment(name: str, value: Json) -> str:
    """An empty one, or a dot, would turn a call about one record into a call about all of them."""
    text = "" if value is None else spell(value)
    if not text.strip(". "):
        raise StepError("step-failed", f"“{name}” is part of the address, so it cannot be “{text}”.")
    return quote(text, safe=",")


def _written(parameter: JsonObject, value: Json) -> JsonObject:
    name, style, spread = parameter["name"], parameter["style"], parameter["explode"]
    in_query = parameter["in"] == "query"
    if style == "json":
        return {name: codec.dumps(value)}
    if style == "deepObject":
        return dict(_bracketed(name, value))
    if isinstance(value, dict):
        if in_query and spread:
            return value
        value = [f"{key}{'=' if spread else ','}{spell(item)}" for key, item in value.items()]
    if isinstance(value, list) and not (in_query and spread):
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


async def _content(media_type: str, schema: JsonObject, body: Json, call: ToolCall) -> Content:
    if is_json(media_type):
        return Content("application/json" if "*" in media_type else media_type, codec.dumps(body).encode())
    if media_type == FORM:
        return form_of(dict(pair for name, value in body.items() for pair in _bracketed(name, value)))
    if media_type == MULTIPART:
        return await _multipart(schema.get("properties", {}), body, call)
    if schema["format"] != "file":
        return Content(media_type, body.encode())
    file = await call.read_file(body)
    return Content(file.media_type if "*" in media_type else media_type, file.data)


async def _multipart(properties: JsonObject, body: JsonObject, call: ToolCall) -> Content:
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
    return Content(encoded.headers.get("Content-Type", MULTIPART), encoded.read())


async def _kept(reply: Reply, name: str, call: ToolCall) -> str:
    headers = Message()
    for header in ("content-type", "content-disposition"):
        headers[header] = call.scrub(reply.headers.get(header, ""))
    media_type = headers.get_content_type()
    name = headers.get_filename() or name + (mimetypes.guess_extension(media_type) or "")
    data = call.scrub(reply.body.decode("latin-1")).encode("latin-1")
    return await call.keep_file(FileContent(name, media_type, data))
