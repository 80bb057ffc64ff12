import re
from threading import Event

from playwright.sync_api import expect

from tests.browser.run_pages import (
    answer,
    ask,
    button,
    expect_status,
    lose_next_reply,
    region,
    set_value,
    start_run,
    store,
    textbox,
)
from tests.support.flows import expense, flow
from tests.support.waiting import eventually


def node(page, title):
    return region(page, "Route").get_by_role("button", name=title, exact=True)


def shown_values(page, title="Values"):
    rows = region(page, title).locator("dl").first.locator("> div")
    return [" ".join(text.split()) for text in rows.all_inner_texts()]


def test_the_slider_shows_the_run_as_it_was_and_a_step_opens_to_its_answer(server, open_page):
    ann = server.add_user("ann", "admin")
    store(ann, expense(), publish=True)
    run = start_run(ann, "expense", amount=900)
    page = open_page(ann, f"/runs/{run}/")
    expect(region(page, "Where it stands")).to_contain_text("“Manager approval” needs an answer from ann")

    answer(ann, run, "Approve", comment="Within policy")
    expect_status(page, "Completed")
    expect(region(page, "History")).to_contain_text("ann answered “Approve” at “Manager approval”")
    node(page, "Manager approval").click()
    expect(region(page, "Manager approval")).to_contain_text("Within policy")
    expect(region(page, "Values")).to_contain_text("Approve")

    page.get_by_role("slider", name="Replay the run").press("Home")
    expect(region(page, "Manager approval")).to_contain_text("The run has not been here.")
    assert shown_values(page) == ["Amount 900"]
    button(page, "Latest").click()
    expect(region(page, "Values")).to_contain_text("Approve")

    button(page, "Keep as a test").click()
    button(page, "Keep").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    [verdict] = ann.api.post("flows/expense/tests/run/", json={}).json()["results"]
    assert verdict["passed"]
    assert "approval" in verdict["visited"]


def test_the_events_of_nested_work_fold_to_the_servers_state_and_each_part_opens(server, open_page):
    ann = server.add_user("ann", "admin")
    child = flow("child", set_value("inner", "{{$.given}}", next="end"), {"name": "end", "kind": "done"})
    child["steps"][1]["output"] = "{{$.inner}}"
    store(ann, child, publish=True)
    call = {"name": "call", "kind": "subflow", "flowId": "child", "input": {"given": "{{$.item}}"}}
    branches = [
        {"name": side, "start": side, "steps": [set_value(side, "{{$.seed}}")]} for side in ("left", "right")
    ]
    grow = set_value("grow", "{{$.seed}}x", assignTo="seed")
    until = {"path": "$.seed", "operator": "equals", "value": "sxx"}
    nested = flow(
        "nested",
        {
            "name": "rounds",
            "kind": "loop",
            "start": "grow",
            "steps": [grow],
            "until": until,
            "max": 5,
            "next": "both",
        },
        {"name": "both", "kind": "parallel", "branches": branches, "next": "each"},
        {
            "name": "each",
            "kind": "map",
            "over": ["pear", "plum"],
            "start": "call",
            "steps": [call | {"assignTo": "kept"}],
        },
    )
    store(ann, nested, publish=True)
    run = start_run(ann, "nested", seed="s")
    page = open_page(ann, f"/runs/{run}/")

    expect(region(page, "History")).to_contain_text("The run ended")
    assert ann.api.get(f"runs/{run}/").json()["state"] == {"seed": "sxx", "left": "sxx", "right": "sxx"}
    assert shown_values(page) == ["Grow sxx", "Left sxx", "Right sxx"]

    region(page, "History").get_by_role("button", name="“Each” was done").click()
    region(page, "Each").get_by_role("button", name="Item 2 plum").click()
    expect(region(page, "Values in Item 2")).to_contain_text("plum")
    region(page, "History").get_by_role("button", name="Item 2: “Call” was done").click()
    region(page, "Call").get_by_role("button", name="Child").click()
    expect(node(page, "Inner")).to_be_visible()
    assert shown_values(page, "Values in Child") == ["Given plum", "Inner plum"]
    button(page, "The whole run").click()
    expect(region(page, "Values")).to_be_visible()


def test_a_signal_moves_a_run_on_and_cancelling_stops_it(server, open_page):
    ann = server.add_user("ann", "admin")
    wait = {"name": "payment", "kind": "wait", "forSignal": "paid", "assignTo": "payment", "next": "check"}
    store(ann, flow("order", wait, ask("check", "All well?")), publish=True)
    run = start_run(ann, "order")
    page = open_page(ann, f"/runs/{run}/")

    expect(region(page, "Where it stands")).to_contain_text("Waiting for the signal “paid”")
    button(page, "Send a signal").click()
    page.get_by_label("Kind of the details").select_option("Number")
    textbox(page, "the details").fill("9007199254740993")
    lose_next_reply(page, "**/signals/paid/")
    button(page, "Send").click()
    expect(page.get_by_text("Check your connection")).to_be_visible()
    button(page, "Send").click()
    expect(region(page, "Where it stands")).to_contain_text("Waiting for ann")
    assert ann.api.get(f"runs/{run}/").json()["state"] == {"payment": 9007199254740993}

    button(page, "Cancel run").click()
    button(page, "Cancel the run").click()
    expect_status(page, "Cancelled")
    expect(region(page, "History")).to_contain_text("ann cancelled the run")
    expect(region(page, "History").get_by_text("ann sent the signal")).to_have_count(1)


