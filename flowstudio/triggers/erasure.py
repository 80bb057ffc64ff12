"""A schedule keeps its input for the runs to come, so erasing one of its runs does not reach it."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db.models import Q

from flowstudio.audit.models import AuditRecord
from flowstudio.language import codec
from flowstudio.runs.models import RunFile
from flowstudio.triggers.cron import in_words
from flowstudio.triggers.models import Trigger


def inputs_left(run_ids: Sequence[UUID]) -> Iterator[str]:
    starts = AuditRecord.objects.filter(run_id__in=list(map(str, run_ids)), action="run.started")
    starters = {codec.loads(text).get("trigger") for text in starts.values_list("details", flat=True)}
    files = RunFile.objects.filter(run__in=run_ids).values("file")
    schedules = Trigger.objects.filter(
        Q(id__in=starters - {None}) | Q(files__file__in=files), kind="schedule"
    )
    for schedule in schedules.distinct().order_by("created_at"):
        if schedule.input:
            yield (
                f"The input of the schedule “{in_words(schedule.cron)}” of the flow "
                f"“{schedule.flow.key}”, until an author changes or deletes it."
            )
