"""A plain member on a phone sends a purchase, is asked about it, corrects it, and is paid the new total."""

import json
from decimal import Decimal

from playwright.sync_api import expect

from tests.browser.editor import newest, open_editor
from tests.browser.run_pages import button, expect_status, region, store, textbox
from tests.browser.test_accessibility import pytestmark, scan  # noqa: F401
from tests.support.flows import flow
from tests.support.forms import PURCHASE

PHONE = {"width": 375, "height": 740}
LINES = [("Laptop", "5", "900"), ("Mouse", "5", "19.90"), ("Cable", "2", "4.25")]


def purchase(bank):
    request = {"url": f"{bank}/pay", "method": "POST", "json": {"amount": "{{$.total}}"}}
    pay = {"name": "pay", "label": "Pay", "kind": "tool", "tool": "http.request", "input": request}
    paid = {"name": "paid", "kind": "done", "outcome": "paid", "message": "Paid {{$.total}}."}
    return flow("purchase", pay | {"next": "paid"}, paid, input=PURCHASE[:2])


def add_an_approval(editor):
    """Nobody turns sending back on or off. It is on before the payment, and off after it."""
    can_send_back = editor.setting("Reviewers can send the request back")
    editor.add("after Pay", "Ask a person")
    expect(can_send_back).not_to_be_checked()
    editor.press("Undo")
    expect(editor.step("Ask a person")).to_have_count(0)
    editor.add("after Start", "Ask a person")
    editor.type("Approve this purchase?")
    editor.press("Add the whole start form to Facts and files to show them")
    editor.expect_problems(0)
    expect(can_send_back).to_be_checked()
    editor.publish()


def test_a_request_is_asked_about_sent_back_corrected_and_paid(server, open_page, service, scan):  # noqa: F811
    service.on("/pay", 200)
    ann, mia, bob = (
        server.add_user(*who) for who in [("ann", "author"), ("mia", "member"), ("bob", "reviewer")]
    )
    store(ann, purchase(service.url))
    add_an_approval(open_editor(open_page, ann, "purchase"))

    inbox = open_page(bob, "/inbox/")
    phone = open_page(mia, "/flows/purchase/start/", viewport=PHONE, has_touch=True)

    def cell(number, label):
        return phone.get_by_role("group", name=f"Line {number}").get_by_label(label)

    for number, line in enumerate(LINES, 1):
        if number > 1:
            button(phone, "Add line").click()
        for label, text in zip(("Item", "Quantity", "Price"), line, strict=True):
            cell(number, label).fill(text)
    expect(phone.get_by_text("€4,608.00").first).to_be_visible()
    button(phone, "Start").click()
    expect(region(phone, "What you sent")).to_contain_text("€4,608.00")
    expect(region(phone, "Where it stands")).to_contain_text("Waiting for bob")
    expect(region(phone, "What has happened")).to_contain_text("May still come: “Pay”")

    card = inbox.get_by_role("article")
    button(card, "Ask mia a question").click()
    expect(card).to_contain_text("It will be read by mia")
    textbox(card, "Ask mia a question").fill("Why five laptops?")
    button(card, "Send message").click()
    expect(region(phone, "Conversation")).to_contain_text("Why five laptops?")
    textbox(phone, "Write a message").fill("Two of them are spares.")
    button(phone, "Send message").click()
    expect(card).to_contain_text("Two of them are spares.")
    textbox(card, "Comment").fill("She always orders spares.")
    button(card, "Leave a note for other reviewers").click()
    expect(textbox(card, "Comment")).to_have_value("")

    button(card, "Send back").click()
    dialog = inbox.get_by_role("dialog")
    textbox(dialog, "What needs correcting?").fill("No spares, please.")
    button(dialog, "Send back").click()
    expect(inbox.get_by_text("You sent it back to be corrected")).to_be_visible()
    expect_status(phone, "Sent back")
    expect(region(phone, "Where it stands")).to_contain_text("No spares, please.")
    scan(region(phone, "Conversation"))
    assert not any(text in phone.locator("main").inner_text() for text in ("Cancelled", "always orders"))
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    phone.get_by_role("link", name="Correct", exact=True).click()
    cell(1, "Quantity").fill("0")
    cell(3, "Item").fill("Long cable")
    button(phone, "Send again").click()
    expect(phone.get_by_text("Nothing was sent. Check the marked fields.")).to_be_visible()
    expect(cell(3, "Item")).to_have_value("Long cable")
    cell(1, "Quantity").fill("3")
    button(phone, "Send again").click()
    expect_status(phone, "Waiting")

    card = inbox.get_by_role("article").filter(has=button(inbox, "Approve"))
    lines, total = (
        card.get_by_role("note", name="Changed").nth(0),
        card.get_by_role("note", name="Changed").nth(1),
    )
    expect(lines).to_contain_text("Line 1, Quantity: was 5, now 3")
    expect(total).to_contain_text("was €4,608.00")
    expect(card).to_contain_text("Why five laptops?")
    expect(card).to_be_in_viewport()
    scan(card)
    button(card, "Approve").click()
    expect(region(phone, "Where it stands")).to_contain_text("Paid €2,808.00.")
    expect(region(phone, "What has happened")).to_contain_text("bob answered “Approve”")
    assert [json.loads(call.body, parse_float=Decimal) for call in service.received] == [{"amount": 2808}]

    inbox.get_by_role("link", name="Request #1").first.click()
    expect(region(inbox, "What your cards showed")).to_contain_text("€2,808.00")
    expect(region(inbox, "Where it stands")).not_to_contain_text("€")

    phone.get_by_role("link", name="Copy to a new request").click()
    expect(cell(1, "Quantity")).to_have_value("3")
    button(phone, "Start").click()
    expect(phone.get_by_text("Purchase #2")).to_be_visible()
    button(phone, "Withdraw").click()
    button(phone, "Withdraw it").click()
    expect(region(phone, "What has happened")).to_contain_text("It was withdrawn")
    phone.goto("/requests/")
    expect(phone.get_by_role("article")).to_have_count(2)


def test_an_author_changes_a_value_to_another_of_its_type(server, open_page):
    ann = server.add_user("ann", "author")
    fields = [{"name": "quantity", "type": "number"}, {"name": "inStock", "type": "number"}]
    store(ann, flow("order", input=[*fields, {"name": "reason", "type": "text"}]))
    editor = open_editor(open_page, ann, "order")
    editor.add("after Start", "Change a value")
    editor.choose("Value to change", "Quantity")
    editor.click(editor.form.get_by_role("button", name="Use a value"))
    offered = editor.page.get_by_role("listbox", name="Values")
    expect(offered).to_contain_text("In stock")
    expect(offered).not_to_contain_text("Reason")
    editor.click(offered.get_by_text("In stock"))
    editor.expect_problems(0)
    editor.expect_no_syntax()
    editor.save(2)
    (step,) = [step for step in newest(ann, "order")["steps"] if step["kind"] == "tool"]
    assert (step["assignTo"], step["input"]) == ("quantity", {"value": "{{$.inStock}}"})
