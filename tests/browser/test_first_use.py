"""Where a newcomer stumbles: on a phone, at a question for nobody, a connection and an outdated test."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor import newest, open_editor
from tests.browser.run_pages import region, start_run, store, textbox
from tests.browser.test_canvas import PHONE, middle_of, touch
from tests.support.flows import expense, flow

ON_A_PHONE = {"viewport": PHONE, "has_touch": True, "is_mobile": True}


@pytest.fixture
def ann(server):
    return server.add_user("ann", "admin")


def test_a_run_says_that_nobody_could_be_asked_and_a_finger_scrolls_past_its_diagram(ann, open_page):
    definition = expense()
    definition["steps"][1] |= {
        "assignees": {"users": ["ann"]},
        "excludeStarter": True,
        "timeoutMs": 86_400_000,
        "onFailure": {"action": "skip", "next": "refused"},
    }
    store(ann, definition, publish=True)
    run = start_run(ann, "expense", amount=900)
    page = open_page(ann, f"/runs/{run}/", **ON_A_PHONE)
    expect(page.get_by_role("note")).to_contain_text("got no decision. Nobody could be asked")
    expect(region(page, "History")).to_contain_text("“Manager approval” could not be asked: Pay 900?")
    diagram = region(page, "Flow diagram")
    expect(diagram).to_contain_text("No answer, or nobody to ask")

    expect(page.get_by_text("Use two fingers")).to_be_visible()
    sheet = diagram.locator("[style*=transform]")
    before, (x, y) = sheet.get_attribute("style"), middle_of(diagram)
    touch(page, ((x, y), (x, y - 300)))
    expect(page.get_by_role("heading", level=1)).not_to_be_in_viewport()
    assert sheet.get_attribute("style") == before

    page.goto(f"/runs/{run}/report/")
    expect(page.get_by_role("cell", name="“Manager approval”: Nobody could be asked")).to_be_visible()


def test_on_a_phone_the_diagram_has_the_screen_until_a_step_is_opened(ann, open_page):
    store(ann, expense())
    editor = open_editor(open_page, ann, "expense", **ON_A_PHONE)
    editor.expect_problems(0)
    assert editor.diagram.bounding_box()["height"] > 0.65 * PHONE["height"]

    editor.press("Zoom out")
    editor.step("Refused").tap()
    expect(editor.setting("Step name")).to_be_in_viewport()
    expect(editor.step("Refused")).to_be_in_viewport(ratio=0.99)

    editor.press("Hide the panel")
    expect(editor.form).to_be_hidden()
    editor.press("Test")
    expect(editor.button("Start the test")).to_be_in_viewport()


def test_the_name_of_a_connection_adds_a_call_through_it(ann, open_page):
    for name in ("Ledger", "Payroll"):
        connection = {"name": name, "kind": "http", "settings": {"baseUrl": "https://books.invalid"}}
        ann.api.post("connections/", json=connection).raise_for_status()
    store(ann, flow("book"))
    editor = open_editor(open_page, ann, "book")

    editor.press("Add a step after Start")
    editor.page.get_by_label("Find a kind of step").fill("ledg")
    expect(editor.page.get_by_role("listbox", name="Kinds of step").get_by_role("option")).to_have_count(1)
    editor.click(editor.option("Call a web service: Ledger"))
    editor.save(2)

    [call] = [step for step in newest(ann, "book")["steps"] if step["kind"] == "tool"]
    assert (call["tool"], call["input"]) == ("http.request", {"connection": "Ledger"})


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
                "errorKind": None,
                "spend": {"steps": 3, "costMinorUnits": 0},
            },
        }
    ]
