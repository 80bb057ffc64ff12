"""An entry is in no hash chain, so it is made again from its verified run and compared."""

from zoneinfo import ZoneInfo

from flowstudio.audit.verification import AlteredError
from flowstudio.flows.catalog import stored
from flowstudio.register.entries import entry_of, with_contents
from flowstudio.register.indexing import sources_for
from flowstudio.register.models import Entry, Register
from flowstudio.runs.linked import linked_runs
from flowstudio.runs.models import Run
from flowstudio.runs.verification import VerifiedHistory

_COMPARED = ("run_id", "status", "erased", "has_long_numbers", "outcome", "requester", "numbers", "values")


def verify_entry(run: Run, history: VerifiedHistory) -> None:
    if run.register_stale or run.continued_as:
        return
    register = Register.objects.get(flow_id=run.flow_id)
    if run.number <= register.redo_up_to or (run.retry_of and linked_runs(run)[0].erased_at):
        return  # it was made from what is no longer so
    sources = sources_for(stored(run.version_id).version.flow, register, run.version_id)
    [whole] = with_contents(Run.objects.filter(id=run.id), state=bool(register.picks))
    expected = entry_of(whole, sources, ZoneInfo(register.zone))
    entry = Entry.objects.filter(flow_id=run.flow_id, number=run.number).first()
    if entry is None or any(getattr(entry, name) != getattr(expected, name) for name in _COMPARED):
        raise AlteredError(f"The register does not agree with the run {run.id}.")
