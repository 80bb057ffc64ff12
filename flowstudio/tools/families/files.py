"""Reading and writing spreadsheets, and the text of documents."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, RootModel

from flowstudio.files.documents import read_text
from flowstudio.files.isolation import run_isolated
from flowstudio.files.tables import writing
from flowstudio.files.tables.records import read_records
from flowstudio.language.failures import StepError
from flowstudio.language.values import JsonObject
from flowstudio.tools.declaration import ToolCall, ToolData, outside_tool
from flowstudio.tools.pure import Locale, choice, locale_field
from flowstudio.tools.run_files import FileContent, FileId

_T = TypeVar("_T")


class TableFile(ToolData):
    file: FileId = Field(title="File", description="CSV, or an Excel workbook (.xlsx).")
    sheet: str | None = Field(
        None, title="Sheet", description="Its name. Left empty, the first, or the one after a cover."
    )
    columns: list[str] = Field(
        [], title="Columns", description="Only these, found in any letter case. Left empty, all of them."
    )
    locale: Locale | None = locale_field()
    header_row: int | None = Field(
        None,
        ge=0,
        title="Header row",
        description="The number of the row that names the columns, or 0 for none.",
    )
    encoding: str | None = Field(
        None,
        title="Encoding",
        description="Of a CSV file whose letters come out wrong, such as Windows-1250.",
    )


class Rows(RootModel[list[JsonObject]]):
    """One group of values a row."""


class NewTable(ToolData):
    rows: list[JsonObject] = Field(title="Rows", description="A list with one group of values a row.")
    name: str = Field("table", max_length=200, title="File name", description="Without its ending.")
    format: Literal["xlsx", "csv"] | None = choice(
        "Format", "Left empty, Excel.", {"xlsx": "Excel workbook", "csv": "CSV"}, None
    )
    columns: list[Annotated[str, Field(json_schema_extra={"columnOf": "rows", "flat": True})]] = Field(
        [], title="Columns", description="Which, and in what order. Left empty, all."
    )


class WrittenFile(ToolData):
    file: FileId = Field(title="File", description="The new file.")


class Document(ToolData):
    file: FileId = Field(title="File", description="A PDF, or a Word file (.docx).")


class DocumentText(ToolData):
    text: str = Field(title="Text", description="All the text in the document.")


async def _run_in_child(name: str, work: Callable[..., _T], *arguments: Any) -> _T:
    try:
        return await run_isolated(work, *arguments)
    except ValueError as error:
        raise StepError("step-failed", f"“{name}”: {error}") from None


async def _read(given: TableFile, call: ToolCall) -> Rows:
    file = await call.read_file(given.file)
    options = (given.sheet, given.columns, given.locale, given.header_row, given.encoding)
    rows, notices = await _run_in_child(file.name, read_records, file.data, *options)
    call.notices.extend(f"“{file.name}”: {notice}" for notice in notices)
    return Rows.model_construct(rows)


async def _write(given: NewTable, call: ToolCall) -> WrittenFile:
    stem = re.sub(r"\.(?:csv|xlsx)$", "", given.name, flags=re.IGNORECASE).strip() or "table"
    ending = given.format or ("csv" if given.name.lower().endswith(".csv") else "xlsx")
    write, media_type = writing.FORMATS[ending]
    headers = given.columns or list(dict.fromkeys(key for row in given.rows for key in row))
    data = await _run_in_child(stem, write, headers, given.rows)
    return WrittenFile(file=await call.keep_file(FileContent(f"{stem}.{ending}", media_type, data)))


async def _text(given: Document, call: ToolCall) -> DocumentText:
    file = await call.read_file(given.file)
    return DocumentText(text=await _run_in_child(file.name, read_text, file.data))


TOOLS = [
    outside_tool(
        name="table.read",
        title="Read a spreadsheet",
        description="Gives a list with one item for each row.",
        takes=TableFile,
        gives=Rows,
        work=_read,
        repeatable=True,
    ),
    outside_tool(
        name="table.write",
        title="Write a spreadsheet",
        description="Makes an Excel or CSV file from a list.",
        takes=NewTable,
        gives=WrittenFile,
        work=_write,
        repeatable=True,
    ),
    outside_tool(
        name="document.text",
        title="Read a document",
        description="Gives the text of a PDF or Word file.",
        takes=Document,
        gives=DocumentText,
        work=_text,
        repeatable=True,
    ),
]
