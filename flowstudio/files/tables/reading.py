"""A spreadsheet as people save it: its header, every other row, and a note on each that may be no data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from statistics import mode

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.office import open_package
from flowstudio.files.tables import grid
from flowstudio.files.tables.columns import CURRENCY_SIGNS, Column, is_figure
from flowstudio.files.tables.delimited import read_delimited
from flowstudio.files.tables.grid import MAX_ROWS, SAMPLE_ROWS, UNCALCULATED, Cell, Note, Row, Wanted, folded
from flowstudio.files.tables.header import find_header
from flowstudio.files.tables.sheets import choose_sheet
from flowstudio.files.tables.totals import find_totals
from flowstudio.files.tables.workbook import NO_TABLE, Workbook
from flowstudio.language.normal_forms import normalized
from flowstudio.language.templates import spell
from flowstudio.text.decoding import DecodingError, decode

_UNIT = re.compile(rf"[{CURRENCY_SIGNS}%]|\[[^\d\[\]]+\]")
_NO_VALUE = re.compile(r"[-–—?]*|n/?a|nan|null|none|tbd", re.IGNORECASE)
_SPLIT_NUMBER = re.compile(r"(?:^|,)\W{0,2}\d+,\d{1,3}(?:\.\d+)?(?:,|$)")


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
        found = self._by_folded_name.get(folded(name), [])
        return next((n for n in found if len(found) == 1 or self.headers[n] == name), None)

    def column(self, index: int, locale: str | None) -> Column:
        cells = [row.cells[index] for row in self.rows]
        if UNCALCULATED in cells:
            row = self.rows[cells.index(UNCALCULATED)].number
            raise UnreadableFileError(
                f"The formula in row {row}, under “{self.headers[index]}”, has never been calculated. "
                "Open the workbook in Excel and save it again."
            )
        return Column(cells, self._sample, self.separator, locale)

    def without(self, numbers: set[int]) -> "Table":
        return replace(self, rows=[row for row in self.rows if row.number not in numbers])

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for n, header in enumerate(self.headers):
            found.setdefault(folded(header), []).append(n)
        return found

    @cached_property
    def _sample(self) -> list[Cell]:
        return [cell for row in self.rows[:SAMPLE_ROWS] for cell in row.cells[:100]]


def read_table(
    content: bytes,
    sheet: str | None = None,
    wanted: Wanted = (),
    header_row: int | None = None,
    encoding: str | None = None,
    max_rows: int = MAX_ROWS,
) -> Table:
    """The `wanted` columns help to find the sheet and the header. Raises UnreadableFileError."""
    book = Workbook(package) if (package := open_package(content, ".xlsx or CSV")) else None
    sheets = book.visible if book and len(book.titles) > 1 else []
    title: str | None = None
    rows: list[Row] = []
    try:
        if book:
            title = choose_sheet(book, sheet, wanted)
            (rows, notes), separator, encoding = book.read(title), None, None
        else:
            text, encoding = _text_of(content, encoding)
            (rows, separator), notes = read_delimited(text), []
        table = _table_of(rows, notes, wanted, header_row, separator)
        if sum(row.number > table.header_row for row in rows) > max_rows:
            raise UnreadableFileError(f"The table has more than {max_rows:,} rows. Split the file.")
    except UnreadableFileError as error:
        message = f"Sheet “{title}”: {error}" if title and sheets else str(error)
        raise ChoiceError(message, sheets, rows[:SAMPLE_ROWS]) from None
    return replace(table, encoding=encoding, sheet=title if sheets else None, sheets=sheets)


def _text_of(content: bytes, encoding: str | None) -> tuple[str, str]:
    try:
        text, encoding = decode(content, encoding)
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
    at = find_header(rows, wanted) if header_row is None else header_row
    if (header := next((row for row in rows if row.number == at), None if at else Row(0, [], 0))) is None:
        raise UnreadableFileError(f"Row {at} is empty, so it cannot be the header row.")
    below, width = [row for row in rows if row.number > at], max(len(row.cells) for row in rows)
    grid.require_size(0, width, width * len(rows))
    notes = [*notes, *(_overlong(header, below, separator) if at and separator else ())]
    for row in (header, *rows):
        row.cells.extend([None] * (width - len(row.cells)))
    notes += [Note(row.number, "not-data", "It stands above the header.") for row in rows if row.number < at]
    named = [n for n, name in enumerate(header.cells) if name is not None or not at]
    for row in below:
        if row.cells == header.cells:  # as in exports that were joined
            notes.append(Note(row.number, "not-data", "It repeats the header."))
        elif all(row.cells[n] is None for n in named):
            notes.append(Note(row.number, "not-data", "It has nothing under the columns that have a name."))
    data = [row for row in below if row.cells != header.cells]
    notes += [*_units(data), *find_totals(data)]
    kept = [n for n in range(width) if any(row.cells[n] is not None for row in chain([header], below))]
    names = {
        n: " ".join(normalized("NFC", spell(header.cells[n])).split()) or f"Column {n + 1}" for n in kept
    }
    counts = Counter(names.values())
    headers = [name if counts[name] == 1 else f"{name} (column {n + 1})" for n, name in names.items()]
    others = [row._replace(cells=[row.cells[n] for n in kept]) for row in rows if row is not header]
    return Table(headers, at, others, notes, rows[:SAMPLE_ROWS], separator)


def _overlong(header: Row, rows: list[Row], separator: str) -> Iterator[Note]:
    """A cell too many may be a remark, but a separator inside a cell shifts all that follow it."""
    usual = max(header.width, mode(row.width for row in rows or [header]))
    for row in rows:
        if row.width <= usual and len(row.cells) <= header.width:
            continue
        line = separator.join(spell(cell)[:50].replace(",", " ") for cell in row.cells)
        message = f"It has {row.width} cells, but the header has {header.width}."
        if _SPLIT_NUMBER.search(line) or (len(row.cells) > usual and is_figure(row.cells[-1])):
            yield Note(
                row.number, "broken", f"{message} Put quotation marks around a cell with “{separator}”."
            )
        elif row.width > usual:
            yield Note(row.number, "remark", message)


def _units(rows: list[Row]) -> Iterator[Note]:
    """Taken for data, a first row of units would turn each column of numbers into text."""
    if len(rows) < 2 or len(rows[0].cells) < 2:
        return
    texts = {n: text for n, text in enumerate(map(spell, rows[0].cells)) if not _NO_VALUE.fullmatch(text)}
    columns = {n: [row.cells[n] for row in rows[1:SAMPLE_ROWS] if row.cells[n] is not None] for n in texts}
    over_figures = {n for n, cells in columns.items() if cells and all(map(is_figure, cells))}
    words = {n for n, text in texts.items() if not _UNIT.fullmatch(text)}
    if over_figures and words <= over_figures and not re.search(r"[\d#]", "".join(texts.values())):
        yield Note(rows[0].number, "ambiguous" if words else "not-data", "It looks like the columns' units.")
