import pytest

from flowstudio.files.errors import UnreadableFileError
from tests.files.test_tables import read, read_with_notices, workbook


def names(rows):
    return "".join(row["Name"][0] for row in read("Name,Dept,Amount\n" + rows.replace("|", "\n")))


@pytest.mark.parametrize(
    "rows",
    [
        "a,x,5|b,x,TBC|c,y,7|Total,,12",
        "a,x,5.00 EUR|b,x,6.00 EUR|c,y,EUR 7.00|Total,,18.00 EUR",
        "a,x,5|b,x,£85.00|c,y,7|Total,,97",
        "a,x,0.33|b,x,0.33|c,y,0.33|Total:,,1.01",
        "a,x,5|b,x,6|Subtotal,,11|c,y,7|Subtotal,,7|Grand total,,18",
        "a,x,5|b,x,6|,x Total,11|c,y,7|,y Total,7|,Grand Total,18",
        "a,x,5|b,x,6|Subtotal,,11|c,y,7|Total due,,18",
        "a,x,5|b,x,6|c,y,7|TOTAL,all,18",
        "a,x,5|b,x,6|c,y,-11|Total,,0",
        "Total,,18|a,x,5|b,x,6|c,y,7",
        "a,x,5|b,x,6|,,11|c,y,7",
        "a,x,5|x Total,,5|b,y,6|c,y,7|y Total,,13|Total,,18",
    ],
)
def test_totals_and_subtotals_are_left_out(rows):
    assert names(rows) == "abc"


@pytest.mark.parametrize(
    "rows",
    [
        "a,x,5|Total,y,7",
        "a,x,5|Total,y,5|b,x,1",
        "a,x,5|b,x,6|Total Office Supplies,y,11",
        "a,x,5|b,x,6|Total Office Supplies,,12",
        "a,0,5|b,0,6|d,0,7|Total Office Supplies,0,|c,0,1",
        "Total,,0|a,x,5",
        "a,x,500|Total Energies,,500|c,x,300",
        "a,x,500|b,x,500|0071,,1000",
        "a,x,5|b,x,6|Total Office Supplies,,6|c,x,1",
    ],
)
def test_a_supplier_named_total_is_a_row_like_any_other(rows):
    assert names(rows) == "".join(row[0] for row in rows.split("|"))


def test_a_total_that_overlooks_an_amount_stored_as_text_is_refused():
    rows = (["No.", "Amount"], ["a", 71.964], ["b", "TBC"], ["c", "£85.00"])
    assert [row["No."] for row in read(workbook(*rows, ["Total", 156.964]))] == ["a", "b", "c"]
    with pytest.raises(UnreadableFileError, match="Row 5: It looks like a total, but is not the sum"):
        read(workbook(*rows, ["Total", 71.964]))


def test_a_sum_under_the_table_needs_no_name():
    assert [row["Amount"] for row in read("Name,Amount\na,5\nb,6\n,11\n")] == [5, 6]
    assert [row["Amount"] for row in read("Name,Amount\na,5\nb,6\n,12\n")] == [5, 6, 12]


@pytest.mark.parametrize("last", ["Total,x,30", "Total due,x,11", "Acme,Total,11", "Celkem,,11"])
def test_a_row_that_may_be_a_total_is_never_read_without_a_notice(last):
    rows, (notice,) = read_with_notices(f"Name,Dept,Amount\na,x,5\nb,x,6\n{last}\n")
    assert (len(rows), notice.startswith("Row 4 was read. It may be a total.")) == (3, True)


def test_a_supplier_named_like_a_total_may_be_paid_as_much_as_the_one_before():
    assert len(read("Name,Amount\na,500\nTotal Energies,500\nc,300\n")) == 3


def test_a_total_is_found_before_it_is_said_how_the_numbers_are_written():
    assert read("Name;Amount\na;500\nb;1.500\nTotal;2.000\n", locale="de") == [
        {"Name": "a", "Amount": 500},
        {"Name": "b", "Amount": 1500},
    ]


@pytest.mark.parametrize(
    "rows", ["a,x,5|b,x,6|Total,,30", "a,1,5|b,1,6|Total,2,9", "a,x,5|b,x,6|Total,,30|c,x,1"]
)
def test_a_total_that_does_not_add_up_is_refused(rows):
    with pytest.raises(UnreadableFileError, match="Row 4: It looks like a total, but is not the sum"):
        names(rows)


def test_a_supplier_named_like_a_total_counts_towards_the_real_one():
    assert names("a,x,5|Total Energies,,6|c,x,7|Total,,18") == "aTc"
