"""Rows, totals, filters, sorting, groups, views and export."""

import csv
import operator
import random
from decimal import Decimal
from io import BytesIO

import openpyxl
import pytest

FIVE = [
    {"supplier": "Åcme", "amount": Decimal("0.1"), "due": "2027-01-31", "urgent": True},
    {"supplier": "åCME", "amount": Decimal("0.2"), "due": "2027-02-01"},
    {"supplier": "=cmd|100%", "amount": 1000, "due": "2027-01-31T23:30:00Z", "urgent": False},
    {},
    {"supplier": "Zeta", "amount": 9},
]


def where(column, how, value=None):
    return {"column": column, "operator": how, "value": value}


def test_a_page_has_its_rows_and_the_totals_of_all_that_match(published, runs):
    assert published.read()["totals"] == {"amount": 0}
    ids = published.send(*FIVE)
    runs.answer(next(card for card in runs.cards() if card["runId"] == ids[0]), "yes")
    page = published.read(limit=2)
    assert (page["count"], page["totals"]) == (5, {"amount": Decimal("1009.3")})
    row = page["results"][0]
    assert (row["number"], row["runId"], row["status"], row["values"]) == (5, ids[4], "waiting", FIVE[4])
    assert (row["requester"], row["sentAt"]) == ("member", "2027-01-15T08:00:00.000Z")
    assert "reviewer" in row["waitingFor"][0]["people"]
    assert published.numbers(limit=2) == [5, 4, 3, 2, 1]
    done = published.read(status="completed")
    assert ([row["values"] for row in done["results"]], done["totals"]) == (
        [FIVE[0]],
        {"amount": Decimal("0.1")},
    )


def test_totals_keep_every_digit(published):
    published.send(*[{"amount": Decimal(f"{10**30}.000000001")}] * 3)
    published.send(
        {"amount": Decimal("99999999.9999")}, {"amount": Decimal("1.0051")}, {"amount": Decimal("0.00001")}
    )
    assert published.read()["totals"] == {"amount": Decimal(f"{3 * 10**30 + 100_000_001}.005010003")}


def test_filters(published, runs):
    runs.api(runs.cast.admin).patch("workspace/", {"timezone": "UTC"})
    published.send(*FIVE)
    for wanted, numbers in [
        (where("supplier", "equals", "ÅCME"), [2, 1]),
        (where("supplier", "not-equals", "åcme"), [5, 4, 3]),
        (where("supplier", "contains", "%"), [3]),
        (where("supplier", "absent"), [4]),
        (where("amount", "greater-than", 9), [3]),
        (where("amount", "equals", Decimal("0.20")), [2]),
        (where("due", "at-most", "2027-01-31"), [3, 1]),
        (where("urgent", "equals", False), [3]),
        (where("$number", "less-than", 3), [2, 1]),
        (where("$requester", "contains", "MEM"), [5, 4, 3, 2, 1]),
        (where("$sent", "greater-than", "2027-01-15"), []),
        (where("$ended", "exists"), []),
    ]:
        assert (wanted, published.numbers(filter=[wanted])) == (wanted, numbers)
    assert published.numbers(q="acme") == [2, 1]
    assert published.numbers(q="#3") == [3]
    runs.api(runs.cast.admin).patch("people/member/", {"fullName": "Mia Holt"})
    assert published.numbers(q="holt") == [5, 4, 3, 2, 1]
    runs.api(runs.cast.admin).patch("workspace/", {"timezone": "Europe/Berlin"})
    assert published.numbers(filter=[where("due", "at-most", "2027-01-31")]) == [1]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"sort": "-cost"}, "no column “cost”"),
        ({"filter": "amount>3"}, "must be a list in JSON"),
        ({"filter": [where("amount", "equals", "a lot")]}, "“Amount” needs a number"),
        ({"filter": [where("due", "equals", "soon")]}, "“Due” needs a day"),
        ({"filter": [where("amount", "contains", 1)]}, "cannot be filtered with “contains”"),
        ({"filter": [where("supplier", "equals")]}, "needs a value"),
    ],
)
def test_a_bad_query_names_its_fault(published, query, message):
    refusal = published.call(**query)
    assert refusal.status_code == 422
    assert message in refusal.json()["detail"]


