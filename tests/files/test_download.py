import tempfile
import tracemalloc
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO

import openpyxl
import pytest

from flowstudio.files.tables.download import spreadsheet_download
from flowstudio.files.tables.writing import Heading
from flowstudio.web.problems import Problem

MORNING = datetime.fromisoformat("2027-01-02 09:30")
HEADINGS = [Heading("=Who"), Heading("Amount", decimals=2), Heading("Day"), Heading("At")]
ROWS = [["=1+1", Decimal("12.5"), date(2027, 1, 2), MORNING], ["007", None, None, None]]


def test_a_workbook_has_text_as_text_and_real_amounts_and_dates():
    response = spreadsheet_download("In / out", "xlsx", HEADINGS, iter(ROWS))
    with response.file_to_stream as file:
        top, first, second = openpyxl.load_workbook(BytesIO(file.read())).active.rows
    assert response["Content-Disposition"] == 'attachment; filename="In out.xlsx"'
    assert [(row[0].value, row[0].data_type) for row in (top, first, second)] == [
        ("=Who", "s"),
        ("=1+1", "s"),
        ("007", "s"),
    ]
    assert [cell.value for cell in first[1:]] == [12.5, MORNING.replace(hour=0, minute=0), MORNING]
    assert first[1].number_format == "#,##0.00"


def test_csv_has_one_byte_order_mark_and_no_formula():
    with spreadsheet_download("Rows", "csv", HEADINGS, iter(ROWS)).file_to_stream as file:
        assert file.read().decode().splitlines() == [
            "\ufeff'=Who,Amount,Day,At",
            "'=1+1,12.5,2027-01-02,2027-01-02 09:30:00",
            "'007,,,",
        ]


def test_a_cell_too_long_for_excel_is_refused_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(Problem, match="Write CSV instead"):
        spreadsheet_download("Rows", "xlsx", HEADINGS[:1], [["fine"], ["x" * 40_000]])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_rows_are_not_kept_in_memory(format):
    rows = ([f"{number} {'word ' * 4_000}"] for number in range(400))  # 8 MB
    tracemalloc.start()
    try:
        spreadsheet_download("Rows", format, HEADINGS[:1], rows).file_to_stream.close()
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()
