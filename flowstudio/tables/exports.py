"""A table's rows as the cells of a spreadsheet, in a form that an import reads back unchanged."""

from collections.abc import Iterator, Mapping
from datetime import date

from flowstudio.database.chunks import chunked
from flowstudio.files.models import File
from flowstudio.files.tables.writing import Cell, Heading
from flowstudio.language.fields import NamedField
from flowstudio.language.labels import label_of
from flowstudio.language.money import places_of
from flowstudio.language.values import Json
from flowstudio.tables.models import Table
from flowstudio.tables.storage import CHUNK_SIZE, StoredRow, files_in

_DAY_LENGTH = len("2026-04-30")


def headings_of(table: Table) -> list[Heading]:
    return [
        Heading(label_of(column.label, column.name), places_of(column.currency) if column.currency else None)
        for column in table.definition.columns
    ]


def lines_of(table: Table, rows: Iterator[StoredRow]) -> Iterator[list[Cell]]:
    columns = table.definition.columns
    for chunk in chunked((row.values or {} for row in rows), CHUNK_SIZE):
        files = File.objects.filter(id__in={file for values in chunk for file in files_in(table, values)})
        names = {str(file_id): name for file_id, name in files.values_list("id", "name")}
        for values in chunk:
            yield [_cell(column, values.get(column.name), names) for column in columns]


def _cell(column: NamedField, value: Json, file_names: Mapping[str, str]) -> Cell:
    if value is None:
        return None
    if column.several:
        return "; ".join(value)
    if column.type == "file":
        return file_names.get(value)
    # A spreadsheet's dates have no time zone, so a moment stays text.
    return date.fromisoformat(value) if column.type == "date" and len(value) == _DAY_LENGTH else value
