"""Rules on the real runner: who sets them, what they stop, and what is recorded."""

import pytest

from flowstudio.engine.core.outcomes import Failed
from flowstudio.engine.core.storage import load_head
from flowstudio.language import codec
from flowstudio.runs import parts
from flowstudio.runs.models import Run, RunPart
from tests.support.crew import asks, says, uses
from tests.support.definitions import branch, done, tool, where
from tests.support.paying import BANK, LARGE, RULE, approval, careful, pay, paying

WAIT = {"name": "pause", "kind": "wait", "forMs": 1000}


@pytest.fixture
def admin(api, cast):
    client = api(cast.admin)
    assert client.post("connections/", BANK).status_code == 201
    return client


def set_rules(admin, *rules, path="connections/bank/"):
    saved = admin.patch(path, {"rules": list(rules)})
    assert saved.status_code == 200, saved.content
    return saved.json()


def approve(runs, person=None):
    answered = runs.answer(runs.cards(person)[0], "Approve", person)
    assert answered.status_code == 200, answered.content
    return runs.work()


def error_of(runs, run):
    return (runs.get(run)["error"] or {}).get("kind")


def test_only_an_admin_sets_rules_and_each_change_is_recorded(admin, api, cast):
    assert api(cast.author).patch("connections/bank/", {"rules": []}).status_code == 403
    assert admin.patch("connections/bank/", {"rules": [RULE | {"count": 0}]}).status_code == 422
    saved = set_rules(admin, RULE, {"name": "Typo", "approvers": {"groups": ["finanse"]}})
    assert saved["rules"][0] == RULE
    assert saved["warnings"] == ["The rule “Typo” names the group “finanse”, but there is none of that name."]
    set_rules(admin, RULE | {"count": 2})
    assert admin.patch("connections/bank/", {"limits": {"flows": []}}).json()["rules"] == [
        RULE | {"count": 2}
    ]
    records = admin.get("audit/?action=connection.rules-changed").json()["results"]
    assert [record["summary"].partition(": ")[2] for record in records] == [
        "changed “Finance over 500”, removed “Typo”",
        "added “Finance over 500”, added “Typo”",
    ]
    model = {"name": "ai", "kind": "openai-compatible", "settings": {"baseUrl": "https://ai.example"}}
    assert admin.post("connections/", model | {"rules": [RULE]}).status_code == 422


def test_a_flow_from_before_the_rule_starts_and_is_stopped_at_its_call(admin, runs):
    runs.publish(paying(pay(onFailure={"action": "skip"})))
    set_rules(admin, RULE)
    run = runs.start("claim", LARGE)
    assert runs.work() == []
    assert (error_of(runs, run), runs.get(run)["needsAttention"]) == ("unapproved", True)
    [reported] = admin.get(f"runs/{run}/report/").json()["calls"]
    assert (reported["outcome"], reported["inDoubt"]) == ("not-sent", False)
    [listed] = admin.get("rules/").json()["calls"]
    assert (listed["approved"], listed["reason"]) == (False, runs.get(run)["error"]["message"])

    retried = runs.author.post(f"runs/{run}/retry/", {}).json()["id"]
    assert (runs.work(), error_of(runs, retried)) == ([], "unapproved")
    set_rules(admin)
    runs.author.post(f"runs/{retried}/retry/", {})
    assert len(runs.work()) == 1


def test_an_approved_call_is_reported_and_survives_a_retry_until_it_is_erased(admin, runs, cast):
    runs.publish(careful())
    set_rules(admin, RULE)
    run = runs.start("claim", LARGE, by=cast.member)
    assert runs.cards()[0]["allows"] == ["Approving lets €5,000.00 go to DE02 through bank."]
    [claim] = approve(runs)
    runs.send(claim, Failed(claim.call.id, "step-failed", "Closed."))
    retried = runs.author.post(f"runs/{run}/retry/", {}).json()["id"]
    [claim] = runs.work()
    runs.reply(claim, {})
    assert runs.events(retried, "call-approved")
    for reported in admin.get(f"runs/{retried}/report/").json()["calls"]:
        [kept] = reported["rules"]
        assert (kept["rule"], kept["approvals"][0]["by"]) == ("Finance over 500", "reviewer")

    report = admin.get("rules/").json()
    assert [(flow["id"], flow["problems"]) for flow in report["targets"][0]["flows"]] == [("claim", [])]
    assert [listed["rules"][0]["values"]["$.json.amount"] for listed in report["calls"]] == [5000, 5000]
    assert admin.get("rules/?until=2001-01-01").json()["calls"] == []
    assert admin.post(f"runs/{retried}/erase/", {"reason": "Asked"}).status_code == 200
    assert b"DE02" not in admin.get("rules/").content
    assert not RunPart.objects.filter(text__contains="DE02").exists()
    assert admin.post("audit/verify/").json()["intact"]


