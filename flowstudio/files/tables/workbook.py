"""The sheets of an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from flowstudio.files.tables.grid import SAMPLE_ROWS, Cell, Row, filled_rows
from flowstudio.files.unreadable import UnreadableFileError

EXCEL_DIGITS = 15
_NEVER_CALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


class Workbook:
    def __init__(self, content: bytes, package: zipfile.ZipFile) -> None:
        import openpyxl

        if "xl/workbook.xml" not in package.namelist():
            raise UnreadableFileError(
                "The file is neither CSV nor an Excel workbook. Save it as .xlsx or CSV."
            )
        warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions that it passes over
        with _refusing_damage():
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
            self._package, self._sheets = package, {one.title: one for one in book.worksheets}
        for sheet in self._sheets.values():
            sheet.reset_dimensions()  # some programs write a wrong size
        self.titles = list(self._sheets)
        self.visible = [title for title, one in self._sheets.items() if one.sheet_state == "visible"]

    def top_of(self, title: str) -> list[Row]:
        """As text, and whatever is wrong with its cells."""
        with _refusing_damage():
            lines = self._sheets[title].iter_rows(values_only=True)
            return filled_rows(
                ((None if one is None else str(one) for one in line) for line in lines), SAMPLE_ROWS
            )

    def rows_of(self, title: str) -> list[Row]:
        with _refusing_damage():
            return _rows(self._package, self._sheets[title])


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except UnreadableFileError:
        raise
    except Exception:  # a damaged file can raise anything that zipfile, zlib and the XML parser do
        raise UnreadableFileError("The workbook is damaged. Open it in Excel and save it again.") from None


def _rows(package: zipfile.ZipFile, sheet: Any) -> list[Row]:
    if formula := _NEVER_CALCULATED.search(package.read(sheet._worksheet_path)):
        raise UnreadableFileError(
            f"The formula in cell {formula[1].decode()} has never been calculated. "
            "Open the workbook in Excel and save it again."
        )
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
