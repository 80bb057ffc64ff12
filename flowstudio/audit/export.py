"""Records as a file, streamed, so that memory does not grow with the log."""

import csv
import io
from collections.abc import Iterator, Mapping

from flowstudio.audit.rows import Row
from flowstudio.audit.wording import summary_of
from flowstudio.database.chunks import chunked
from flowstudio.language import codec
from flowstudio.language.moments import iso
from flowstudio.text.csv_escaping import as_text

_COLUMNS = ("seq", "at", "actor", "action", "target", "flowId", "runId", "details", "erased")
_CSV_COLUMNS = (*_COLUMNS[:3], "summary", *_COLUMNS[3:])
_ROWS_PER_CHUNK = 200


def as_csv(rows: Iterator[Row], flow_names: Mapping[str, str]) -> Iterator[str]:
    """It is read by people, so it has each record in words too."""
    # Without the byte order mark, Excel guesses a legacy encoding.
    yield "\ufeff" + ",".join(_CSV_COLUMNS) + "\r\n"
    for chunk in chunked(rows, _ROWS_PER_CHUNK):
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(_cells(row, flow_names) for row in chunk)
        yield text.getvalue()


def _cells(row: Row, flow_names: Mapping[str, str]) -> list[int | str]:
    name = row.flow_name_in(flow_names)
    summary = summary_of(row.action, row.target, codec.loads(row.details), flow_name=name, erased=row.erased)
    words = (as_text(cell or "") for cell in (row.actor, summary, row.action, row.target, row.flow_id))
    return [row.seq, iso(row.at), *words, row.run_id or "", row.details, "yes" if row.erased else "no"]


def as_json_lines(rows: Iterator[Row]) -> Iterator[str]:
    for chunk in chunked(rows, _ROWS_PER_CHUNK):
        yield "".join(map(_line, chunk))


def _line(row: Row) -> str:
    whole = row._asdict() | {
        "at": iso(row.at),
        "details": codec.loads(row.details),
        "erased": bool(row.erased),
    }
    return codec.dumps(dict(zip(_COLUMNS, whole.values(), strict=True))) + "\n"
