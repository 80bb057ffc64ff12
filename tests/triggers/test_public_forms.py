from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from flowstudio.triggers import public_forms
from tests.support.forms import PURCHASE
from tests.support.runs import ask

ANN = {"input": {"name": "Ann"}}


def test_a_visitor_is_shown_the_fields_and_then_only_the_message(triggers):
    triggers.order(uniqueBy=["$.name"])
    assert triggers.author.get("flows/order/triggers/").json()["results"] == []
    form = triggers.add("form")
    shown = triggers.stranger.get(form["url"].replace("/forms/", "/api/v1/forms/")).json()
    assert [field["name"] for field in shown["input"]] == ["name", "amount", "tags", "receipt"]
    assert triggers.send(form, {}).json()["faults"][0]["at"] == "/name"
    assert triggers.get(form)["lastRefusal"] is None
    for _ in range(2):
        assert triggers.send(form, ANN, Idempotency_Key="1").json() == {"message": "Thanks, Ann."}
    again = triggers.send(form, ANN)
    assert (again.status_code, "runId" in again.json()) == (409, False)
    assert [run["startedBy"] for run in triggers.started()] == ["Public form (set up by author)"]
    assert triggers.ask_for("form").status_code == 409
    assert triggers.stranger.post(form["url"].replace("/forms/", "/api/v1/hooks/"), {}).status_code == 404


def test_a_flow_without_fields_takes_nothing_from_a_visitor(triggers):
    triggers.free()
    triggers.send(triggers.add("form"), {"input": {"approved": True}})
    assert triggers.runs.get(triggers.started()[0]["id"])["state"] == {}


def test_files_come_with_the_form_within_the_limit_and_never_by_id(triggers):
    triggers.order()
    form = triggers.add("form")

    def send(content):
        parts = {
            "answers": '{"input": {"name": "Ann", "receipt": "f"}}',
            "f": SimpleUploadedFile("r.txt", content),
        }
        return triggers.send(form, encode_multipart(BOUNDARY, parts), MULTIPART_CONTENT).status_code

    assert (send(b"paid"), send(b"x" * 22 * 2**20)) == (201, 413)
    file = triggers.runs.get(triggers.started()[0]["id"])["state"]["receipt"]
    assert triggers.author.get(f"files/{file}/content/").getvalue() == b"paid"
    assert triggers.send(form, {"input": {"name": "Ann", "receipt": file}}).status_code == 422


def test_one_address_and_the_whole_link_are_rate_limited(triggers, monkeypatch):
    monkeypatch.setattr(public_forms, "MAX_PER_HOUR", 22)
    triggers.free()
    form = triggers.add("form")
    assert [triggers.send(form).status_code for _ in range(21)] == [201] * 20 + [429]
    assert triggers.send(form)["Retry-After"] == "61"
    triggers.stranger.django.defaults["REMOTE_ADDR"] = "192.0.2.1"
    assert [triggers.send(form).status_code for _ in range(3)] == [201, 201, 429]
    triggers.runs.now += 3_600_000
    assert triggers.send(form).status_code == 201


def test_a_visitor_is_not_told_why_the_form_is_closed_but_the_author_is(triggers):
    triggers.free()
    form = triggers.add("form")
    triggers.author.patch("flows/order/", {"archived": True})
    assert triggers.send(form).json()["detail"] == "This form is not taking answers at the moment."
    assert "archived" in triggers.get(form)["lastRefusal"]["reason"]


def test_someone_who_sends_it_while_logged_in_cannot_approve_it(triggers, cast):
    triggers.free(ask(excludeStarter=True))
    triggers.stranger.django.force_login(cast.reviewer)
    triggers.send(triggers.add("form"))
    assert [len(triggers.runs.cards(one)) for one in (cast.reviewer, cast.second_reviewer)] == [0, 1]


def test_a_visitor_is_told_the_total_while_typing_without_using_up_the_sendings(triggers):
    triggers.order({"name": "end", "kind": "done"}, input=PURCHASE)
    form = triggers.add("form")
    typed = {"input": {"lines": [{"item": "Pen", "quantity": "4", "price": "2"}], "total": 1}}
    checking = {"url": form["url"] + "check/"}
    for _ in range(public_forms.MAX_PER_MINUTE_PER_ADDRESS + 1):
        assert triggers.send(checking, typed).json()["values"]["total"] == 8
    assert triggers.send(checking, {"input": {"x": "x" * public_forms.MAX_TYPED_BYTES}}).status_code == 413
    assert triggers.send(form, typed).status_code == 201
    assert triggers.state(triggers.send(triggers.add("webhook"), typed["input"]))["total"] == 8
    assert [triggers.runs.get(run["id"])["state"]["total"] for run in triggers.started()] == [8, 8]
