"""An uploaded spreadsheet in the API: how a request says to read it, and what a preview says of it."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

from pydantic import Field

from flowstudio.files.access import openable_file
from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.isolation import run_isolated_sync
from flowstudio.files.models import File
from flowstudio.files.tables.grid import Row
from flowstudio.files.tables.reading import ChoiceError
from flowstudio.web.bodies import Body, Name, Reply, Text
from flowstudio.web.limits import MAX_READ_BYTES, MEGABYTE
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

MAX_FILE_SECONDS = 60

Remedy = Literal["takeIn", "runAgain"]  # the list of the request that can name a row which is left out

_Read = TypeVar("_Read")


class SheetFile(Body):
    file: Name
    sheet: Name | None = None
    header_row: int | None = Field(None, ge=0)  # 0 for none
    encoding: Name | None = None
    columns: dict[Text, Text] | None = None  # by field; if left out, they are matched by name
    locale: Name | None = None
    take_in: list[int] = []  # rows to read although they are hidden, or look like a title or a total


class SheetField(Reply):
    name: str
    label: str | None
    required: bool
    fits_a_cell: bool


class Misfit(Reply):
    row: int
    message: str


class SheetRow(Reply):
    row: int
    text: str  # the start of its cells


class LeftOutRow(SheetRow):
    message: str
    remedy: Remedy | None  # None if only a change to the file can mend it


class SheetPreview(Reply):
    sheet: str | None  # the one that was read, where the file has several
    sheets: list[str]
    encoding: str | None  # of a CSV file
    header_row: int  # 0 if there is none
    top_rows: list[SheetRow]  # those that could be the header
    headers: list[str]
    fields: list[SheetField]
    columns: dict[str, str]


def open_sheet(given: SheetFile, actor: User) -> tuple[File, bytes]:
    if (file := openable_file(actor, given.file)) is None:
        raise Problem(422, "There is no such file, or you may not open it.")
    if file.size > MAX_READ_BYTES:
        raise Problem(422, f"A spreadsheet may be at most {MAX_READ_BYTES // MEGABYTE} MB.")
    with file.content.open("rb") as stored:
        return file, stored.read()


def read_isolated(read: Callable[..., _Read], *arguments: Any, seconds: float = MAX_FILE_SECONDS) -> _Read:
    try:
        return run_isolated_sync(read, *arguments, seconds=seconds)
    except ChoiceError as error:
        raise refusal(error, error.sheets, error.top_rows) from None
    except UnreadableFileError as error:
        raise Problem(422, str(error)) from None


def header_choices(rows: Sequence[Row]) -> list[SheetRow]:
    return [SheetRow(row=row.number, text=row.excerpt()) for row in rows]


def refusal(error: UnreadableFileError, sheets: Sequence[str], top_rows: Sequence[Row]) -> Problem:
    """It lists what else could be read, as a preview does."""
    return Problem(422, str(error), sheets=list(sheets), top_rows=list(map(dict, header_choices(top_rows))))
