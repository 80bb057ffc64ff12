"""Writes rows so that text stays text in a spreadsheet program, and never becomes a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date
from decimal import Decimal
from itertools import chain
from typing import IO, Any, Literal, NamedTuple, TypeAlias

from flowstudio.files.tables.workbook import EXCEL_DIGITS
from flowstudio.language.moments import parse_date
from flowstudio.language.money import decimals_in
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, is_number
from flowstudio.text.csv_escaping import as_text

_EXCEL_CELL_LENGTH = 32_767
_EXCEL_ROWS = 1_048_576
_EXCEL_FIRST_YEAR = 1900
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


# A date, or a time without a zone, becomes a real date in a workbook.
Cell: TypeAlias = Json | date
Format = Literal["xlsx", "csv"]


class Heading(NamedTuple):
    text: str
    decimals: int | None = None  # for money: the fewest that a workbook shows


def stream_csv(target: IO[bytes], headings: Sequence[Heading], rows: Iterable[Sequence[Cell]]) -> None:
    # Excel needs the byte order mark to see UTF-8.
    lines = csv.writer(codecs.getwriter("utf-8-sig")(target))
    lines.writerow(as_text(heading.text) for heading in headings)
    lines.writerows(map(_for_csv, row) for row in rows)


def _for_csv(value: Cell) -> str:
    if isinstance(value, date):
        return str(value)
    return as_text(value) if type(value) is str and parse_date(value, UTC) is None else spell(value)


def stream_xlsx(target: IO[bytes], headings: Sequence[Heading], rows: Iterable[Sequence[Cell]]) -> None:
    """Raises ValueError for what no sheet can hold."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    for place, heading in enumerate(headings, 1):
        sheet.column_dimensions[get_column_letter(place)].width = min(max(len(heading.text) + 2, 20), 50)

    def cell_of(value: Cell, heading: Heading) -> Any:
        cell = WriteOnlyCell(sheet, _for_excel(value))
        if type(cell.value) is str:
            cell.data_type = "s"  # openpyxl would take “=…” for a formula
        elif heading.decimals is not None and isinstance(value, int | Decimal):
            decimals = max(heading.decimals, decimals_in(value))
            cell.number_format = f"#,##0.{'0' * decimals}".rstrip(".")
        return cell

    try:
        for count, row in enumerate(chain([[heading.text for heading in headings]], rows), 1):
            if count > _EXCEL_ROWS:
                raise ValueError(f"A sheet in Excel holds at most {_EXCEL_ROWS:,} rows. Write CSV instead.")
            sheet.append(list(map(cell_of, row, headings)))
    finally:
        book.save(target)  # only this removes the temporary file in which openpyxl keeps the rows


def write_csv(headers: Sequence[str], rows: Sequence[JsonObject]) -> bytes:
    return _whole("csv", headers, rows)


def write_xlsx(headers: Sequence[str], rows: Sequence[JsonObject]) -> bytes:
    """Raises ValueError for a text that no cell can hold."""
    return _whole("xlsx", headers, rows)


def _whole(format: Format, headers: Sequence[str], rows: Sequence[JsonObject]) -> bytes:
    content = io.BytesIO()
    lines = ([row.get(header) for header in headers] for row in rows)
    STREAMS[format](content, list(map(Heading, headers)), lines)
    return content.getvalue()


def _for_excel(value: Cell) -> Any:
    if isinstance(value, date):
        return value if value.year >= _EXCEL_FIRST_YEAR else str(value)
    # Excel would round a longer number, so that goes as text.
    if value is None or type(value) is bool or (is_number(value) and _digit_count(value) <= EXCEL_DIGITS):
        return value
    if len(text := _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", spell(value))) > _EXCEL_CELL_LENGTH:
        raise ValueError(
            f"A cell in Excel holds at most {_EXCEL_CELL_LENGTH:,} characters. Write CSV instead."
        )
    return text


def _digit_count(number: int | Decimal) -> int:
    return len(re.sub(r"\D", "", spell(number)).lstrip("0"))


STREAMS = {"csv": stream_csv, "xlsx": stream_xlsx}
# The writer and the media type, by a file's ending.
FORMATS = {
    "csv": (write_csv, "text/csv"),
    "xlsx": (write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
