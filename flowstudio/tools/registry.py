"""Every tool, by name. Needs no Django set-up."""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache

from flowstudio.language.catalog import ToolSignature
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json
from flowstudio.tools import families
from flowstudio.tools.declaration import Tool, ToolCall

__all__ = ["ToolCall", "close", "perform", "signatures"]


@cache
def _tools() -> Mapping[str, Tool]:
    found = pkgutil.iter_modules(families.__path__, f"{families.__name__}.")
    return {tool.signature.name: tool for one in found for tool in importlib.import_module(one.name).TOOLS}


@cache
def signatures() -> Mapping[str, ToolSignature]:
    return {name: tool.signature for name, tool in _tools().items()}


async def perform(name: str, input: Json, call: ToolCall) -> Json:
    """Performs a tool that is not pure.

    Raises StepError: `step-failed` where it surely did not happen or the service said no,
    `interrupted` or `timeout` where nobody knows.
    """
    tool = _tools().get(name)
    if tool is None or tool.perform is None:
        raise StepError("unavailable", f"There is no tool “{name}” that reaches outside.")
    return await tool.perform(input, call)


async def close() -> None:
    for tool in _tools().values():
        if tool.close:
            await tool.close()
