import io
import zipfile
from decimal import Decimal

import pytest

from flowstudio.files.errors import UnreadableFileError
from tests.files.test_tables import read, read_with_notices, workbook

PAYMENTS = (["Payee", "Amount"], ["Ann", 5], ["Bob", 6])
ROWS = [{"Payee": "Ann", "Amount": 5}, {"Payee": "Bob", "Amount": 6}]


def hide(*numbers):
    def edit(book):
        for number in numbers:
            book.active.row_dimensions[number].hidden = True

    return edit


def rewritten(content, *replacements):
    """The workbook with texts replaced in the names and the XML of its parts."""
    saved, changed = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(changed, "w") as package:
        for name in saved.namelist():
            xml = saved.read(name).decode()
            for old, new in replacements:
                name, xml = name.replace(old, new), xml.replace(old, new)
            package.writestr(name, xml)
    return changed.getvalue()


def with_formula(stored, *replacements):
    content = workbook(["Payee", "Amount"], ["Ann", 5], ["Bob", 12345])
    return rewritten(content, ("<v>12345</v>", f"<f>B2+1</f><v>{stored}</v>"), *replacements)


@pytest.mark.parametrize("stored", ["0", "0.0", ""])
def test_a_formula_that_was_never_calculated_is_refused_where_it_is_used(stored):
    with pytest.raises(UnreadableFileError, match=r"row 3, under “Amount”, has never been .* save it again"):
        read(with_formula(stored))
    assert read(with_formula(0), columns=["Payee"]) == [{"Payee": "Ann"}, {"Payee": "Bob"}]
    assert read(with_formula(6)) == ROWS
    assert read(with_formula(0, ('fullCalcOnLoad="1"', "")))[1]["Amount"] == 0


STRICT = (
    ("schemas.openxmlformats.org/spreadsheetml/2006/main", "purl.oclc.org/ooxml/spreadsheetml/main"),
    (
        "schemas.openxmlformats.org/officeDocument/2006/relationships",
        "purl.oclc.org/ooxml/officeDocument/relationships",
    ),
)


@pytest.mark.parametrize(
    "changes", [STRICT, [("xl/", "book/")], [("xl/", "")], [("workbook.xml", "main.xml")]]
)
def test_a_workbook_is_read_wherever_its_parts_are_and_a_hidden_row_gets_a_notice(changes):
    assert read_with_notices(rewritten(workbook(*PAYMENTS, edit=hide(3)), *changes)) == (
        ROWS,
        ["Row 3 was read. It is hidden or filtered out in the workbook. It holds: Bob · 6"],
    )


def test_a_line_break_is_one_and_a_long_number_keeps_its_digits():
    content = workbook(["Street", "Card"], ["High St_x000D_\nLeeds", 12345])
    assert read(rewritten(content, ("12345", "9007199254740993"))) == [
        {"Street": "High St\nLeeds", "Card": 9007199254740993}
    ]


def test_a_merged_text_is_in_each_row_but_a_merged_amount_only_once():
    def merge(book):
        book.active.merge_cells("A2:A4")
        book.active.merge_cells("C2:C3")

    content = workbook(["Supplier", "Item", "Amount"], ["Acme", "nuts", 5], [None, "bolts"], edit=merge)
    rows, notices = read_with_notices(content)
    assert [list(row.values()) for row in rows] == [["Acme", "nuts", 5], ["Acme", "bolts", None]]
    assert notices == ["Row 3 was read. The merged number 5 is read in row 2 only. It holds: Acme · bolts"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["4000.1", "4000.10"], ["4000.1", "4000.10"]),
        ([4000.1, "4000.10"], ["4000.1", "4000.10"]),
        ([4000.1, "4000.2"], [Decimal("4000.1"), Decimal("4000.2")]),
        ([True, 1], ["true", "1"]),
    ],
)
def test_cells_that_differ_never_become_one_value(cells, values):
    assert [row["Account"] for row in read(workbook(["Account"], *([cell] for cell in cells)))] == values


def test_a_merged_amount_with_its_currency_is_read_once_too():
    content = workbook(
        ["Item", "Amount"], ["nuts", "5 EUR"], ["bolts"], edit=lambda book: book.active.merge_cells("B2:B3")
    )
    assert [row["Amount"] for row in read(content)] == ["5 EUR", None]


def test_an_error_leaves_out_only_a_row_that_uses_it():
    content = workbook(["Payee", "Amount", "Rate"], ["Ann", 5, "#REF!"], ["Cy", "#N/A", 1], ["Bob", 6, 1])
    assert read_with_notices(content, columns=["Payee", "Amount"]) == (
        ROWS,
        ["Row 3 was left out. “#N/A” under “Amount” is an error, not a value. It holds: Cy · #N/A · 1"],
    )


def test_a_stray_cell_far_outside_the_table_is_refused_before_the_sheet_is_laid_out():
    with pytest.raises(UnreadableFileError, match="delete what stands far outside it"):
        read(workbook(*PAYMENTS, edit=lambda book: book.active.cell(2_000, 2_000, "x")))


def test_a_text_in_another_format_is_listed_among_real_numbers():
    rows, (notice,) = read_with_notices(workbook(*PAYMENTS, ["Cy", "12,50"]), locale="en-US")
    assert (rows, notice.startswith("Row 4 was left out")) == (ROWS, True)


def test_a_zip_whose_headers_disagree_about_a_time_is_read():
    content = bytearray(workbook(*PAYMENTS))
    for part in zipfile.ZipFile(io.BytesIO(content)).infolist():
        content[part.header_offset + 10] ^= 1
    assert read(bytes(content)) == ROWS
