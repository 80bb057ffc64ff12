import io

import openpyxl
import pytest

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables.reading import read_table
from flowstudio.files.tables.records import read_records

APRIL = [["Payments"], [], ["Code", "Amount"], ["a", 5]]
MAY = [["Code", "Amount"], ["b", 7]]
PROSE = [["Payments of April"], ["Ask Ann about them."]]
FACTS = [["Made by:", "Ann"], ["Amount:", 5]]
WANTED = [{"code"}, {"amount"}]


def book_of(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "before",
    [
        {"Cover": PROSE},
        {"Sheet1": FACTS},
        {"Sheet1": [["Amount"], ["is in euros"]]},
        {"Notes": [["Amount", "in euros"], ["Code", "from the ledger"]]},
        {"Rates": [["Country", "Rate"], ["DE", "#N/A"]]},
        {"Empty": [], "Hidden": MAY},
    ],
)
def test_the_sheet_that_has_the_wanted_columns_is_read(before):
    rows, notices = read_records(book_of(**before, April=APRIL), columns=["Code", "Amount"])
    assert (rows, notices[-1]) == ([{"Code": "a", "Amount": 5}], "Only the sheet “April” was read.")


@pytest.mark.parametrize("wanted", [WANTED, []])
@pytest.mark.parametrize("first", [APRIL, [["Code", "Amount"]], [["Code", "Sum"], ["a", 5]]])
def test_a_first_sheet_that_is_empty_of_rows_or_lacks_a_column_does_not_give_way_to_an_older_one(
    first, wanted
):
    assert read_table(book_of(June=first, May=MAY), wanted=wanted).sheet == "June"


def test_a_fault_in_the_sheet_is_told_with_its_name_and_no_other_is_read_instead():
    with pytest.raises(UnreadableFileError, match="Sheet “June”: Row 1 holds data"):
        read_table(book_of(June=[["c", 5], ["d", 6]], May=MAY))
    with pytest.raises(UnreadableFileError, match="The sheet “April” has no column “Due”"):
        read_records(book_of(April=APRIL, May=MAY), columns=["Due"])


def test_with_no_wanted_columns_only_a_plain_cover_is_passed_over():
    assert read_table(book_of(Cover=PROSE, April=APRIL)).sheet == "April"
    assert read_table(book_of(Notes=PROSE, Other=PROSE)).sheet == "Other"
    assert read_table(book_of(Cover=PROSE, April=APRIL), "cover").sheet == "Cover"


@pytest.mark.parametrize(
    ("sheets", "wanted", "named"),
    [
        ({"Cover": PROSE, "April": APRIL, "May": MAY}, WANTED, "“April” or “May”"),
        ({"Cover": PROSE, "April": APRIL, "May": MAY}, [], "“April” or “May”"),
        ({"Cover": PROSE, "June": [["Code", "Sum"]], "May": MAY}, WANTED, "“June” or “May”"),
        ({"June": [["Amount"], [5]], "May": MAY}, [{"amount"}], "“June” or “May”"),
        ({"Sheet1": FACTS, "April": APRIL}, [], "“Sheet1” or “April”"),
        ({"Notes": MAY, "April": APRIL}, [], "“Notes” or “April”"),
    ],
)
def test_where_it_could_be_either_sheet_none_is_guessed_at(sheets, wanted, named):
    with pytest.raises(UnreadableFileError, match=f"could be on the sheet {named}"):
        read_table(book_of(**sheets), wanted=wanted)