def test_a_payment_in_doubt_is_sent_again_only_if_a_person_says_so(server, open_page, service):
    service.routes["/pay"] = lambda call: setattr(call, "close_connection", True)
    ann = server.add_user("ann", "admin")
    request = {"url": f"{service.url}/pay", "method": "POST", "json": {"amount": "{{$.item}}"}}
    pay = {"name": "pay", "kind": "tool", "tool": "http.request", "input": request}
    each = {"name": "each", "kind": "map", "over": [75], "start": "pay", "steps": [pay]}
    store(ann, flow("payment", set_value("batch", {"week": 12}, next="each"), each), publish=True)
    page = open_page(ann, f"/runs/{start_run(ann, 'payment')}/")

    def retry(decision):
        failed = page.url
        button(page, "Retry from here").click()
        expect(button(page, "Retry")).to_be_disabled()
        page.get_by_role("radio", name=decision).check()
        button(page, "Retry").click()
        expect(page).not_to_have_url(failed)

    retry("It did not happen")
    expect_status(page, "Failed")
    retry("It happened")
    expect_status(page, "Completed")

    first, again = (call.headers["Idempotency-Key"] for call in service.received)
    assert first == again
    expect(region(page, "History")).to_contain_text("Item 1: ann said that “Pay” happened")
    expect(region(page, "Where it stands")).to_contain_text("ann, who entered the result by hand")
    assert shown_values(page) == ["Batch Week 12"]
    node(page, "Pay").click()
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_text("Retried by ann")).to_have_count(2)


def test_a_member_follows_their_run_without_seeing_inside_it(server, open_page):
    ann, mia = server.add_user("ann", "admin"), server.add_user("mia", "member")
    definition = expense()
    definition["steps"][3]["message"] = "It is on its way."
    store(ann, definition, publish=True)
    page = open_page(mia, "/")

    page.get_by_role("link", name="Start Expense", exact=True).click()
    textbox(page, "Amount").fill("900")
    button(page, "Start").click()
    expect_status(page, "Waiting")
    answer(ann, page.url.split("/")[-2], "Approve")

    expect(region(page, "Where it stands")).to_contain_text("It is on its way.")
    expect(page.get_by_role("main").get_by_role("heading", level=2)).to_have_text(
        ["Conversation", "What you sent", "What has happened"]
    )
    expect(page.get_by_role("navigation", name="Main").get_by_role("link")).to_have_text(
        ["Flows", "My requests"]
    )


def test_cancelling_warns_of_a_payment_in_flight_and_then_says_what_became_of_it(server, open_page, service):
    bank_replies = Event()
    service.routes["/pay"] = lambda call: bank_replies.wait(60) and call.reply()
    ann = server.add_user("ann", "admin")
    request = {"url": f"{service.url}/pay", "method": "POST"}
    pay = {"name": "pay", "label": "Pay", "kind": "tool", "tool": "http.request", "input": request}
    store(ann, flow("payment", pay), publish=True)
    page = open_page(ann)

    def cancel_in_flight():
        bank_replies.clear()
        service.received.clear()
        page.goto(f"/runs/{ann.api.post('flows/payment/runs/', json={}).json()['id']}/")
        eventually(lambda: service.received)
        button(page, "Cancel run").click()
        expect(page.get_by_role("dialog")).to_contain_text("“Pay”: being sent.")
        button(page, "Cancel the rest anyway").click()
        expect(node(page, "Pay")).to_have_accessible_description(re.compile("Being sent"))

    cancel_in_flight()
    bank_replies.set()
    expect(region(page, "Where it stands")).to_contain_text("“Pay”: went through.")
    expect(node(page, "Pay")).to_have_accessible_description(re.compile("Went through"))

    cancel_in_flight()
    server.kill()
    bank_replies.set()
    server.start()
    page.reload()
    expect(region(page, "Where it stands")).to_contain_text("“Pay”: sent, result unknown.")
    expect(node(page, "Pay")).to_have_accessible_description(re.compile("Sent, result unknown"))
    node(page, "Pay").click()
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_role("heading", name="Pay: sent, result unknown")).to_be_visible()
    page.goto("/requests/")
    expect(page.get_by_role("article")).to_contain_text(["sent, result unknown", "went through"])


def test_a_default_answer_never_looks_like_a_persons(server, open_page):
    ann = server.add_user("ann", "admin")
    question = ask("ok", "Pay?", label="Approval", options=["Yes", "No"], timeoutMs=1, default="Yes")
    store(ann, flow("hasty", question), publish=True)
    page = open_page(ann, f"/runs/{start_run(ann, 'hasty')}/")

    expect(region(page, "Route").get_by_role("note")).to_contain_text("Nobody answered “Approval” in time")
    expect(node(page, "Approval")).to_have_accessible_description(re.compile("Nobody answered"))
    node(page, "Approval").click()
    expect(region(page, "Approval")).to_contain_text("Default answer")
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_role("heading", name="Approval: nobody answered in time")).to_be_visible()
    page.goto("/dashboard/")
    expect(region(page, "Runs by outcome")).to_contain_text("1 where nobody answered")

    mia = server.add_user("mia", "member")
    starter = open_page(mia, f"/runs/{start_run(mia, 'hasty')}/")
    expect(starter.get_by_role("note")).to_have_text("Nobody answered “Approval” in time.")
