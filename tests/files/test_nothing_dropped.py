"""No row is dropped and no value changed without a word."""

from decimal import Decimal

import pytest

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables import columns
from tests.files.test_tables import read, read_with_notices, workbook

TABLE = "Date,Payee,Amount,Ref\n2026-01-05,Ann,5,a\n2026-01-06,Bob,6,b\n"


def column(text, name, **options):
    return [row[name] for row in read(text, **options)]


@pytest.mark.parametrize(
    "second",
    ["Bob,,500,Lump sum", "Bob,,500,Total", ",,500,Total due", "Lump sum,,500,", "Sum insured,,500,"],
)
def test_a_remark_never_makes_a_row_a_total(second):
    text = f"Payee,Ref,Amount,Note\nAnn,r1,500,\n{second}\nCy,r3,300,\n"
    rows, notices = read_with_notices(text)
    assert ([row["Amount"] for row in rows], notices) == ([500, 500, 300], [])


def test_each_row_that_is_left_out_has_a_notice():
    rows, notices = read_with_notices(
        "Claims\nName,Amount\n,€\nAnn,5\nName,Amount\nBob,6\nCy,1,200\nTotal,12\n"
    )
    assert [row["Name"] for row in rows] == ["Ann", "Bob"]
    assert [notice.partition(" It holds: ")[::2] for notice in notices][::4] == [
        ("Row 1 was left out. It stands above the header.", "Claims"),
        ("Row 8 was left out. It is a total of the rows above it.", "Total · 12"),
    ]
    assert [notice[:18] for notice in notices] == [f"Row {n} was left out" for n in (1, 3, 5, 7, 8)]


def test_past_the_limit_of_notices_the_rows_are_still_named(monkeypatch):
    monkeypatch.setattr("flowstudio.files.tables.records.MAX_ROW_NOTICES", 1)
    _, notices = read_with_notices("a,b\nx,1\ny,#N/A\nz,#N/A\nw,#N/A\n")
    assert notices[1].endswith("these were left out: 4, 5.")


@pytest.mark.parametrize(
    ("cells", "locale", "values"),
    [
        (["1,200", "12,50"], "en-US", [1200]),
        (["1.200", "12.50"], "de-DE", [1200]),
        (["03/04/2026", "25/04/2026"], "en-US", ["2026-03-04"]),
    ],
)
def test_the_chosen_format_wins_and_the_odd_row_is_listed(cells, locale, values):
    rows, (notice,) = read_with_notices("a;b\n" + "".join(f"{cell};x\n" for cell in cells), locale=locale)
    assert [row["a"] for row in rows] == values
    assert notice.startswith(
        f"Row 3 was left out. “{cells[1]}” under “a” is not written in the chosen format."
    )


def test_with_no_format_chosen_cents_elsewhere_do_not_turn_1200_into_a_little_over_one():
    with pytest.raises(UnreadableFileError, match="“1,200” under “a” could mean two numbers"):
        read("a;b\n1,200;x\n12,50;y\n")
    assert column("a;b\n1.200;x\n12,50;y\n", "a") == [1200, Decimal("12.50")]


@pytest.mark.parametrize(
    ("cell", "locale", "value"),
    [
        ("+900,00", None, Decimal("900.00")),
        ("+1.900,00 €", "de-DE", Decimal("1900.00")),
        ("+ £1,100.00", None, Decimal("1100.00")),
        ("23-Jan-26", "en-GB", "2026-01-23"),
        ("23-Jan-26", None, "23-Jan-26"),
        ("03.04.26", "de-DE", "2026-04-03"),
        ("3. Okt. 26", "de-DE", "2026-10-03"),
        ("3/4/99", "en-US", "1999-03-04"),
        ("20-11-45", "en-GB", "20-11-45"),  # a bank's sort code
    ],
)
def test_a_banks_numbers_and_dates_are_read(cell, locale, value):
    assert column(f"a;b\n{cell};x\n", "a", locale=locale) == [value]


@pytest.mark.parametrize(
    "text",
    [
        "2026-01-05,Ann,5.00,rent,GBP\n2026-01-06,Bob,6.00,food,GBP\n",
        "05-Jan-26,Ann,rent\n06-Feb-26,Bob,food\n",
        "INV-1,Ann,5.00 EUR\nINV-2,Bob,6.50 EUR\n",
        "Ann,ann@example.com\nBob,bob@example.org\n",
        "Ann,2000\nBob,1950\n",
    ],
)
def test_a_file_with_no_header_is_refused_until_that_is_said(text):
    with pytest.raises(UnreadableFileError, match=r"Row 1 holds data.*0 if there is none"):
        read(text)
    assert len(column(text, "Column 2", header_row=0)) == 2


