from decimal import Decimal as D

import pytest

from flowstudio.language import codec
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import check
from flowstudio.language.failures import StepError
from flowstudio.tools.registry import signatures
from tests.support.flows import flow

A, B, C = {"who": "Zoe", "sum": D("0.1")}, {"who": "émile", "sum": 500}, {"who": "Zoe", "sum": D("0.2")}
BERLIN = {"timeZone": "Europe/Berlin"}


def calc(first, operation, second, **more):
    return "number.calculate", {"first": first, "operation": operation, "second": second, **more}


def shift(date, amount, unit, **more):
    return "date.add", {"date": date, "amount": amount, "unit": unit, **more}


def between(start, end, unit, **more):
    return "date.between", {"from": start, "to": end, "unit": unit, **more}


def tiers(amount, **more):
    rules = [
        {"when": [{"subject": amount, "operator": "at-least", "value": floor}], "result": who}
        for floor, who in ((5000, "board"), (500, "manager"))
    ]
    return "decision.table", {"rules": rules, **more}


def kept(*tests, **more):
    where = [dict(zip(("column", "operator", "value"), test, strict=False)) for test in tests]
    return "list.filter", {"list": [A, B, C], "where": where, **more}


@pytest.mark.parametrize(
    ("call", "result"),
    [
        (calc(D("0.1"), "add", D("0.2")), D("0.3")),
        (calc(9007199254740993, "multiply", 10**20), 9007199254740993 * 10**20),
        (calc(100, "divide", 3, places=2), D("33.33")),
        (calc(100, "divide", 4), 25),
        (calc(19, "percent", D("250.10")), D("47.519")),
        (calc(7, "remainder", 4), 3),
        (("number.round", {"number": D("2.675"), "places": 2}), D("2.68")),
        (("number.round", {"number": D("2.5"), "rounding": "half-even"}), 2),
        (("number.round", {"number": D("-0.001"), "places": 2}), D("0.00")),
        (("text.change", {"text": " a  ß ", "how": "upper"}), " A  SS "),
        (("text.replace", {"text": "a.b.c", "find": "."}), "abc"),
        (("text.part", {"text": "DE891234", "length": 4, "side": "end"}), "1234"),
        (("text.part", {"text": "DE", "length": 0, "side": "end"}), ""),
        (("text.split", {"text": "a\r\n\r\n b"}), ["a", "b"]),
        (("text.join", {"list": ["a", None, D("5.0")]}), "a, 5"),
        (("text.number", {"text": "1.200", "locale": "de-DE"}), 1200),
        (shift("2026-01-31", 1, "months"), "2026-02-28"),
        (shift("2026-12-24", 2, "working-days", holidays=["2026-12-25"]), "2026-12-29"),
        (shift("2026-12-28", -1, "working-days"), "2026-12-25"),
        (shift("2026-03-28T09:00", 1, "days", **BERLIN), "2026-03-29T09:00:00+02:00"),
        (shift("2026-03-28T08:00Z", 24, "hours", **BERLIN), "2026-03-29T10:00:00+02:00"),
        (shift("2026-03-28T02:30", 1, "days", **BERLIN), "2026-03-29T03:30:00+02:00"),
        (between("2026-03-29", "2026-03-30", "hours", **BERLIN), 23),
        (between("2026-12-28", "2026-12-21", "working-days"), -5),
        (between("2026-03-02T09:00-05:00", "2026-03-05", "days"), 3),
        (between("2026-03-02", "2026-03-05T00:30+02:00", "days"), 3),
        (between("2000-12-26", "2026-12-25", "years"), 25),
        (("date.write", {"date": "2026-03-02T23:30Z", "locale": "de-DE", **BERLIN}), "3. März 2026 00:30"),
        (kept(("sum", "at-most", D("0.2")), ("who", "equals", "Zoe")), [A, C]),
        (kept(("sum", "greater-than", 1), ("note", "exists"), match="any"), [B]),
        (("list.sort", {"list": [A, {}, B, C], "column": "who"}), [B, A, C, {}]),
        (("list.sort", {"list": [9, None, 10], "descending": True}), [10, 9, None]),
        (("list.column", {"list": [A, {}, B, C], "column": "who"}), ["Zoe", "émile", "Zoe"]),
        (
            ("list.match", {"list": [A, B, C, {}], "column": "who", "other": [None, "x", " ZOE"]}),
            {
                "pairs": [{"key": "Zoe", "item": A, "other": " ZOE"}],
                "onlyInList": [B, C, {}],
                "onlyInOther": [None, "x"],
            },
        ),
        (
            (
                "list.match",
                {"list": ["500", ""], "other": [{"n": ""}, {"n": D("500.0")}], "otherColumn": "n"},
            ),
            {
                "pairs": [{"key": "500", "item": "500", "other": {"n": D("500.0")}}],
                "onlyInList": [""],
                "onlyInOther": [{"n": ""}],
            },
        ),
        (("list.count", {"list": [A, B]}), 2),
        (("list.sum", {"list": [A, {}, C], "column": "sum"}), D("0.3")),
        (
            ("list.group", {"list": [A, B, C], "column": "who", "sum": "sum"}),
            [
                {"key": "Zoe", "count": 2, "sum": D("0.3"), "items": [A, C]},
                {"key": "émile", "count": 1, "sum": 500, "items": [B]},
            ],
        ),
        (tiers(500), "manager"),
        (tiers(5, otherwise=False), False),
    ],
)
def test_a_pure_tool_gives_the_exact_result(call, result):
    assert codec.dumps(signatures()[call[0]].pure(call[1])) == codec.dumps(result)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (calc(1, "divide", 0), "divided by zero"),
        (calc("1", "add", 1), "“First number” must be a number"),
        (calc(10**300, "multiply", 10**300), "more than 400 digits"),
        (("text.number", {"text": "1,200"}), "could mean two"),
        (shift("tomorrow", 1, "days"), "must be a date"),
        (shift("2026-01-01", 10**30, "days"), "outside the years"),
        (shift("2026-01-01", 1, "days", timeZone="../Mars"), "must be a time zone"),
        (("date.write", {"date": "2026-01-01", "locale": "xx"}), "“Country's formats” must be"),
        (shift("2026-01-01", 1, "days", time_zone="UTC"), "no setting “time_zone”"),
        (kept(("summ", "equals", 1)), "No item of the list has “Summ”"),
        (kept(("sum", "equals", "500")), "Item 1: 0.1 cannot be compared with the text “500”"),
        (("list.match", {"list": [A], "column": "who", "other": [A]}), "paired by a group of values"),
        (("list.match", {"list": ["Zoe"], "other": [A], "otherColumn": "woh"}), "No item of the list has"),
        (("list.sum", {"list": [1, "2"]}), "“2” is text"),
        (("list.sort", {"list": [1, "2"]}), "by a number and text"),
        (tiers(None, otherwise="nobody"), "Rule 1: nothing cannot be compared with 5000"),
        (tiers(5), "None of the rules"),
    ],
)
def test_a_pure_tool_refuses_rather_than_guess(call, words):
    with pytest.raises(StepError, match=words):
        signatures()[call[0]].pure(call[1])


def test_the_checker_knows_the_items_of_a_sorted_list():
    line = {"type": "object", "fields": [{"name": "price", "type": "number"}]}
    sort = {
        "name": "s",
        "kind": "tool",
        "tool": "list.sort",
        "input": {"list": "{{$.lines}}", "column": "price"},
        "assignTo": "x",
    }
    end = {"name": "end", "kind": "done", "output": ["{{$.x.0.price}}", "{{$.x.0.prize}}"]}
    definition = flow(
        "f", sort | {"next": "end"}, end, input=[{"name": "lines", "type": "list", "items": line}]
    )
    faults = check(definition, Catalog(tools=signatures())).faults
    assert [(fault.code, fault.at) for fault in faults] == [("unknown-value", "/steps/1/output/1")]
