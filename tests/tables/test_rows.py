"""Rows through the API: their values, keys, revisions, history, erasure and verification."""

from decimal import Decimal
from urllib.parse import quote

import pytest
from django.db import IntegrityError, connection, transaction

from flowstudio.audit.models import AuditRecord
from flowstudio.audit.verification import AlteredError, verify
from flowstudio.files.models import File
from flowstudio.tables import storage
from flowstudio.tables.models import Change, Row, Table
from tests.support.tables import BUDGETS, TableClient


def table_of(*columns, id="things"):
    return {"id": id, "name": "Things", "key": columns[0]["name"], "columns": list(columns)}


def test_a_row_keeps_its_digits_and_its_key_matches_however_it_is_typed(budgets):
    amount = Decimal("12345678901234567890123456789012345.67")
    assert budgets.add({"team": "Süd–West 7", "left": amount}).status_code == 201
    row = budgets.get("  SÜD-west   ７ ")
    assert (row["values"], row["held"], row["revision"]) == ({"team": "Süd–West 7", "left": amount}, {}, 1)
    taken = budgets.add({"team": "süd-west 7", "left": 1})
    assert (taken.status_code, "“Team” is “Süd–West 7”" in taken.json()["detail"]) == (409, True)
    assert budgets.add({"team": "Sud-West 7", "left": "1.200,50"}, locale="de-DE").status_code == 201
    assert budgets.balance("Sud-West 7") == (Decimal("1200.50"), 0)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"left": 1}, "“Team” is required"),
        ({"team": "A"}, "“Left” is required"),
        ({"team": "A", "left": "much"}, "It was given as “much”"),
        ({"team": "A", "left": Decimal("0.001")}, "at most 2 decimals"),
        ({"team": "A", "left": 1, "lfet": 2}, "has no column “lfet”"),
        ({"team": "A", "left": 1, "note": "x" * 100_001}, "limit of 100,000 characters"),
        ({"team": "A" * 201, "left": 1}, "at most 200 characters"),
        ({"team": "A\0B", "left": 1}, "one line"),
        ({"team": "\u200b", "left": 1}, "“Team” is required"),
        ({"team": ["A"], "left": 1}, "must be text"),
    ],
)
def test_a_value_that_does_not_fit_is_refused_with_its_cause(budgets, values, cause):
    refused = budgets.add(values)
    assert (refused.status_code, len(budgets.rows())) == (422, 1)
    assert cause in refused.json()["detail"]


def test_every_key_has_an_address(api, cast):
    keys = ["a", "a/history", "a/erase", "INV/2026/7", "/", "..", ".", "a/../b", "50% ?#&", "%2F", "名前"]
    things = TableClient(
        api(cast.author), table_of({"name": "name", "type": "text"}), *({"name": key} for key in keys)
    )
    for row in things.client.get(f"{things.path}rows/").json()["results"]:
        assert "/" not in row["address"]
        assert row["address"].strip(".")
        assert things.get(row["address"])["key"] == row["key"]
        assert things.history(row["address"])[0]["after"] == {"name": row["key"]}
    assert things.get("INV/2026/7")["key"] == "INV/2026/7"


@pytest.mark.parametrize(
    ("type", "key", "spelling", "other"),
    [
        ("number", Decimal("1.250"), "1.25", "1250"),
        ("date", "2026-03-01", "1 March 2026", "never"),
        ("person", "member", "member@example.com", "nobody@example.com"),
    ],
)
def test_a_key_that_is_not_text(api, cast, type, key, spelling, other):
    things = TableClient(api(cast.author), table_of({"name": "id", "type": type}), {"id": key})
    assert (things.get(spelling)["key"], things.get(other)["status"]) == (key, 404)
    assert things.add({"id": spelling}).status_code == 409


def test_a_stale_change_is_refused_even_after_the_row_was_deleted_and_added_again(budgets):
    client, at = budgets.client, budgets.at("Sales")
    assert client.patch(at, {"values": {"left": 90, "note": "Cut"}, "revision": 1}).json()["revision"] == 2
    assert client.patch(at, {"values": {"left": 80}, "revision": 1}).status_code == 409
    assert client.delete(f"{at}?revision=1").status_code == 409
    assert client.call("DELETE", at, {"revision": 1}).status_code == 409
    assert budgets.change("Sales", left=None).status_code == 422
    assert budgets.change("Sales", note=None, left=90).json()["values"] == {"team": "Sales", "left": 90}
    assert client.delete(f"{at}?revision=3").status_code == 204
    assert (client.get(at).status_code, budgets.rows()) == (404, [])
    budgets.add({"team": "sales", "left": 5})
    assert client.patch(at, {"values": {"left": 80}, "revision": 1}).status_code == 409
    assert [(each["kind"], each["by"], each["before"], each["after"]) for each in budgets.history()] == [
        ("added", "author", {}, {"team": "Sales", "left": 100}),
        ("changed", "author", {"left": 100}, {"left": 90, "note": "Cut"}),
        ("changed", "author", {"note": "Cut"}, {}),
        ("deleted", "author", {"team": "Sales", "left": 90}, {}),
        ("added", "author", {}, {"team": "sales", "left": 5}),
    ]
    assert (client.get(budgets.path).json()["rowCount"], verify()["changes of rows"]) == (1, 5)


