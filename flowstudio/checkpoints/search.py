"""Finds cards by what they say, or by their run's title."""

import re

from django.db.models import Q

from flowstudio.language import codec
from flowstudio.runs.models import Run

_FEW_RUNS = 1_000


def saying(workspace_id: int, text: str) -> Q:
    return _in_title(workspace_id, text.casefold()) | _on_card(codec.dumps(text)[1:-1])


def _in_title(workspace_id: int, folded: str) -> Q:
    """A rare title is found in an index, and a common one soon fills a page. So few cards' runs are read."""
    runs = Run.objects.filter(workspace_id=workspace_id, folded_title__contains=folded)
    ids = list(runs.values_list("id", flat=True)[: _FEW_RUNS + 1])
    return Q(run_id__in=ids) if len(ids) <= _FEW_RUNS else Q(run__folded_title__contains=folded)


def _on_card(text: str) -> Q:
    if text.isascii():
        return Q(text__icontains=text)
    # SQLite's quick comparison knows only ASCII's capitals, so it merely narrows things down.
    plain = max(re.split(r"[^\x00-\x7f]", text), key=len)
    return Q(text__icontains=plain) & Q(text__iregex=re.escape(text))
