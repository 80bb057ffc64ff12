"""Reads a spreadsheet as records for a table. It runs in a child process, so it must not need Django."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from flowstudio.database.chunks import chunked
from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables.fields import (
    Reader,
    column_reader,
    fits_a_cell,
    places_of_columns,
    suggest,
    wanted_columns,
)
from flowstudio.files.tables.grid import Row
from flowstudio.files.tables.reading import ChoiceError, Table, read_table
from flowstudio.language import codec
from flowstudio.language.faults import FaultsError
from flowstudio.language.fields import NamedField
from flowstudio.language.values import JsonObject

_ROWS_IN_A_TEXT = 200


class Choices(NamedTuple):
    sheet: str | None
    header_row: int | None
    encoding: str | None
    locale: str | None
    columns: Mapping[str, str] | None
    take_in: Collection[int]


class Unread(NamedTuple):
    row: int
    text: str
    message: str
    is_data: bool = True  # unlike a title or a total
    can_be_taken_in: bool = False


class Sheet(NamedTuple):
    layout: Table  # without its rows
    columns: Mapping[str, str]
    unread: list[Unread]
    # As JSON, a few rows in each: unpickling them all as objects would hold up the server's other threads.
    texts: list[str]

    def records(self) -> Iterator[tuple[int, JsonObject]]:
        """Each with its row's number in the file. An empty cell is None."""
        for text in self.texts:
            yield from codec.loads(text)


def read_sheet(content: bytes, fields: list[NamedField], choices: Choices) -> Sheet:
    """Raises UnreadableFileError."""
    wanted = wanted_columns(fields, choices.columns)
    whole = read_table(content, choices.sheet, wanted, choices.header_row, choices.encoding, choices.locale)
    columns = suggest(fields, whole) if choices.columns is None else choices.columns
    doubts = whole.doubts(choices.take_in)
    table = whole.without(set(doubts))
    try:
        readers = _readers(fields, table, columns, choices.locale)
    except UnreadableFileError as error:
        raise ChoiceError(str(error), whole.sheets, whole.top_rows) from None
    unread = [
        Unread(row.number, row.excerpt(), note.message, note.kind != "not-data", can_be_taken_in=True)
        for row in whole.rows
        if (note := doubts.get(row.number))
    ]
    texts = [
        codec.dumps(list(chunk)) for chunk in chunked(_records(table.rows, readers, unread), _ROWS_IN_A_TEXT)
    ]
    remarks = [note for note in whole.notes if note.kind == "remark"]
    return Sheet(replace(whole, rows=[], notes=remarks), columns, unread, texts)


def _readers(
    fields: list[NamedField], table: Table, columns: Mapping[str, str], locale: str | None
) -> dict[str, Reader]:
    known = {field.name: field for field in fields if fits_a_cell(field)}
    if unknown := columns.keys() - known.keys():
        raise UnreadableFileError(f"The table has no column “{min(unknown)}” that a cell can fill.")
    # Whether a cell may be empty depends on the row that is there, which the table's own rules decide.
    optional = {"required": False, "default": None}
    return {
        name: column_reader(known[name].model_copy(update=optional), table, index, locale)
        for name, index in places_of_columns(table, columns).items()
    }


def _records(
    rows: Sequence[Row], readers: Mapping[str, Reader], unread: list[Unread]
) -> Iterator[list[object]]:
    for at, row in enumerate(rows):
        record, problems = {}, []
        for name, read in readers.items():
            try:
                record[name] = read(at)
            except (FaultsError, ValueError) as error:
                problems.append(str(error))
        if problems:
            unread.append(Unread(row.number, row.excerpt(), " ".join(problems)))
        else:
            yield [row.number, record]
