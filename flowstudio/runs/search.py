"""Finds requests by their number, a run's id, or words of their title, their input and their ending."""

import re
from collections import deque
from uuid import UUID

from django.db.models import Q

from flowstudio.engine.core.execution import Ending
from flowstudio.flows.models import Flow
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, is_number
from flowstudio.runs.linked import linked_runs
from flowstudio.runs.models import Run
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


def matching(text: str, workspace_id: int) -> Q:
    """An id or a number is looked for among the words too, since another system's may be in the input."""
    found = holding(text, "folded_title", "folded_input")
    if number := re.fullmatch(r"#([0-9]{1,15})", text.strip()):
        flows = Flow.objects.filter(workspace_id=workspace_id)
        numbered = Run.objects.filter(flow__in=flows, number=int(number[1]), continued_as=None)
        return Q(id__in=list(numbered.values_list("id", flat=True))) | found
    try:
        run = Run.objects.get(id=UUID(text.strip()))
    except (ValueError, Run.DoesNotExist):
        return found
    return Q(id=linked_runs(run)[-1].id) | found
