"""Finds runs by their id, or by words of their title, their input and their ending."""

from collections import deque
from uuid import UUID

from django.db.models import Q

from flowstudio.engine.core.execution import Ending
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, is_number
from flowstudio.text.search import holding, searchable

MAX_SEARCHED_BYTES = 400  # they stand in an index, which every search reads
_TITLE_BYTES = 1_800  # folding can lengthen a title, and a row of PostgreSQL's index holds 2,700
_MAX_TEXT_LENGTH = 80  # names and references, not descriptions
_MAX_VALUES = 100


def fold_title(title: str) -> str:
    return searchable(title, most_bytes=_TITLE_BYTES)


def fold_input(values: JsonObject) -> str:
    return searchable(*_short_values(values), most_bytes=MAX_SEARCHED_BYTES)


def fold_ending(ending: Ending) -> str:
    """Only what its starter may read too. Nothing of a failure, since a retry takes these words over."""
    texts = [(ending.message or "")[:MAX_SEARCHED_BYTES], *_short_values(ending.output)]
    return searchable(*texts, most_bytes=MAX_SEARCHED_BYTES) if any(texts) and not ending.error else ""


def _short_values(values: Json) -> list[str]:
    """Its numbers and short texts, the outermost first."""
    found, waiting = list[str](), deque[Json]([values])
    for _ in range(_MAX_VALUES):
        if not waiting:
            break
        value = waiting.popleft()
        if type(value) is dict:
            waiting.extend(value.values())
        elif type(value) is list:
            waiting.extend(value[:_MAX_VALUES])
        elif is_number(value) or (type(value) is str and len(value) <= _MAX_TEXT_LENGTH):
            found.append(spell(value))
    return found


def matching(text: str) -> Q:
    found = holding(text, "folded_title", "folded_input")
    try:
        return Q(id=UUID(text.strip())) | found  # another system's id may be in the input
    except ValueError:
        return found
