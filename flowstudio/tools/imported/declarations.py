"""The stored form of an imported tool."""

import re
from collections.abc import Iterable
from typing import Any

from pydantic import Field

from flowstudio.connections.kinds import MAX_CONNECTION_NAME_LENGTH
from flowstudio.language import codec
from flowstudio.language.checker.wording import in_words
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_NAME_LENGTH
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.imported.schemas import one_line

MAX_TOOLS = 1_000
MAX_TOOLSET_BYTES = 10_000_000
_MAX_OWN_NAME = MAX_NAME_LENGTH - MAX_CONNECTION_NAME_LENGTH - len("/_1000")


def only_field(description: str) -> Any:
    return Field(
        default_factory=list, title="Only these", description=description, json_schema_extra={"rare": True}
    )


def declare(
    name: str,
    *,
    title: Json,
    description: Json,
    takes: JsonObject,
    gives: JsonObject,
    reads: bool,
    call: Json,
) -> JsonObject:
    """`reads`: it plainly changes nothing, so it may be sent twice. `call` is for whoever performs it."""
    return {
        "name": re.sub(r"[^\w.-]+", "_", name).strip("_")[:_MAX_OWN_NAME] or "tool",
        "title": one_line(title, 80).removesuffix(".") or one_line(in_words(name), 80),
        "description": one_line(description, 1_000),
        "inputSchema": takes,
        "outputSchema": gives,
        "reads": reads,
        "call": call,
    }


def toolset_of(declarations: Iterable[JsonObject]) -> list[JsonObject]:
    named: dict[str, JsonObject] = {}
    size = 0
    for tool in declarations:
        size += len(codec.dumps(tool))
        if len(named) == MAX_TOOLS or size > MAX_TOOLSET_BYTES:
            limit = f"{MAX_TOOLS:,} tools or {MAX_TOOLSET_BYTES // 1_000_000} MB"
            raise StepError("step-failed", f"There are over {limit}. List those you need under “Only these”.")
        name, count = tool["name"], 1
        while name in named:
            count += 1
            name = f"{tool['name']}_{count}"
        named[name] = tool | {"name": name}
    return list(named.values())
