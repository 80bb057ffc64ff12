"""Filters, orders and pages, compared with a plain reading of all the rows."""

import operator
import random
from decimal import Decimal
from urllib.parse import urlencode

import pytest

from flowstudio.language import codec
from flowstudio.language.fields import ItemField
from flowstudio.tables import search
from flowstudio.tables.sort_keys import sort_key
from tests.support.tables import TableClient

ORDERS = {
    "id": "orders",
    "name": "Orders",
    "key": "id",
    "columns": [
        {"name": "id", "type": "number"},
        {"name": "amount", "type": "number", "required": False},
        {"name": "due", "type": "date", "required": False},
        {"name": "team", "type": "text", "required": False},
        {"name": "paid", "type": "boolean", "required": False},
        {"name": "tags", "type": "list", "items": {"type": "text"}, "required": False},
    ],
}
COMPARISONS = {
    "equals": operator.eq,
    "greater-than": operator.gt,
    "at-least": operator.ge,
    "less-than": operator.lt,
    "at-most": operator.le,
}


def found(orders, where=None, **query):
    url, ids = f"{orders.path}rows/?{urlencode(query | {'where': codec.dumps(where or [])})}", []
    while url:
        page = orders.client.get(url)
        assert page.status_code == 200, page.content
        ids += [row["key"] for row in page.json()["results"]]
        url = page.json()["next"]
    return ids


def filled(api, cast, rows):
    orders = TableClient(api(cast.author), ORDERS)
    edits = [{"values": {"id": number} | values} for number, values in enumerate(rows)]
    assert orders.client.post(f"{orders.path}edits/", {"edits": edits}).status_code == 200
    return orders


def condition(column, operator, value=None):
    return {"column": column, "operator": operator, "value": value}


def test_sort_keys_put_numbers_in_their_order():
    chance, number = random.Random(1), ItemField(type="number")
    numbers = [Decimal(f"{chance.randint(-120, 120)}e{chance.randint(-3, 3)}") for _ in range(2000)]
    numbers += [0, 10**399, -(10**399), Decimal("1e-399"), Decimal("-0.0"), 10**40 + 1, 10**40]
    assert sorted(numbers, key=lambda each: sort_key(number, each)) == sorted(numbers)
    assert len({sort_key(number, each) for each in numbers}) == len(set(numbers))


@pytest.mark.parametrize(("few", "sample"), [(0, 1), (1, 10_000), (8, 1), (10_000, 1)])
def test_any_query_gives_what_reading_every_row_would(api, cast, monkeypatch, few, sample):
    monkeypatch.setattr(search, "_SAMPLE", sample)
    monkeypatch.setattr(search, "_FEW", few)
    chance = random.Random(few)
    choices = {
        "amount": [-10, Decimal("-9.5"), 0, Decimal("0.5"), 9, 10, 100],
        "due": ["2025-12-31", "2026-01-01", "2026-01-02", "2026-10-01"],
        "team": ["a", "ab", "b"],
    }
    rows = [
        {name: chance.choice(values) for name, values in choices.items() if chance.random() < 0.8}
        for _ in range(40)
    ]
    orders = filled(api, cast, rows)

    def meets(row, column, operator, value):
        if operator in ("exists", "absent"):
            return (column in row) == (operator == "exists")
        if operator == "not-equals":
            return row.get(column) != value
        return column in row and (
            value in row[column] if operator == "contains" else COMPARISONS[operator](row[column], value)
        )

    for _ in range(25):
        where = []
        for column in chance.choices(list(choices), k=chance.randint(0, 2)):
            verbs = ["equals", "contains"] if column == "team" else list(COMPARISONS)
            verb = chance.choice([*verbs, "not-equals", "exists", "absent"])
            where.append(condition(column, verb, chance.choice(choices[column])))
        sort, descending = chance.choice(["", *choices]), chance.random() < 0.5
        ids = [number for number, row in enumerate(rows) if all(meets(row, **each) for each in where)]
        with_value = sorted(
            (n for n in ids if sort in rows[n]), key=lambda n: (rows[n][sort], n), reverse=descending
        )
        expected = with_value + sorted((n for n in ids if sort not in rows[n]), reverse=descending)
        assert found(orders, where, sort="-" * descending + sort, limit=9) == expected, (
            where,
            sort,
            descending,
        )


def test_text_is_found_as_people_search_for_it(api, cast):
    long = "x" * 5000
    teams = ["Müller GmbH", "Muller", "Zeta", "50%_off", f"{long} needle", f"{long} hay", "Ärzte\0"]
    orders = filled(
        api, cast, [{"team": team} for team in teams] + [{"tags": ["Red", "green"], "paid": False}]
    )
    assert found(orders, {"team": "MULLER"}) == [1]
    assert found(orders, [condition("team", "contains", "MÜLLER")]) == [0, 1]
    assert found(orders, [condition("team", "contains", "%")]) == [3]
    assert (
        found(orders, [condition("team", "contains", "needle")]) == found(orders, {"team": teams[4]}) == [4]
    )
    assert (found(orders, q="gmbh muller"), found(orders, q="2"), found(orders, q="gree")) == ([0], [2], [7])
    assert [found(orders, [condition("tags", "contains", tag)]) for tag in ("red", "re")] == [[7], []]
    assert (found(orders, {"paid": False}), found(orders, {"paid": True})) == ([7], [])
    assert found(orders, sort="team")[:4] == [3, 6, 1, 0]


def test_a_search_that_no_column_can_match_or_that_has_many_words(api, cast):
    numbers = TableClient(api(cast.author), ORDERS | {"columns": ORDERS["columns"][:2]}, {"id": 1})
    assert (found(numbers, {"id": 1}, q="word"), found(numbers, {"id": 1}, q="1")) == ([], [1])
    assert found(numbers, q=" ".join("0" * zeros + "1" for zeros in range(25))) == [1]
    assert found(numbers, q=" ".join(map(str, range(150)))) == []


def test_days_are_the_workspaces_and_moments_are_moments(api, cast):
    api(cast.admin).patch("workspace/", {"timezone": "Europe/Berlin"})
    dues = ["2026-01-01", "2025-12-31T23:30:00Z", "2025-12-31T22:30:00Z", "2025-12-31T23:30:00", "0001-01-01"]
    orders = filled(api, cast, [{"due": due} for due in dues])
    assert found(orders, [condition("due", "at-least", "2026-01-01")]) == [0, 1]
    assert found(orders, {"due": "2025-12-31T23:30:00+01:00"}) == [2, 3]
    assert found(orders, [condition("due", "at-most", "0001-01-01")]) == [4]


def test_a_query_that_does_not_fit_says_why(api, cast):
    orders = TableClient(api(cast.author), ORDERS)
    for query, cause in [
        ({"sort": "price"}, "no column “price”"),
        ({"where": "{"}, "JSON"),
        ({"where": '[{"column": "id", "operator": "near"}]'}, "operator"),
        ({"where": '{"amount": "much"}'}, "“amount”"),
        ({"where": '{"team": null}'}, "nothing to compare"),
        ({"where": '{"tags": "a"}'}, "cannot be compared"),
        ({"cursor": "made-up"}, "cursor"),
    ]:
        refused = orders.client.get(f"{orders.path}rows/?{urlencode(query)}")
        assert refused.status_code in (400, 422)
        assert cause in refused.json()["detail"], query
