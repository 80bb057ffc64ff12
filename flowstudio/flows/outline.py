"""What can be read from a definition that may have any fault, since a save is kept whatever it holds."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from pydantic import TypeAdapter, ValidationError

from flowstudio.language.checker.outline import as_list, as_object, text_at
from flowstudio.language.definition import Id
from flowstudio.language.faults import FaultsError, fault
from flowstudio.language.labels import label_of
from flowstudio.language.tables import CHANGING_TOOLS, ROW_TOOLS
from flowstudio.language.values import Json, JsonObject

Kind: TypeAlias = Literal["flow", "agent", "team"]

_ID = TypeAdapter(Id)


class Ref(NamedTuple):
    kind: str  # a Kind
    key: str


def is_id(value: Json) -> bool:
    try:
        _ID.validate_python(value, strict=True)
    except ValidationError:
        return False
    return True


def with_article(kind: str) -> str:
    return "an agent" if kind == "agent" else f"a {kind}"


def id_of(definition: Json, kind: str = "flow") -> str:
    """Raises FaultsError for what cannot be kept at all."""
    subject = with_article(kind).capitalize()
    if not isinstance(definition, dict):
        raise FaultsError([fault("invalid", "", f"{subject} must be a JSON object.")])
    if not is_id(definition.get("id")):
        message = (
            f"{subject} needs an “id” of at most 100 characters: "
            "the letters A to Z, digits and _, and after the first also - and dots."
        )
        raise FaultsError([fault("invalid", "/id", message)])
    return str(definition["id"])


def text_of(definition: JsonObject, key: str, longest: int) -> str:
    """The text at that key, cut and cleaned for a database column."""
    value = definition.get(key)
    return value[:longest].replace("\0", " ").strip() if isinstance(value, str) else ""


def steps_of(holder: Json) -> Iterator[JsonObject]:
    """Every step, those in bodies too."""
    return (step for _, step in placed_steps(holder))


def placed_steps(holder: Json, at: str = "") -> Iterator[tuple[str, JsonObject]]:
    """The same, each with its JSON Pointer."""
    for place, step in _placed(holder, "steps", at):
        yield place, step
        for within, body in ((place, step), *_placed(step, "branches", place)):
            yield from placed_steps(body, within)


def step_label(step: JsonObject) -> str:
    return label_of(text_at(step, "label"), text_at(step, "name") or "")


def mentions(definition: Json) -> Iterator[tuple[Ref, Json, str | int]]:
    """Each flow, agent or team that a flow or a team names, with the container and key of that name."""
    for holder in (*steps_of(definition), *_objects(definition, "members")):
        for kind in ("flow", "agent", "team"):
            if (key := holder.get(f"{kind}Id")) and is_id(key):
                yield Ref(kind, key), holder, f"{kind}Id"
        if isinstance(among := holder.get("among"), list):
            yield from ((Ref("agent", key), among, n) for n, key in enumerate(among) if is_id(key))


def uses_of(definition: Json) -> frozenset[Ref]:
    return frozenset(ref for ref, _, _ in mentions(definition))


def tools_of(definition: JsonObject) -> frozenset[str]:
    """Those that a flow's steps use, or an agent may."""
    named = [*(step.get("tool") for step in steps_of(definition)), *as_list(definition.get("tools"))]
    return frozenset(name for name in named if isinstance(name, str))


class TableUse(NamedTuple):
    at: str  # the JSON Pointer of `settings`
    settings: JsonObject  # whose `table` is the table's id
    step: JsonObject | None  # None for the start form

    @property
    def table(self) -> str:
        return str(self.settings["table"])

    @property
    def edits(self) -> bool:
        return text_at(self.step, "tool") in CHANGING_TOOLS


def table_uses(definition: Json) -> list[TableUse]:
    """Each step that works on a table, and each field that reads one."""
    uses = list(_reading_fields(_placed(definition, "input", ""), None))
    for at, step in placed_steps(definition):
        if text_at(step, "tool") in ROW_TOOLS:
            uses.append(TableUse(f"{at}/input", as_object(step.get("input")), step))
        uses += _reading_fields(_placed(step, "fields", at), step)
    return [use for use in uses if is_id(use.settings.get("table"))]


def _reading_fields(fields: list[tuple[str, JsonObject]], step: JsonObject | None) -> Iterator[TableUse]:
    for at, field in fields:
        yield from (
            TableUse(f"{at}/{key}", as_object(field.get(key)), step) for key in ("fromTable", "lookUp")
        )
        items = [(f"{at}/items", field["items"])] if isinstance(field.get("items"), dict) else []
        yield from _reading_fields([*items, *_placed(field, "fields", at)], step)


def _objects(holder: Json, key: str) -> list[JsonObject]:
    return [item for _, item in _placed(holder, key, "")]


def _placed(holder: Json, key: str, at: str) -> list[tuple[str, JsonObject]]:
    numbered = enumerate(as_list(as_object(holder).get(key)))
    return [(f"{at}/{key}/{number}", item) for number, item in numbered if isinstance(item, dict)]
