from decimal import Decimal

import pytest

from tests.support.flows import create, expense, flow, save
from tests.support.runs import ask

END = {
    "name": "end",
    "kind": "done",
    "outcome": "filed",
    "output": {"n": "{{$.n}}"},
    "message": "Got {{$.n}}",
}


def test_a_run_has_the_documented_shape(runs):
    run = runs.get(runs.start(flow("f", END), {"n": 9007199254740993}))
    expected = {
        "flowId": "f",
        "flowVersion": 1,
        "status": "completed",
        "currentStep": None,
        "state": {"n": 9007199254740993},
        "spend": {"steps": 0, "costMinorUnits": 0},
        "outcome": "filed",
        "output": {"n": 9007199254740993},
        "message": "Got 9007199254740993",
        "error": None,
        "waitingFor": [],
        "startedBy": "author",
        "startedAt": "2027-01-15T08:00:00.000Z",
        "finishedAt": "2027-01-15T08:00:00.000Z",
    }
    assert {key: run[key] for key in expected} == expected


def test_the_state_keeps_its_digits_its_order_and_a_nul(runs):
    given = {"z": Decimal("250.10"), "a": "x\0y"}
    run = runs.start(flow("f", ask(), title="{{$.a}}"), given)
    assert '"state":{"z":250.10,"a":"x\\u0000y"}' in runs.author.get(f"runs/{run}/").content.decode()
    assert runs.get(run)["title"] == "x y"


@pytest.mark.parametrize(
    ("given", "words"),
    [({}, "is required"), ({"amount": "lots"}, "must be a number"), ({"amount": "1,200"}, "1200 or 1.2")],
)
def test_input_that_does_not_fit_is_refused_by_name_and_starts_nothing(runs, given, words):
    runs.publish(expense())
    refused = runs.author.post("flows/expense/runs/", {"input": given})
    assert refused.status_code == 422
    assert [fault["at"] for fault in refused.json()["faults"]] == ["/amount"]
    assert "“Amount”" in refused.json()["detail"]
    assert words in refused.json()["detail"]
    assert runs.author.get("runs/").json()["results"] == []


def test_the_senders_locale_settles_an_ambiguous_amount(runs):
    runs.publish(expense())
    body = {"input": {"amount": "1,200"}}
    amounts = [
        runs.author.post("flows/expense/runs/", body | {"locale": locale}).json()["state"]["amount"]
        for locale in ("en-US", "de-DE")
    ]
    assert amounts == [1200, Decimal("1.2")]


def test_a_starter_cannot_supply_an_approval(runs):
    assert runs.get(runs.start(expense(), {"amount": 900, "decision": "Approve"}))["state"] == {"amount": 900}


def test_a_repeated_idempotency_key_gives_the_first_run_to_its_own_sender_only(runs, api, cast):
    runs.publish(expense())

    def start(person, key):
        body, headers = {"input": {"amount": 1}}, {"Idempotency-Key": key}
        return api(person).post("flows/expense/runs/", body, headers=headers).json()["id"]

    first = start(cast.member, "a")
    assert start(cast.member, "a") == first
    assert len({first, start(cast.member, "b"), start(cast.author, "a")}) == 3


def test_one_invoice_is_run_once_until_its_values_are_released(runs):
    first = runs.start(flow("f", ask(), uniqueBy=["$.number", "$.total"]), {"number": "A1", "total": 250})
    again = {"input": {"number": "A1", "total": Decimal("250.00")}}
    refused = runs.author.post("flows/f/runs/", again)
    assert (refused.status_code, refused.json()["runId"]) == (409, first)
    runs.start("f", {"number": "A2", "total": 250})

    assert runs.author.post(f"runs/{first}/release/").status_code == 409
    runs.author.post(f"runs/{first}/cancel/")
    assert runs.author.post("flows/f/runs/", again).status_code == 409
    assert runs.author.post(f"runs/{first}/release/").status_code == 200
    assert runs.author.post("flows/f/runs/", again).status_code == 201


@pytest.mark.parametrize(
    ("again", "status"),
    [
        *[(same, 409) for same in ("pr-1 a", " PR-1  A\n", "PR–1\u00a0A", "ＰＲ-１ A", "PR-1\u200b A")],
        *[(other, 201) for other in ("PR-01 A", "PR1 A", "PR-1 Ä")],
    ],
)
def test_an_invoice_number_that_is_typed_again_is_the_same_number(runs, again, status):
    fields = [{"name": "no", "type": "text", "label": "Request number"}]
    runs.start(flow("f", input=fields, uniqueBy=["$.no"]), {"no": "PR-1 A"})
    reply = runs.author.post("flows/f/runs/", {"input": {"no": again}})
    assert (reply.status_code, "the same “Request number”" in reply.json().get("detail", "")) == (
        status,
        status == 409,
    )


