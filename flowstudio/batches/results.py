"""The status and the result of each of a batch's rows."""

from collections import Counter

from flowstudio.batches.attempts import count_last_attempts
from flowstudio.batches.models import Batch
from flowstudio.engine.core.execution import Ending
from flowstudio.engine.core.storage import load_head
from flowstudio.language.values import JsonObject
from flowstudio.mail.outbox import link
from flowstudio.runs.call_log import calls_of, warning_about
from flowstudio.runs.linked import linked_runs
from flowstudio.runs.models import SENT_BACK

_COLUMNS = ["Title", "Status", "Outcome", "Message", "Run"]
_IN_DOUBT = "May have gone through"


def count_runs(batch: Batch) -> tuple[Counter[str], Counter[str]]:
    """By status, and those that completed by outcome. `SENT_BACK` counts some of the cancelled again."""
    statuses, outcomes = Counter[str](), Counter[str]()
    for (status, outcome), count in count_last_attempts(batch, "status", "outcome"):
        statuses[status] += count
        statuses[SENT_BACK] += count * ((status, outcome) == ("cancelled", SENT_BACK))
        if outcome and status == "completed":
            outcomes[outcome] += count
    return statuses, outcomes


def results_of(batch: Batch, *, with_errors: bool) -> tuple[list[str], list[JsonObject]]:
    """The columns and the rows. Unless `with_errors`, only what a run's starter may see."""
    lines = []
    for row in batch.rows.select_related("run").defer("input").order_by("number").iterator():
        line: JsonObject = {"Row": row.number, "Status": "not started", "Message": row.problem}
        line |= {f"Input {name}": cell for name, cell in (row.cells or {}).items()}
        if row.problem and row.values_digest:  # it was still to start in the backup that was restored
            line |= {"Status": _IN_DOUBT.lower(), "Message": f"{_IN_DOUBT}: do not send again. {row.problem}"}
        if row.run:
            run = linked_runs(row.run)[-1]
            head = load_head(run.head)
            ending = head.ending or Ending()
            warning = warning_about(calls_of(run), run) or ""
            status = (
                _IN_DOUBT.lower()
                if warning.startswith(_IN_DOUBT)
                else SENT_BACK
                if run.is_sent_back
                else run.status
            )
            message = ending.error.message if ending.error and with_errors else ending.message
            message = sent_back["comment"] if (sent_back := head.sent_back) else message
            line |= {"Title": run.title, "Status": status, "Outcome": ending.outcome}
            line |= {"Message": f"{warning} {message or ''}".strip() or None, "Run": link(f"/runs/{run.id}/")}
            output = ending.output if isinstance(ending.output, dict) else {"": ending.output}
            line |= {f"Result {key}".strip(): value for key, value in output.items() if value is not None}
        lines.append(line)
    keys = dict.fromkeys(key for line in lines for key in line)
    inputs = (key for key in keys if key.startswith("Input "))
    return list(dict.fromkeys(["Row", *inputs, *_COLUMNS, *keys])), lines
