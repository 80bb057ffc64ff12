"""The steps of docs/tutorial.md. Each label and each typed text must be the next one that the page names."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.editor import Editor
from tests.browser.run_pages import button, expect_status, region, textbox
from tests.support.cast import PASSWORD

PAGE = Path(__file__).parents[2] / "docs/tutorial.md"


class Words:
    def __init__(self):
        steps = PAGE.read_text(encoding="utf-8").partition("\n## ")[2]
        self.unused = [bold or typed for bold, typed in re.findall(r"\*\*(.+?)\*\*|`(.+?)`", steps)]

    def __call__(self, words):
        assert self.unused[:1] == [words], f"The tutorial goes on with {self.unused[:3]}, not {words!r}"
        return self.unused.pop(0)


def follow_tutorial(sign_up_link, ann, bob):
    """`ann` is a blank page, and `bob` one in another browser. Ann ends in the audit log."""
    says = Words()
    _make_accounts(says, sign_up_link, ann, bob)
    editor = Editor(ann)
    _build(says, editor)
    _test_and_publish(says, editor)
    _claim_and_approve(says, ann, bob)
    _see_who_decided(says, ann)
    assert says.unused == []


def _link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def _make_accounts(says, sign_up_link, ann, bob):
    ann.goto(sign_up_link)
    ann.get_by_label(says("Your name")).fill(says("ann"))
    ann.get_by_label(says("Password"), exact=True).fill(PASSWORD)
    button(ann, says("Create account")).click()

    _link(ann, says("People")).click()
    button(ann, says("Add a person")).click()
    dialog = ann.get_by_role("dialog")
    dialog.get_by_role("textbox", name=says("User name")).fill(says("bob"))
    dialog.get_by_role("textbox", name=says("Password")).fill(PASSWORD)
    dialog.get_by_role("checkbox", name=says("Reviewer")).check()
    button(dialog, says("Add")).click()
    expect(dialog).to_be_hidden()

    bob.goto("/")
    bob.get_by_label(says("Name or email")).fill(says("bob"))
    bob.get_by_label(says("Password"), exact=True).fill(PASSWORD)
    button(bob, says("Log in")).click()
    expect(bob.get_by_role("heading", name=says("Inbox"))).to_be_visible()
    bob.evaluate("window.neverReloaded = true")


def _build(says, editor):
    _link(editor.page, says("Flows")).click()
    editor.create(button=says("New flow"), name=says("Expenses"))
    editor.add_field(button=says("Add a field"), sort=says("Money"), label=says("Amount"))
    editor.add_field(says("Text"), says("Reason"))

    editor.add(f"after {says('Start')}", says("Decide"))
    editor.pick(says("Value to look at"), says("Amount"))
    editor.write(says("Compared with"), says("500"))

    editor.add(f"after Decide: {says('Amount is more than $500.00')}", says("Ask a person"))
    expect(editor.setting(says("Question"))).to_be_focused()
    editor.type(f"{says('Approve')} ")
    editor.insert_value("Question", says("Amount"))
    editor.type(says("?"))

    editor.open(says("Finish"))
    editor.write(says("Step name"), says("Approved"))
    expect(editor.step(says("Rejected"))).to_be_visible()
    expect(editor.button(says("No problems"))).to_be_visible()


def _fill_in_claim(says, page):
    textbox(page, says("Amount")).fill(says("750"))
    textbox(page, says("Reason")).fill(says("Conference"))


def _test_and_publish(says, editor):
    editor.press(says("Test"))
    _fill_in_claim(says, editor.page)
    editor.press(says("Start the test"))
    editor.press(says("Reject"), region(editor.page, "Pretend result"))
    editor.press(says("Keep as a test"))
    expect(region(editor.page, "Saved tests")).to_contain_text("The one test passes.")
    editor.press(says("Publish"))
    editor.press(says("Publish version 2"))


def _claim_and_approve(says, ann, bob):
    _link(ann, says("Start a run")).click()
    ann.wait_for_url("**/start/")
    expect(region(ann, "Test")).to_have_count(0)
    _fill_in_claim(says, ann)
    button(ann, says("Start")).click()
    expect_status(ann, says("Waiting"))
    card = bob.get_by_role("article", name=says("Approve $750.00?"))
    card.get_by_role("button", name=says("Approve")).click()
    expect_status(ann, says("Completed"))
    expect(region(ann, says("History"))).to_contain_text(re.compile("bob.*Approve"))


def _see_who_decided(says, ann):
    _link(ann, says("Report")).click()
    expect(ann.get_by_text("bob answered “Approve”", exact=True)).to_be_visible()
    _link(ann, says("Audit log")).click()
    ann.get_by_role("searchbox").fill(says("bob answered"))
    expect(ann.locator("tbody tr")).to_have_text([re.compile(r"bob answered “Approve”.*\d:\d\d")])
    expect(_link(ann, says("Open run"))).to_be_visible()
    button(ann, says("Verify the history")).click()
    expect(ann.get_by_text(says("The history is intact"))).to_be_visible()
