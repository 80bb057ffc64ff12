"""`document.make`: a PDF from a layout of blocks."""

import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from datetime import tzinfo
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from flowstudio.files.isolation import run_isolated
from flowstudio.files.media import PDF, media_type_of
from flowstudio.files.printing import typesetting
from flowstudio.language.catalog import MAKE_DOCUMENT
from flowstudio.language.checker.outline import as_list, as_object
from flowstudio.language.checker.value_types import ANY, DATE
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_TEXT_LENGTH
from flowstudio.language.moments import current_zone
from flowstudio.language.readable import show, tabulate
from flowstudio.language.values import JsonObject
from flowstudio.tools.declaration import ToolCall, ToolData, outside_tool, readable_field
from flowstudio.tools.families.files import WrittenFile
from flowstudio.tools.pure import choice
from flowstudio.tools.run_files import FileContent

MAX_BLOCKS = 200
MAX_COLUMNS = 12
MAX_CELLS = 30_000
MAX_CHARACTERS = 1_000_000

_KINDS = {
    "heading": "Heading",
    "text": "Text",
    "logo": "Logo",
    "values": "Values",
    "table": "Table",
    "approvals": "Who approved",
}
_NEEDS = {"heading": "text", "text": "text", "logo": "image", "values": "values", "table": "rows"}


class LabelledValue(ToolData):
    label: str = readable_field("", title="Label", description="What the value is.")
    value: str = readable_field("", title="Value", description="Left out if it is empty.")


class Tabulated(ToolData):
    headings: list[str]
    numeric: list[bool]
    cells: list[list[str]]
    unknown: list[str]


class Block(ToolData):
    kind: Literal["heading", "text", "logo", "values", "table", "approvals"] = choice(
        "Kind", "What this part shows.", _KINDS
    )
    text: str = readable_field("", title="Text", description="Of a heading or a text.")
    image: str = Field("", max_length=MAX_TEXT_LENGTH, title="Picture", description="Of a logo: a data URL.")
    values: list[LabelledValue] = Field([], title="Values", description="Each on a line, with its label.")
    rows: list[Any] = Field(
        [],
        title="List",
        description="Of a table: a row for each item.",
        json_schema_extra={"readable": "table"},
    )
    columns: list[str] = Field([], title="Columns", description="Which, and in what order. Left empty, all.")
    table: SkipJsonSchema[Tabulated | None] = (
        None  # the interpreter writes `rows` out, since it has their types
    )


class Approved(ToolData):
    label: str
    by: str
    on_behalf_of: str | None = None
    at: str


class Layout(ToolData):
    name: str = readable_field("document", title="File name", description="Without its ending.")
    paper: Literal["a4", "letter"] = choice("Paper", "Its size.", {"a4": "A4", "letter": "US Letter"}, "a4")
    blocks: Annotated[list[Block], Field(min_length=1, max_length=MAX_BLOCKS)] = Field(
        title="Layout", description="The parts, from top to bottom.", json_schema_extra={"format": "layout"}
    )
    approved: SkipJsonSchema[list[Approved]] = []  # the interpreter always sets it, so nobody else can


def lay_out(layout: Layout, names: Mapping[str, str], zone: tzinfo) -> typesetting.Sheet:
    """`names` has the approvers' full names."""
    approvals = [
        [entry.label, _approver(entry, names), show(entry.at, DATE, zone)] for entry in layout.approved
    ]
    blocks = [_drawn(block, approvals, zone) for block in layout.blocks]
    if sum(len(row) for b in blocks if isinstance(b, typesetting.Table) for row in b.cells) > MAX_CELLS:
        raise StepError("step-failed", f"A document's tables may have at most {MAX_CELLS:,} cells.")
    if _length(blocks) > MAX_CHARACTERS:
        raise StepError("step-failed", f"A document may have at most {MAX_CHARACTERS:,} characters.")
    title = re.sub(r"\.pdf$", "", " ".join(layout.name.split()), flags=re.IGNORECASE)[:200] or "document"
    return typesetting.Sheet(title, "us-letter" if layout.paper == "letter" else "a4", blocks)


def _length(part: object) -> int:
    if isinstance(part, list | tuple):
        return sum(map(_length, part))
    return len(part) if isinstance(part, str) else 0


def _approver(entry: Approved, names: Mapping[str, str]) -> str:
    people = filter(None, (entry.by, entry.on_behalf_of))
    return ", for ".join(names.get(name, name) for name in people)


def _drawn(block: Block, approvals: list[list[str]], zone: tzinfo) -> typesetting.Block:
    match block.kind:
        case "heading":
            return typesetting.Heading(block.text)
        case "text":
            return typesetting.Text(block.text)
        case "logo":
            return _logo(block.image)
        case "values":
            return typesetting.Values([(pair.label, pair.value) for pair in block.values if pair.value])
        case "table":
            return _table(block.table or Tabulated(**tabulate(block.rows, block.columns, ANY, zone)))
        case "approvals" if approvals:
            return typesetting.Table(["Approval", "Approved by", "When"], [False] * 3, approvals)
    return typesetting.Text("Nobody has approved this.")


def _logo(address: str) -> typesetting.Logo:
    try:
        data = b64decode(address.partition(";base64,")[2])
    except ValueError:
        data = b""
    if media_type_of(data) in (None, PDF):
        raise StepError("step-failed", "The logo needs a picture: PNG, JPEG, GIF or WebP.")
    return typesetting.Logo(data)


def _table(table: Tabulated) -> typesetting.Block:
    if table.unknown and table.cells:
        raise StepError("step-failed", f"The table's list has no column “{table.unknown[0][:80]}”.")
    if len(table.numeric) > MAX_COLUMNS:
        raise StepError("step-failed", f"A table has room for {MAX_COLUMNS} columns. Choose which to show.")
    if not table.numeric:
        return typesetting.Text("")
    return typesetting.Table(table.headings, table.numeric, table.cells)


def _full_names(workspace_id: int, approved: list[Approved]) -> dict[str, str]:
    from flowstudio.workspaces.models import User

    names = {name for entry in approved for name in (entry.by, entry.on_behalf_of) if name}
    people = User.objects.filter(workspace_id=workspace_id, name__in=names)
    return {person.name: person.shown_name for person in people}


async def _make(given: Layout, call: ToolCall) -> WrittenFile:
    from flowstudio.database.threads import retry_on_outage

    names = await retry_on_outage(_full_names, call.workspace_id, given.approved) if given.approved else {}
    sheet = lay_out(given, names, current_zone.get())
    try:
        data = await run_isolated(typesetting.make_pdf, sheet)
    except ValueError as error:
        raise StepError("step-failed", str(error)) from None
    return WrittenFile(file=await call.keep_file(FileContent(f"{sheet.title}.pdf", PDF, data)))


def _unfinished(given: JsonObject) -> Iterator[tuple[str, str]]:
    for number, block in enumerate(map(as_object, as_list(given.get("blocks"))), 1):
        kind = str(block.get("kind"))
        if kind in _NEEDS and not block.get(_NEEDS[kind]):
            yield "blocks", f"has nothing in part {number} of its layout, “{_KINDS[kind]}”."


TOOLS = [
    outside_tool(
        name=MAKE_DOCUMENT,
        title="Make a PDF",
        description="Fills a layout with headings, text, a logo, values, tables and who approved.",
        takes=Layout,
        gives=WrittenFile,
        work=_make,
        repeatable=True,
        warnings=_unfinished,
    )
]