def test_a_title_and_a_question_show_money_as_money(runs):
    fields = [{"name": "amount", "type": "number", "currency": "EUR"}]
    definition = flow("f", ask(question="Pay {{$.amount}}?"), input=fields, title="Claim of {{$.amount}}")
    run = runs.start(definition, {"amount": "1,200.5"})
    assert runs.get(run)["title"] == "Claim of €1,200.50"
    assert runs.cards()[0]["question"] == "Pay €1,200.50?"
    assert [one["id"] for one in runs.author.get("runs/?q=CLAIM").json()["results"]] == [run]


@pytest.mark.parametrize(
    ("tool", "given", "shown"),
    [
        ("number.round", {"number": "{{eur}}", "places": 2}, "€2,500.50"),
        ("number.calculate", {"first": 5, "operation": "add", "second": "{{eur}}"}, "€2,505.504"),
        ("number.calculate", {"first": 25, "operation": "percent", "second": "{{usd}}"}, "$2.00"),
        ("number.calculate", {"first": "{{usd}}", "operation": "multiply", "second": 2}, "16"),
        ("number.calculate", {"first": "{{usd}}", "operation": "min", "second": "{{eur}}"}, "8"),
        ("list.sum", {"list": "{{lines}}", "column": "usd"}, "$3.00"),
        ("list.sum", {"list": "{{lines}}", "column": "count"}, "4"),
        ("list.sum", {"list": ["{{usd}}", "{{usd}}"]}, "$16.00"),
    ],
)
def test_a_calculation_keeps_a_currency_only_where_that_is_sure(runs, tool, given, shown):
    eur, usd = ({"name": name, "type": "number", "currency": name.upper()} for name in ("eur", "usd"))
    eur["places"] = 3
    line = {"type": "object", "fields": [usd, {"name": "count", "type": "number"}]}
    step = {"name": "work", "kind": "tool", "tool": tool, "input": given, "assignTo": "sum", "next": "ask"}
    fields = [eur, usd, {"name": "lines", "type": "list", "items": line}]
    values = {"eur": Decimal("2500.504"), "usd": 8, "lines": [{"usd": 3, "count": 4}]}
    runs.start(flow("f", step, ask(question="{{sum}}"), input=fields), values)
    assert runs.cards()[0]["question"] == shown


def test_a_run_knows_who_started_it(runs, cast):
    end = {"name": "end", "kind": "done", "output": {"by": "{{$run.startedBy}}", "id": "{{$run.id}}"}}
    run = runs.start(flow("f", end), by=cast.member)
    by = {"name": "member", "email": "member@example.com", "manager": "reviewer"}
    assert runs.get(run)["output"] == {"by": by, "id": run}


def test_only_an_author_runs_an_unpublished_version_and_only_a_checked_one(runs, api, cast):
    runs.publish(flow("f"))
    save(runs.author, flow("f", END))
    save(runs.author, flow("f", ask(next="nowhere")))
    assert api(cast.member).post("flows/f/runs/", {"version": 2}).status_code == 403
    assert api(cast.member).post("flows/f/runs/", {"version": 1}).status_code == 201
    assert runs.author.post("flows/f/runs/", {"version": 2}).json()["outcome"] == "filed"
    assert runs.author.post("flows/f/runs/", {"version": 3}).status_code == 422


def test_a_run_keeps_the_versions_that_were_published_when_it_started(runs):
    def child(outcome):
        return flow("child", {"name": "end", "kind": "done", "outcome": outcome})

    create(runs.author, child("old"), publish=True)
    call = {"name": "call", "kind": "subflow", "flowId": "child"}
    early = runs.start(flow("f", ask(next="call"), call))
    save(runs.author, child("new"), publish=True)
    late = runs.start("f")
    save(runs.author, flow("f"), publish=True)
    for card in runs.cards():
        runs.answer(card, "yes")
    assert [runs.get(run)["outcome"] for run in (early, late)] == ["old", "new"]


def test_lists_are_filtered_and_paged_and_leave_out_the_state(runs):
    runs.publish(expense())
    ids = []
    for amount in (1, 900, 2, 3):
        runs.now += 1
        ids.append(runs.start("expense", {"amount": amount}))
    runs.start(flow("other"))
    first = runs.author.get("runs/?flow=expense&status=completed&limit=2").json()
    second = runs.author.get(first["next"]).json()
    assert [run["id"] for run in first["results"] + second["results"]] == [ids[3], ids[2], ids[0]]
    assert second["next"] is None
    assert not {"state", "output"} & first["results"][0].keys()
    (waiting,) = runs.author.get("runs/?status=waiting").json()["results"]
    assert waiting["waitingFor"][0]["people"] == ["admin", "reviewer", "second-reviewer"]
