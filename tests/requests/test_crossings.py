"""Requests together with tables, calculated fields, guests, the register, retention and restores."""

from django.utils.timezone import now

from flowstudio.engine.core.outcomes import Failed
from flowstudio.oversight.retention import apply_retention
from flowstudio.project.backups.after_restore import prevent_repeats
from flowstudio.runs.erasure import erase_run
from tests.support import forms
from tests.support.flows import flow
from tests.support.mail import guest_secret
from tests.support.runs import ask, tool
from tests.support.tables import BUDGETS, TableClient, purchase
from tests.tables.test_in_forms import left

DAY = 86_400_000


def test_a_correction_is_not_limited_by_what_it_holds_itself(orders, runs, cast, api):
    budgets = TableClient(runs.author, BUDGETS, {"team": "Sales", "left": 100})
    amount = {"name": "amount", "type": "number", "currency": "EUR", "max": "{{$.left}}"}
    runs.start(purchase(sendBack=True) | {"input": [left("Sales"), amount]}, {"amount": 10})
    run = runs.start("purchase", {"amount": 80}, by=cast.member)

    check = "flows/purchase/form/check/"
    assert orders.member.post(check, {}).json()["values"] == {"left": 10}
    assert orders.member.post(f"{check}?correcting={run}", {}).json()["values"] == {"left": 90}
    assert runs.author.post(f"{check}?correcting={run}", {}).status_code == 403

    assert orders.member.post(f"runs/{run}/resubmit/", {"input": {"amount": 91}}).status_code == 422
    again = orders.member.post(f"runs/{run}/resubmit/", {"input": {"amount": 70}})
    assert (again.status_code, again.json()["input"]) == (201, {"left": 90, "amount": 70})
    assert (budgets.balance(), orders.is_intact()) == ((100, 80), True)


def test_a_calculated_amount_is_money_wherever_the_request_is_shown(orders, runs, cast):
    lines = [{"item": "Desk", "quantity": 3, "price": 20}]
    run = runs.start(forms.purchase(), {"lines": lines}, by=cast.member)
    version = runs.author.get("flows/purchase/versions/1/").json()
    for in_lines, total, _ in (
        version["form"],
        orders.member.get(f"runs/{run}/request/").json()["values"]["fields"],
        runs.api(cast.auditor).get(f"runs/{run}/report/").json()["version"]["input"],
    ):
        assert (in_lines["items"]["fields"][-1]["currency"], total["currency"]) == ("EUR", "EUR")
    assert version["definition"]["input"] == forms.PURCHASE
    register = runs.author.get("flows/purchase/register/").json()
    currencies = {column["key"]: column["currency"] for column in register["columns"]}
    assert (register["totals"], currencies["total"]) == ({"total": 60}, "EUR")


def test_a_guests_reason_for_a_refusal_reaches_the_requester(orders, runs, cast, mailbox):
    runs.publish(flow("f", ask(assignees={"guest": "$.to"})))
    for answer, shown in (("no", "Because."), ("yes", None)):
        run = runs.start("f", {"to": "sam@supplier.example"}, by=cast.member)
        (link,) = (guest_secret(mail) for mail in mailbox.deliver() if "/guest/" in mail.get_content())
        runs.api(None).post(f"guest/{link}/answer/", {"value": answer, "comment": "Because."})
        entry = orders.member.get(f"runs/{run}/request/").json()["timeline"][1]
        assert (entry["by"], entry["choice"], entry["comment"]) == ("guest", answer, shown)


def test_a_request_stays_whole_through_a_restore_a_retry_and_retention(orders, runs, cast):
    budgets = TableClient(runs.author, BUDGETS, {"team": "Sales", "left": 100})
    definition = purchase(tool("pay", next="keep"), sendBack=True) | {"uniqueBy": ["$.amount"]}
    first = runs.start(definition, {"amount": 30}, by=cast.member)
    orders.member.post(f"runs/{first}/comments/", {"text": "Urgent."})
    orders.send_back()
    second = orders.member.post(f"runs/{first}/resubmit/", {"input": {"amount": 30}}).json()["id"]
    prevent_repeats(now(), [], ask_first=True)
    orders.approve()
    assert (runs.work(), budgets.balance()) == ([], (100, 30))
    (held,) = runs.get(second)["inDoubt"]
    runs.later(2 * DAY)
    third = runs.author.post(f"runs/{second}/retry/", {"decisions": {held["id"]: {"send": True}}}).json()[
        "id"
    ]
    runs.api(cast.admin).patch("retention/", {"days": 1})
    apply_retention()
    page = orders.member.get(f"runs/{third}/request/").json()
    assert (page["values"]["input"], runs.get(first)["erasedAt"]) == ({"amount": 30}, None)
    runs.reply(*runs.work(), {"status": 200})
    assert (runs.get(third)["status"], budgets.balance()) == ("completed", (70, 0))

    for values, comment in (({"amount": 30}, "Urgent."), ({}, None)):  # as it ends, and two days later
        runs.author.get("flows/purchase/register/")
        apply_retention()
        (row,) = runs.author.get("flows/purchase/register/").json()["results"]
        assert (row["number"], row["runId"], row["values"]) == (1, third, values)
        assert orders.member.get(f"runs/{first}/comments/").json()["results"][0]["text"] == comment
        assert orders.member.get(f"runs/{first}/request/").status_code == 200
        assert (budgets.balance(), orders.is_intact()) == ((70, 0), True)
        runs.later(2 * DAY)


def test_a_viewer_opens_no_file_of_a_retrys_state_once_its_origin_is_erased(runs, cast):
    form = ask(options=None, fields=[{"name": "memo", "type": "file"}], assignTo="answer", next="pay")
    run = runs.start(flow("f", form, tool("pay"), input=[]))
    assert runs.author.patch("flows/f/access/", {"viewerGroups": ["finance"]}).status_code == 200
    memo = runs.api(cast.admin).upload("memo.txt", b"Inside").json()["id"]
    assert runs.answer(runs.cards(cast.admin)[0], {"memo": memo}, cast.admin).status_code == 200
    (call,) = runs.work()
    runs.send(call, Failed(call.call.id, "step-failed", "No."))
    retry = runs.author.post(f"runs/{run}/retry/").json()["id"]
    runs.reply(*runs.work(), {"status": 200})
    erase_run(run, actor=None, reason="Kept for 1 day")  # as release 0.1.0's retention did
    viewer = runs.api(cast.reviewer)
    assert runs.get(run)["erasedAt"]
    assert [viewer.get(path).status_code for path in (f"runs/{retry}/", f"files/{memo}/")] == [200, 404]
