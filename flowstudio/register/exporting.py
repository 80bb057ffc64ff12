"""A register as the rows of a spreadsheet, read a few hundred at a time."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from flowstudio.database.chunks import chunked
from flowstudio.files.tables.writing import Cell, Heading
from flowstudio.language.labels import humanize
from flowstudio.language.money import places_of
from flowstudio.language.values import is_number
from flowstudio.mail.outbox import link
from flowstudio.register.columns import Column
from flowstudio.register.entries import in_words, local_date
from flowstudio.register.limits import MAX_CELL_LENGTH
from flowstudio.register.models import Entry
from flowstudio.runs.models import Run, RunFile
from flowstudio.runs.shapes import Waiting
from flowstudio.runs.views import summaries
from flowstudio.workspaces.models import User

_ROWS_AT_ONCE = 200


def headings_of(columns: Sequence[Column]) -> list[Heading]:
    return [*map(_heading, columns), Heading("Title"), Heading("Waits for"), Heading("Link")]


def _heading(column: Column) -> Heading:
    if (currency := column.currency) is None:
        return Heading(column.label)
    label = column.label if currency in column.label else f"{column.label} ({currency})"
    return Heading(label, places_of(currency))


def rows_of(person: User, columns: Sequence[Column], entries: QuerySet[Entry]) -> Iterator[list[Cell]]:
    zone = person.workspace.zone
    people = dict(person.workspace.people.exclude(full_name="").values_list("name", "full_name"))
    for chunk in chunked(
        entries.defer("numbers", "texts", "folded_words").iterator(_ROWS_AT_ONCE), _ROWS_AT_ONCE
    ):
        runs = Run.objects.filter(id__in=[entry.run_id for entry in chunk])
        titles = dict(runs.values_list("id", "title"))
        waits = {run.id: run.waiting_for for run in summaries(person, list(runs.filter(finished_at=None)))}
        files = RunFile.objects.filter(run__in=titles).values_list("file", "file__name")
        names = {str(file_id): name for file_id, name in files}
        for entry in chunk:
            whom = "; ".join(dict.fromkeys(_whom(wait, people) for wait in waits.get(entry.run_id, ())))
            cells = [
                _cell(column, entry, people if column.type == "person" else names, zone) for column in columns
            ]
            yield [*cells, titles[entry.run_id], whom or None, link(f"/requests/{entry.run_id}/")]


def _cell(column: Column, entry: Entry, names: Mapping[str, str], zone: ZoneInfo) -> Cell:
    value = column.value_in(entry)
    if value is None or is_number(value):
        return value
    if column.key == "$status":
        return humanize(value) + (" (data erased)" if entry.erased else "")
    if column.type == "date" and (local := local_date(value, zone)):
        return datetime.fromisoformat(local) if "T" in local else date.fromisoformat(local)
    return in_words(value, names)[:MAX_CELL_LENGTH]


def _whom(wait: Waiting, people: Mapping[str, str]) -> str:
    if not wait.people:
        return wait.label
    others = (wait.people_count or 0) - len(wait.people)
    return ", ".join(people.get(name, name) for name in wait.people) + (
        f" and {others:,} more" if others > 0 else ""
    )
