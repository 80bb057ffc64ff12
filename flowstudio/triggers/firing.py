"""Starts a trigger's run, and keeps how its last firing went."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import OperationalError
from django.db.models import F

from flowstudio.database.transactions import writing
from flowstudio.files.sent_along import SentFiles, Uploads
from flowstudio.flows import pinning
from flowstudio.language.faults import FaultsError
from flowstudio.language.values import Json
from flowstudio.notices.actions import notify_trigger_refused
from flowstudio.runs import clock
from flowstudio.runs.entry import Entry, name_if_known
from flowstudio.runs.models import Run
from flowstudio.runs.starting import TriggerOrigin, start_run
from flowstudio.triggers.actions import require_start_rights
from flowstudio.triggers.models import TITLES, Trigger
from flowstudio.web.problems import Problem

MAX_REASON_LENGTH = 1_000
_NOTICE_INTERVAL_MS = 20 * 3_600_000  # under a day, so that each refusal of a daily schedule is told

_log = logging.getLogger(__name__)


def startable_version(trigger: Trigger) -> pinning.Pinned:
    """The published version, or a Problem that says why the trigger can start nothing."""
    if trigger.paused:
        raise Problem(409, "This trigger is paused.")
    require_start_rights(trigger)
    return pinning.pin(trigger.flow, None)


def fire(
    trigger: Trigger,
    pinned: pinning.Pinned,
    data: Json,
    *,
    key: str | None = None,
    uploads: Uploads | None = None,
    locale: str | None = None,
    sent_by: tuple[str, ...] = (),
) -> Run:
    entry = _TriggerEntry(trigger, uploads or {})
    via, run = TriggerOrigin(trigger.id, TITLES[trigger.kind], sent_by, trigger.kind == "form"), None
    try:
        if pinned.checked.definition.input is None:
            entry.take_all()
        run = start_run(
            trigger.flow,
            data,
            actor=trigger.set_up_by,
            pinned=pinned,
            locale=locale,
            idempotency_key=key,
            via=via,
            entry=entry,
        )
    finally:
        if run is None or run.id != entry.run_id:
            entry.sent.discard()
    return run


@contextmanager
def recording_refusals(trigger: Trigger) -> Iterator[None]:
    """Stores any error of the block as the trigger's last refusal, and raises it as a Problem."""
    try:
        yield
    except OperationalError:
        raise  # the database is away, so the caller has to try again
    except Exception as error:
        if isinstance(error, Problem):
            problem = error
        elif isinstance(error, FaultsError):
            problem = Problem(422, str(error), faults=error.faults)
        else:
            _log.exception("The trigger %s failed.", trigger.id)
            problem = Problem(500, "Something went wrong in Flowstudio. The server's log has the cause.")
        reason = problem.detail[:MAX_REASON_LENGTH].replace("\0", " ")
        with writing():
            ours = Trigger.objects.filter(id=trigger.id)
            ours.update(refused_at=clock.now(), refusal=reason, refusals=F("refusals") + 1)
            if "run_id" not in problem.extra:  # turning a repeat away is what `uniqueBy` is for
                notify_of_refusal(trigger)
        raise problem from None


def notify_of_refusal(trigger: Trigger) -> None:
    """At most once in an interval, and never for a paused trigger, from which nobody expects runs."""
    now = clock.now()
    if trigger.paused or abs(now - trigger.told_at) < _NOTICE_INTERVAL_MS:
        return
    with writing():
        if Trigger.objects.filter(id=trigger.id, told_at=trigger.told_at).update(told_at=now):
            notify_trigger_refused(trigger.flow, trigger.set_up_by_id, now)


class _TriggerEntry(Entry):
    """An uploaded file is kept only if the run takes it."""

    def __init__(self, trigger: Trigger, uploads: Uploads) -> None:
        super().__init__(trigger.set_up_by)
        self._trigger = trigger
        self.sent = SentFiles(trigger.flow.workspace_id, uploads)
        self.run_id: UUID | None = None

    def confirm(self, kind: str, text: str) -> str:
        if kind == "file" and text in self.sent.uploads:
            return str(self._take(text))
        if kind == "file" and self._trigger.kind == "form":
            raise ValueError("must be a file that is sent with the form")
        if kind == "person" and self._trigger.kind == "form":
            return name_if_known(self._trigger.flow.workspace_id, text)
        return super().confirm(kind, text)

    def take_all(self) -> None:
        """With no declared input nothing is converted, so the text that stands for a file becomes its id."""
        for name in self.sent.uploads:
            self._take(name, UUID(name))

    def attach(self, run: Run) -> None:
        self.run_id = run.id
        Trigger.objects.filter(id=self._trigger.id).update(fired_at=run.started_at, last_run=run.id)
        self.sent.save()
        super().attach(run)

    def _take(self, name: str, file_id: UUID | None = None) -> UUID:
        self.files.add(taken := self.sent.take(name, file_id))
        return taken
