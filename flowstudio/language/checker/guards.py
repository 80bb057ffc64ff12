"""What a condition proves to be there, once it is known to hold or not to hold."""

from collections.abc import Iterable, Iterator

from flowstudio.language.checker.dataflow import Keys
from flowstudio.language.conditions import Condition
from flowstudio.language.paths import parse_path
from flowstudio.language.values import Json

_TRUE_OF_NOTHING = ("absent", "not-equals")


def present(paths: Iterable[str | None]) -> set[Keys]:
    """These paths, and all that they pass through."""
    found: set[Keys] = set()
    for text in paths:
        if text is not None and (path := parse_path(text)) and not path.in_run:
            found.update(path.keys[:length] for length in range(1, min(len(path.keys), 100) + 1))
    return found


def proven_by(condition: Condition, holds: bool) -> set[Keys]:
    if parts := condition.all or condition.any:
        each = [proven_by(part, holds) for part in parts]
        every_part_agrees = holds == (condition.all is not None)
        return set.union(*each) if every_part_agrees else set.intersection(*each)
    if holds == (condition.operator in _TRUE_OF_NOTHING):
        return set()
    has_two_sides = condition.operator not in ("exists", "absent")
    return present([condition.path, condition.value_path if has_two_sides else None])


def mentioned(raw: Json) -> Iterator[str]:
    """The paths that a step with a fault of shape may have meant to guard."""
    if type(raw) is list:
        for part in raw:
            yield from [part] if type(part) is str else mentioned(part)
    elif type(raw) is dict:
        if type(raw.get("path")) is str:
            yield raw["path"]
        for key in ("requires", "skipIf", "cases", "all", "any", "until"):
            yield from mentioned(raw.get(key))
