"""A table's import from a spreadsheet, and its export as one."""

from decimal import Decimal
from io import BytesIO
from urllib.parse import quote
from uuid import uuid4

import openpyxl
import pytest

from flowstudio.tables import imports
from flowstudio.tables.models import Import, Table
from tests.support.tables import TableClient

BUDGETS = (
    "Budgets for 2027;;\n\nTeam;Left (EUR);Owner\nSALES;1.200,50;x\nIT;7,00;y\nHR;much;z\nit;8,00;w\nOps;;v\n"
)
EVERY_TYPE = {
    "id": "things",
    "name": "Things / parts",
    "key": "code",
    "columns": [
        {"name": "code", "type": "text"},
        {"name": "price", "type": "number", "currency": "EUR", "label": "Unit price"},
        {"name": "due", "type": "date", "required": False},
        {"name": "paid", "type": "boolean", "required": False},
        {"name": "tags", "type": "choice", "options": ["a", "b, c"], "several": True, "required": False},
        {"name": "owner", "type": "person", "required": False},
    ],
}
THINGS = [
    {"code": "007", "price": Decimal("1200.50"), "due": "2027-02-01", "paid": False, "tags": ["a", "b, c"]},
    {"code": "=1+1", "price": Decimal("12345678901234567.89"), "due": "2027-02-01T09:30:00+01:00"},
    {"code": "Zoë", "price": 0, "paid": True, "owner": "reviewer"},
]


def uploaded(table, content, **more):
    content = content.encode() if type(content) is str else content
    return {"file": table.client.upload("sheet.csv", content).json()["id"], **more}


def preview(table, asked):
    reply = table.client.post(f"{table.path}imports/preview/", asked)
    assert reply.status_code == 200, reply.content
    return reply.json()


def run_import(table, asked, **more):
    reply = table.client.post(f"{table.path}imports/", asked | more)
    imports.advance_imports()
    return reply


def exported(table, query):
    return b"".join(table.client.get(f"{table.path}export/?{query}").streaming_content)


def test_it_changes_what_the_preview_showed_and_only_leaves_out_rows_that_are_named(budgets):
    asked = uploaded(budgets, BUDGETS)
    seen = preview(budgets, asked)
    assert (seen["columns"], seen["added"], seen["changed"]) == ({"team": "Team", "left": "Left (EUR)"}, 1, 1)
    assert seen["changes"] == [
        {"row": 4, "key": "Sales", "before": {"left": 100}, "after": {"left": Decimal("1200.50")}},
        {"row": 5, "key": "IT", "before": None, "after": {"team": "IT", "left": 7}},
    ]
    reasons = {row["row"]: row["message"] for row in seen["leftOut"]}
    assert "“much”" in reasons.pop(6)
    assert reasons == {
        1: "It stands above the header.",
        7: "Row 5 has the same key.",
        8: "“Left” is required.",
    }
    assert (seen["misfits"], seen["misfitCount"]) == ([6, 7, 8], 3)

    for left_out, first in (([], 6), ([6, 7], 8)):
        refused = run_import(budgets, asked, leaveOut=left_out)
        assert (refused.status_code, refused.json()["row"]) == (422, first)
    assert budgets.rows() == [{"team": "Sales", "left": 100}]

    sent = {"id": str(uuid4()), "leaveOut": seen["misfits"], "digest": seen["digest"]}
    assert [run_import(budgets, asked, **sent).json()["status"] for _ in range(2)] == ["checking", "done"]
    assert budgets.rows() == [{"team": "Sales", "left": Decimal("1200.50")}, {"team": "IT", "left": 7}]
    assert Import.objects.count() == 1


def test_a_change_made_after_the_preview_is_not_overwritten(budgets):
    asked = uploaded(budgets, "Team,Left\nSales,100\nIT,5\n")
    seen = preview(budgets, asked)
    budgets.change("Sales", left=60)
    refused = run_import(budgets, asked, digest=seen["digest"])
    assert (seen["same"], refused.status_code, budgets.rows()) == (1, 409, [{"team": "Sales", "left": 60}])


def test_nor_is_one_made_while_the_rows_are_staged(budgets, cast, monkeypatch):
    def records():
        yield 2, {"team": "Sales", "left": 500}
        budgets.change("Sales", left=60)

    monkeypatch.setattr(imports, "CHUNK_SIZE", 1)
    imports.start_import(Table.objects.get(), records(), actor=cast.author, name="a.csv")
    imports.advance_imports()
    assert (Import.objects.get().status, budgets.balance()) == ("failed", (60, 0))


def test_a_file_without_the_key_or_without_a_table_is_refused_with_the_cause(budgets):
    asked = uploaded(budgets, "Unit,Left\nIT,5\n")
    assert "column for “Team”" in run_import(budgets, asked).json()["detail"]
    assert preview(budgets, asked | {"columns": {"team": "Unit", "left": "Left"}})["added"] == 1
    assert "no column “gone”" in run_import(budgets, asked, columns={"gone": "Unit"}).json()["detail"]
    assert run_import(budgets, uploaded(budgets, "%PDF-1.7")).status_code == 422


@pytest.mark.parametrize("format", ["xlsx", "csv"])
def test_an_export_is_imported_unchanged(api, cast, format):
    things = TableClient(api(cast.author), EVERY_TYPE, *THINGS)
    copy = TableClient(api(cast.author), EVERY_TYPE | {"id": "copy"})
    assert run_import(copy, uploaded(copy, exported(things, f"format={format}"))).status_code == 201
    assert copy.rows() == things.rows()


def test_an_export_has_the_filtered_rows_in_order_and_no_formula(api, cast):
    things = TableClient(api(cast.author), EVERY_TYPE, *THINGS)
    where = quote('[{"column": "price", "operator": "greater-than", "value": 0}]')
    sheet = openpyxl.load_workbook(BytesIO(exported(things, f"where={where}&sort=-price"))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [
        ("Code", "s"),
        ("=1+1", "s"),
        ("007", "s"),
    ]
    assert (sheet["B1"].value, sheet["B3"].value, sheet["C3"].is_date) == ("Unit price", 1200.5, True)