@pytest.mark.parametrize(
    "title",
    [
        "Account:,Main,Currency:,EUR\n\n",
        "Account:,Main,Currency:,EUR\n",
        "Account,Main,Currency,EUR\n\n",
        "Account,12345,Currency,EUR\n\n",
        "Statement,,,Page one\n",
    ],
)
def test_a_title_as_wide_as_the_table_is_not_its_header(title):
    assert read(title + TABLE) == read(TABLE)


@pytest.mark.parametrize(
    "text", ["Account,Main\n\nName,Town\nAnn,Ulm\n", "Owner,Balance\nAnn,5\n\nPayee,Amount\nBob,6\n"]
)
def test_between_two_rows_that_could_be_the_header_none_is_guessed_at(text):
    with pytest.raises(UnreadableFileError, match=r"Row 1 or row \d could name the columns"):
        read(text)
    assert len(read(text, header_row=len(text.splitlines()) - 1)) == 1


@pytest.mark.parametrize("save", [workbook, lambda *rows: "\n".join(";".join(map(str, row)) for row in rows)])
@pytest.mark.parametrize(
    "rows",
    [
        [["Payee", "Amount"], ["Ann", 5, "", "ask Cy"], ["Bob", 6], ["", "", "", "checked"]],
        [["Payee", "Amount"], ["Ann", 5, 95], ["Bob", 6, 89]],
        [["Payee", "Note", "Amount", "Note"], ["Ann", "x", 5, "y"], ["Bob", "x", 6, "y"]],
    ],
)
def test_what_stands_in_unused_columns_does_no_harm(rows, save):
    assert read(save(*rows), columns=["Amount"]) == [{"Amount": 5}, {"Amount": 6}]


def test_a_title_directly_above_the_header_is_not_taken_for_it():
    with pytest.raises(UnreadableFileError, match="Row 1 or row 2 could name the columns"):
        read("Account,Main,Currency,EUR\n" + TABLE)
    assert read("Account,Main,Currency,EUR\n" + TABLE, columns=["Payee", "Amount"])[0]["Amount"] == 5


def test_one_column_never_settles_the_format_of_another():
    with pytest.raises(UnreadableFileError, match="“03/04/2026” under “b” could mean two dates"):
        read("a;b\n25/04/2026;03/04/2026\n")


@pytest.mark.parametrize(
    ("name", "encoding", "locale"),
    [
        ("Hélène", "cp1252", "fr-FR"),
        ("Michèle", "cp1252", "nl-BE"),
        ("Peña", "cp1252", None),
        *(("Nováček", "cp1250", locale) for locale in (None, "cs-CZ", "de-DE", "en-US", "en-GB")),
    ],
)
def test_the_chosen_country_helps_to_tell_the_encoding(name, encoding, locale):
    assert column(f"a,b\n{name},1\n".encode(encoding), "a", locale=locale) == [name]


def test_a_column_whose_name_is_there_twice_is_not_guessed_at():
    with pytest.raises(UnreadableFileError, match="no column “Amount”, or more than one"):
        read("Payee,Amount,Amount\nAnn,5,6\n", columns=["Amount"])


def test_an_encoding_that_was_detected_is_told_and_one_can_be_chosen():
    rows, (notice,) = read_with_notices("Name,Amount\nNováček,5\n".encode("cp1250"))
    assert (rows[0]["Name"], "read as cp1250" in notice) == ("Nováček", True)
    assert column("a,b\nHélène,1\n".encode("cp1252"), "a", encoding="Windows-1252") == ["Hélène"]


def test_a_table_that_no_run_can_hold_is_refused_before_its_cells_are_converted(monkeypatch):
    names = [f"A long name of a column {letter}" for letter in "abcdefghijklmnopqrst"]
    text = ",".join(names) + "\n" + ("1234," * 19 + "1234\n") * 25_000
    assert len(read(text, columns=names[:2])) == 25_000
    monkeypatch.delattr(columns.Column, "values")
    with pytest.raises(UnreadableFileError, match="more than the 16 MB that a run can hold"):
        read(text)


@pytest.mark.parametrize("head", ["Payee,Amount,Note\n", "Payee,Amount,\n"])
def test_amounts_split_at_their_commas_are_listed_even_in_most_rows(head):
    rows, notices = read_with_notices(f"{head}Ann,1,200,\nBob,2,500,\nCy,7,\n", columns=["Amount"])
    assert (rows, [notice[:18] for notice in notices]) == (
        [{"Amount": 7}],
        ["Row 2 was left out", "Row 3 was left out"],
    )


def test_a_header_may_be_repeated_in_another_letter_case_but_not_in_another_order():
    assert column("Net,Tax\n50,5\nNET,TAX\n60,6\n", "Net", columns=["Net", "Tax"]) == [50, 60]
    with pytest.raises(UnreadableFileError, match="Row 3 names the columns in another order"):
        read("Net,Tax\n50,5\nTax,Net\n6,60\n", columns=["Net", "Tax"])
