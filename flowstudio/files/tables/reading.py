"""A spreadsheet as people save it, read as if it were clean."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from flowstudio.files.office import open_package
from flowstudio.files.tables.columns import CURRENCY_SIGNS, date_locale, is_figure, number_locale, typed
from flowstudio.files.tables.delimited import read_delimited
from flowstudio.files.tables.grid import MAX_CELLS, SAMPLE_ROWS, Cell, Row, folded
from flowstudio.files.tables.sheets import SheetError, Wanted, choose_sheet
from flowstudio.files.tables.totals import without_totals
from flowstudio.files.tables.workbook import Workbook
from flowstudio.files.unreadable import UnreadableFileError
from flowstudio.language.normal_forms import normalized
from flowstudio.language.templates import spell
from flowstudio.language.typed_text import AmbiguousError
from flowstudio.language.values import JsonObject

_UNIT = re.compile(rf"[{CURRENCY_SIGNS}%]|\[[^\d\[\]]+\]")
_NO_VALUE = re.compile(r"[-–—?]*|n/?a|nan|null|none|tbd", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: list[Row]  # each as wide as the headers
    separator: str | None  # None for a workbook
    sheet: str | None = None  # the one that was read, where there are others
    sheets: Sequence[str] = ()  # then, those that are visible

    def column(self, index: int) -> list[Cell]:
        return [row.cells[index] for row in self.rows]

    def find(self, name: str) -> int | None:
        """The column of that name, in any letter case and spacing."""
        return self._by_name.get(name, self._by_folded_name.get(folded(name)))

    def locales(self, index: int, given: str | None = None) -> tuple[str | None, str | None]:
        """What settles the column's numbers, and its dates: its own cells, else `given`, else the others."""
        own = self.column(index)
        numbers, dates = number_locale(own) or given, date_locale(own) or given
        if numbers is None or dates is None:
            numbers, dates = numbers or self._usual_locales[0], dates or self._usual_locales[1]
        if numbers is None and self.separator == "," and not any("," in spell(cell) for cell in own):
            numbers = "en"  # where commas separate cells, a point is a decimal point
        return numbers, dates

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {header: n for n, header in enumerate(self.headers)}

    @cached_property
    def _by_folded_name(self) -> dict[str, int]:
        return {folded(header): n for header, n in reversed(self._by_name.items())}

    @cached_property
    def _usual_locales(self) -> tuple[str | None, str | None]:
        sample = [cell for row in self.rows[:SAMPLE_ROWS] for cell in row.cells]
        return number_locale(sample), date_locale(sample)


def read_table(content: bytes, sheet: str | None = None, wanted: Wanted = ()) -> Table:
    """With no `sheet`, the `wanted` columns help to find it. Raises UnreadableFileError."""
    if not (package := open_package(content, ".xlsx or CSV")):
        return _table_of(*read_delimited(content))
    book = Workbook(content, package)
    if (title := choose_sheet(book, sheet, wanted)) is None:
        return _table_of([], None)
    if len(book.titles) == 1:
        return _table_of(book.rows_of(title), None)
    try:
        return replace(_table_of(book.rows_of(title), None), sheet=title, sheets=book.visible)
    except UnreadableFileError as error:
        raise SheetError(f"Sheet “{title}”: {error}", book.visible) from None


def _table_of(rows: list[Row], separator: str | None) -> Table:
    if not rows:
        raise UnreadableFileError("The table is empty: it has not even a row of column names.")
    at = _header_index(rows)
    names, below = rows[at].cells, rows[at + 1 :]
    if len(names) * len(below) > MAX_CELLS:
        raise UnreadableFileError(f"The table has more than {MAX_CELLS:,} cells.")
    for row in below:
        if len(row.cells) > len(names):
            raise UnreadableFileError(
                f"Row {row.number} has {len(row.cells)} cells, but only {len(names)} columns have a name."
            )
        row.cells.extend([None] * (len(names) - len(row.cells)))
    kept = [
        n
        for n, name in enumerate(names)
        if name is not None or any(row.cells[n] is not None for row in below)
    ]
    headers = [" ".join(normalized("NFC", spell(names[n])).split()) or f"Column {n + 1}" for n in kept]
    if twice := [name for name, count in Counter(headers).items() if count > 1]:
        raise UnreadableFileError(f"Two columns are named “{twice[0]}”. Rename one of them.")
    # Joined exports repeat their header.
    data = [Row(row.number, [row.cells[n] for n in kept]) for row in below if row.cells != names]
    table = Table(headers, data[1:] if _begins_with_units(data) else data, separator)
    return replace(table, rows=without_totals(table.rows, lambda index: table.locales(index)[0]))


