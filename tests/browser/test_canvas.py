"""What part of a flow is in view, and how a mouse and fingers move it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.editor import ended, open_editor
from tests.browser.run_pages import answer, ask, button, region, set_value, start_run, store, textbox
from tests.support.flows import expense, flow

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}
ON_A_PHONE = {"viewport": PHONE, "has_touch": True, "is_mobile": True}
LEAST_LETTER_PX = 12


@pytest.fixture
def ann(server):
    return server.add_user("ann", "admin")


def approval(name, then):
    exits = [("Approve", then), ("Reject", f"{name}-refused")]
    cases = [{"path": f"$.{name}", "operator": "equals", "value": word, "next": to} for word, to in exits]
    return [
        ask(name, "Buy for {{$.amount}}?", options=["Approve", "Reject"], next=f"{name}-answer"),
        {"name": f"{name}-answer", "kind": "branch", "cases": cases},
        {"name": f"{name}-refused", "kind": "done", "outcome": "refused"},
    ]


def purchase():
    """Two tiers of approval. Without a cost centre it fails at "Order"."""
    large = {"path": "$.amount", "operator": "greater-than", "value": 5000, "next": "director"}
    return flow(
        "purchase",
        set_value("summary", "Desks", next="manager"),
        *approval("manager", "large"),
        {"name": "large", "kind": "branch", "cases": [large], "otherwise": "order"},
        *approval("director", "order"),
        set_value("order", "placed", requires=["$.centre"], next="end"),
        {"name": "end", "kind": "done", "outcome": "ordered"},
        input=[{"name": "amount", "type": "number"}, {"name": "centre", "type": "text", "required": False}],
    )


def step(page, title):
    return button(region(page, "Flow diagram"), title)


def letter_size(target):
    """In the screen's pixels."""
    written = target.evaluate("one => parseFloat(getComputedStyle(one.firstChild).fontSize)")
    return written * target.evaluate("one => one.getBoundingClientRect().width / one.offsetWidth")


def expect_readable(page, title):
    expect(step(page, title)).to_be_in_viewport(ratio=0.99)
    assert letter_size(step(page, title)) >= LEAST_LETTER_PX


def expect_whole(page):
    for title in ("Start", "Ordered"):
        expect(step(page, title)).to_be_in_viewport(ratio=0.99)


def middle_of(target):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def touch(page, *fingers):
    """Each finger goes from one point to another, as the browser's own touch events."""
    screen = page.context.new_cdp_session(page)
    for tenth in range(11):
        points = [
            {"id": id, "x": x + (to_x - x) * tenth / 10, "y": y + (to_y - y) * tenth / 10}
            for id, ((x, y), (to_x, to_y)) in enumerate(fingers)
        ]
        screen.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if tenth else "touchStart", "touchPoints": points},
        )
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")


def test_a_flow_taller_than_the_window_stays_readable_and_a_test_of_it_is_followed(ann, open_page):
    store(ann, purchase())
    editor = open_editor(open_page, ann, "purchase")
    page = editor.page
    expect_readable(page, "Start")

    page.set_viewport_size(LAPTOP)
    editor.press("Show the whole flow")
    expect_whole(page)
    editor.open("Order")
    editor.press("Reading size")
    expect_readable(page, "Order")

    page.mouse.move(100, 400)
    page.mouse.wheel(0, 600)
    editor.press("Test")
    textbox(page, "Amount").fill("9000")
    editor.press("Start the test")
    expect_readable(page, "Manager")
    editor.press("Approve", region(page, "Pretend result"))
    expect_readable(page, "Director")


def test_a_comparison_opens_at_what_changed(ann, open_page):
    store(ann, purchase())
    changed = purchase()
    changed["steps"][-2]["input"] = "sent"
    store(ann, changed, base=1)
    editor = open_editor(open_page, ann, "purchase", viewport=LAPTOP)
    editor.press("Versions")
    editor.press("Compare version 2")
    expect_readable(editor.page, "Order")


def test_a_run_is_followed_until_its_reader_moves_the_canvas(ann, open_page):
    store(ann, purchase(), publish=True)
    run = start_run(ann, "purchase", amount=9000)
    page = open_page(ann, f"/runs/{run}/", viewport=LAPTOP)
    expect_readable(page, "Manager")
    step(page, "Manager").click()
    answer(ann, run, "Approve")
    expect_readable(page, "Director")

    x, y = middle_of(step(page, "Director"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 150)
    page.mouse.up()
    expect(step(page, "Large")).to_be_in_viewport()
    answer(ann, run, "Approve")
    expect(step(page, "Order")).to_have_accessible_description(re.compile("Failed"))
    expect(step(page, "Order")).not_to_be_in_viewport()

    button(page, "Follow the run").click()
    expect_readable(page, "Order")
    button(page, "Show the whole flow").click()
    expect_whole(page)

    page.mouse.move(*middle_of(step(page, "Director")))
    page.mouse.wheel(0, 2000)
    expect(page.get_by_role("heading", level=1)).not_to_be_in_viewport()


def test_on_a_phone_a_run_opens_at_its_end_and_fingers_move_it_from_any_step(ann, open_page):
    store(ann, purchase(), publish=True)
    run = start_run(ann, "purchase", amount=20, centre="Office")
    answer(ann, run, "Approve")
    ended(ann, run)
    page = open_page(ann, f"/runs/{run}/", **ON_A_PHONE)
    expect_readable(page, "Ordered")
    order = step(page, "Order")
    expect(order).to_have_accessible_description("Do something. Set values. Done")
    size = letter_size(order)

    x, y = middle_of(order)
    touch(page, ((x - 30, y), (x + 10, y + 60)), ((x + 30, y), (x + 70, y + 60)))
    assert middle_of(order) == pytest.approx((x + 40, y + 60), abs=1)

    x, y = middle_of(order)
    touch(page, ((x - 40, y), (x - 60, y)), ((x + 40, y), (x + 60, y)))
    assert letter_size(order) == pytest.approx(size * 1.5, rel=0.02)
    assert page.evaluate("visualViewport.scale") == 1

    order.tap()
    expect(region(page, "Order")).to_contain_text("placed")


def test_a_press_on_the_canvas_closes_a_menu_and_a_picker(ann, open_page):
    store(ann, expense())
    editor = open_editor(open_page, ann, "expense")
    for opener, box in (
        ("Add a step after Start", "Find a kind of step"),
        ("Insert a value into Title of each run", "Find a value"),
    ):
        editor.press(opener)
        expect(editor.page.get_by_label(box)).to_be_focused()
        editor.page.mouse.click(60, 500)
        expect(editor.page.get_by_label(box)).to_have_count(0)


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
