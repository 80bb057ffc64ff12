"""What must hold of each parser for any bytes. Any exception that leaves a target is a finding."""

import io
import random
import zipfile
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from flowstudio.engine import TooLongError, load_head, load_part, simulate
from flowstudio.engine.core.retry import retry
from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables.records import read_records
from flowstudio.files.tables.writing import write_csv, write_xlsx
from flowstudio.language import codec
from flowstudio.language.checker import admit, check
from flowstudio.language.checker.outline import as_object
from flowstudio.language.diff import compare
from flowstudio.language.faults import FaultsError
from flowstudio.language.paths import Path, format_path, parse_path, reader
from flowstudio.language.templates import fill, fill_text, parse_template
from flowstudio.language.values import MISSING
from flowstudio.tools.registry import signatures
from tests.properties.driver import Driver
from tests.properties.generator import TOOLS, catalog_of
from tests.support.flows import expense

SHEET = "xl/worksheets/sheet1.xml"
WORKBOOK = zipfile.ZipFile(io.BytesIO(write_xlsx(["a", "b"], [{"a": "x", "b": Decimal("1.5")}])))

_READ = reader({"a": {"b": [1, Decimal("2.50"), None, {"c d": "é"}]}, "n": Decimal("1E+30")}, {"id": "r"})
_TOOLS = {**signatures(), **TOOLS}


def path(data):
    found = parse_path(data.decode(errors="ignore"))
    if found:
        assert parse_path(format_path(found)) == found
        codec.dumps(format_path(found))
        _READ(found)


def template(data):
    text = data.decode(errors="ignore")
    pieces = parse_template(text).pieces
    filled = fill_text(text, _READ, {Path(("n",)): "EUR"})
    assert filled == text or any(isinstance(piece, Path) for piece in pieces)
    codec.dumps([pieces, filled, None if (whole := fill(text, _READ)) is MISSING else whole])


def flow(data):
    """A scenario, as in tests/cases. Its bytes decide whether it is checked, compared or run."""
    try:
        document = as_object(codec.read(data))
    except codec.UnreadableJsonError:
        return
    chance = random.Random(data)
    definition, others = document.get("flow"), as_object(document.get("flows"))
    catalog = replace(catalog_of(others), tools=_TOOLS)
    match chance.randrange(16):
        case 0:
            assert codec.read(codec.dumps(document)) == document
            codec.dumps(check(definition, catalog).reach.model_dump())
        case 1 | 2 | 3 | 4:
            codec.dumps([one.message for one in check(definition, catalog).faults])
        case 5 | 6:
            codec.dumps(compare(chance.choice([{}, expense(), *others.values()]), definition).model_dump())
        case 7 | 8 | 9:
            with suppress(TooLongError):
                codec.dumps(simulate(document, _TOOLS, max_events=200).result)
        case _:
            with suppress(FaultsError):
                _run(admit(definition, catalog), document.get("input", {}), chance)


def _run(flow, given, chance):
    """Unlike a dry run, it has work side by side, late replies, agents' turns, a cancel and a retry."""
    if flow.definition.budget.max_steps > 300:
        return
    run = Driver(flow, chance, given)
    for _ in range(2):
        for _ in islice(run.outcomes(), 30):
            assert run.head.meter.steps <= flow.definition.budget.max_steps
        assert not run.open if run.head.ending else run.open or run.owed
        stored = {key: load_part(codec.dumps(part)) for key, part in run.parts.items()}
        assert (load_head(codec.dumps(run.head)), stored) == run.execution
        if run.head.status != "failed" or run.owed:
            return
        run.apply(retry(flow, run.execution, {}, run.now, facts=run.head.facts))


def table(data):
    """XML goes into a workbook as its sheet, since few changes to a zip file get past its checksums."""
    try:
        rows, notices = read_records(_workbook(data) if data.startswith(b"<worksheet") else data)
    except UnreadableFileError as error:
        codec.dumps(str(error))
        return
    codec.read(codec.dumps([rows, notices]))
    write_csv(list(rows[0]) if rows else [], rows)


def _workbook(sheet):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as package:
        for name in WORKBOOK.namelist():
            package.writestr(name, sheet if name == SHEET else WORKBOOK.read(name))
    return content.getvalue()
