"""A row whose run was retried has the status of its last retry."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Expression

from flowstudio.batches.models import Batch
from flowstudio.runs.models import Run


def count_last_attempts(batch: Batch, *by: Expression | str) -> Iterator[tuple[list[Any], int]]:
    """Counts the runs by the values of `by`. Each round of retries is a query, so values may repeat."""
    runs = Run.objects.filter(id__in=batch.rows.values("run"))
    while True:
        retries = []
        for *values, retry, count in runs.values_list(*by, "continued_as").annotate(Count("id")).order_by():
            if retry:
                retries.append(retry)
            else:
                yield values, count
        if not retries:
            return
        runs = Run.objects.filter(id__in=retries)
