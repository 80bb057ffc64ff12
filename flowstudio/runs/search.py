"""Finds runs by their id, or by words of their title and of what they were started with."""

from collections import deque
from uuid import UUID

from django.db.models import Q

from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, is_number

MAX_SEARCHED_BYTES = 400  # they stand in an index, which every search reads
_LONGEST_TEXT = 80  # names and references, not descriptions
_MOST_VALUES = 100


def fold_input(values: JsonObject) -> str:
    """Its numbers and short texts, the outermost first."""
    found, waiting = list[str](), deque[Json]([values])
    for _ in range(_MOST_VALUES):
        if not waiting:
            break
        value = waiting.popleft()
        if type(value) is dict:
            waiting.extend(value.values())
        elif type(value) is list:
            waiting.extend(value[:_MOST_VALUES])
        elif is_number(value) or (type(value) is str and len(value) <= _LONGEST_TEXT):
            found.append(spell(value))
    folded = " ".join(found).replace("\0", " ").casefold()
    return folded.encode()[:MAX_SEARCHED_BYTES].decode(errors="ignore")


def matching(text: str) -> Q:
    words = text.casefold().split()
    found = Q(*(Q(folded_title__contains=word) | Q(folded_input__contains=word) for word in words))
    try:
        return Q(id=UUID(text.strip())) | found  # another system's id may be in the input
    except ValueError:
        return found
