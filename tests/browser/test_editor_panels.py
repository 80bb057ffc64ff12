from decimal import Decimal
from unittest.mock import ANY

import pytest
from playwright.sync_api import expect

from tests.browser.editor import open_editor
from tests.browser.run_pages import answer, ask, button, region, start_run, store, textbox
from tests.support.flows import expense, flow


@pytest.fixture
def ann(server):
    return server.add_user("ann", "admin")


def step(page, title):
    return page.locator("[data-state]").filter(has=button(page, title))


def test_a_walk_is_drawn_kept_and_then_catches_a_skipped_approval(ann, open_page):
    store(ann, expense())
    page = open_page(ann, "/flows/expense/")

    button(page, "Test").click()
    textbox(page, "Amount").fill("900")
    button(page, "Start the test").click()
    expect(step(page, "Manager approval")).to_have_attribute("data-state", "waiting")
    button(region(page, "Pretend result"), "Reject").click()
    expect(page.get_by_text("It ends as “Refused”")).to_be_visible()
    button(page, "One answer back").click()
    button(region(page, "Pretend result"), "Approve").click()
    button(page, "Keep as a test").click()

    expect(region(page, "Saved tests")).to_contain_text("The one test passes. No test visits “Refused”.")
    expect(step(page, "Refused")).to_have_attribute("data-state", "untested")
    assert ann.api.get("runs/").json()["results"] == []
    [verdict] = store(ann, expense(threshold=1000), base=1)["tests"]
    assert not verdict["passed"]


def test_a_call_and_a_form_get_pretend_results_without_any_json(ann, open_page):
    call = {
        "name": "look",
        "label": "Look up",
        "kind": "tool",
        "tool": "http.request",
        "input": {"url": "https://rates.invalid/"},
    }
    form = ask("offer", "Your offer?", fields=[{"name": "price", "type": "number"}], timeoutMs=1000)
    form["reads"] = ["$.reply.body.rate_id"]
    form |= {"detailsTo": "details", "next": "check"}
    check = ask("check", "Fair?", options=["Yes"], reads=["$.details", "$.details.by", "$.details.at"])
    store(ann, flow("rates", call | {"assignTo": "reply", "next": "offer"}, form, check, input=[]))
    page = open_page(ann, "/flows/rates/", locale="de-DE")

    button(page, "Test").click()
    button(page, "Start the test").click()
    button(page, "Pretend it fails").click()
    expect(region(page, "Test")).to_contain_text("This was a pretend failure.")
    button(page, "One answer back").click()
    textbox(page, "Status code").fill("201")
    page.get_by_role("textbox", name="rate_id", exact=True).fill("R-7")
    button(page, "Go on with this result").click()
    expect(region(page, "Pretend result")).to_contain_text("Look up › Reply › Rate idR-7")
    button(page, "No answer in time").click()
    expect(region(page, "Test")).to_contain_text("Nobody answered in time.")
    button(page, "One answer back").click()
    textbox(page, "Price").fill("250,10")
    button(page, "Send answer").click()
    expect(region(page, "Pretend result")).to_contain_text("Details of OfferA reviewer filled in the form")
    for shown in (
        region(page, "Pretend result"),
        page.get_by_role("heading", name="Values so far").locator(".."),
    ):
        expect(shown).to_contain_text("Answered byA reviewer")
        expect(shown).to_contain_text("Answered atDuring the test")
        expect(shown).not_to_contain_text("1970")
    button(region(page, "Pretend result"), "Yes").click()
    button(page, "Keep as a test").click()

    expect(region(page, "Saved tests")).to_contain_text("Every step is visited.")
    [kept] = ann.api.get("flows/rates/tests/").json()["results"]
    assert kept["outcomes"]["look"][0]["value"]["status"] == 201
    assert kept["outcomes"]["offer"] == [{"value": {"price": Decimal("250.10")}}]


def test_two_versions_are_compared_and_restoring_saves_a_third(ann, open_page):
    store(ann, expense(), publish=True)
    store(ann, expense(threshold=1000), base=1)
    page = open_page(ann, "/flows/expense/")

    button(page, "Versions").click()
    expect(page.get_by_role("listitem", name="Version 1")).to_contain_text("Published")
    button(page, "Compare version 2").click()
    expect(region(page, "Comparison")).to_contain_text("1,000")
    expect(step(page, "Large")).to_have_attribute("data-state", "changed")
    button(page, "Restore version 1").click()

    expect(page.get_by_role("listitem", name="Version 3")).to_contain_text("Saved by ann")
    assert ann.api.get("flows/expense/").json()["definition"]["steps"] == expense()["steps"]