def test_a_resubmission_starts_without_approvals(admin, runs, cast):
    first = approval(skipIf={"path": "$.iban", "operator": "equals", "value": "DE03"})
    runs.publish(paying(first, approval("boss", sendBack=True, approves=[]), pay(iban="DE02")))
    set_rules(admin, RULE)
    run = runs.start("claim", LARGE, by=cast.member)
    approve(runs)
    again = (
        runs.api(cast.member).post(f"runs/{run}/resubmit/", {"input": LARGE | {"iban": "DE03"}}).json()["id"]
    )
    set_rules(admin, RULE | {"name": "Renamed"})
    assert (approve(runs), error_of(runs, again)) == ([], "unapproved")


def as_in_the_first_release(run):
    """It kept no approvals."""
    RunPart.objects.filter(run=run, key__startswith="approval").delete()
    head = load_head(Run.objects.get(id=run).head)
    head.has_approvals = False
    Run.objects.filter(id=run).update(head=codec.dumps(head))
    parts._remembered.clear()


@pytest.mark.parametrize("when", ["before the answer", "after the answer", "after an upgrade"])
@pytest.mark.parametrize(("then", "now"), [(["finance"], []), ([], ["finance"])])
def test_people_count_as_they_stood_when_they_answered(admin, runs, when, then, now):
    runs.publish(
        paying(approval(assignees=None, question="Pay {{$.amount}}?", reads=["$.iban"]), WAIT, pay())
    )
    if when == "before the answer":
        set_rules(admin, RULE)
    admin.patch("people/reviewer/", {"groups": then})
    run = runs.start("claim", LARGE)
    approve(runs)
    admin.patch("people/reviewer/", {"groups": now})
    if when == "after an upgrade":
        as_in_the_first_release(run)
    set_rules(admin, RULE)
    assert (len(runs.later(1000)), error_of(runs, run)) == ((1, None) if then else (0, "unapproved"))


@pytest.mark.parametrize("is_early", [True, False])
def test_the_manager_is_the_one_of_the_moment_of_answering(admin, runs, cast, is_early):
    rule = {"name": "Boss", "approvers": {"manager": True}}
    runs.publish(paying(approval(), WAIT, pay()))
    set_rules(admin, *[rule] * is_early)
    for person in (cast.reviewer, cast.second_reviewer):
        runs.start("claim", LARGE | {"iban": person.name}, by=cast.member)
        approve(runs, person)
    admin.patch("people/member/", {"manager": "second-reviewer"})
    set_rules(admin, rule)
    assert [claim.call.input["json"]["iban"] for claim in runs.later(1000)] == ["reviewer"]


def test_a_call_from_before_the_rule_has_spent_the_approval_before_it_and_no_later_one(admin, runs):
    twice = runs.start(paying(approval(), pay(), WAIT, pay("again")), LARGE)
    runs.reply(*approve(runs), {})
    runs.start(paying(pay(), approval(), WAIT, pay("again"), id="late"), LARGE)
    runs.reply(*runs.work(), {})
    approve(runs)
    set_rules(admin, RULE)
    assert [claim.caller.flow.definition.id for claim in runs.later(1000)] == ["late"]
    assert "used for another call" in runs.get(twice)["error"]["message"]


def test_a_vote_from_before_the_rule_counts_with_one_from_after(admin, runs, cast):
    runs.start(paying(approval(quorum=2), pay()), LARGE)
    approve(runs)
    set_rules(admin, RULE | {"count": 2})
    assert len(approve(runs, cast.second_reviewer)) == 1


