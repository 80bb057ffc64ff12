"""The parts of a call that an admin can pick for a rule: from operations, saved flows and past calls."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from flowstudio.flows.catalog import published_catalog, stored
from flowstudio.flows.models import Flow
from flowstudio.language.catalog import Catalog, ToolSignature
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker import admit
from flowstudio.language.checker.wording import in_words
from flowstudio.language.faults import FaultsError
from flowstudio.language.labels import PART_SEPARATOR
from flowstudio.language.paths import Path, format_path, walk
from flowstudio.language.rules import Target, targets_of
from flowstudio.language.steps import ToolStep
from flowstudio.language.templates import whole_path
from flowstudio.language.values import Json, JsonObject, is_number
from flowstudio.runs.call_log import CallLog, CallRecord
from flowstudio.runs.linked import linked_events
from flowstudio.runs.models import Run
from flowstudio.web.bodies import Reply

PartType = Literal["text", "number", "boolean", "date", "list"]

MAX_PARTS = 500
RUNS_LOOKED_AT = 20
_MAX_EVENTS_OF_A_RUN = 1_000
_MAX_DEPTH = 6
_Keys = tuple[str, ...]
_Found = tuple[_Keys, PartType | None]
_TYPES: dict[str, PartType] = {
    **dict.fromkeys(("text", "string", "choice", "person"), "text"),
    **dict.fromkeys(("number", "integer"), "number"),
    **dict.fromkeys(("list", "array"), "list"),
    "boolean": "boolean",
    "date": "date",
}


class CallPart(Reply):
    path: str
    label: str
    type: PartType | None  # null if it is not known


def parts_of_calls(workspace_id: int, target: Target) -> list[CallPart]:
    catalog = replace(published_catalog(workspace_id), rules={})
    parts: dict[_Keys, CallPart] = {}
    found = (
        _of_table(catalog, target)
        if target.kind == "table"
        else _of_connection(workspace_id, catalog, target)
    )
    for schema, keys, kind in found:
        if keys and keys != ("connection",) and (keys in parts or len(parts) < MAX_PARTS):
            part = CallPart(path=format_path(Path(keys)), label=_label(schema, keys), type=kind)
            parts[keys] = parts[keys] if keys in parts and parts[keys].type else part
    # The data that a call carries matters more than its address or its method.
    return [parts[keys] for keys in sorted(parts, key=lambda keys: len(keys) == 1)]


def _of_connection(
    workspace_id: int, catalog: Catalog, target: Target
) -> Iterator[tuple[JsonObject, _Keys, PartType | None]]:
    for tool in catalog.tools.values():
        if target in targets_of(tool, {}):
            yield from ((tool.input_schema, *part) for part in _in_schema(tool.input_schema, ()))
    users = []
    for flow in Flow.objects.filter(workspace_id=workspace_id, archived=False).order_by("key"):
        for version_id in dict.fromkeys(filter(None, (flow.published_id, flow.newest_id))):
            with suppress(FaultsError):
                checked = admit(stored(version_id).definition, catalog)
                for tool, step in _steps_through(checked, target):
                    users.append(flow.id)
                    yield from ((tool.input_schema, *part) for part in _in_step(checked, step))
                if checked.agents:
                    users.append(flow.id)
    runs = Run.objects.filter(flow__in=set(users), erased_at=None, seq__lte=_MAX_EVENTS_OF_A_RUN)
    for run in runs.order_by("-started_at")[:RUNS_LOOKED_AT]:
        log = _WholeCalls()
        for linked in linked_events([run]):
            log.add(linked)
        for call in log.finish(run):
            if call.connection == target.name and (called := catalog.tools.get(call.tool)):
                yield from (
                    (called.input_schema, keys, _type_of(value)) for keys, value in _leaves(call.sent, ())
                )


def _of_table(catalog: Catalog, target: Target) -> Iterator[tuple[JsonObject, _Keys, PartType | None]]:
    if (table := (catalog.tables or {}).get(target.name)) is None:
        return
    columns = {column.name: {"title": column.label or in_words(column.name)} for column in table.columns}
    titles = {
        "amount": "Amount added or held",
        "key": "Row added to, held or deleted",
        "column": "Column added to or held",
    }
    schema = {
        "properties": {
            "values": {"title": "Saved", "properties": columns},
            **{key: {"title": title} for key, title in titles.items()},
        }
    }
    yield from ((schema, ("values", column.name), _TYPES.get(column.type)) for column in table.columns)
    yield schema, ("amount",), "number"
    yield schema, ("key",), _TYPES.get(table.key_column.type)
    yield schema, ("column",), "text"


class _WholeCalls(CallLog):
    def excerpt(self, call: CallRecord, data: Json) -> Json:
        return data


def _steps_through(flow: CheckedFlow, target: Target) -> Iterator[tuple[ToolSignature, ToolStep]]:
    for step in flow.steps.values():
        if (
            isinstance(step, ToolStep)
            and (tool := flow.tools.get(step.tool))
            and target in targets_of(tool, step.input)
        ):
            yield tool, step


def _in_step(flow: CheckedFlow, step: ToolStep) -> Iterator[_Found]:
    for keys, written in _leaves(step.input, ()):
        path = whole_path(written) if type(written) is str else None
        yield keys, _TYPES.get(flow.labels.value(path, step.name).type.kind) if path else _type_of(written)


def _in_schema(schema: Json, keys: _Keys) -> Iterator[_Found]:
    members = walk(schema, ("properties",))
    if type(members) is dict and members and len(keys) < _MAX_DEPTH:
        for key, member in members.items():
            yield from _in_schema(member, (*keys, key))
    else:
        yield keys, _TYPES.get(str(walk(schema, ("type",))))


def _leaves(value: Json, keys: _Keys) -> Iterator[tuple[_Keys, Json]]:
    if type(value) is dict and len(keys) < _MAX_DEPTH:
        for key, member in value.items():
            yield from _leaves(member, (*keys, key))
    else:
        yield keys, value


def _type_of(value: Json) -> PartType | None:
    kinds: dict[type, PartType] = {str: "text", bool: "boolean", list: "list"}
    return "number" if is_number(value) else kinds.get(type(value))


def _label(schema: Json, keys: _Keys) -> str:
    titles = []
    for key in keys:
        schema = walk(schema, ("properties", key))
        titles.append(title if type(title := walk(schema, ("title",))) is str else in_words(key))
    return PART_SEPARATOR.join(titles)