def test_a_version_says_who_published_it_each_time_and_who_approved(server, ann, open_page):
    bob = server.add_user("bob", "author")
    store(ann, expense(), publish=True)
    store(ann, expense(threshold=1000), base=1)
    bob.api.post("flows/expense/publish/", json={"version": 2}).raise_for_status()
    ann.api.patch("workspace/", json={"secondPersonPublishes": True}).raise_for_status()
    asked = ann.api.post("publish-requests/", json={"subject": "expense", "version": 1})
    bob.api.post(f"publish-requests/{asked.json()['id']}/approve/", json={}).raise_for_status()
    page = open_page(ann, "/flows/expense/")

    button(page, "Versions").click()

    second, first = (page.get_by_role("listitem", name=f"Version {number}") for number in (2, 1))
    expect(second).to_contain_text("Published by bob, ")
    expect(first.get_by_text("by ann")).to_contain_text(
        ["Saved by ann, ", "Published by ann, ", "Published again by ann, approved by bob, "]
    )
    expect(first.locator("time")).to_have_count(3)


def test_publishing_shows_the_runs_that_would_have_gone_differently(ann, open_page):
    store(ann, expense() | {"title": "Claim of {{$.amount}}"}, publish=True)
    start_run(ann, "expense", amount=20)
    answer(ann, start_run(ann, "expense", amount=700), "Reject")
    store(ann, expense(threshold=1000), base=1)
    page = open_page(ann, "/flows/expense/")

    button(page, "Publish").click()
    past = region(page, "Past runs, replayed")
    expect(past).to_contain_text("1 run would end the same")
    past.get_by_text("1 run would differ").click()
    expect(past.get_by_role("link")).to_have_text(["Claim of 700"])
    page.get_by_role("dialog").get_by_role("checkbox").check()
    button(page, "Publish version 2").click()

    expect(page.get_by_text("Version 2 is published.")).to_be_visible()
    assert ann.api.get("flows/expense/").json()["publishedVersion"] == 2


def test_publishing_a_flow_with_an_error_is_refused_by_naming_it(ann, open_page):
    store(ann, expense() | {"input": [{"name": "total", "type": "number"}]})
    page = open_page(ann, "/flows/expense/")

    button(page, "Publish").click()

    refusal = page.get_by_role("dialog", name="This version cannot be published yet")
    expect(refusal).to_contain_text("Manager approval")
    expect(refusal.get_by_role("button", name="Publish")).to_have_count(0)


def test_an_outdated_test_is_given_what_it_lacks_and_expects_the_new_ending(ann, open_page):
    changed = expense(threshold=100)
    changed["input"].append({"name": "reason", "type": "text"})
    store(ann, changed)
    given = {"amount": 200, "gone": True}
    old = {"name": "It ends as “Paid”", "input": given, "expect": {"outcome": "paid", "spend": {}}}
    test = ann.api.post("flows/expense/tests/", json=old).json()
    editor = open_editor(open_page, ann, "expense")

    editor.press("Test")
    editor.press("Update It ends as “Paid”")
    expect(textbox(editor.page, "Reason")).to_have_attribute("aria-invalid", "true")
    textbox(editor.page, "Reason").fill("Desks")
    editor.press("Start the test")
    editor.press("Reject", region(editor.page, "Pretend result"))
    editor.press("Expect this from now on")

    expect(region(editor.page, "Saved tests")).to_contain_text("The one test passes.")
    assert ann.api.get("flows/expense/tests/").json()["results"] == [
        {
            "id": test["id"],
            "name": "It ends as “Refused”",
            "input": {"amount": 200, "reason": "Desks"},
            "outcomes": {"approval": [{"value": "Reject"}]},
            "expect": {
                "status": "completed",
                "outcome": "refused",
                "output": None,
                "message": None,
                "errorKind": None,
                "spend": {"steps": 3, "costMinorUnits": 0},
                "effects": ANY,
                "cards": [ANY],
            },
        }
    ]
