"""An entry follows its request through retries, versions, picks and erasure."""

from decimal import Decimal

import pytest

from flowstudio.audit.verification import AlteredError, verify
from flowstudio.engine.core.outcomes import Failed
from flowstudio.oversight.retention import apply_retention
from flowstudio.register import indexing
from flowstudio.register.limits import MAX_CELL_LENGTH
from flowstudio.register.models import Entry
from flowstudio.runs.models import Run
from tests.support.flows import save
from tests.support.runs import ask, tool

DAY = 86_400_000


def money(name, currency, **more):
    return {"name": name, "type": "number", "currency": currency, **more}


def pick(runs, *paths):
    return runs.author.patch("flows/invoice/register/values/", {"picked": list(paths)})


def test_a_retried_request_is_one_row_with_what_was_sent(invoices, runs):
    double = {"name": "more", "kind": "tool", "tool": "data.set", "input": {"n": 1}, "assignTo": "extra"}
    runs.publish(invoices.definition(double | {"next": "pay"}, tool("pay", input={"method": "GET"})))
    [first] = invoices.send({"amount": 5})
    [claim] = runs.work()
    runs.send(claim, Failed(claim.call.id, "step-failed", "Down"))
    assert invoices.read()["results"][0]["status"] == "failed"
    runs.later(DAY)
    second = runs.author.post(f"runs/{first}/retry/").json()["id"]
    page = invoices.read()
    [row] = page["results"]
    assert (row["number"], row["runId"], row["values"], row["endedAt"]) == (1, second, {"amount": 5}, None)
    assert (row["sentAt"][:10], page["totals"]) == ("2027-01-15", {"amount": 5})


def test_a_corrected_request_counts_once_with_its_new_amount(invoices, runs):
    runs.publish(invoices.definition(ask(sendBack=True)))
    [first] = invoices.send({"amount": 500})
    runs.api(runs.cast.reviewer).post(
        f"checkpoints/{runs.cards()[0]['id']}/send-back/", {"comment": "Too much"}
    )
    [row] = invoices.read(status="sent-back")["results"]
    assert (row["status"], row["sentBack"]["by"], row["outcome"]) == ("cancelled", "reviewer", None)
    second = (
        runs.api(runs.cast.member).post(f"runs/{first}/resubmit/", {"input": {"amount": 50}}).json()["id"]
    )
    page = invoices.read()
    assert [(row["number"], row["runId"], row["status"]) for row in page["results"]] == [
        (1, second, "waiting")
    ]
    assert page["totals"] == {"amount": 50}
    verify()


def test_versions_share_a_column_only_where_its_values_can_be_added_up(invoices, runs):
    cost = {"name": "cost", "type": "object", "fields": [money("net", "EUR")]}
    runs.publish(invoices.definition(fields=[money("amount", "EUR"), money("tip", "EUR"), cost]))
    invoices.send({"amount": 1, "tip": 2, "cost": {"net": 3}})
    fields = [money("amount", "USD"), money("tip", "EUR", label="Gratuity"), {"name": "cost", "type": "text"}]
    save(runs.author, invoices.definition(fields=fields), publish=True)
    invoices.send({"amount": 10, "tip": 20, "cost": "high"})
    page = invoices.read()
    assert page["totals"] == {"amount": 10, "tip": 22, "amount (EUR)": 1, "cost (EUR).net": 3}
    assert [row["values"] for row in page["results"]] == [
        {"amount": 10, "tip": 20, "cost": "high"},
        {"amount (EUR)": 1, "tip": 2, "cost (EUR)": {"net": 3}},
    ]
    own = [column for column in page["columns"] if not column["builtIn"]]
    assert [(column["label"], column["currency"], column["former"]) for column in own] == [
        ("Amount", "USD", False),
        ("Gratuity", "EUR", False),
        ("Cost", None, False),
        ("Amount (EUR)", "EUR", True),
        ("Cost › Net", "EUR", True),
    ]


def test_a_calculated_amount_has_its_currency(invoices, runs):
    product = {
        "tool": "number.calculate",
        "input": {"operation": "multiply", "first": "{{$.price}}", "second": 3},
    }
    runs.publish(
        invoices.definition(
            fields=[money("price", "EUR"), {"name": "total", "type": "number", "calculate": product}]
        )
    )
    invoices.send({"price": 2})
    page = invoices.read()
    assert (page["totals"]["total"], page["columns"][-1]["currency"]) == (6, "EUR")


