"""One sheet of an Excel workbook."""

import io
import re
import warnings
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from flowstudio.files.tables.grid import Cell, Row, filled_rows
from flowstudio.files.unreadable import UnreadableFileError

EXCEL_DIGITS = 15
_NEVER_CALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def read_workbook(content: bytes, package: zipfile.ZipFile, sheet: str | None) -> list[Row]:
    """With no `sheet`, the first visible one that is not empty."""
    import openpyxl

    if "xl/workbook.xml" not in package.namelist():
        raise UnreadableFileError("The file is neither CSV nor an Excel workbook. Save it as .xlsx or CSV.")
    warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions that it passes over
    try:
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        return next(filter(None, (_rows(package, one) for one in _sheets(book.worksheets, sheet))), [])
    except UnreadableFileError:
        raise
    except Exception:  # a damaged file can raise anything that zipfile, zlib and the XML parser do
        raise UnreadableFileError("The workbook is damaged. Open it in Excel and save it again.") from None


def _sheets(sheets: list[Any], wanted: str | None) -> list[Any]:
    if not wanted:
        return [one for one in sheets if one.sheet_state == "visible"]
    if named := [one for one in sheets if one.title.strip().casefold() == wanted.strip().casefold()]:
        return named
    titles = ", ".join(f"“{one.title}”" for one in sheets)
    raise UnreadableFileError(f"The workbook has no sheet “{wanted[:100]}”. It has {titles}.")


def _rows(package: zipfile.ZipFile, sheet: Any) -> list[Row]:
    if formula := _NEVER_CALCULATED.search(package.read(sheet._worksheet_path)):
        raise UnreadableFileError(
            f"The formula in cell {formula[1].decode()} has never been calculated. "
            "Open the workbook in Excel and save it again."
        )
    sheet.reset_dimensions()  # some programs write a wrong size
    return filled_rows(map(_cell, line) for line in sheet.iter_rows())


def _cell(cell: Any) -> Cell:
    match value := cell.value:
        case None | bool():
            return value
        case str() if cell.data_type == "e":
            raise UnreadableFileError(f"Cell {cell.coordinate} holds the error {value}.")
        case int() if re.fullmatch("00+", cell.number_format or ""):
            return str(value).zfill(len(cell.number_format))  # a code, shown with its zeros
        case int():
            return value
        case float():
            number = Decimal(f"{value:.{EXCEL_DIGITS}g}")
            return int(number) if number == number.to_integral_value() else number
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)