def _begins_with_units(rows: list[Row]) -> bool:
    """Taken for a row, they would turn each column of numbers into text. Refuses where it is not sure."""
    if len(rows) < 2 or len(rows[0].cells) < 2:
        return False
    first, below = rows[0], rows[1:SAMPLE_ROWS]
    said = {n: text for n, text in enumerate(map(spell, first.cells)) if not _NO_VALUE.fullmatch(text)}
    if any(re.search(r"\d", text) for text in said.values()):
        return False
    columns = {n: [row.cells[n] for row in below if row.cells[n] is not None] for n in said}
    over_figures = {n for n, cells in columns.items() if cells and all(map(is_figure, cells))}
    unsure = {n for n, text in said.items() if not _UNIT.fullmatch(text)}
    if not over_figures or unsure - over_figures:
        return False
    if unsure:
        raise UnreadableFileError(
            f"Row {first.number} has “{said[min(unsure)][:40]}” above a column of numbers, and no data. "
            "If it gives the units, remove it, or write them in square brackets."
        )
    return True


def records(table: Table, columns: Sequence[str] = (), locale: str | None = None) -> list[JsonObject]:
    """One object a row. With `columns`, only those, under those very names."""
    values = {}
    for name in columns or table.headers:
        if (index := table.find(name)) is None:
            offered = ", ".join(f"“{header}”" for header in table.headers[:30])
            where = f"sheet “{table.sheet}”" if table.sheet else "table"
            raise UnreadableFileError(f"The {where} has no column “{name}”. It has {offered}.")
        numbers, dates = table.locales(index, locale)
        values[name] = typed(table.column(index), numbers=numbers, dates=dates)
        for row, value in zip(table.rows, values[name], strict=True):
            if isinstance(value, AmbiguousError):
                raise UnreadableFileError(
                    f"In row {row.number}, “{row.cells[index]}” under “{name}” {value}, "
                    "or say which country's formats the file has."
                )
    return [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]


def _header_index(rows: list[Row]) -> int:
    """The first row that spans the table, and is mostly filled. What stands above it is a title."""
    sample = rows[:SAMPLE_ROWS]
    spans = Counter(len(row.cells) for row in sample)
    usual = max(spans, key=lambda span: (spans[span], span))
    if usual == 1 and len(rows) > 1 and max(spans) == 1:
        return int(rows[1].number > rows[0].number + 1 and len(rows) > 2 and not is_figure(rows[1].cells[0]))
    for index, row in enumerate(sample):
        filled = [cell for cell in row.cells if cell is not None]
        if len(row.cells) >= max(usual, min(2, max(spans))) and len(filled) * 2 >= len(row.cells):
            _refuse_if_data(row, sample[index - 1] if index else None)
            return index
    return 0


def _refuse_if_data(row: Row, above: Row | None) -> None:
    """Columns may be named by years, but a row of amounts under a shorter one means cells without a name."""
    figures = [cell for cell in row.cells if is_figure(cell) and not _is_year(cell)]
    if figures and above:
        raise UnreadableFileError(
            f"Row {row.number} has {len(row.cells)} cells, but the row above names {len(above.cells)}."
        )
    if len(figures) * 2 >= len(row.cells):
        raise UnreadableFileError(f"Row {row.number} holds numbers, but the first row must name the columns.")


def _is_year(cell: Cell) -> bool:
    return len(text := spell(cell)) == 4 and text.startswith(("19", "20"))
