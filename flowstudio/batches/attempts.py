"""A row whose run was retried stands as its last retry does."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Expression

from flowstudio.batches.models import Batch
from flowstudio.runs.models import Run


def last_attempt(run: Run) -> Run:
    while run.retried_as:
        run = Run.objects.get(id=run.retried_as)
    return run


def count_last_attempts(batch: Batch, *by: Expression | str) -> Iterator[tuple[list[Any], int]]:
    """The values of `by`, with a count. It takes one query a round of retries, so they may come again."""
    runs = Run.objects.filter(id__in=batch.rows.values("run"))
    while True:
        retries = []
        for *values, retry, count in runs.values_list(*by, "retried_as").annotate(Count("id")).order_by():
            if retry:
                retries.append(retry)
            else:
                yield values, count
        if not retries:
            return
        runs = Run.objects.filter(id__in=retries)
