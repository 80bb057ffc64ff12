"""Importing a spreadsheet into a table, and exporting one."""

from collections import Counter
from typing import Annotated
from uuid import UUID

from django.http import FileResponse
from pydantic import Field

from flowstudio.files.models import File
from flowstudio.files.tables.download import SPREADSHEET, spreadsheet_download
from flowstudio.files.tables.fields import fits_a_cell
from flowstudio.files.tables.grid import Row
from flowstudio.files.tables.uploads import (
    LeftOutRow,
    Misfit,
    SheetField,
    SheetFile,
    SheetPreview,
    header_choices,
    open_sheet,
    read_isolated,
)
from flowstudio.files.tables.writing import Format
from flowstudio.language.tables import title_of
from flowstudio.language.values import Json, JsonObject
from flowstudio.tables import access, exports, imports, search
from flowstudio.tables.api.rows import RowsFilter, query_of
from flowstudio.tables.api.tables import TableImport
from flowstudio.tables.limits import MAX_IMPORT_SECONDS, MAX_LEFT_OUT_ROWS
from flowstudio.tables.models import Import, Table
from flowstudio.tables.sheets import Choices, Sheet, Unread, read_sheet
from flowstudio.web.bodies import Name, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_CHANGES_SHOWN = 100  # of each kind
_WARNINGS_SHOWN = 200


class NewImport(SheetFile):
    # A sender who chooses it can follow the staging, and can safely send the request again.
    id: UUID | None = Field(None, strict=False)
    leave_out: Annotated[list[int], Field(max_length=MAX_LEFT_OUT_ROWS)] = []  # such as a preview's `misfits`
    digest: Name | None = None  # a preview's. With it, the import is refused unless it would do just that


class PlannedChange(Reply):
    row: int
    key: Json
    before: JsonObject | None  # of the columns that change; null for a new row
    after: JsonObject


class ImportPreview(SheetPreview):
    added: int
    changed: int
    same: int
    changes: list[PlannedChange]  # the first 100 that change a row, then the first 100 that add one
    left_out: list[LeftOutRow]  # the first 5,000, titles and totals too
    misfits: list[int]  # those of them for which an import needs `leaveOut`
    misfit_count: int
    warnings: list[Misfit]  # of rows that do fit: the first 200
    digest: str


class ExportQuery(RowsFilter):
    format: Format = "xlsx"


def _read(actor: User, table_id: str, given: SheetFile) -> tuple[Table, File, Sheet]:
    table = access.find_table(actor, table_id)
    access.require_edit(actor, table)
    file, content = open_sheet(given, actor)
    choices = Choices(
        given.sheet, given.header_row, given.encoding, given.locale, given.columns, given.take_in
    )
    return (
        table,
        file,
        read_isolated(read_sheet, content, table.definition.columns, choices, seconds=MAX_IMPORT_SECONDS),
    )


@endpoint("POST", "tables/<str:id>/imports/preview/")
def preview_import(actor: User, id: str, body: SheetFile) -> ImportPreview:
    """Says what importing the uploaded file would do. It changes nothing."""
    table, _, sheet = _read(actor, id, body)
    definition, layout, unread = table.definition, sheet.layout, sheet.unread
    counts, digest = Counter[str](), imports.Digest()
    changes: dict[str, list[PlannedChange]] = {"changed": [], "added": []}
    for plan in imports.preview(
        table, sheet.records() if definition.key in sheet.columns else (), actor=actor
    ):
        counts[plan.kind] += 1
        digest.add(plan)
        if plan.problem:
            unread.append(
                Unread(plan.number, Row(plan.number, [*plan.values.values()], 0).excerpt(), plan.problem)
            )
        elif plan.kind in changes and counts[plan.kind] <= _CHANGES_SHOWN:
            after = {name: value for name, value in plan.values.items() if plan.before or value is not None}
            key = (plan.before or plan.values)[definition.key]
            changes[plan.kind].append(
                PlannedChange(row=plan.number, key=key, before=plan.replaced, after=after)
            )
    listed, numbers = sorted(unread)[:MAX_LEFT_OUT_ROWS], {row.row for row in unread}
    remarks = [note for note in layout.notes if note.row not in numbers][:_WARNINGS_SHOWN]
    return ImportPreview(
        sheet=layout.sheet,
        sheets=list(layout.sheets),
        encoding=layout.encoding,
        header_row=layout.header_row,
        top_rows=header_choices(layout.top_rows),
        headers=layout.headers,
        fields=[
            SheetField.of(column, required=column.name == definition.key, fits_a_cell=fits_a_cell(column))
            for column in definition.columns
        ],
        columns=dict(sheet.columns),
        added=counts["added"],
        changed=counts["changed"],
        same=counts["same"],
        changes=[*changes["changed"], *changes["added"]],
        left_out=[LeftOutRow.of(row, remedy="takeIn" if row.can_be_taken_in else None) for row in listed],
        misfits=[row.row for row in listed if row.is_data],
        misfit_count=sum(row.is_data for row in unread),
        warnings=[Misfit.of(note) for note in remarks],
        digest=digest.text,
    )


@endpoint("POST", "tables/<str:id>/imports/", 201)
def create_import(actor: User, id: str, body: NewImport) -> TableImport:
    """All or nothing: a row that does not fit refuses it, unless `leaveOut` names that row."""
    own = Import.objects.filter(table=access.find_table(actor, id), actor=actor)
    if body.id and (earlier := own.filter(id=body.id).first()):
        return TableImport.of(earlier)
    table, file, sheet = _read(actor, id, body)
    if table.definition.key not in sheet.columns:
        key = title_of(table.definition.key_column)
        raise Problem(422, f"Nothing was imported. Choose the file's column for “{key}”, the table's key.")
    left_out = set(body.leave_out)
    if unfit := min((row for row in sheet.unread if row.is_data and row.row not in left_out), default=None):
        raise Problem(422, imports.refused(unfit.row, unfit.message), row=unfit.row)
    records = ((number, record) for number, record in sheet.records() if number not in left_out)
    job = imports.start_import(
        table, records, actor=actor, name=file.name, job_id=body.id, previewed=body.digest
    )
    return TableImport.of(job)


@endpoint("GET", "tables/<str:id>/export/", responses=SPREADSHEET)
def export_rows(actor: User, id: str, query: ExportQuery) -> FileResponse:
    """The rows that `rows/` would list with the same filter and order."""
    table = access.find_table(actor, id)
    access.require_read(actor, table)
    lines = exports.lines_of(table, search.all_rows(table, query_of(table, query)))
    return spreadsheet_download(table.definition.name, query.format, exports.headings_of(table), lines)