def test_a_stand_in_counts_for_the_absent_person(admin, runs, api, cast):
    runs.publish(careful())
    set_rules(admin, RULE)
    assert api(cast.reviewer).post("away/", {"until": "2027-02-01", "standIn": "admin"}).status_code == 200
    run = runs.start("claim", LARGE)
    assert len(approve(runs, cast.admin)) == 1
    [used] = runs.events(run, "call-approved")[0]["rules"][0]["approvals"]
    assert (used["by"], used["onBehalfOf"]) == ("admin", "reviewer")


@pytest.mark.parametrize("looks_up", [False, True])
def test_a_card_that_a_rule_relies_on_goes_only_to_people_who_count(admin, runs, api, cast, looks_up):
    first = approval("boss", assignees={"users": ["admin", "reviewer"]}, reads=[])
    look = tool("look", {"url": "https://rates.example"}, "http.request", assignTo="rate")
    is_open = branch("open", where("$.rate.status", "equals", 200, next="pay"), otherwise="end")
    runs.publish(paying(first, approval(), *[look, is_open] * looks_up, pay(), done()))
    set_rules(admin, RULE)

    def hand(client, **to):
        return client.post(f"checkpoints/{runs.cards(cast.reviewer)[0]['id']}/reassign/", to)

    runs.start("claim", LARGE, by=cast.member)
    assert hand(admin, people=["admin"]).status_code == 204
    approve(runs, cast.admin)
    refused = hand(api(cast.reviewer), people=["admin"])
    assert (refused.status_code, "“Finance over 500”" in refused.json()["detail"]) == (422, True)
    admin.patch("people/admin/", {"groups": ["board"]})
    assert hand(admin, people=["reviewer"], groups=["board"]).status_code == 422
    offered = admin.get(f"checkpoints/{runs.cards()[0]['id']}/candidates/").json()["people"]
    assert offered == ["reviewer", "second-reviewer"]
    assert hand(api(cast.reviewer), people=["second-reviewer"]).status_code == 204
    assert len(approve(runs, cast.second_reviewer)) == 1


def test_other_kinds_of_connection_are_held_to_their_rules(admin, runs):
    database = {"host": "db.example", "database": "books", "user": "flows", "allowChanges": True}
    operations = {
        method: {"operationId": method, "responses": {"200": {"description": "Fine"}}}
        for method in ("get", "post")
    }
    description = {
        "openapi": "3.0.0",
        "info": {"title": "Shop", "version": "1"},
        "paths": {"/orders": operations},
    }
    for new in (
        {"name": "books", "kind": "postgresql", "settings": database},
        {
            "name": "shop",
            "kind": "openapi",
            "settings": {"baseUrl": "https://shop.example"},
            "description": description,
        },
    ):
        assert admin.post("connections/", new).status_code == 201
    query = {"connection": "books", "query": "SELECT 1"}
    steps = {
        "reads": tool("do", query, "sql.query"),
        "lists": tool("do", {}, "shop/get"),
        "writes": tool("do", query | {"changesData": True}, "sql.query"),
        "orders": tool("do", {}, "shop/post"),
        "direct": tool("do", {"method": "POST", "url": "https://shop.example/orders"}, "http.request"),
    }
    for id, step in steps.items():
        runs.start(paying(WAIT, step, id=id), LARGE)
    for name in ("books", "shop"):
        set_rules(admin, {"name": "Always"}, path=f"connections/{name}/")
    assert sorted(claim.caller.flow.definition.id for claim in runs.later(1000)) == ["lists", "reads"]


AGENT_PAYS = ("http.request", pay(amount=5000, iban="DE02")["input"])


def test_an_agent_s_call_opens_a_card_for_the_rule_s_approvers(admin, crew, runs, cast):
    crew.agent(tools=["http.request"])
    runs.publish(paying(approval("first"), asks()))
    set_rules(admin, RULE | {"count": 2})
    crew.script(
        uses(AGENT_PAYS, ("http.request", pay(amount=5, iban="DE02")["input"])),
        uses(AGENT_PAYS),
        says("Done."),
    )
    crew.run = runs.start("claim", LARGE)
    [small] = crew.talk(approve(runs))
    assert small.call.input["json"]["amount"] == 5
    runs.reply(small, {})
    [card] = runs.cards()
    assert (card["quorum"], runs.cards(cast.admin)) == (2, [])
    assert "“Finance over 500”" in card["question"]
    assert approve(runs) == []
    [large] = approve(runs, cast.second_reviewer)
    assert crew.talk(runs.reply(large, {})) == []
    runs.answer(runs.cards()[0], "Refuse")
    assert crew.talk(runs.work()) == []
    assert [one["status"] for one in crew.calls] == ["done", "done", "refused"]


