"""What the model is told: the language, and what this workspace has to build with."""

from collections.abc import Iterable
from importlib.resources import files

from flowstudio.flows.catalog import published_catalog, stored
from flowstudio.flows.models import Flow
from flowstudio.language import codec
from flowstudio.language.values import JsonObject
from flowstudio.workspaces.models import Group

MAX_LISTED = 200  # of each sort
MAX_LIST_LENGTH = 60_000  # characters, for each sort
_KEYS_SHOWN = ("id", "name", "description", "input")


def instructions(workspace_id: int) -> str:
    catalog = published_catalog(workspace_id)
    tools = (
        {
            "tool": tool.name,
            "does": tool.description,
            "input": tool.input_schema,
            "result": tool.output_schema,
        }
        for tool in catalog.tools.values()
    )
    tables = (
        table.model_dump(by_alias=True, exclude_unset=True) for table in (catalog.tables or {}).values()
    )
    groups = Group.objects.filter(workspace_id=workspace_id).order_by("name")[:MAX_LISTED]
    sections = {
        "Tools": tools,
        "Agents": _published(workspace_id, "agent"),
        "Teams": _published(workspace_id, "team"),
        "Flows that a subflow step may run": _published(workspace_id, "flow"),
        "Tables that the rows tools may use": tables,
        "Groups of people": ({"name": group.name} for group in groups),
    }
    guide = (files(__package__) / "guide.md").read_text(encoding="utf-8")
    return guide + "".join(f"\n# {title}\n\n{_lines(items)}\n" for title, items in sections.items())


def _published(workspace_id: int, kind: str) -> Iterable[JsonObject]:
    rows = Flow.of_any_kind.filter(workspace_id=workspace_id, kind=kind, archived=False)
    for version_id in (
        rows.exclude(published=None).order_by("key").values_list("published_id", flat=True)[:MAX_LISTED]
    ):
        definition = stored(version_id).definition
        yield {key: definition[key] for key in _KEYS_SHOWN if definition.get(key)}


def _lines(items: Iterable[JsonObject]) -> str:
    lines, room = [], MAX_LIST_LENGTH
    for line in map(codec.dumps, items):
        if len(line) <= room:
            lines.append(line)
            room -= len(line)
    return "\n".join(lines) or "None."
