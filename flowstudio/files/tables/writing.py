"""Writes rows so that text stays text in a spreadsheet program, and never becomes a formula."""

import csv
import io
import re
from collections.abc import Sequence
from datetime import UTC
from decimal import Decimal

from flowstudio.files.tables.workbook import EXCEL_DIGITS
from flowstudio.language.moments import parse_date
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, is_number
from flowstudio.text.csv_escaping import as_text

_EXCEL_CELL_LENGTH = 32_767
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_csv(headers: Sequence[str], rows: Sequence[JsonObject]) -> bytes:
    text = io.StringIO(newline="")
    lines = csv.writer(text)
    lines.writerow(map(as_text, headers))
    for row in rows:
        cells: list[Json] = [row.get(header) for header in headers]
        lines.writerow(as_text(cell) if _is_text(cell) else spell(cell) for cell in cells)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to see UTF-8


def _is_text(value: Json) -> bool:
    return type(value) is str and parse_date(value, UTC) is None


def write_xlsx(headers: Sequence[str], rows: Sequence[JsonObject]) -> bytes:
    """Raises ValueError for a text that no cell can hold."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    lines = [
        list(map(_for_excel, line))
        for line in (headers, *([row.get(name) for name in headers] for row in rows))
    ]
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    for line in lines:
        cells = [WriteOnlyCell(sheet, value) for value in line]
        for cell in cells:
            if type(cell.value) is str:
                cell.data_type = "s"  # openpyxl would take “=…” for a formula
        sheet.append(cells)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _for_excel(value: Json) -> Json:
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


# The writer and the media type, by a file's ending.
FORMATS = {
    "csv": (write_csv, "text/csv"),
    "xlsx": (write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
