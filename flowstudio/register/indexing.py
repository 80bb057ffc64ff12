"""Keeps entries current without adding a query to any run's transaction.

Each commit of a run sets `register_stale` in the row that it writes anyway. A periodic task makes the entries
of such runs, many at a time, and whoever reads a register first does what is left.
"""

import logging
import time
from collections.abc import Iterator
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Max, QuerySet

from flowstudio.database.transactions import writing
from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Flow
from flowstudio.register.entries import entry_of, with_contents
from flowstudio.register.models import Entry, Register
from flowstudio.register.sources import Source, sources_of
from flowstudio.runs.models import RequestCounter, Run

_BATCH = 200
_SECONDS_PER_PASS = 3
_STANDING = ("id", "revision", "register_stale", "continued_as", "erased_at")
_COPIED = [field.name for field in Entry._meta.concrete_fields if field.name not in ("id", "flow", "number")]

logger = logging.getLogger(__name__)


def catch_up(flow: Flow) -> Register:
    """Afterwards the entries hold all that was committed before the call."""
    for _ in _batches(flow):
        pass
    return register_of(flow)


def index_registers() -> None:
    """Works for a few seconds, shared among the flows. The next call continues."""
    stale = Run.objects.filter(register_stale=True).values_list("flow", flat=True).distinct()
    ids = {*stale, *Register.objects.filter(redo_up_to__gt=0).values_list("flow", flat=True)}
    for flow in Flow.objects.filter(id__in=ids).select_related("workspace"):
        deadline = time.monotonic() + _SECONDS_PER_PASS / len(ids)
        try:
            for _ in _batches(flow):
                if time.monotonic() > deadline:
                    break
        except Exception:
            logger.exception("The register of the flow %s could not be brought up to date.", flow.key)


def register_of(flow: Flow) -> Register:
    zone = flow.workspace.timezone
    register = Register.objects.filter(flow=flow).first()
    if register is None or register.zone != zone:
        with writing():
            Register.objects.bulk_create([Register(flow=flow, zone=zone)], ignore_conflicts=True)
            if (register := lock_register(flow)).zone != zone:
                register.zone = zone
                start_over(register)
    return register


def lock_register(flow: Flow) -> Register:
    return Register.objects.select_for_update().get(flow=flow)


def start_over(register: Register) -> None:
    """Saves a locked register, all of whose entries must be made again."""
    register.sources, register.revision = {}, register.revision + 1
    register.redo_up_to = _last_number(register.flow_id)
    register.save()


def picks_of(register: Register) -> list[Source]:
    return list(map(Source.model_validate, register.picks))


def forget_run(run_id: UUID) -> None:
    """For an erasure, which also leaves the run stale, so that its entry comes back without values."""
    flow_id, number = Run.objects.values_list("flow", "number").get(id=run_id)
    Entry.objects.filter(flow_id=flow_id, number=number, run_id=run_id).delete()


def _last_number(flow_id: int) -> int:
    last: int = RequestCounter.objects.filter(flow_id=flow_id).aggregate(last=Max("last", default=0))["last"]
    return last


def _batches(flow: Flow) -> Iterator[None]:
    """Goes through the numbers once, so that it ends even while requests keep coming."""
    register = register_of(flow)
    while register.redo_up_to:
        _mark_stale(register)
        register = register_of(flow)
        yield
    stale = Run.objects.filter(flow=flow, register_stale=True)
    done, last = 0, _last_number(flow.id)
    while numbers := list(
        stale.filter(number__range=(done + 1, last))
        .order_by("number")
        .values_list("number", flat=True)[:_BATCH]
    ):
        if not _index(flow, register, stale.filter(number__range=(numbers[0], numbers[-1]))):
            yield from _batches(flow)
            return
        done = numbers[-1]
        yield


def _locked(runs: QuerySet[Run]) -> QuerySet[Run]:
    """Oldest first, as every writer locks them."""
    return runs.select_for_update(no_key=True).order_by("started_at", "id")


def _mark_stale(register: Register) -> None:
    below = max(register.redo_up_to - 5 * _BATCH, 0)
    numbers = (below + 1, register.redo_up_to)
    runs = Run.objects.filter(flow_id=register.flow_id, continued_as=None, number__range=numbers)
    unchanged = Register.objects.filter(pk=register.pk, revision=register.revision, redo_up_to=numbers[1])
    with writing():
        Run.objects.filter(id__in=list(_locked(runs).values_list("id", flat=True))).update(
            register_stale=True
        )
        unchanged.update(redo_up_to=below)


def _index(flow: Flow, register: Register, runs: QuerySet[Run]) -> bool:
    """Reads outside the transaction, which stays short. False if the register has changed meanwhile."""
    zone, picks = ZoneInfo(register.zone), picks_of(register)
    sources: dict[UUID, list[Source]] = {}
    entries: dict[UUID, Entry] = {}
    revisions: dict[UUID, int] = {}
    for run in with_contents(runs, state=bool(picks)):
        revisions[run.id] = run.revision
        if run.continued_as is None:
            if run.version_id not in sources:
                sources[run.version_id] = sources_for(flow, register, run.version_id)
            entries[run.id] = entry_of(run, sources[run.version_id], zone)
    with writing():
        # One that is no longer stale was done by someone else, from this reading of it or a later one.
        rows = _locked(Run.objects.filter(id__in=revisions))
        now = [row for row in rows.values_list(*_STANDING, named=True) if row.register_stale]
        current = lock_register(flow)
        if current.revision != register.revision:
            return False
        fit = [
            entries[row.id]
            for row in now
            if row.id in entries and not row.continued_as and entries[row.id].erased == bool(row.erased_at)
        ]
        Entry.objects.bulk_create(
            fit, update_conflicts=True, unique_fields=["flow", "number"], update_fields=_COPIED
        )
        unchanged = [row.id for row in now if row.revision == revisions[row.id]]
        Run.objects.filter(id__in=unchanged).update(register_stale=False)
        _keep_sources(current, sources)
    register.sources = current.sources
    return True


def sources_for(flow: Flow, register: Register, version_id: UUID) -> list[Source]:
    if (kept := register.sources.get(str(stored(version_id).version.number))) is not None:
        return list(map(Source.model_validate, kept))
    return sources_of(flow.workspace_id, version_id, picks_of(register))


def _keep_sources(register: Register, sources: dict[UUID, list[Source]]) -> None:
    by_number = {str(stored(version_id).version.number): found for version_id, found in sources.items()}
    if new := by_number.keys() - register.sources.keys():
        register.sources |= {number: [source.model_dump() for source in by_number[number]] for number in new}
        register.save(update_fields=["sources"])
