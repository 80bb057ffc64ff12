"""What can be read from a definition that may have any fault, since a save is kept whatever it holds."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from pydantic import TypeAdapter, ValidationError

from flowstudio.language.checker.outline import as_list, as_object, text_at
from flowstudio.language.definition import Id
from flowstudio.language.faults import FaultsError, fault
from flowstudio.language.labels import label_of
from flowstudio.language.tables import ROW_TOOLS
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


def table_steps(definition: Json) -> Iterator[tuple[str, JsonObject, str]]:
    """Each step that works on a table, with its JSON Pointer and the table's id."""
    for at, step in placed_steps(definition):
        if text_at(step, "tool") in ROW_TOOLS and is_id(table := text_at(step.get("input"), "table")):
            yield at, step, str(table)


def _objects(holder: Json, key: str) -> list[JsonObject]:
    return [item for _, item in _placed(holder, key, "")]


def _placed(holder: Json, key: str, at: str) -> list[tuple[str, JsonObject]]:
    numbered = enumerate(as_list(as_object(holder).get(key)))
    return [(f"{at}/{key}/{number}", item) for number, item in numbered if isinstance(item, dict)]
