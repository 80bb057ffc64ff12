from decimal import Decimal
from urllib.parse import quote

import pytest

from tests.support.flows import flow
from tests.support.runs import ask, tool

INVOICE = {
    "invoice": "INV-4711",
    "amount": Decimal("1250.50"),
    "supplier": {"name": "Müller & Söhne"},
    "lines": [{"item": "100% cotton"}],
    "note": "A long description. " * 5,
}


@pytest.fixture
def found(runs):
    payment = flow("pay", ask(question="Pay?"), title="Payment for {{$.team}}")
    ids = {
        runs.start(payment, {"team": "Sales"} | INVOICE): "first",
        runs.start(flow("other", ask()), {"invoice": "INV-4712", "supplier": "Acme"}): "second",
    }

    def search(text):
        text = text.format(**{name: run.upper() for run, name in ids.items()})
        return [ids[run["id"]] for run in runs.author.get(f"runs/?q={quote(text)}").json()["results"]]

    return search


def test_a_run_is_found_by_its_id_or_by_words_of_its_title_and_input(found):
    for text in (" {first} ", "4711", "MÜLLER sales", "1250.5", "0% cotton payment"):
        assert found(text) == ["first"], text
    assert sorted(found("inv-471")) == sorted(found(" ")) == ["first", "second"]
    for text in ("acme 4711", "description", "supplier", "1_0", "a " * 249 + "zz"):
        assert found(text) == [], text


def test_a_run_is_found_by_its_amount_however_that_is_written(found):
    for text in ("Müller 1250.50", "Muller 1.250,50 €", "1,250"):
        assert found(text) == ["first"], text
    assert found("250.00") == found("1250,55") == []


def test_a_run_is_found_by_its_ending_until_it_is_erased(runs, api, cast):
    end = {
        "name": "end",
        "kind": "done",
        "message": "Paid, reference {{$.paid.body.id}}",
        "output": "{{$.paid.body.sum}}",
    }
    run = runs.start(flow("f", tool("pay", assignTo="paid", next="end"), end), {"to": "Acme"})
    runs.reply(*runs.work(), {"body": {"id": "PAY-25", "sum": Decimal("121.19"), "note": "unsaid"}})

    def counts():
        texts = ("pay-25", "acme 121,19", "unsaid")
        return [len(runs.author.get(f"runs/?q={quote(text)}").json()["results"]) for text in texts]

    assert counts() == [1, 1, 0]
    api(cast.admin).post(f"runs/{run}/erase/", {"reason": "Asked for"})
    assert counts() == [0, 0, 0]


def test_a_reviewer_cannot_search_what_the_card_does_not_show(found, runs, api, cast):
    def cards(text):
        return len(api(cast.reviewer).get(f"checkpoints/?q={text}").json()["results"])

    assert (cards("sales"), cards("4711")) == (1, 0)


@pytest.mark.parametrize("path", ["runs/", "checkpoints/"])
def test_the_longest_search_works_and_a_longer_one_is_refused(found, api, cast, path):
    assert api(cast.admin).get(f"{path}?q={'%01' * 500}").status_code == 200
    assert api(cast.admin).get(f"{path}?q={'x' * 501}").status_code == 422