def test_picked_values_reach_earlier_requests_and_follow_later_steps(invoices, runs):
    form = ask(fields=[money("granted", "CHF")], assignTo="review", next="pay", label="Review")
    end = {"name": "end", "kind": "done"}
    runs.publish(invoices.definition(form, tool("pay", assignTo="paid", next="end"), end))
    invoices.send({"amount": 5})
    runs.answer(runs.cards()[0], {"choice": "yes", "granted": 4})
    invoices.send({"amount": 7})
    runs.reply(*runs.work(), {"status": 200, "body": {"reference": "T-1"}})
    assert invoices.read()["totals"] == {"amount": 12}

    offered = runs.author.get("flows/invoice/register/values/").json()["offered"]
    assert {"path": "$.review.granted", "label": "Answer to Review › Granted"} in offered
    assert pick(runs, "$.nothing").status_code == 422
    assert pick(runs, "$.review.granted", "$.paid.body.reference").status_code == 200
    page = invoices.read(sort="$number")
    assert page["results"][0]["values"] == {
        "amount": 5,
        "review": {"granted": 4},
        "paid": {"body": {"reference": "T-1"}},
    }
    assert page["columns"][-2]["currency"] == "CHF"
    runs.answer(runs.cards()[0], {"choice": "yes", "granted": Decimal("6.5")})
    assert invoices.read()["totals"] == {"amount": 12, "review.granted": Decimal("10.5")}
    pick(runs)
    assert invoices.read(sort="$number")["results"][0]["values"] == {"amount": 5}
    assert "T-1" not in str(list(Entry.objects.values()))


def test_erasure_and_retention_leave_the_row_without_its_values(published, runs):
    admin = runs.api(runs.cast.admin)
    ids = published.send(*({"supplier": name, "amount": 5} for name in ("Quince", "Rowan", "Sloe")))
    for run in ids[:2]:
        runs.author.post(f"runs/{run}/cancel/")
    indexing.index_registers()
    assert admin.post(f"runs/{ids[0]}/erase/", {"reason": "Asked"}).status_code == 200
    assert "quince" not in str(list(Entry.objects.values())).lower()
    admin.patch("retention/", {"days": 1})
    runs.later(2 * DAY)
    apply_retention()
    page = published.read()
    assert [(row["number"], row["erased"], row["values"]) for row in page["results"][1:]] == [
        (2, True, {}),
        (1, True, {}),
    ]
    assert (page["count"], page["erased"], page["totals"]) == (3, 2, {"amount": 5})
    assert "rowan" not in str(list(Entry.objects.values())).lower()
    verify()


@pytest.mark.parametrize("meanwhile", ["erasure", "answer", "pick"])
def test_what_happens_while_an_entry_is_being_made_is_not_lost(invoices, runs, monkeypatch, meanwhile):
    runs.publish(invoices.definition())
    [run] = invoices.send({"supplier": "Quince"})
    make = indexing.entry_of

    def make_then_interfere(*arguments):
        monkeypatch.setattr(indexing, "entry_of", make)
        entry = make(*arguments)
        if meanwhile == "pick":
            pick(runs, "$.supplier")
        else:
            runs.answer(runs.cards()[0], "yes")
        if meanwhile == "erasure":
            runs.api(runs.cast.admin).post(f"runs/{run}/erase/", {"reason": "Asked"})
        return entry

    monkeypatch.setattr(indexing, "entry_of", make_then_interfere)
    indexing.index_registers()
    assert ("Quince" in str(list(Entry.objects.values()))) == (meanwhile != "erasure")
    assert invoices.numbers(status="waiting" if meanwhile == "pick" else "completed") == [1]
    assert len(invoices.read()["results"][0]["values"]) == {"erasure": 0, "answer": 1, "pick": 2}[meanwhile]


def test_a_backlog_of_many_batches_is_read_whole(published, monkeypatch):
    monkeypatch.setattr(indexing, "_BATCH", 1)
    published.send(*({"amount": n} for n in range(1, 8)))
    assert published.read()["totals"] == {"amount": 28}
    pick(published.runs, "$.amount")
    assert published.read()["totals"] == {"amount": 28, "amount (latest)": 28}
    assert not Run.objects.filter(register_stale=True).exists()


def test_lists_and_odd_or_long_texts_are_kept(invoices, runs):
    item = {"type": "object", "fields": [{"name": "what", "type": "text"}, money("price", "EUR")]}
    runs.publish(
        invoices.definition(
            fields=[{"name": "lines", "type": "list", "items": item}, {"name": "$sent", "type": "text"}]
        )
    )
    lines = [{"what": "a\0b", "price": 2}]
    invoices.send({"lines": lines, "$sent": "x" * 40_000})
    [row] = invoices.read(filter=[{"column": "lines", "operator": "contains", "value": "price: 2"}])[
        "results"
    ]
    assert row["values"] == {"lines": lines, "$sent (text)": "x" * (MAX_CELL_LENGTH - 1) + "…"}
    assert invoices.call("export/").status_code == 200


def test_verification_notices_a_changed_amount(published):
    [run] = published.send({"amount": 5})
    indexing.index_registers()
    verify()
    Entry.objects.update(numbers=dict.fromkeys(Entry.objects.get().numbers, "1"))
    with pytest.raises(AlteredError, match=f"The register does not agree with the run {run}"):
        verify()
