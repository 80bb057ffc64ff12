"""Changing a flow never breaks it silently."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.editor import ended, newest, open_editor, run_of
from tests.browser.run_pages import ask, set_value, start_run, store
from tests.support.flows import expense, flow


@pytest.fixture
def ann(server):
    return server.add_user("ann", "admin")


def route_of(definition):
    steps, name, names = {step["name"]: step for step in definition["steps"]}, definition["start"], []
    while name and name not in names:
        names.append(name)
        name = steps[name].get("next")
    return [*names, name] if name else names


def row(*names):
    steps = [
        {"name": name, "kind": "wait", "forMs": 1000, "next": after}
        for name, after in zip(names, [*names[1:], None], strict=True)
    ]
    return flow("row", *steps)


def test_a_claim_still_goes_to_approval_after_its_field_is_renamed(ann, open_page):
    store(ann, expense())
    editor = open_editor(open_page, ann, "expense")
    editor.write("Field label", "Amount (EUR)")
    expect(editor.diagram).to_contain_text("Amount (EUR) is more than 500")
    editor.publish()
    assert run_of(ann, start_run(ann, "expense", amount=5000))["currentStep"] == "approval"

    editor.unfold("More")
    editor.write("Name for other systems", "Amount (EUR)")
    editor.publish()
    assert run_of(ann, start_run(ann, "expense", **{"Amount (EUR)": 5000}))["currentStep"] == "approval"


def test_typed_numbers_are_compared_as_numbers_with_all_their_digits(ann, open_page):
    store(ann, expense())
    editor = open_editor(open_page, ann, "expense")
    editor.open("Large")
    editor.choose("Comparison", "is less than")
    for typed, asked, paid in (
        ("0.5", 0, Decimal("0.50")),
        ("10", 9, 10),
        ("9007199254740993", 2**53, 2**53 + 1),
    ):
        editor.write("Compared with", typed)
        editor.publish()
        assert newest(ann, "expense")["steps"][0]["cases"][0]["value"] == Decimal(typed)
        assert run_of(ann, start_run(ann, "expense", amount=asked))["currentStep"] == "approval"
        assert ended(ann, start_run(ann, "expense", amount=paid))["outcome"] == "paid"

    editor.write("Compared with", "5k")
    expect(editor.setting("Compared with")).to_have_attribute("aria-invalid", "true")
    editor.press("Save")
    expect(editor.setting("Compared with")).to_be_focused()
    assert newest(ann, "expense")["steps"][0]["cases"][0]["value"] == 2**53 + 1


def test_a_value_set_on_one_arm_and_read_after_the_join_is_flagged_while_editing(ann, open_page):
    store(ann, expense())
    editor = open_editor(open_page, ann, "expense")
    editor.open("Large")
    editor.click(editor.setting("Value to look at"))
    expect(editor.page.get_by_role("option", name="Amount")).to_be_visible()
    expect(editor.page.get_by_role("option", name="Answer to Manager approval")).to_have_count(0)
    editor.page.keyboard.press("Escape")

    editor.open("Paid")
    editor.insert_value("Message to whoever started it", "Answer to Manager approval")
    editor.expect_problems(1)
    editor.open("Start")
    editor.press("1 problem")
    editor.click(editor.page.get_by_role("region", name="Problems").get_by_role("button", name="Paid"))
    expect(editor.setting("Message to whoever started it")).to_be_focused()
    expect(editor.form).to_contain_text("uses “Answer to Manager approval”, which may be missing")
    editor.expect_no_syntax()


def checks():
    return flow(
        "checks",
        set_value("check", {"ok": True}, next="check2"),
        set_value("check2", {"ok": "{{$.check.ok}}"}, label="Second look", next="tell"),
        ask("tell", "{{$.check.ok}} and {{$.check2.ok}}", label="Tell finance"),
        input=[],
    )


def test_publishing_is_refused_naming_the_readers_of_a_deleted_step(ann, open_page):
    store(ann, checks())
    editor = open_editor(open_page, ann, "checks")
    editor.open("Check")
    editor.press("Delete")
    editor.press("Publish")
    refusal = editor.page.get_by_role("dialog", name="cannot be published")
    expect(refusal).to_contain_text("Second look")
    expect(refusal).to_contain_text("Tell finance")
    editor.expect_no_syntax()
    assert ann.api.get("flows/checks/").json()["publishedVersion"] is None


def test_the_outline_shows_a_problem_of_the_start_form(ann, open_page):
    store(ann, flow("form", input=[{"name": "size", "type": "choice", "options": []}]))
    editor = open_editor(open_page, ann, "form")
    editor.click(editor.page.get_by_text("Outline"))
    outline = editor.page.get_by_role("region", name="Flow outline")
    expect(outline.locator("[data-step='']")).to_contain_text("Add at least one choice.")


def test_renaming_check_leaves_check2_alone(ann, open_page):
    store(ann, checks())
    editor = open_editor(open_page, ann, "checks")
    editor.open("Check")
    editor.unfold("More settings")
    editor.write("Name of the result in run records", "check2 before")  # passes through "check2"
    editor.write("Name of the step in run records", "first\n")
    editor.save(2)
    saved = newest(ann, "checks")
    assert route_of(saved) == ["first", "check2", "tell"]
    assert saved["steps"][2]["question"] == "{{$.check2 before.ok}} and {{$.check2.ok}}"


def test_steps_are_dragged_copied_and_undone_and_links_are_redrawn_backwards(ann, open_page):
    store(ann, row("a", "b", "c"))
    editor = open_editor(open_page, ann, "row")
    keys = editor.page.keyboard
    editor.step("A").drag_to(editor.button("Add a step after A"))
    expect(editor.page.get_by_text("“A” is already here.")).to_be_visible()
    editor.step("A").drag_to(editor.button("Add a step after C"))

    hint = editor.page.get_by_text("Press the + where “B” should go.")
    for turn_away in (lambda: editor.press("Test"), lambda: keys.press("Escape")):
        editor.open("B")
        editor.press("Move")
        editor.open("C")
        expect(hint).to_be_visible()
        turn_away()
        expect(hint).to_have_count(0)

    editor.open("B")
    keys.press("Shift+ArrowDown")
    keys.press("ControlOrMeta+c")
    editor.add("after Start", "Paste 2 steps")
    editor.open("A")
    keys.press("Delete")
    expect(editor.step("A")).to_have_count(0)
    keys.press("ControlOrMeta+z")
    editor.button("Add a step after A").drag_to(editor.step("C"))
    editor.save(2)
    assert route_of(newest(ann, "row")) == ["b2", "c2", "b", "c", "a", "c"]


def test_a_step_far_down_a_long_flow_is_found_and_the_outline_lists_them_all(ann, open_page):
    store(ann, row(*(f"stage{number}" for number in range(100))))
    editor = open_editor(open_page, ann, "row")
    expect(editor.step("Stage 87")).to_have_count(0)
    editor.page.get_by_role("combobox", name="Find a step").fill("stage 87")
    editor.click(editor.page.get_by_role("option", name="Stage 87"))
    expect(editor.step("Stage 87")).to_be_in_viewport()

    mouse, overview = editor.page.mouse, editor.page.get_by_role("img", name="Overview of the flow")
    overview.click(position={"x": 55, "y": 2})
    expect(editor.step("Start")).to_be_in_viewport()
    before = editor.step("Stage 1").bounding_box()
    mouse.move(100, 400)
    mouse.down()
    mouse.move(160, 300)
    mouse.up()
    after = editor.step("Stage 1").bounding_box()
    assert (after["x"] - before["x"], after["y"] - before["y"]) == pytest.approx((60, -100), abs=1)
    mouse.wheel(0, 2000)
    expect(editor.step("Stage 20")).to_be_in_viewport()
    expect(editor.step("Start")).to_have_count(0)
    editor.press("Show the whole flow")
    expect(editor.step("Stage 50")).to_be_in_viewport()

    editor.click(editor.page.get_by_text("Outline"))
    outline = editor.page.get_by_role("region", name="Flow outline")
    expect(outline.get_by_role("button", name="Wait. For 1 second")).to_have_count(100)


def test_an_auditor_reads_every_form_and_can_change_nothing(server, ann, open_page):
    store(ann, expense())
    editor = open_editor(open_page, server.add_user("otto", "auditor"), "expense")
    editor.open("Manager approval")
    editor.page.keyboard.press("Delete")
    expect(editor.setting("Step name")).to_have_value("Manager approval")
    expect(editor.setting("Step name")).to_be_disabled()
    expect(editor.setting("Question")).to_have_attribute("contenteditable", "false")
    for name in ("Save", "Publish", "Add a step after Start"):
        expect(editor.button(name)).to_have_count(0)
