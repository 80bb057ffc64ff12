"""Reads a spreadsheet for a flow. The preview shows the plan, and a start stores it."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from flowstudio.batches import matching
from flowstudio.batches.repeats import without_unique_repeats
from flowstudio.files.access import openable_file
from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.isolation import run_isolated_sync
from flowstudio.files.models import File
from flowstudio.files.tables.grid import Row
from flowstudio.files.tables.reading import ChoiceError, Table, read_table
from flowstudio.flows import pinning
from flowstudio.flows.models import Flow
from flowstudio.flows.starters import require_start
from flowstudio.language.fields import NamedField
from flowstudio.language.values import JsonObject
from flowstudio.runs.entry import Entry
from flowstudio.runs.forms import form_context
from flowstudio.runs.tool_files import MAX_READ_BYTES
from flowstudio.web.bodies import Body, Name, Text
from flowstudio.web.limits import MEGABYTE
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

MAX_BATCH_ROWS = 20_000
MAX_FILE_SECONDS = 60


class BatchFile(Body):
    file: Name
    sheet: Name | None = None
    header_row: int | None = Field(None, ge=0)  # 0 for none
    encoding: Name | None = None
    columns: dict[Text, Text] | None = (
        None  # the column for each field; if left out, they are matched by name
    )
    locale: Name | None = None
    take_in: list[int] = []  # rows to run although they are hidden, or look like a title or a total
    run_again: list[int] = []  # rows to run although an earlier batch had them


class Plan(NamedTuple):
    file: File
    version: int
    table: Table
    fields: list[NamedField]
    columns: dict[str, str]
    lines: list[matching.Line]  # not yet compared with earlier batches
    run_again: set[int]

    def is_title(self, line: matching.Line) -> bool:
        """The preview lists what stands above the header, but it is no row of the batch."""
        return not line.is_data and line.row.number < self.table.header_row


def plan_batch(flow: Flow, given: BatchFile, *, actor: User) -> Plan:
    require_start(actor, flow)
    pinned = pinning.pin(flow, None)
    if (file := openable_file(actor, given.file)) is None:
        raise Problem(422, "There is no such file, or you may not open it.")
    if file.size > MAX_READ_BYTES:
        raise Problem(422, f"A spreadsheet may be at most {MAX_READ_BYTES // MEGABYTE} MB.")
    definition = pinned.checked.definition
    wanted = matching.wanted_columns(definition.input, given.columns)
    with file.content.open("rb") as stored:
        arguments = (stored.read(), given.sheet, wanted, given.header_row, given.encoding, given.locale)
    try:
        table = run_isolated_sync(read_table, *arguments, MAX_BATCH_ROWS, seconds=MAX_FILE_SECONDS)
    except ChoiceError as error:
        raise _refusal(error, error.sheets, error.top_rows) from None
    except UnreadableFileError as error:
        raise Problem(422, str(error)) from None
    fields = matching.fields_of(definition.input, table)
    columns = matching.suggest(fields, table) if given.columns is None else given.columns
    try:
        lines = matching.match(
            fields,
            table,
            columns,
            given.locale,
            set(given.take_in),
            Entry(actor).confirm,
            form_context(actor.workspace),
        )
    except UnreadableFileError as error:
        raise _refusal(error, table.sheets, table.top_rows) from None
    lines = without_unique_repeats(flow.id, definition, lines)
    return Plan(file, pinned.version.number, table, fields, columns, lines, set(given.run_again))


def header_choices(rows: Sequence[Row]) -> list[JsonObject]:
    return [{"row": row.number, "text": row.excerpt()} for row in rows]


def _refusal(error: UnreadableFileError, sheets: Sequence[str], top_rows: Sequence[Row]) -> Problem:
    return Problem(422, str(error), sheets=list(sheets), top_rows=header_choices(top_rows))
