"""What a caller with no login is told of its run, at once or after `live.waiting` has held the reply back."""

from uuid import UUID

from flowstudio.runs.models import Run
from flowstudio.runs.shapes import RunDetail
from flowstudio.runs.views import show_from_outside
from flowstudio.triggers.shapes import FormReceipt


def reply_to(kind: str, run_id: UUID) -> RunDetail | FormReceipt:
    shown = show_from_outside(Run.objects.get(id=run_id))
    return shown if kind == "webhook" else FormReceipt(message=shown.message)
