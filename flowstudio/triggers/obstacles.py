"""What would keep a trigger from starting its next run."""

from collections.abc import Iterator
from uuid import UUID

from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Flow
from flowstudio.language import coercion
from flowstudio.language.faults import FaultsError
from flowstudio.runs.entry import Entry
from flowstudio.runs.forms import start_context
from flowstudio.triggers.cron import in_words
from flowstudio.triggers.firing import startable_version
from flowstudio.triggers.models import Trigger
from flowstudio.web.problems import Problem


def obstacle_to_start(trigger: Trigger) -> str | None:
    if trigger.paused:
        return None
    try:
        pinned = startable_version(trigger)
        fields = pinned.checked.definition.input
        if trigger.kind == "schedule":
            context = start_context(trigger.set_up_by.workspace, pinned)
            coercion.convert(fields, trigger.input, confirm=Entry(trigger.set_up_by).confirm, context=context)
    except Problem as problem:
        return problem.detail
    except FaultsError as error:
        return f"Its input does not fit the published version. {error}"
    return None


def stopped_schedules(flow: Flow) -> Iterator[tuple[str, str]]:
    """Otherwise a monthly schedule's trouble would come to light only when it is due."""
    for schedule in Trigger.objects.filter(flow=flow, kind="schedule").order_by("created_at"):
        schedule.flow = flow  # which may stand for a publish that is only being considered
        if obstacle := obstacle_to_start(schedule):
            yield f"The schedule “{in_words(schedule.cron)}”", obstacle


def stopped_webhooks(flow: Flow) -> Iterator[tuple[str, str]]:
    """What a sender sends is not known, so this compares the form with the one that is published now."""
    live_id = Flow.of_any_kind.values_list("published_id", flat=True).get(pk=flow.pk)
    if (
        live_id
        and flow.published_id
        and Trigger.objects.filter(flow=flow, kind="webhook", paused=False).exists()
    ):
        before = _required_fields(live_id)
        if added := [
            f"“{title}”" for name, title in _required_fields(flow.published_id).items() if name not in before
        ]:
            yield "A webhook", f"Its sender must first be changed to send {' and '.join(added)} too."


def _required_fields(version_id: UUID) -> dict[str, str]:
    return {
        field["name"]: field.get("label") or field["name"]
        for field in stored(version_id).definition.get("input") or ()
        if field.get("required") is not False
        and all(field.get(key) is None for key in ("default", "calculate", "lookUp"))
    }
