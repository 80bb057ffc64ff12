"""Rules and `weakens` through the API, where the approval and the change are far apart."""

import pytest

from tests.support.definitions import done, tool
from tests.support.edits import edited
from tests.support.flows import create, save
from tests.support.paying import BANK
from tests.support.proofs import PAYMENT, flow, over, pay, rule
from tests.support.shape_parts import CLAIM, END, asks
from tests.support.shapes import SHAPES

SHAPE = SHAPES["approval and payment both called"]


@pytest.fixture
def admin(api, cast):
    return api(cast.admin)


def publish_all(admin, rules):
    assert admin.post("connections/", BANK | {"rules": rules}).status_code == 201
    for called in SHAPE.flows[1:]:
        create(admin, called)
        admin.patch(f"flows/{called['id']}/access/", {"startLimit": "flows"})
        assert admin.post(f"flows/{called['id']}/publish/", {"version": 1}).status_code == 200
    create(admin, SHAPE.flows[0], publish=True)


def test_an_approval_in_one_called_flow_covers_the_payment_in_another(admin, runs, cast):
    publish_all(admin, [rule()])
    runs.start("claim", CLAIM, by=cast.member)
    [card] = runs.cards()
    assert card["allows"] == ["Approving lets €60,000.00 go to DE02 through bank."]
    assert runs.answer(card, "Approve").status_code == 200
    assert [claim.call.input["json"] for claim in runs.work()] == SHAPE.paid

    save(admin, edited(SHAPE.flows[1], SHAPE.slips["raised"]))
    refused = admin.post("flows/approval/publish/", {"version": 2})
    assert (refused.status_code, refused.json()["faults"][0]["code"]) == (422, "unapproved")


def test_a_called_flow_that_weakens_its_caller_says_so_and_is_recorded(admin):
    publish_all(admin, [])
    before = SHAPE.flows[2]
    after = edited(before, {"send": pay("send", iban="DE99")})
    [sentence] = admin.post("compare/", {"before": before, "after": after}).json()["weakens"]
    assert sentence["text"] == (
        "“Claim” runs this flow, and would change too. "
        "“Send” in “Pay” can now send a value for Iban that is not the one shown to Finance."
    )
    save(admin, after, publish=True)
    latest = admin.get("audit/?action=flow.published&flow=payer").json()["results"][0]
    assert latest["details"]["weakens"] == [sentence["text"]]


def test_a_hold_is_kept_only_after_its_approval(admin, runs, cast):
    columns = [{"name": "team", "type": "text"}, {"name": "left", "type": "number", "currency": "EUR"}]
    rules = [rule(when=over(500), shown=["$.amount"])]
    table = {"id": "budgets", "name": "Budgets", "columns": columns, "key": "team", "rules": rules}
    assert admin.post("tables/", table).status_code == 201
    admin.post("tables/budgets/rows/", {"values": {"team": "sales", "left": 9000}})
    held = {"table": "budgets", "key": "sales", "column": "left", "amount": "{{$.amount}}"}
    keep = tool("keep", {}, "rows.keep")
    sound = flow(tool("hold", held, "rows.hold"), asks("ask", "keep"), keep, END, input=PAYMENT)
    create(admin, sound, publish=True)
    runs.start("claim", {"amount": 600, "iban": "DE02"}, by=cast.member)
    runs.answer(runs.cards()[0], "Approve")
    assert admin.get("tables/budgets/rows/sales/").json()["values"]["left"] == 8400

    again = tool("again", held, "rows.hold", next="ask")
    for edit, is_slip in [
        ({"ask exits": {"otherwise": "keep"}}, True),
        ({"ask": {"reads": ["$.iban"]}}, True),
        ({"ask": {"timeoutMs": 9000, "default": "Approve"}}, True),
        ({"hold": {"next": "again"}, "again": again}, True),
        ({"hold": {"onFailure": {"action": "skip", "next": "no"}}}, False),
        ({"keep": {"next": "kept"}, "kept": done("kept")}, False),
    ]:
        after = edited(sound, edit)
        faults = admin.post("check/", {"definition": after}).json()["faults"]
        assert any(fault["code"] == "unapproved" for fault in faults) == is_slip, edit
        weakens = admin.post("compare/", {"before": sound, "after": after}).json()["weakens"]
        assert bool(weakens) == is_slip, edit
