"""Makes a request's entry from its newest run."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import OuterRef, QuerySet, Subquery

from flowstudio.engine.core.execution import TOP, scope_key
from flowstudio.engine.core.storage import load_head
from flowstudio.language import codec
from flowstudio.language.labels import humanize
from flowstudio.language.moments import from_ms, parse_date
from flowstudio.language.money import decimals_in
from flowstudio.language.normal_forms import normalize_text
from flowstudio.language.paths import walk
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, is_absent, is_number
from flowstudio.register.limits import MAX_CELL_LENGTH
from flowstudio.register.models import Entry
from flowstudio.register.sources import Source
from flowstudio.runs.models import Commit, Run, RunPart
from flowstudio.text.search import searchable

SENT_BACK = "sent-back"
# A number within these is short: a float holds it in units of its last place, and millions of them add up.
SHORT_DECIMALS = 4
_LEAST_LONG = 10**8

_SEARCHED_LENGTH = 200  # of each value
_SEARCHED_BYTES = 2_000
_DAY_LENGTH = len("2027-01-31")


def with_contents(runs: QuerySet[Run], *, state: bool) -> Iterator[Run]:
    """With what `entry_of` reads, in the query that reads the run, so that all is of one moment."""
    first = Commit.objects.filter(run_id=OuterRef("id")).order_by("last_seq").values("events")[:1]
    runs = runs.annotate(first_events=Subquery(first))
    if state:
        top = RunPart.objects.filter(run_id=OuterRef("id"), key=scope_key(TOP)).values("text")
        runs = runs.annotate(state=Subquery(top))
    return runs.iterator(chunk_size=20)  # each may hold megabytes


def entry_of(run: Run, sources: list[Source], zone: ZoneInfo) -> Entry:
    requester = load_head(run.head).facts["startedBy"]["name"]
    sent = run.started_at if run.id == run.request_id else _started_at(run.request_id)
    entry = Entry(
        flow_id=run.flow_id,
        number=run.number,
        run_id=run.id,
        starter_id=run.starter_id,
        pins=run.pins,
        status=SENT_BACK if run.is_sent_back else run.status,
        erased=run.erased_at is not None,
        outcome=run.outcome if run.status == "completed" else None,
        sent=_local(from_ms(sent), zone),
        ended=None if run.finished_at is None else _local(from_ms(run.finished_at), zone),
        requester=requester,
        has_long_numbers=False,
        numbers={},
        texts={},
        values={},
    )
    if not entry.erased:
        state = codec.loads(vars(run)["state"])["values"] if "state" in vars(run) else {}
        given = input_of(run)
        for source in sources:
            _fill(entry, source, walk(state if source.picked else given, source.keys), zone)
    words = (in_words(value)[:_SEARCHED_LENGTH] for value in entry.values.values())
    text = "\n".join((f"#{run.number}", run.title, requester, *words))
    entry.folded_words = searchable(text, most_bytes=_SEARCHED_BYTES)
    return entry


def _started_at(run_id: UUID) -> int:
    return Run.objects.values_list("started_at", flat=True).get(id=run_id)


def input_of(run: Run) -> JsonObject:
    """A retry starts from a state, not from the form. That serves only once its origin has been erased."""
    while run.retry_of:
        origins = list(with_contents(Run.objects.filter(id=run.retry_of, erased_at=None), state=False))
        if not origins:
            break
        run = origins[0]
    events = codec.loads_unread(vars(run)["first_events"] or "[]")
    given: JsonObject = codec.loads(bytes(events[0]["input"])) if events else {}
    return given


def _fill(entry: Entry, source: Source, value: Json, zone: ZoneInfo) -> None:
    if is_absent(value):
        return
    entry.values[source.slot] = value = _within_limit(value)
    if source.type == "number":
        if is_number(value):
            entry.numbers[source.slot] = spell(value)
            entry.has_long_numbers |= (
                not -_LEAST_LONG < value < _LEAST_LONG or decimals_in(value) > SHORT_DECIMALS
            )
    elif source.type == "date":
        if day_or_time := local_date(value, zone):
            entry.texts[source.slot] = day_or_time
    elif text := fold(in_words(value)):
        entry.texts[source.slot] = text


def _within_limit(value: Json) -> Json:
    if len(spell(value)) <= MAX_CELL_LENGTH:
        return value
    words = in_words(value)
    return words if len(words) <= MAX_CELL_LENGTH else f"{words[: MAX_CELL_LENGTH - 1]}…"


def fold(text: str) -> str:
    text = text.replace("\0", " ")
    return " ".join(text.lower().split()) if text.isascii() else normalize_text(text)  # the same, sooner


def local_date(value: Json, zone: ZoneInfo) -> str | None:
    """A day as it is, and a time as the clocks in `zone` showed it."""
    if (moment := parse_date(value, zone)) is None:
        return None
    return value if len(value) == _DAY_LENGTH else _local(moment, zone)


def _local(moment: datetime, zone: ZoneInfo) -> str:
    if datetime.min.year < moment.year < datetime.max.year:  # noqa: DTZ901  # at the ends it could overflow
        moment = moment.astimezone(zone)
    return moment.replace(tzinfo=None).isoformat(timespec="seconds")


def in_words(value: Json, names: Mapping[str, str] | None = None) -> str:
    """For one cell. `names` has what to write for the id of a file, or for a user name."""
    if type(value) is bool:
        return "Yes" if value else "No"
    if type(value) is list:
        return "; ".join(in_words(item, names) for item in value)
    if type(value) is dict:
        parts = ((key, part) for key, part in value.items() if not is_absent(part))
        return ", ".join(f"{humanize(key)}: {in_words(part, names)}" for key, part in parts)
    text = spell(value)
    return names.get(text, text) if names else text
