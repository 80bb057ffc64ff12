"""What a caller with no login is told of its run, at once or after `live.waiting` has held the reply back."""

from uuid import UUID

from flowstudio.flows import pinning
from flowstudio.runs.models import Run
from flowstudio.runs.shapes import RunDetail
from flowstudio.runs.views import show_from_outside
from flowstudio.triggers.form_people import may_quote_a_person
from flowstudio.triggers.shapes import FormReceipt


def reply_to(kind: str, run_id: UUID) -> RunDetail | FormReceipt:
    run = Run.objects.get(id=run_id)
    shown = show_from_outside(run)
    if kind == "webhook":
        return shown
    is_held_back = may_quote_a_person(pinning.load(run.version_id, run.pins))
    return FormReceipt(message=None if is_held_back else shown.message)
