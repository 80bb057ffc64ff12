"""What `table.read` gives: one object a row, and a notice for whatever it left out or had to settle."""

import re
from collections.abc import Sequence

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables.grid import Note, folded, quoted
from flowstudio.files.tables.reading import Table, read_table
from flowstudio.language.limits import MAX_STATE_SIZE
from flowstudio.language.typed_text import AmbiguousError
from flowstudio.language.values import JsonObject

MAX_ROW_NOTICES = 200


def read_records(
    content: bytes,
    sheet: str | None = None,
    columns: Sequence[str] = (),
    locale: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> tuple[list[JsonObject], list[str]]:
    """With `columns`, only those, under those very names. Raises UnreadableFileError."""
    whole = read_table(content, sheet, [{folded(name)} for name in columns], header_row, encoding, locale)
    if doubt := next((note for note in whole.notes if note.kind == "ambiguous"), None):
        raise UnreadableFileError(f"Row {doubt.row}: {doubt.message} Remove it, or fill in its empty cells.")
    left_out = {note.row: note for note in whole.notes if note.kind in ("not-data", "broken")}
    table = whole.without(set(left_out))
    if not columns and (twice := re.findall(r"(?m)^(.*) \(column \d+\)$", "\n".join(table.headers))):
        raise UnreadableFileError(f"Two columns are named “{twice[0]}”. Rename one, or list columns.")
    places = {name: _place(table, name) for name in columns or table.headers}
    _require_room(table, places)
    values = zip(*(table.column(index, locale).values() for index in places.values()), strict=True)
    records: list[JsonObject] = []
    for row, line in zip(table.rows, values, strict=True):
        record = dict(zip(places, line, strict=True))
        for name in (name for name, value in record.items() if isinstance(value, ValueError)):
            cause = f"“{row.cells[places[name]]}” under “{name}” {record[name]}"
            if isinstance(record[name], AmbiguousError):
                raise UnreadableFileError(f"In row {row.number}, {cause}, or choose the country's formats.")
            left_out[row.number] = Note(row.number, "broken", f"{cause}.")
        if row.number not in left_out:
            records.append(record)
    if not records and (broken := [note for note in left_out.values() if note.kind == "broken"]):
        raise UnreadableFileError(f"No row can be read. Row {broken[0].row}: {broken[0].message}")
    return records, _notices(whole, left_out)


def _place(table: Table, name: str) -> int:
    if (index := table.find(name)) is None:
        offered = quoted(table.headers)
        where = f"sheet “{table.sheet}”" if table.sheet else "table"
        raise UnreadableFileError(f"The {where} has no column “{name}”, or more than one. It has {offered}.")
    return index


def _require_room(table: Table, places: dict[str, int]) -> None:
    """Counts as `measure` will, before the time is spent on converting the cells."""
    size = len(table.rows) * sum(len(name) + 4 for name in places)
    for index in places.values():
        texts = [str(row.cells[index]) for row in table.rows]
        size += sum(map(len, texts)) + 2 * sum(not text[-1].isdigit() for text in texts)
    if size > MAX_STATE_SIZE:
        raise UnreadableFileError(
            f"With the columns' names, its rows are more than the {MAX_STATE_SIZE // 10**6} MB that a run "
            "can hold. List only the columns that you need, or split the file."
        )


def _notices(table: Table, left_out: dict[int, Note]) -> list[str]:
    notes = {note.row: note for note in table.notes} | left_out
    rows = {row.number: row for row in (*table.rows, *table.top_rows) if row.number != table.header_row}
    noted = [(row, "left out" if n in left_out else "read") for n, row in rows.items() if n in notes]
    notices = [
        f"Row {row.number} was {fate}. {notes[row.number].message} It holds: {row.excerpt()}"
        for row, fate in noted[:MAX_ROW_NOTICES]
    ]
    if rest := noted[MAX_ROW_NOTICES:]:
        numbers = ", ".join(str(row.number) for row, fate in rest if fate == "left out") or "none"
        notices.append(f"{len(rest):,} more rows have a notice. Of those, these were left out: {numbers}.")
    if table.sheet:
        notices.append(f"Only the sheet “{table.sheet}” was read.")
    if table.encoding and not table.encoding.startswith("utf"):
        notices.append(f"The text was read as {table.encoding}. If letters look wrong, choose its encoding.")
    return notices
