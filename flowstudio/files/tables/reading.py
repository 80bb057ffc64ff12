"""A spreadsheet as people save it: its header, every other row, and a note on each that may be no data."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.office import open_package
from flowstudio.files.tables import grid, layout
from flowstudio.files.tables.columns import Column
from flowstudio.files.tables.delimited import read_delimited
from flowstudio.files.tables.grid import MAX_ROWS, SAMPLE_ROWS, UNCALCULATED, Note, Row, Wanted, folded
from flowstudio.files.tables.notes import overlong_rows, totals, units
from flowstudio.files.tables.workbook import NO_TABLE, Workbook
from flowstudio.language.normal_forms import normalized
from flowstudio.language.templates import spell
from flowstudio.text.decoding import DecodingError, decode


class ChoiceError(UnreadableFileError):
    """Another of the `sheets`, or another of the `top_rows` as the header, may do."""

    def __init__(self, message: str, sheets: Sequence[str], top_rows: Sequence[Row]) -> None:
        super().__init__(message)
        self.sheets = sheets
        self.top_rows = top_rows


@dataclass(frozen=True)
class Table:
    headers: list[str]
    header_row: int  # 0 if there is none
    rows: list[Row]  # each as wide as the headers
    notes: list[Note]
    top_rows: list[Row]  # those that could be the header
    separator: str | None  # None for a workbook
    encoding: str | None = None
    sheet: str | None = None  # the one that was read, where there are others
    sheets: Sequence[str] = ()  # then, those that are visible

    def find(self, name: str) -> int | None:
        """The one column of that name, in any letter case and spacing."""
        if name in self.headers:
            return self.headers.index(name)
        found = [n for n, header in enumerate(self.headers) if folded(header) == folded(name)]
        return found[0] if len(found) == 1 else None

    def column(self, index: int, locale: str | None) -> Column:
        cells = [row.cells[index] for row in self.rows]
        if UNCALCULATED in cells:
            row = self.rows[cells.index(UNCALCULATED)].number
            raise UnreadableFileError(
                f"The formula in row {row}, under “{self.headers[index]}”, has never been calculated. "
                "Open the workbook in Excel and save it again."
            )
        return Column(cells, locale, self.separator)

    def doubts(self, take_in: Collection[int]) -> dict[int, Note]:
        """By their numbers, the rows that are left out unless someone says to take them in."""
        taken = set(take_in)
        return {note.row: note for note in self.notes if note.kind != "remark" and note.row not in taken}

    def without(self, numbers: set[int]) -> "Table":
        return replace(self, rows=[row for row in self.rows if row.number not in numbers])


def read_table(
    content: bytes,
    sheet: str | None = None,
    wanted: Wanted = (),
    header_row: int | None = None,
    encoding: str | None = None,
    locale: str | None = None,
    max_rows: int = MAX_ROWS,
) -> Table:
    """The `wanted` columns help to find the sheet and the header. Raises UnreadableFileError."""
    book = Workbook(package) if (package := open_package(content, ".xlsx or CSV")) else None
    sheets = book.visible if book and len(book.titles) > 1 else []
    title: str | None = None
    rows: list[Row] = []
    try:
        if book:
            title = book.title_like(sheet) if sheet else layout.find_sheet(book, wanted)
            (rows, notes), separator, encoding = book.read(title), None, None
        else:
            text, encoding = _text_of(content, encoding, locale)
            (rows, separator), notes = read_delimited(text), []
        table = _table_of(rows, notes, wanted, header_row, separator)
        if sum(row.number > table.header_row for row in rows) > max_rows:
            raise UnreadableFileError(f"The table has more than {max_rows:,} rows. Split the file.")
    except UnreadableFileError as error:
        message = f"Sheet “{title}”: {error}" if title and sheets else str(error)
        raise ChoiceError(message, sheets, rows[:SAMPLE_ROWS]) from None
    return replace(table, encoding=encoding, sheet=title if sheets else None, sheets=sheets)


def _text_of(content: bytes, encoding: str | None, locale: str | None) -> tuple[str, str]:
    try:
        text, encoding = decode(content, encoding, locale)
    except DecodingError as error:
        raise UnreadableFileError(f"{error} Choose another encoding." if encoding else NO_TABLE) from None
    if "\0" in (text := text.rstrip("\0\x1a")) or re.match(r"(?i)%PDF-|\s*<(\?xml|!|html|table)", text):
        raise UnreadableFileError(NO_TABLE)
    return text, encoding


def _table_of(
    rows: list[Row], notes: list[Note], wanted: Wanted, header_row: int | None, separator: str | None
) -> Table:
    if not rows:
        raise UnreadableFileError("The table is empty: it has not even a row of column names.")
    at = layout.find_header(rows, wanted) if header_row is None else header_row
    if (header := next((row for row in rows if row.number == at), None if at else Row(0, [], 0))) is None:
        raise UnreadableFileError(f"Row {at} is empty, so it cannot be the header row.")
    below, width = [row for row in rows if row.number > at], max(len(row.cells) for row in rows)
    grid.require_size(0, width, width * len(rows))
    notes = [*notes, *(overlong_rows(header, below, separator) if at and separator else ())]
    for row in (header, *rows):
        row.cells.extend([None] * (width - len(row.cells)))
    notes += [Note(row.number, "not-data", "It stands above the header.") for row in rows if row.number < at]
    named = [n for n, name in enumerate(header.cells) if name is not None or not at]
    folded_names = [folded(spell(cell)) for cell in header.cells]
    data = []
    for row in below:
        if layout.repeats_header(row, folded_names):
            notes.append(Note(row.number, "not-data", "It repeats the header."))
        elif all(row.cells[n] is None for n in named):
            notes.append(Note(row.number, "not-data", "It has nothing under the columns that have a name."))
        else:
            data.append(row)
    notes += [*(units(*data[:2]) if len(data) > 1 and width > 1 else ()), *totals(data)]
    table = [header, *below]
    kept = [n for n in range(width) if any(row.cells[n] is not None for row in table)]
    texts = [" ".join(normalized("NFC", spell(cell)).split()) for cell in header.cells]
    names = {n: texts[n] or f"Column {n + 1}" for n in kept}
    counts = Counter(names.values())
    headers = [name if counts[name] == 1 else f"{name} (column {n + 1})" for n, name in names.items()]
    others = [row._replace(cells=[row.cells[n] for n in kept]) for row in rows if row is not header]
    return Table(headers, at, others, notes, rows[:SAMPLE_ROWS], separator)