def test_a_rule_that_comes_as_an_agent_s_call_is_leaving_stops_it_and_a_retry_asks(admin, crew, runs):
    crew.agent(tools=["http.request"], needsApproval=["http.request"], approvers={"users": ["admin"]})
    crew.script(uses(AGENT_PAYS), says("Done."))
    assert crew.talk(crew.start(asks(onFailure={"action": "skip"}))) == []
    runs.answer(runs.cards(runs.cast.admin)[0], "Approve", runs.cast.admin)
    set_rules(admin, RULE)
    assert (runs.work(), crew.state["error"]["kind"]) == ([], "unapproved")
    assert crew.talk(crew.retry()) == []
    [claim] = approve(runs)
    assert claim.call.input["json"] == LARGE


def test_the_parts_of_calls_come_from_saved_flows_and_past_calls(admin, runs):
    runs.publish(careful())
    runs.start(
        paying(pay(sent={"json": "{{$}}"}), id="whole", input=[{"name": "rush", "type": "boolean"}]),
        {"rush": True},
    )
    runs.work()
    found = {part["path"]: part for part in admin.get("rules/parts/?connection=bank").json()["results"]}
    assert found["$.json.amount"] == {
        "path": "$.json.amount",
        "label": "Data to send › Amount",
        "type": "number",
    }
    assert found["$.json.rush"]["type"] == "boolean"
    assert "$.connection" not in found


def test_a_table_s_rules_hold_for_what_flows_change_and_keep(admin, runs):
    columns = [{"name": "team", "type": "text"}, {"name": "left", "type": "number"}]
    new = {"id": "budgets", "name": "Budgets", "columns": columns, "key": "team"}
    rule = {
        "name": "Large",
        "when": {"path": "$.amount", "operator": "greater-than", "value": 500},
        "shown": ["$.amount"],
    }
    assert runs.author.post("tables/", new | {"rules": [rule]}).status_code == 403
    assert runs.author.post("tables/", new).status_code == 201
    assert runs.author.patch("tables/budgets/", {"name": "Mine", "rules": []}).status_code == 403
    assert set_rules(admin, rule, path="tables/budgets/")["name"] == "Budgets"
    assert runs.author.delete("tables/budgets/").status_code == 403
    set_rules(admin, path="tables/budgets/")
    runs.author.post("tables/budgets/rows/", {"values": {"team": "sales", "left": 9000}})
    amount = {"table": "budgets", "key": "sales", "column": "left", "amount": "{{$.amount}}"}
    runs.publish(paying(tool("add", amount, "rows.add"), id="add"))
    runs.publish(
        paying(tool("hold", amount, "rows.hold"), approval(), tool("keep", {}, "rows.keep"), id="spend")
    )
    set_rules(admin, rule, path="tables/budgets/")

    assert error_of(runs, runs.start("add", LARGE)) == "unapproved"
    assert error_of(runs, runs.start("add", LARGE | {"amount": 1})) is None
    runs.start("spend", LARGE)
    assert runs.cards()[0]["allows"] == ["Approving lets “Keep” change the table Budgets, with €5,000.00."]
    approve(runs)
    refused = runs.start("spend", LARGE | {"amount": 600})
    runs.answer(runs.cards()[0], "Reject")
    assert error_of(runs, refused) == "unapproved"
    assert admin.get("tables/budgets/rows/sales/").json()["values"]["left"] == 4001
    assert "$.values.left" in [
        part["path"] for part in admin.get("rules/parts/?table=budgets").json()["results"]
    ]


def test_a_card_whose_people_do_not_count_claims_to_allow_nothing(admin, runs, cast):
    runs.publish(paying(approval(assignees={"users": ["admin"]}), pay()))
    set_rules(admin, RULE)
    runs.start("claim", LARGE)
    assert runs.cards(cast.admin)[0]["allows"] == []
