"""What can be read from a definition that may have any fault, since a save is kept whatever it holds."""

from collections.abc import Iterator

from pydantic import TypeAdapter, ValidationError

from flowstudio.language.definition import Id
from flowstudio.language.faults import FaultsError, fault
from flowstudio.language.values import Json, JsonObject

_ID = TypeAdapter(Id)


def is_id(value: Json) -> bool:
    try:
        _ID.validate_python(value, strict=True)
    except ValidationError:
        return False
    return True


def id_of(definition: Json) -> str:
    """Raises FaultsError for what cannot be kept as a flow at all."""
    if not isinstance(definition, dict):
        raise FaultsError([fault("invalid", "", "A flow must be a JSON object.")])
    if not is_id(definition.get("id")):
        message = (
            "A flow needs an “id” of at most 100 characters: "
            "the letters A to Z, digits and _, and after the first also - and dots."
        )
        raise FaultsError([fault("invalid", "/id", message)])
    return str(definition["id"])


def text_of(definition: JsonObject, key: str, longest: int) -> str:
    """Fit for a database column."""
    value = definition.get(key)
    return value[:longest].replace("\0", " ").strip() if isinstance(value, str) else ""


def steps_of(holder: Json) -> Iterator[JsonObject]:
    """Every step, those in bodies too."""
    for step in _objects(holder, "steps"):
        yield step
        for body in (step, *_objects(step, "branches")):
            yield from steps_of(body)


def labels_of(definition: Json) -> dict[str, str]:
    """What people call each step, by its name."""
    named = (step for step in steps_of(definition) if isinstance(step.get("name"), str))
    return {step["name"]: str(step.get("label") or step["name"]) for step in named}


def calling_steps(definition: Json) -> list[JsonObject]:
    return [
        step for step in steps_of(definition) if step.get("kind") == "subflow" and is_id(step.get("flowId"))
    ]


def calls_of(definition: Json) -> frozenset[str]:
    """The ids of the flows that it calls itself."""
    return frozenset(step["flowId"] for step in calling_steps(definition))


def _objects(holder: Json, key: str) -> list[JsonObject]:
    found = holder.get(key) if isinstance(holder, dict) else None
    return [one for one in found if isinstance(one, dict)] if isinstance(found, list) else []
