"""Reads a description, as JSON or YAML, into JSON."""

import re
from decimal import Decimal

import yaml

from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_JSON_DEPTH
from flowstudio.language.values import Json
from flowstudio.tools.network.replies import decode

# YAML 1.2, as OpenAPI asks: “no”, “on”, dates and “007” stay text.
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,30})(\.[0-9]{1,30})?([eE][-+]?[0-9]{1,2})?")
_MAX_MERGED = 1_000_000


def read_document(data: bytes | str) -> Json:
    text = (data if isinstance(data, str) else decode(data, None)).lstrip("\ufeff").rstrip("\x1a\0")
    if text.lstrip().startswith("```"):  # pasted from a page or a chat
        text = text.lstrip().partition("\n")[2].rstrip().removesuffix("```")
    try:
        return codec.read(text)
    except codec.UnreadableJsonError as error:
        as_json = str(error)
    try:
        return _read_yaml(text)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        place = f" at line {mark.line + 1}" if mark else ""
        if mark and "\t" in "".join(text.splitlines()[mark.line : mark.line + 1])[: mark.column + 1]:
            problem = "it is indented with a tab, where YAML needs spaces"
        as_yaml = f"This is not valid YAML{place}: {problem or str(error).splitlines()[0]}."
        raise StepError("step-failed", as_json if text.lstrip().startswith("{") else as_yaml) from None


def _read_yaml(text: str) -> Json:
    """From the parser's events, since the library's own loader recurses without a limit."""
    anchors: dict[str, Json] = {}
    open_parts: list[tuple[str | None, list[Json]]] = [(None, [])]
    merged = 0
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        anchor = None
        if isinstance(event, yaml.CollectionStartEvent):
            open_parts.append((event.anchor, []))
            if len(open_parts) > MAX_JSON_DEPTH:
                raise yaml.YAMLError(f"it is nested more than {MAX_JSON_DEPTH} levels deep")
            continue
        if isinstance(event, yaml.ScalarEvent):
            anchor, value = event.anchor, _scalar(event.value) if event.implicit[0] else event.value
        elif isinstance(event, yaml.AliasEvent):
            value = anchors.get(event.anchor or "")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, value = open_parts.pop()
            if isinstance(event, yaml.MappingEndEvent):
                value = _mapping(value)
                if (merged := merged + len(value)) > _MAX_MERGED + len(text):
                    raise yaml.YAMLError("its merges make it too large")
        else:
            continue
        if anchor:
            anchors[anchor] = value
        open_parts[-1][1].append(value)
    return next(filter(None, open_parts[0][1]), None)


def _scalar(text: str) -> Json:
    if number := _NUMBER.fullmatch(text):
        return Decimal(text) if number[1] or number[2] else int(text)
    return _WORDS.get(text.lower(), text)


def _mapping(parts: list[Json]) -> dict[str, Json]:
    pairs = zip(parts[::2], parts[1::2], strict=True)
    own = {key if isinstance(key, str) else _key_text(key): value for key, value in pairs}
    sources = own.pop("<<", [])
    for source in (sources if isinstance(sources, list) else [sources])[:20]:
        own = source | own if isinstance(source, dict) else own
    return own


def _key_text(key: Json) -> str:
    return "" if isinstance(key, list | dict) else codec.dumps(key)
