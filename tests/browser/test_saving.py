"""Work is never lost."""

import json
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.editor import Editor, newest, open_editor
from tests.browser.run_pages import lose_next_reply, set_value, store
from tests.support.flows import expense, flow


@pytest.fixture
def ann(server):
    account = server.add_user("ann", "admin")
    store(account, expense())
    return account


def log_in(page, account):
    page.locator("[name=username]").fill(account.name)
    page.locator("[name=password]").fill(account.password)
    page.keyboard.press("Enter")


def test_added_steps_survive_a_reload_a_closed_tab_and_an_expired_login(server, ann, open_page):
    editor = open_editor(open_page, ann, "expense")
    titles = ["One", "Two", "Three"]
    for title in titles:
        editor.add("after Start", "Wait", title)

    def expect_steps(count):
        expect(editor.step("Large")).to_be_visible()
        for title in titles:
            expect(editor.step(title)).to_have_count(count)

    editor.page.reload()
    expect_steps(1)

    context = editor.page.context
    editor.page.close()
    editor = Editor(context.new_page())
    editor.page.goto("/flows/expense/")
    expect_steps(1)

    editor.expect_problems(0)
    context.clear_cookies()
    editor.page.keyboard.press("ControlOrMeta+s")
    log_in(editor.page, server.add_user("bob", "author"))
    expect_steps(0)

    editor.page.goto("about:blank")  # or the page could leave for the login by itself, in mid-reload
    context.clear_cookies()
    editor.page.goto("/flows/expense/")
    log_in(editor.page, ann)
    expect_steps(1)
    editor.save(2)
    editor.page.reload()
    editor.expect_status("Version 2 · Not published")


def test_the_second_to_save_is_told_and_both_edits_survive_while_an_idle_tab_writes_nothing(
    server, ann, open_page
):
    idle = open_editor(open_page, ann, "expense")
    writes = []
    idle.page.on(
        "request", lambda sent: sent.method != "GET" and "/check/" not in sent.url and writes.append(sent.url)
    )
    first = open_editor(open_page, ann, "expense")
    second = open_editor(open_page, server.add_user("bob", "author"), "expense")
    for editor, limit, title in ((first, "1000", "Pause"), (second, "2000", "Cool off")):
        editor.open("Large")
        editor.write("Compared with", limit)
        editor.add("after Start", "Wait", title)
        editor.press("Settings")
        editor.write("Most that one run may cost", limit[0])
    first.press("Save with a note")
    first.page.get_by_label("What changed, and why?").fill("New limit")
    first.press("Save with this note")
    first.expect_status("Version 2 · Not published")

    second.press("Save")
    dialog = second.page.get_by_role("dialog", name="ann saved version 2")
    expect(dialog).to_contain_text("New limit")
    expect(dialog.get_by_role("list", name="Changes")).to_contain_text("Pause")
    expect(dialog.get_by_role("radio", name="Yours: Amount is more than 2000")).to_be_checked()
    cost = dialog.get_by_role("radiogroup", name="The flow: most that one run may cost")
    expect(cost.get_by_role("radio", name="Yours: 2.00")).to_be_checked()
    dialog.get_by_role("radio", name="ann’s: Amount is more than 1000").check()
    second.press("Combine and save")
    second.expect_status("Version 3 · Not published")

    saved = newest(ann, "expense")
    steps = {step["name"]: step for step in saved["steps"]}
    pause = steps[saved["start"]]
    cool_off = steps[pause["next"]]
    assert (pause["label"], cool_off["label"], cool_off["next"]) == ("Pause", "Cool off", "large")
    assert steps["large"]["cases"][0]["value"] == 1000

    idle.open("Manager approval")
    assert writes == []
    assert idle.page.evaluate("Object.keys(localStorage).filter(key => key.includes('draft'))") == []


def test_a_flow_that_was_only_looked_at_saves_again_unchanged(ann, open_page):
    values = {"id": 9007199254740993, "price": Decimal("250.10"), "text": "a\r\nb {{ amount }}", "none": None}
    definition = flow("exact", set_value("keep", values, note=None), layout={"x": [1]})
    store(ann, definition)
    editor = open_editor(open_page, ann, "exact")
    editor.open("Keep")
    expect(editor.setting("Value of id")).to_have_value("9007199254740993")
    editor.expect_status("Version 1 · Not published")
    editor.press("Save with a note")
    editor.page.get_by_label("What changed, and why?").fill("Nothing")
    editor.press("Save with this note")
    editor.expect_status("Version 2 · Not published")
    assert repr(newest(ann, "exact")) == repr(definition | {"strict": True, "version": 2})


