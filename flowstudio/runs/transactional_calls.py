"""Performs a tool whose work is in this database, inside the run's own transaction.

The work and the step's result are committed together or not at all. So it needs no claim and no lease, and
neither a crash nor a restore can repeat it or leave it in doubt.
"""

from typing import TYPE_CHECKING

from django.db import transaction

from flowstudio.engine.core.effects import TransactionalCall
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.language.failures import StepError
from flowstudio.language.values import TooLargeError, measure
from flowstudio.runs import rule_check
from flowstudio.runs.handlers import transactional_tools
from flowstudio.runs.models import OpenEffect

if TYPE_CHECKING:
    from flowstudio.runs.runner import OpenRun

# So that a long loop does not keep the run locked. The others stay due, for the next transaction.
MAX_IN_ONE_TRANSACTION = 200
_BUSY_PAUSE_MS = 200


class BusyError(Exception):
    """The tool cannot work just now. Its call stays open, and is made again in a moment."""


def perform(run: "OpenRun", call: TransactionalCall) -> Succeeded | Failed | None:
    """None if it was stopped since it opened, or is put off. A call that fails leaves nothing behind."""
    row = OpenEffect.objects.filter(run_id=run.row.id, key=call.id)
    if not row.exists():
        return None
    if (tool := transactional_tools.get(call.tool)) is None:
        return Failed(call.id, "unavailable", f"There is no tool “{call.tool}”.")
    if unapproved := rule_check.refusal(run, call):
        return unapproved
    try:
        with transaction.atomic():
            result = tool(run, call)
            measure(result)
    except BusyError:
        row.update(due_at=run.now + _BUSY_PAUSE_MS)
        run.has_new_work = True
        return None
    except StepError as error:
        return Failed(call.id, error.kind, error.message)
    except TooLargeError as error:
        return Failed(call.id, "too-large", str(error))
    return Succeeded(call.id, result)
