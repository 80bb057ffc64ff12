import io
import zipfile
from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables.reading import read_table
from flowstudio.files.tables.records import read_records
from flowstudio.files.tables.writing import write_csv, write_xlsx
from flowstudio.language import codec

CLEAN = "Code,Name,Amount,Due\n007,Zoë Müller,1200.5,2026-04-03\n120,O’Brien,7,2026-04-25\n"
ROWS = [
    {"Code": "007", "Name": "Zoë Müller", "Amount": Decimal("1200.5"), "Due": "2026-04-03"},
    {"Code": "120", "Name": "O’Brien", "Amount": 7, "Due": "2026-04-25"},
]


def workbook(*rows, edit=lambda book: None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    edit(book)
    book.save(content)
    return content.getvalue()


def read_with_notices(content, sheet=None, **options):
    return read_records(content.encode() if isinstance(content, str) else content, sheet, **options)


def read(content, sheet=None, **options):
    return read_with_notices(content, sheet, **options)[0]


def padded(book):
    book.active["A4"].number_format = "000"


SAVED = {
    **{name: CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";").replace("1200.5", "1.200,5"),
    "named separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Claims, April\nExported by,Ann\n\n" + CLEAN,
    "padded title": "Claims,,,\n,,,\n" + CLEAN,
    "empty rows and columns": CLEAN.replace("\n", ",,\n,,,\n\n"),
    "spaces": CLEAN.replace(",", " , "),
    "code block": f"```csv\n{CLEAN}```\n",
    "code block under a sentence": f"Here it is, as asked, in CSV:\n\n```\n{CLEAN}```",
    "end of a code block": f"{CLEAN}```",
    "units": CLEAN.replace("Due\n", "Due\n,-,€,\n"),
    "units in brackets": CLEAN.replace("Due\n", "Due\n[-],,[EUR],[date]\n") + "Total,,1207.5,\n",
    "total": CLEAN + "Total,,1207.5,\n",
    "exponent": CLEAN.replace("1200.5", "1.2005E+03"),
    "exponent with no decimals": CLEAN.replace(",7,", ",7E+00,"),
    "wide digits": CLEAN.replace("1200.5", "１２００．５"),
    "money": CLEAN.replace("1200.5", '"€1,200.5"').replace(",7,", ",€7,"),
    "day first": CLEAN.replace("2026-04-03", "03/04/2026").replace("2026-04-25", "25/04/2026"),
    "month first": CLEAN.replace("2026-04-03", "4/3/2026").replace("2026-04-25", "4/25/2026"),
    "dotted dates": CLEAN.replace("2026-04-03", "03.04.2026").replace("2026-04-25", "25.04.2026"),
    "excel": workbook(
        ["Claims"],
        [],
        ["Code", "Name", "Amount", "Due"],
        [7, "Zoë Müller", 1200.5, date(2026, 4, 3)],
        [120, "O’Brien", 7.0, date(2026, 4, 25)],
        edit=padded,
    ),
    "our csv": write_csv(list(ROWS[0]), ROWS),
    "our xlsx": write_xlsx(list(ROWS[0]), ROWS),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_files_rows(how):
    assert codec.dumps(read(SAVED[how])) == codec.dumps(ROWS)


def test_named_columns_are_found_in_any_letter_case_and_spacing():
    assert read("UNIT_ PRICE,x\n5,6\n", columns=["Unit price"]) == [{"Unit price": 5}]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["9007199254740993", "-1", "(5.25)", ""], [9007199254740993, -1, Decimal("-5.25"), None]),
        (["15.50-"], [Decimal("-15.50")]),
        (["1.23457E+15"], ["1.23457E+15"]),
        (["1.125"], [Decimal("1.125")]),
        (['"1,200"', '"3,400.50"'], [1200, Decimal("3400.50")]),
        (["TRUE", "false"], [True, False]),
        *(([text, "1"], [text, "1"]) for text in ("+4930123", "030 123", "10.100.200.250", "12 kg", "1.2.3")),
        (["18+", "1"], ["18+", "1"]),
        (["$5", "€5"], ["$5", "€5"]),
    ],
)
def test_a_column_is_numbers_only_if_all_of_it_is(cells, values):
    assert [row["a"] for row in read("a,b\n" + "".join(f"{cell},x\n" for cell in cells))] == values