def test_a_flow_saved_with_faults_of_shape_opens_and_can_be_mended(ann, open_page):
    store(
        ann, flow("odd", {"name": "a", "kind": "wait", "forMs": "soon", "colour": 1, "next": "gone"}, input=7)
    )
    editor = open_editor(open_page, ann, "odd")
    expect(editor.page.get_by_role("note")).to_contain_text("“colour”")
    editor.open("A")
    editor.write("How long", "2")
    editor.pick("Go to", "Nothing: end here")
    editor.publish()
    assert newest(ann, "odd")["steps"] == [{"name": "a", "kind": "wait", "forMs": 2 * 86_400_000}]


@pytest.mark.parametrize("reloads", [False, True])
def test_a_step_is_saved_once_though_the_first_reply_was_lost(ann, open_page, reloads):
    editor = open_editor(open_page, ann, "expense")
    editor.add("after Start", "Wait", "Pause")
    lose_next_reply(editor.page, "**/versions/")
    editor.press("Save")
    expect(editor.page.get_by_text("Check your connection")).to_be_visible()
    if reloads:
        editor.page.reload()
        editor.expect_status("Version 2 · Not published")
        editor.open("Pause")
    editor.write("How long", "3")
    editor.save(3)
    assert [step["forMs"] for step in newest(ann, "expense")["steps"] if step["kind"] == "wait"] == [
        3 * 86_400_000
    ]


def test_one_run_is_started_after_a_lost_reply_and_a_reload(ann, open_page):
    ann.api.post("flows/expense/publish/", json={"version": 1})
    page = open_page(ann, "/flows/expense/start/")
    amount, start = page.get_by_label("Amount"), page.get_by_role("button", name="Start", exact=True)
    amount.fill("20")
    lose_next_reply(page, "**/runs/")
    start.click()
    expect(page.get_by_text("Check your connection")).to_be_visible()
    page.reload()
    amount.fill("21")
    start.click()
    expect(page.get_by_text("may have arrived")).to_be_visible()
    amount.fill("20")
    start.click()
    page.wait_for_url("**/runs/*/")
    assert len(ann.api.get("runs/").json()["results"]) == 1


def test_an_outdated_tab_asks_before_it_publishes_or_restores(server, ann, open_page):
    versions = "flows/expense/versions/"
    ann.api.post(versions, json={"definition": expense(600), "baseVersion": 1})
    editor = open_editor(open_page, ann, "expense")
    editor.press("Versions")
    expect(editor.page.get_by_role("button", name="Restore version 1")).to_be_visible()
    bob = server.add_user("bob", "author")
    bob.api.post(versions, json={"definition": expense(700), "baseVersion": 2})
    bob.api.post("flows/expense/publish/", json={"version": 3})
    dialog = editor.page.get_by_role("dialog")

    editor.press("Publish")
    expect(dialog).to_contain_text("Version 3, saved by bob, is published now")
    expect(dialog.get_by_role("button", name="Publish version 2 anyway")).to_be_enabled()
    editor.press("Not yet")

    editor.add("after Start", "Wait", "Pause")
    editor.press("Versions")
    editor.press("Restore version 1")
    expect(dialog).to_contain_text("Your unsaved changes will be lost")
    expect(dialog).to_contain_text("bob has saved version 3")
    editor.press("Discard my changes and restore")
    editor.expect_status("Version 4 · Version 3 is published")
    assert newest(ann, "expense") == ann.api.get(f"{versions}1/").json()["definition"] | {"version": 4}


def test_a_ceiling_is_read_as_money_and_nothing_is_saved_while_it_is_unreadable(ann, open_page):
    editor = open_editor(open_page, ann, "expense")
    editor.press("Settings")
    editor.write("Most that one run may cost", "half")
    editor.press("Publish")
    expect(editor.page.get_by_text("“Most that one run may cost” cannot be read")).to_be_visible()
    expect(editor.page.get_by_role("dialog")).to_have_count(0)
    for version, (typed, cents) in enumerate([("$0.50", 50), ("0,75", 75)], 2):
        editor.write("Most that one run may cost", typed)
        editor.save(version)
        assert newest(ann, "expense")["budget"]["maxCostMinorUnits"] == cents


def test_an_export_says_that_there_is_a_draft_and_the_editor_that_a_flow_is_archived(ann, open_page):
    ann.api.post("flows/expense/publish/", json={"version": 1})
    ann.api.post("flows/expense/versions/", json={"definition": expense(600), "baseVersion": 1})
    page = open_page(ann, "/flows/")
    page.get_by_role("button", name="More for Expense", exact=True).click()
    page.get_by_role("menuitem", name="Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("Version 2 is a draft")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export the published version").click()
    assert json.loads(download.value.path().read_text())["flows"][0]["definition"]["version"] == 1

    ann.api.patch("flows/expense/", json={"archived": True})
    page.goto("/flows/expense/")
    expect(page.get_by_role("note")).to_contain_text("This flow is archived")
    page.get_by_role("button", name="Bring back").click()
    expect(page.get_by_role("note")).to_have_count(0)
