"""Totalling the approved lines of a for-each, without typing a path."""

from playwright.sync_api import expect

from tests.browser.editor import ended, open_editor, reply
from tests.browser.run_pages import start_run, store
from tests.support.definitions import claims


def add_by_search(editor, where, words, title):
    editor.click(editor.scroll_to(editor.button(f"Add a step {where}", editor.diagram)))
    editor.type(words)
    expect(editor.page.get_by_role("dialog").get_by_role("option").first).to_contain_text(title)
    editor.click(editor.option(title))


def test_approved_lines_are_totalled_by_their_labels_and_follow_renames(server, open_page):
    ann = server.add_user("ann", "admin")
    definition = claims()
    definition["steps"] = [definition["steps"][0] | {"next": "finish"}, {"name": "finish", "kind": "done"}]
    store(ann, definition)
    editor = open_editor(open_page, ann, "claims")

    add_by_search(editor, "after For each", "filter", "Filter a list")
    editor.pick("Use a value as List", "For each")
    editor.press("Add to “Conditions”")
    editor.pick("Column", "Result › Answer to Approval")
    editor.choose("Compared with", "Approve")
    add_by_search(editor, "after Filter a list", "total", "Add up a list")
    editor.pick("Use a value as List", "Filter a list")
    editor.click(editor.setting("Add up"))
    expect(editor.option("Item › Cost centre")).to_have_count(0)
    editor.click(editor.option("Item › Amount"))
    editor.open("Finish")
    editor.insert_value("Message to whoever started it", "Add up a list")

    editor.open("Approval")
    editor.write("Answer 1", "Pay")
    editor.open("Start")
    editor.unfold("More", editor.field("Amount"))
    editor.write("Name for other systems", "net", editor.field("Amount"))
    editor.expect_problems(0)
    editor.expect_no_syntax()
    editor.publish()

    lines = [{"net": amount, "cost_centre": "Sales"} for amount in (10, 200, 3000)]
    run = start_run(ann, "claims", lines=lines, dueDate="2030-01-31")
    for amount, answer in (("10.00", "Pay"), ("200.00", "Reject"), ("3,000.00", "Pay")):
        reply(ann, run, f"Pay €{amount}?", answer)
    assert ended(ann, run)["message"] == "€3,010.00"