def test_what_could_mean_two_things_is_refused_unless_a_country_is_given():
    for text, settled in (("a;b\n1,200;x\n", Decimal("1.2")), ("a;b\n03/04/2026;x\n", "2026-04-03")):
        with pytest.raises(UnreadableFileError, match=r"In row 2, .* under “a” could mean two"):
            read(text)
        assert read(text, locale="de-DE")[0]["a"] == settled


def bomb():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("xl/workbook.xml", bytes(101 * 1024 * 1024))
    return content.getvalue()


def test_the_rows_that_a_workbook_skips_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr("flowstudio.files.tables.grid.MAX_CELLS", 1_000)
    saved, content = zipfile.ZipFile(io.BytesIO(workbook(["a"], ["x"]))), io.BytesIO()
    with zipfile.ZipFile(content, "w") as package:
        for name in saved.namelist():
            package.writestr(name, saved.read(name).replace(b'<row r="2"', b'<row r="999999999999"'))

    with pytest.raises(UnreadableFileError, match="1,000 cells"):
        read(content.getvalue())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old Office format"),
        ('a,b\n"x,1\ny,2\n', "quotation mark"),
        ("a,b\nx,1,5\ny,2,5\n", "Row 2: It has 3 cells"),
        ("a,b\n,kg\nx,1\n", "Row 2: It looks like the columns' units"),
        ("a,a\nx,y\n", "Two columns"),
        ("```\na,b\nx,y\n```\nAnything else?", "Row 4 ends a Markdown code block"),
        (b"a," * 16_384 + b"a", "16,384 columns"),
        ("1,2\n3,4\n", "must name the columns"),
        (workbook(["a"], ["=1+1"]), "row 2, under “a”, has never been calculated"),
        (workbook(["a"], ["#DIV/0!"]), "Row 2: “#DIV/0!” under “a” is an error"),
        (workbook(["a"])[:-40], "damaged"),
        (bomb, "unpacks to more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, words):
    with pytest.raises(UnreadableFileError, match=words):
        read(content() if callable(content) else content)


def test_a_sheet_is_chosen_by_its_name():
    content = workbook(["a"], [1], edit=lambda book: book.create_sheet("May").append(["b"]))
    assert read_table(content, " may").headers == ["b"]
    with pytest.raises(UnreadableFileError, match="It has “Sheet”, “May”"):
        read(content, "June")


def test_written_text_never_becomes_a_formula_and_a_long_number_keeps_its_digits():
    rows = [{"=a": "=1+1", "id": 9007199254740993, "n": -5}]
    assert write_csv(list(rows[0]), rows).decode("utf-8-sig") == "'=a,id,n\r\n'=1+1,9007199254740993,-5\r\n"
    content = write_xlsx(list(rows[0]), rows)
    assert [cell.data_type for cell in openpyxl.load_workbook(io.BytesIO(content)).active[2]] == [
        "s",
        "s",
        "n",
    ]
    assert read(content) == rows


@pytest.mark.parametrize("first", ["Ann,open", ",n/a", "[draft],", "7,open"])
def test_a_first_row_without_an_amount_is_not_taken_for_units(first):
    assert len(read(f"a,b\n{first}\nBob,7\n")) == 2


def test_a_code_block_inside_a_cell_stays_there():
    assert read('id,note\nx,"Run\n```\nls\n```\nfirst"\n') == [
        {"id": "x", "note": "Run\n```\nls\n```\nfirst"}
    ]


def test_a_wide_table_is_not_gone_through_again_for_each_column():
    names = [f"c{number}" for number in range(8_000)]

    assert read(",".join(names) + "\n" + "7," * 8_000) == [dict.fromkeys(names, 7)]
