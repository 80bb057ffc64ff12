"""Reads a spreadsheet for a flow. The preview shows the plan, and a start stores it."""

from typing import NamedTuple

from flowstudio.batches import matching
from flowstudio.batches.repeats import without_unique_repeats
from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.models import File
from flowstudio.files.tables.fields import suggest, wanted_columns
from flowstudio.files.tables.reading import Table, read_table
from flowstudio.files.tables.uploads import SheetFile, open_sheet, read_isolated, refusal
from flowstudio.flows import pinning
from flowstudio.flows.models import Flow
from flowstudio.flows.starters import require_start
from flowstudio.language.fields import NamedField
from flowstudio.runs.entry import Entry
from flowstudio.runs.forms import start_context
from flowstudio.workspaces.models import User

MAX_BATCH_ROWS = 20_000


class BatchFile(SheetFile):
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
    file, content = open_sheet(given, actor)
    definition = pinned.checked.definition
    wanted = wanted_columns(definition.input, given.columns)
    arguments = (content, given.sheet, wanted, given.header_row, given.encoding, given.locale, MAX_BATCH_ROWS)
    table = read_isolated(read_table, *arguments)
    fields = matching.fields_of(definition.input, table)
    columns = suggest(fields, table) if given.columns is None else given.columns
    context = start_context(actor.workspace, pinned, actor)
    try:
        lines = matching.match(
            fields, table, columns, given.locale, given.take_in, Entry(actor).confirm, context
        )
    except UnreadableFileError as error:
        raise refusal(error, table.sheets, table.top_rows) from None
    lines = without_unique_repeats(flow.id, definition, lines)
    return Plan(file, pinned.version.number, table, fields, columns, lines, set(given.run_again))
