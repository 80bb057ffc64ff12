"""Every tool, by name. Needs no Django set-up, until a workspace is named."""

import importlib
import logging
import pkgutil
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from flowstudio.language import codec
from flowstudio.language.catalog import ToolSignature
from flowstudio.language.failures import StepError
from flowstudio.language.tables import ROW_TOOLS, TableDefinition
from flowstudio.language.values import Json
from flowstudio.tools import families
from flowstudio.tools.declaration import SEPARATOR, Tool, ToolCall, ToolsetIds

PLUGIN_GROUP = "flowstudio.tools"

logger = logging.getLogger(__name__)

# Added by the app `tables`. Each gives the definitions of a workspace's tables, as JSON text.
table_sources: list[Callable[[int], list[str]]] = []


class ToolsKey(NamedTuple):
    """A key for caches, which changes with the workspace's tools and tables."""

    toolsets: ToolsetIds = ()
    tables: tuple[str, ...] | None = None


@cache
def _built_in() -> Mapping[str, Tool]:
    found = pkgutil.iter_modules(families.__path__, f"{families.__name__}.")
    return {tool.signature.name: tool for info in found for tool in importlib.import_module(info.name).TOOLS}


@cache
def _tools() -> Mapping[str, Tool]:
    tools = dict(_built_in())
    _add_plugins(tools)
    return tools


def _add_plugins(tools: dict[str, Tool]) -> None:
    from importlib.metadata import entry_points

    for entry in entry_points(group=PLUGIN_GROUP):
        try:
            brought = {tool.signature.name: tool for tool in entry.load()}
        except Exception:
            logger.exception("The plug-in %r could not be loaded, so its tools are left out.", entry.name)
            continue
        for name, tool in brought.items():
            if name in tools or SEPARATOR in name:
                logger.error("The plug-in %r may not name a tool %r, so that is left out.", entry.name, name)
            else:
                tools[name] = replace(tool, signature=replace(tool.signature, is_plugin=True))


def signatures(workspace_id: int | None = None) -> Mapping[str, ToolSignature]:
    """With a workspace, also those that its connections give, and its tables, at the cost of two queries."""
    return signatures_of(ToolsKey() if workspace_id is None else tools_key(workspace_id))


def tools_key(workspace_id: int, used: Collection[str] | None = None) -> ToolsKey:
    """No query if none of `used` is imported or works on tables."""
    key = ToolsKey()
    if used is None or not ROW_TOOLS.isdisjoint(used):
        key = key._replace(tables=tuple(text for source in table_sources for text in source(workspace_id)))
    if used is None or any(SEPARATOR in name for name in used):
        from flowstudio.tools.imported import stored

        key = key._replace(toolsets=stored.toolset_ids(workspace_id))
    return key


@lru_cache(maxsize=32)
def signatures_of(key: ToolsKey) -> Mapping[str, ToolSignature]:
    installed = {name: tool.signature for name, tool in _tools().items()}
    if key.tables is not None:
        installed = with_tables(installed, {table.id: table for table in map(read_table, key.tables)})
    if not key.toolsets:
        return installed
    from flowstudio.tools.imported import stored

    return installed | stored.signatures_of(key.toolsets)


def with_tables(
    tools: Mapping[str, ToolSignature], tables: Mapping[str, TableDefinition]
) -> dict[str, ToolSignature]:
    return {**tools, **{name: replace(tools[name], tables=tables) for name in ROW_TOOLS}}


@lru_cache(maxsize=1024)
def read_table(text: str) -> TableDefinition:
    return TableDefinition.model_validate(codec.loads(text))


async def perform(name: str, input: Json, call: ToolCall) -> Json:
    """Performs a tool that is not pure. No secret of a connection that it opened comes out of here.

    Raises StepError: `step-failed` where it surely did not happen or the service said no,
    `interrupted` or `timeout` where nobody knows.
    """
    try:
        return call.scrub(await _perform(name, input, call))
    except StepError as error:
        raise StepError(error.kind, call.scrub(error.message)) from None
    finally:
        call.departure.forbidden = True


async def _perform(name: str, input: Json, call: ToolCall) -> Json:
    if SEPARATOR in name:
        from flowstudio.tools.imported import stored

        return await stored.perform(name, input, call)
    tool = _tools().get(name)
    if tool is None or tool.perform is None:
        raise StepError("unavailable", f"There is no tool “{name}” that reaches outside.")
    if not tool.reports_departure:
        call.departure.begin()
    return await tool.perform(input, call)


async def close() -> None:
    for tool in _tools().values():
        if tool.close:
            await tool.close()
