"""Forms with rules: built in the editor, and filled in on a phone."""

from decimal import Decimal

from playwright.sync_api import expect

from tests.browser.editor import Editor, ended, newest
from tests.browser.run_pages import button, store, textbox
from tests.support.forms import leave, purchase

PHONE = {"viewport": {"width": 390, "height": 844}}


def fill_line(page, number, *cells):
    line = page.get_by_role("group", name=f"Line {number}", exact=True)
    for label, text in zip(("Item", "Quantity", "Price"), cells, strict=True):
        textbox(line, label).fill(text)
    return line


def test_a_purchase_is_added_up_on_a_phone_and_a_refusal_asks_for_its_reason(server, open_page):
    ann, mia = server.add_user("ann", "admin"), server.add_user("mia", "member")
    store(ann, purchase(), publish=True)
    first_tab = open_page(mia, "/flows/purchase/start/", **PHONE)
    expect(fill_line(first_tab, 1, "Laptop", "6", "999.50").get_by_label("Amount")).to_have_text("€5,997.00")
    expect(button(first_tab, "Choose a file: Offer 3")).to_be_visible()

    page = first_tab.context.new_page()
    first_tab.close()
    page.goto("/flows/purchase/start/")
    expect(page.get_by_label("Total")).to_have_text("€5,997.00")
    expect(fill_line(page, 1, "Laptop", "0", "999.50")).to_contain_text("Must be at least 1.")
    button(page, "Add line").click()
    fill_line(page, 2, "Cable", "1.5", "0.99")
    fill_line(page, 1, "Laptop", "3", "999.50")
    expect(page.get_by_label("Total")).to_have_text("€2,999.99")
    expect(page.get_by_text("Offers")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    button(page, "Start").click()
    page.wait_for_url("**/runs/*/")

    inbox = open_page(ann, "/inbox/", **PHONE)
    expect(inbox.get_by_role("row", name="Total €2,999.99")).to_be_visible()
    expect(textbox(inbox, "Reason")).to_have_count(0)
    button(inbox, "Reject").click()
    expect(textbox(inbox, "Reason")).to_be_focused()
    inbox.keyboard.type("Too dear")
    button(inbox, "Reject").click()
    state = ended(ann, page.url.split("/")[-2])["state"]
    assert (state["total"], state["answer"]) == (
        Decimal("2999.99"),
        {"reason": "Too dear", "choice": "Reject"},
    )


def test_leave_leaves_out_a_holiday_and_its_draft_goes_on_logging_out(server, open_page):
    ann = server.add_user("ann", "admin")
    store(ann, leave(), publish=True)
    page = open_page(ann, "/workspace/")
    page.get_by_label("New holiday").fill("2130-04-19")
    button(page, "Add holiday").click()
    button(page, "Save settings").click()
    expect(page.get_by_text("The settings are saved.")).to_be_visible()

    page.goto("/flows/leave/start/")
    page.get_by_label("First day").fill("2020-04-17")
    expect(page.get_by_text("“First day” must not be before today")).to_be_visible()
    page.get_by_label("First day").fill("2130-04-17")
    page.get_by_label("Last day").fill("2130-04-14")
    expect(page.get_by_text("“Last day” must not be before “First day”")).to_be_visible()
    page.get_by_label("Kind").select_option("Unpaid")
    expect(textbox(page, "Reason")).to_be_visible()
    page.get_by_label("Last day").fill("2130-04-21")
    expect(page.get_by_label("Days")).to_have_text("4")

    button(page, "Account of ann").click()
    page.get_by_role("menuitem", name="Log out").click()
    expect(page.get_by_label("Password")).to_be_visible()
    assert "2130" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_an_author_picks_every_rule_and_tries_the_form(server, open_page):
    ann = server.add_user("ann", "admin")
    editor = Editor(open_page(ann, "/flows/"))
    page = editor.page
    editor.create("Purchase")
    editor.press("Add a field", editor.form)
    editor.click(page.get_by_role("menuitem", name="Lines with a total"))

    editor.add_field("Money", "Tax")
    tax = editor.field("Tax")
    editor.unfold("Rules", tax)
    editor.press("Calculate it", tax)
    editor.click(tax.get_by_placeholder("Search, or choose"))
    editor.click(editor.option("Calculate"))
    editor.write("First number", "20", tax)
    editor.choose("Operation", "percent of", tax)
    editor.pick("Use a value as Second number", "Total", tax)

    editor.add_field("Date", "Needed by")
    date = editor.field("Needed by")
    editor.unfold("More", date)
    editor.press("Use today as Earliest date", date)
    editor.write("Heading above it", "Delivery", date)
    editor.unfold("Rules", date)
    editor.press("Show it only if…", date)
    editor.pick("Value to look at", "Total", date)
    editor.write("Compared with", "100", date)
    editor.write("Field label", "Net", editor.field("Total"))
    editor.expect_problems(0)
    editor.expect_no_syntax()

    editor.press("Preview the form")
    preview = page.get_by_role("dialog")
    expect(preview.get_by_role("heading", name="Delivery")).to_have_count(0)
    fill_line(preview, 1, "Chair", "2", "60.02")
    expect(preview.get_by_label("Tax")).to_have_text("$24.01")
    expect(preview.get_by_role("heading", name="Delivery")).to_be_visible()
    editor.press("Check the answers")
    expect(preview.get_by_text("“Needed by” is required.")).to_be_visible()
    page.keyboard.press("Escape")
    editor.save(2)
    needed_by = newest(ann, editor.flow_id)["input"][3]
    assert (needed_by["min"], needed_by["showIf"]["path"]) == ("today", "$.net")
