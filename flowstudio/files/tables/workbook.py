"""The sheets of an Excel workbook. calamine reads the values, and `_scan` what it does not tell."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables import grid
from flowstudio.files.tables.columns import is_figure
from flowstudio.files.tables.grid import ERRORS, UNCALCULATED, Cell, Note, Row, quoted

EXCEL_DIGITS = 15
NO_TABLE = "The file is neither CSV nor an Excel workbook. Save it as .xlsx or CSV."
_TEXTS = ("str", "inlineStr")
_TRUE = ("1", "true")


class Workbook:
    def __init__(self, package: zipfile.ZipFile) -> None:
        self._package = package
        self.read = cache(self._read)
        with _translating_errors():
            main = next((part for _, kind, part in self._links("") if kind == "officeDocument"), "")
            if not main.endswith(".xml") or not (root := self._xml(main)).tag.endswith("}workbook"):
                raise UnreadableFileError(NO_TABLE)
            parts = {key: part for link, kind, part in self._links(main) for key in (link, kind)}
            self._parts = {
                sheet.get("name"): parts.get(link, "")
                for sheet in root.iterfind("{*}sheets/{*}sheet")
                for attribute, link in sheet.items()
                if attribute.endswith("}id")
            }
            self._is_stale = any(calc.get("fullCalcOnLoad") in _TRUE for calc in root.iterfind("{*}calcPr"))
            has_styles = parts.get("styles") in package.namelist()
            self._zeros = _zero_padded(self._xml(parts["styles"])) if has_styles else {}
            self._book = CalamineWorkbook.from_filelike(_repacked(package))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.titles = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def title_like(self, name: str) -> str:
        alike = (title for title in self.titles if title.strip().casefold() == name.strip().casefold())
        if title := name if name in self.titles else next(alike, None):
            return title
        raise UnreadableFileError(f"The workbook has no sheet “{name[:100]}”. It has {quoted(self.titles)}.")

    def _xml(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._package.read(part))

    def _links(self, part: str) -> Iterator[tuple[str, str, str]]:
        """The id, the kind and the target of each of the part's relationships."""
        folder, name = posixpath.split(part)
        path = posixpath.join(folder, "_rels", f"{name}.rels")
        for link in self._xml(path) if path in self._package.namelist() else ():
            target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            yield link.attrib["Id"], posixpath.basename(link.attrib["Type"]), target

    def _read(self, title: str) -> tuple[list[Row], list[Note]]:
        with _translating_errors():
            exact, notes = self._scan(self._parts[title])
            sheet = self._book.get_sheet_by_name(title, load_merged_cells=True)
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            lines = [list(map(_cell, line)) for line in values]
            for (row, column), cell in exact.items():
                lines += [[] for _ in range(row - len(lines))]
                lines[row - 1] += [None] * (column - len(lines[row - 1]))
                lines[row - 1][column - 1] = cell
            for (top, column), (bottom, _) in sheet.merged_cell_ranges:
                notes += _fill_merged(lines, top, bottom, column)
        return grid.filled_rows(lines), notes

    def _scan(self, part: str) -> tuple[dict[tuple[int, int], Cell], list[Note]]:
        """The cells that calamine would get wrong, and the hidden rows. Refuses a vast sheet."""
        exact: dict[tuple[int, int], Cell] = {}
        notes, number, height, width = [], 0, 0, 0
        for _, row in ElementTree.iterparse(self._package.open(part)):
            if not row.tag.endswith("}row"):
                continue
            number, column, space = int(row.get("r", number + 1)), 0, row.tag.removesuffix("row")
            if row.get("hidden") in _TRUE or row.get("ht") == "0":
                notes.append(Note(number, "suspect", "It is hidden or filtered out in the workbook."))
            for cell in row:
                letters = (place := cell.get("r", "")).rstrip("0123456789")
                column = _column_number(letters) if letters else column + 1
                if len(cell):
                    height, width = max(height, number, int(place[len(letters) :] or 0)), max(width, column)
                value, kind = cell.findtext(f"{space}v") or "", cell.get("t", "n")
                # Programs that cannot calculate save no result, or 0 and a request to calculate on opening.
                lacks_result = not value.strip("0.") if self._is_stale else not (value or kind in _TEXTS)
                if lacks_result and cell.find(f"{space}f") is not None:
                    exact[number, column] = UNCALCULATED
                elif kind == "n" and value.isdecimal() and (zeros := self._zeros.get(cell.get("s", ""))):
                    exact[number, column] = value.zfill(zeros)
                elif kind == "n" and value.isdecimal() and EXCEL_DIGITS < len(value) < 40:
                    exact[number, column] = int(value)
            grid.require_size(0, width, height * width)
            row.clear()
        return exact, notes


@contextmanager
def _translating_errors() -> Iterator[None]:
    try:
        yield
    except UnreadableFileError:
        raise
    except Exception:  # a damaged file can raise anything that zipfile, zlib and the XML parsers do
        raise UnreadableFileError("The workbook is damaged. Open it in Excel and save it again.") from None


def _repacked(package: zipfile.ZipFile) -> io.BytesIO:
    """calamine refuses the slightly inconsistent zip headers of some .NET programs."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in set(package.namelist()):
            copy.writestr(name, package.read(name))
    return io.BytesIO(content.getvalue())


@cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**n for n, letter in enumerate(letters.upper()[:-5:-1]))


def _zero_padded(styles: ElementTree.Element) -> dict[str, int]:
    """The styles that show a code with its leading zeros, and to how many digits."""
    codes = {form.get("numFmtId"): form.get("formatCode", "") for form in styles.iterfind("{*}numFmts/*")}
    used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*"))
    return {str(n): len(code) for n, code in enumerate(used) if re.fullmatch("0{2,40}", code)}


def _fill_merged(lines: list[list[Cell]], top: int, bottom: int, column: int) -> Iterator[Note]:
    """Repeats a text in each row that it spans. A number is not, since an amount would be paid for each."""
    for at, line in enumerate(lines[top + 1 : bottom + 1], top + 1):
        if column < len(line) and any(line) and (cell := lines[top][column]) is not None:
            line[column] = None if is_figure(cell) else cell
            if line[column] is None:
                yield Note(at + 1, "remark", f"The merged number {cell} is read in row {top + 1} only.")


def _cell(value: Cell | float | CellError | date | time | timedelta) -> Cell:
    match value:
        case str():
            return value.replace("\r\n", "\n")
        case float():
            number = Decimal(f"{value:.{EXCEL_DIGITS}g}")
            return int(number) if number == number.to_integral_value() else number
        case CellError():
            return value.value if value.value in ERRORS else "#ERROR!"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return value
