"""What must hold of each parser for any bytes. Any exception that leaves a target is a finding."""

import io
import zipfile
from contextlib import suppress
from decimal import Decimal

from flowstudio.engine import TooLongError, simulate
from flowstudio.files.tables.reading import read_table, records
from flowstudio.files.tables.writing import write_csv, write_xlsx
from flowstudio.files.unreadable import UnreadableFileError
from flowstudio.language import codec
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import check
from flowstudio.language.checker.outline import as_object
from flowstudio.language.diff import compare
from flowstudio.language.paths import Path, parse_path, reader, spell_path
from flowstudio.language.templates import fill, fill_text, parse_template
from flowstudio.language.values import MISSING
from flowstudio.tools.registry import signatures

SHEET = "xl/worksheets/sheet1.xml"
WORKBOOK = zipfile.ZipFile(io.BytesIO(write_xlsx(["a", "b"], [{"a": "x", "b": Decimal("1.5")}])))

_READ = reader({"a": {"b": [1, Decimal("2.50"), None, {"c d": "é"}]}, "n": Decimal("1E+30")}, {"id": "r"})
_TOOLS = signatures()


def path(data):
    found = parse_path(data.decode(errors="ignore"))
    if found:
        assert parse_path(spell_path(found)) == found
        codec.dumps(spell_path(found))
        _READ(found)


def template(data):
    text = data.decode(errors="ignore")
    pieces = parse_template(text).pieces
    filled = fill_text(text, _READ, {Path(("n",)): "EUR"})
    assert filled == text or any(isinstance(piece, Path) for piece in pieces)
    codec.dumps([pieces, filled, None if (whole := fill(text, _READ)) is MISSING else whole])


def flow(data):
    """A scenario, as in tests/cases: its flow is checked, described and, if its shape allows, run."""
    try:
        document = codec.read(data)
    except codec.UnreadableJsonError:
        return
    assert codec.read(codec.dumps(document)) == document
    definition, others = as_object(document).get("flow"), as_object(as_object(document).get("flows"))
    report = check(definition, Catalog(tools=_TOOLS, flows=others))
    described = compare(next(iter(others.values()), {}), definition)
    codec.dumps([one.model_dump() for one in (*report.faults, report.reach, described)])
    with suppress(TooLongError):
        codec.dumps(simulate(document, _TOOLS, max_events=200).result)


def table(data):
    """XML goes into a workbook as its sheet, since few changes to a zip file get past its checksums."""
    try:
        read = read_table(_workbook(data) if data.startswith(b"<worksheet") else data)
        rows = records(read)
    except UnreadableFileError as error:
        codec.dumps(str(error))
        return
    codec.read(codec.dumps(rows))
    write_csv(read.headers, rows)


def _workbook(sheet):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as package:
        for name in WORKBOOK.namelist():
            package.writestr(name, sheet if name == SHEET else WORKBOOK.read(name))
    return content.getvalue()