def test_paging_in_any_order_gives_each_request_once_with_empty_cells_last(published):
    dice = random.Random(17)
    choices = {"amount": [2, 10, Decimal("9.5"), Decimal("0.1"), None], "supplier": ["a", "B", "c", None]}
    inputs = [{name: dice.choice(values) for name, values in choices.items()} for _ in range(14)]
    published.send(*inputs)
    for name, key in {"amount": operator.pos, "supplier": str.lower}.items():
        filled = sorted((key(given[name]), n) for n, given in enumerate(inputs, 1) if given[name])
        empty = [n for n, given in enumerate(inputs, 1) if not given[name]]
        assert published.numbers(sort=name, limit=3) == [n for _, n in filled] + empty
        assert published.numbers(sort=f"-{name}", limit=3) == [n for _, n in filled[::-1]] + empty[::-1]
    assert published.numbers(sort="$sent", limit=5) == list(range(1, 15))


def test_groups(published):
    published.send(*FIVE)

    def groups(**query):
        found = published.read("groups/", **query)["results"]
        return [(group["value"], group["count"], group["totals"]["amount"]) for group in found]

    assert groups(groupBy="supplier") == [
        ("åCME", 2, Decimal("0.3")),
        ("Zeta", 1, 9),
        (None, 1, 0),
        ("=cmd|100%", 1, 1000),
    ]
    assert groups(groupBy="due") == [
        ("2027-02", 1, Decimal("0.2")),
        ("2027-01", 2, Decimal("1000.1")),
        (None, 2, 9),
    ]
    assert groups(groupBy="urgent", filter=[where("urgent", "exists")]) == [
        (False, 1, 1000),
        (True, 1, Decimal("0.1")),
    ]
    assert groups(groupBy="$status") == [("waiting", 5, Decimal("1009.3"))]


def test_an_export_has_what_matches_with_text_as_text(published, runs):
    ids = published.send(*FIVE)
    query = {"filter": [where("amount", "at-least", 9)], "sort": "-amount", "hide": ["$ended", "$outcome"]}
    text = b"".join(published.call("export/", format="csv", **query)).decode("utf-8-sig")
    top, first, second = csv.reader(text.splitlines())
    assert dict(zip(top, first, strict=True)) | {"Link": first[-1][-37:]} == {
        "Number": "3",
        "Requester": "member",
        "Sent": "2027-01-15 08:00:00",
        "Status": "Waiting",
        "Supplier": "'=cmd|100%",
        "Amount (EUR)": "1000",
        "Due": "2027-01-31 23:30:00",
        "Urgent": "No",
        "Title": "Invoice",
        "Waits for": "admin, reviewer, second-reviewer",
        "Link": f"{ids[2]}/",
    }
    assert second[0] == "5"
    sheet = openpyxl.load_workbook(BytesIO(b"".join(published.call("export/", **query)))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][4:6]] == [("=cmd|100%", "s"), (1000, "n")]
    assert sheet["G2"].is_date
    records = runs.api(runs.cast.auditor).get("audit/?action=flow.register-exported").json()["results"]
    assert [record["details"] for record in records] == [
        {"format": f, "requests": 2} for f in ("xlsx", "csv")
    ]


def test_views_are_personal_unless_shared(published, runs):
    auditor, path = runs.api(runs.cast.auditor), "flows/invoice/register/views/"
    runs.author.post(path, {"name": "Mine", "query": {"sort": "amount"}})
    runs.author.post(path, {"name": "Open", "query": {}, "shared": True})
    shared = runs.author.post(path, {"name": "Open", "query": {"status": "waiting"}, "shared": True}).json()
    assert auditor.get(path).json()["results"] == [shared]
    assert [view["name"] for view in runs.author.get(path).json()["results"]] == ["Mine", "Open"]
    assert runs.author.post(path, {"name": "Bad", "query": {"sort": "cost"}}).status_code == 422
    assert auditor.delete(f"{path}{shared['id']}/").status_code == 403
    assert runs.author.delete(f"{path}{shared['id']}/").status_code == 204
    assert auditor.get(path).json()["results"] == []
