"""What is chosen in a form is what is stored."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor import ended, newest, open_editor
from tests.browser.run_pages import ask, start_run, store
from tests.support.flows import expense, flow

DAY = 86_400_000


@pytest.fixture
def ann(server):
    return server.add_user("ann", "admin", groups=["finance"])


def step_of(account, flow_id, name):
    return next(step for step in newest(account, flow_id)["steps"] if step["name"] == name)


def test_a_tool_and_another_flow_get_forms_from_what_they_take(ann, open_page, service):
    service.routes["/rate"] = lambda call: call.reply(
        body=b'{"total": 42}', headers={"Content-Type": "application/json"}
    )
    store(ann, expense(), publish=True)
    store(ann, flow("quote", input=[{"name": "city", "type": "text"}]))
    editor = open_editor(open_page, ann, "quote")
    editor.add("after Start", "Do something", "Price")
    editor.pick("What to do", "Call a web service")
    editor.write("Web address", f"{service.url}/rate")
    editor.choose("Method", "POST")
    editor.press("Add a named value to Data to send")
    editor.write("Name of name", "to")
    editor.page.keyboard.press("Tab")
    expect(editor.setting("Value of to")).to_be_focused()
    editor.insert_value("Value of to", "City")

    editor.add("after Price", "Run another flow")
    editor.choose("Flow to run", "Expense")
    editor.press("Kind of Amount")
    editor.click(editor.page.get_by_role("menuitem", name="Text or a value"))
    editor.press("Insert a value into Amount")
    editor.page.get_by_label("Find a value").fill("total")
    editor.click(editor.page.get_by_role("option", name="Price › Reply › Total"))
    editor.expect_no_syntax()
    editor.publish()

    assert ended(ann, start_run(ann, "quote", city="Oslo"))["state"]["result2"] == "paid"
    assert [(call.method, call.body) for call in service.received] == [("POST", b'{"to":"Oslo"}')]


def test_a_query_takes_its_values_apart_from_its_text(ann, open_page):
    query = {"name": "find", "kind": "tool", "tool": "sql.query"}
    store(ann, flow("orders", query, input=[{"name": "city", "type": "text"}]))
    editor = open_editor(open_page, ann, "orders")
    editor.open("Find")
    editor.write("Query", "SELECT 1\nWHERE :city @")
    expect(editor.button("Insert a value into Query")).to_have_count(0)
    editor.press("Add a named value to Values")
    editor.write("Name of name", "city")
    editor.insert_value("Value of city", "City")
    editor.save(2)

    assert step_of(ann, "orders", "find")["input"] == {
        "query": "SELECT 1\nWHERE :city @",
        "parameters": {"city": "{{$.city}}"},
    }


def test_a_question_takes_a_deadline_and_rules_for_its_reviewers(ann, open_page, server):
    for name in ("bob", "cat"):
        server.add_user(name, "reviewer")
    store(ann, expense())
    editor = open_editor(open_page, ann, "expense")
    editor.open("Manager approval")
    editor.pick("Add a value to Facts and files to show them", "Amount")
    editor.write("Question", "Pay ")
    editor.type("@")
    expect(editor.page.get_by_label("Find a value")).to_be_focused()
    editor.click(editor.option("Amount"))
    expect(editor.setting("Question")).to_be_focused()
    editor.type(" to a@b.org, @")
    editor.page.get_by_label("Find a value").fill("here")
    editor.page.keyboard.press("Escape")
    expect(editor.setting("Question")).to_be_focused()
    editor.write("Deadline", "1.5")
    expect(editor.button("Add a step after Manager approval: No answer, or nobody to ask")).to_be_visible()
    ending = editor.step("Not answered").get_by_text("Not answered")
    assert ending.evaluate("title => title.scrollWidth <= title.clientWidth")
    editor.unfold("Rules for reviewers")
    editor.click(editor.setting("Whoever started the run may not answer"))
    editor.write("People who must agree", "2")
    editor.choose("An answer that settles it at once", "Reject")
    editor.write("Answer 2", "Decline")
    editor.press("Ask more people if it takes long")
    editor.pick("Who else is asked", "finance")
    editor.page.keyboard.press("Escape")
    editor.expect_problems(0)
    editor.save(2)

    assert step_of(ann, "expense", "approval") == expense()["steps"][1] | {
        "options": ["Approve", "Decline"],
        "question": "Pay {{$.amount}} to a@b.org, @here",
        "reads": ["$.amount"],
        "timeoutMs": DAY * 3 // 2,
        "onFailure": {"action": "skip", "next": "not answered"},
        "excludeStarter": True,
        "quorum": 2,
        "veto": "Decline",
        "escalate": {"afterMs": DAY * 3 // 4, "assignees": {"groups": ["finance"]}},
    }
    assert step_of(ann, "expense", "answer")["cases"][1]["value"] == "Decline"


def test_the_whole_start_form_is_added_to_a_card_without_repeating_a_field(ann, open_page):
    fields = [{"name": name, "type": "text"} for name in ("supplier", "reason", "Cost (EUR)")]
    store(ann, flow("buy", ask("check", "Buy it?", reads=["reason"]), input=fields))
    editor = open_editor(open_page, ann, "buy")
    editor.open("Check")
    whole = "Add the whole start form to Facts and files to show them"
    editor.press(whole)
    expect(editor.button(whole)).to_have_count(0)
    editor.expect_problems(0)
    editor.save(2)

    assert step_of(ann, "buy", "check")["reads"] == ["reason", "$.supplier", '$["Cost (EUR)"]']


def test_waits_agents_teams_and_the_flows_limits_can_be_set(ann, open_page):
    store(ann, flow("all", input=[{"name": "due", "type": "date"}], budget={"maxSteps": 2}))
    writer = {"id": "writer", "name": "Writer", "instructions": "Write.", "connection": "ai", "model": "any"}
    desk = {"id": "desk", "name": "Desk", "process": "sequential", "budget": {"maxSteps": 9}}
    store(ann, writer, kind="agent", publish=True)
    store(ann, desk | {"members": [{"name": "Writer", "agentId": "writer"}]}, kind="team", publish=True)
    editor = open_editor(open_page, ann, "all")
    editor.add("after Start", "Wait")
    editor.choose("Wait for", "A date")
    editor.pick("The date", "Due")
    editor.add("after Wait", "Ask an AI agent")
    editor.choose("Agent", "Writer")
    editor.write("Task", "Write")
    editor.unfold("If this step fails")
    editor.choose("What happens", "Try again")
    editor.write("Pause before trying again", "30")
    editor.add("after Writer", "Ask an AI team")
    editor.choose("Team", "Desk")
    editor.insert_value("Task", "Writer")

    editor.press("A run may be stopped at 2 steps")
    editor.press("Allow 100 steps")
    editor.write("Most that one run may cost", "1.10")
    editor.write("Longest that one run may take", "7")
    editor.pick("Add a value to Refuse duplicates", "Due")
    editor.save(2)

    saved = newest(ann, "all")
    wait, agent, team, _ = saved["steps"]
    assert (wait["until"], "forMs" in wait) == ("$.due", False)
    assert (agent["agentId"], agent["onFailure"]) == ("writer", {"action": "retry", "backoffMs": 30_000})
    assert (team["teamId"], team["prompt"]) == ("desk", "{{$.reply}}")
    assert saved["budget"] == {"maxSteps": 100, "maxCostMinorUnits": 110, "maxWallClockMs": 7 * DAY}
    assert saved["uniqueBy"] == ["$.due"]


def test_a_money_field_can_allow_refunds_and_strictness_can_be_switched_off(ann, open_page):
    store(
        ann, flow("claim", input=[{"name": "amount", "label": "Amount", "type": "number", "currency": "EUR"}])
    )
    editor = open_editor(open_page, ann, "claim")
    editor.open("Start")
    editor.unfold("More", editor.field("Amount"))
    expect(editor.setting("Lowest value")).to_have_attribute("placeholder", "0")
    editor.write("Lowest value", "-100")
    editor.write("Most decimals", "4")
    editor.press("Settings")
    editor.unfold("More settings")
    editor.setting("Fail when a comparison cannot be made").uncheck()
    editor.publish()

    saved = newest(ann, "claim")
    assert (saved["input"][0]["min"], saved["input"][0]["places"], saved["strict"]) == (-100, 4, False)
    assert ended(ann, start_run(ann, "claim", amount=-0.0125))["status"] == "completed"