def test_a_key_can_be_corrected_but_not_to_one_that_is_taken(budgets):
    budgets.add({"team": "Legl", "left": 7})
    assert budgets.change("Legl", team="SALES").status_code == 409
    assert budgets.change("Legl", team="Legal").json()["key"] == "Legal"
    assert budgets.change("Sales", team="SALES").json()["revision"] == 2
    assert budgets.rows() == [{"team": "SALES", "left": 100}, {"team": "Legal", "left": 7}]


def test_several_edits_are_all_or_nothing(budgets):
    def send(*edits):
        return budgets.client.post(f"{budgets.path}edits/", {"edits": list(edits)})

    new, cut = (
        {"values": {"team": "Legal", "left": 5}},
        {"key": "Sales", "revision": 1, "values": {"left": 1}},
    )
    unfit = send(cut, {"values": {"team": "IT", "left": "x"}}).json()
    assert (unfit["status"], unfit["edit"], unfit["faults"][0]["at"]) == (422, 1, "/edits/1/values/left")
    assert send(new, cut, new).status_code == 409
    assert budgets.rows() == [{"team": "Sales", "left": 100}]
    assert [row["revision"] for row in send(new, cut).json()["results"]] == [1, 2]
    assert send({"key": "Legal", "delete": True}, {"key": "Sales", "values": {}}).status_code == 200
    assert budgets.rows() == [{"team": "Sales", "left": 1}]


def test_a_full_table_takes_no_more_rows(budgets, monkeypatch):
    monkeypatch.setattr(storage, "MAX_ROWS", 1)
    assert "more than 1 rows, the limit" in budgets.add({"team": "IT", "left": 1}).json()["detail"]
    assert budgets.change("Sales", left=1).status_code == 200


def test_the_widest_table_holds_a_value_in_every_column(api, cast):
    columns = [{"name": f"n{number}", "type": "number"} for number in range(101)]
    assert "at most 100 columns" in api(cast.author).post("tables/", table_of(*columns)).json()["detail"]
    values = {f"n{number}": number for number in range(100)}
    things = TableClient(api(cast.author), table_of(*columns[:100]), values)
    where = quote('{"n99": 99}')
    assert things.client.get(f"{things.path}rows/?where={where}").json()["results"][0]["values"] == values


def test_erasing_a_row_leaves_none_of_its_values_nor_its_file(api, cast):
    author, admin = api(cast.author), api(cast.admin)
    columns = (
        {"name": "name", "type": "text"},
        {"name": "iban", "type": "text"},
        {"name": "form", "type": "file"},
    )
    file = author.upload("secret.txt", b"tax").json()["id"]
    row = {"name": "Secret Ltd", "iban": "secret-1", "form": file}
    things = TableClient(author, table_of(*columns), row)
    assert (
        things.add(
            row | {"name": "B", "form": api(cast.member).upload("b.txt", b"b").json()["id"]}
        ).status_code
        == 422
    )
    assert api(cast.reviewer).get(f"files/{file}/").status_code == 404
    things.allow(readerGroups=["finance"])
    assert api(cast.reviewer).get(f"files/{file}/").status_code == 200
    things.change("Secret Ltd", iban="secret-2")
    assert admin.post(f"{things.at('Secret Ltd')}erase/", {"reason": "Asked for"}).status_code == 204
    kept = [*Row.objects.values(), *Change.objects.values(), *AuditRecord.objects.values()]
    assert "secret" not in str(kept).lower()
    assert not File.objects.filter(id=file).exists()
    assert author.get(f"{things.at('Secret Ltd')}history/").status_code == 404
    assert (
        admin.get("audit/").json()["results"][0]["summary"]
        == "erased a row of “Things” with its history: Asked for"
    )
    assert verify()["changes of rows"] == 3


def test_verification_notices_what_was_done_behind_its_back(budgets):
    budgets.add({"team": "Legal", "left": 5})
    old = Row.objects.values().get(key="sales")
    budgets.change("Sales", left=50)
    with pytest.raises(IntegrityError), transaction.atomic():
        Change.objects.update(actor="admin")

    def remove_legal():
        connection.cursor().execute("DELETE FROM tables_row WHERE key = 'legal'")
        Table.objects.update(change_count=2)

    for tamper, message in [
        (lambda: Row.objects.filter(key="sales").update(text='{"team":"Sales","left":5000}'), "was changed"),
        (lambda: Row.objects.filter(key="sales").update(c1="1"), "was changed"),
        (lambda: Row.objects.filter(key="sales").update(**old), "are missing"),
        (lambda: Change.objects.update(text="{}", salt=""), "nothing was erased"),
        (remove_legal, "are missing"),
        (lambda: Table.objects.update(key=None), "is missing"),
    ]:
        with transaction.atomic():
            tamper()
            with pytest.raises(AlteredError, match=message):
                verify()
            transaction.set_rollback(True)
    assert verify()["changes of rows"] == 3


def test_another_workspace_can_have_a_table_of_the_same_id(budgets, api, cast):
    assert budgets.client.post("tables/", BUDGETS).status_code == 409
    assert TableClient(api(cast.outsider)).rows() == []
