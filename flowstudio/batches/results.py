"""How a batch's rows stand. A run that was retried counts as its last retry."""

from collections import Counter

from django.db.models import Count

from flowstudio.batches.models import Batch
from flowstudio.engine.execution import Ending, load_head
from flowstudio.language.values import JsonObject
from flowstudio.mail.outbox import link
from flowstudio.runs.models import Run

_COLUMNS = ["Row", "Title", "Status", "Outcome", "Message", "Run"]


def count_runs(batch: Batch) -> Counter[str]:
    """By status."""
    counts = Counter[str]()
    runs = Run.objects.filter(id__in=batch.rows.values("run"))
    while True:
        retries = []
        for status, retry, count in runs.values_list("status", "retried_as").annotate(Count("id")).order_by():
            if retry:
                retries.append(retry)
            else:
                counts[status] += count
        if not retries:
            return counts
        runs = Run.objects.filter(id__in=retries)


def results_of(batch: Batch, *, with_errors: bool) -> tuple[list[str], list[JsonObject]]:
    """The columns and the rows. Errors apart, it holds only what a run's starter may see."""
    lines = []
    for row in batch.rows.select_related("run").defer("input").order_by("number").iterator():
        line: JsonObject = {"Row": row.number, "Status": "not started", "Message": row.problem}
        if run := row.run:
            while run.retried_as:
                run = Run.objects.get(id=run.retried_as)
            ending = load_head(run.head).ending or Ending()
            line |= {"Title": run.title, "Status": run.status, "Outcome": ending.outcome}
            message = ending.error.message if ending.error and with_errors else ending.message
            line |= {"Message": message, "Run": link(f"/runs/{run.id}/")}
            output = ending.output if isinstance(ending.output, dict) else {"": ending.output}
            line |= {f"Result {key}".strip(): value for key, value in output.items() if value is not None}
        lines.append(line)
    return list(dict.fromkeys([*_COLUMNS, *(key for line in lines for key in line)])), lines
