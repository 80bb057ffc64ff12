"""An author lays out a numbered order, previews it, and an approved purchase gives that PDF."""

from playwright.sync_api import expect

from tests.browser.editor import open_editor
from tests.browser.run_pages import button, start_run, store
from tests.browser.test_accessibility import pytestmark, scan  # noqa: F401
from tests.support.flows import flow
from tests.support.forms import PURCHASE
from tests.tools.test_documents import ask, pages_of


def test_an_order_is_laid_out_previewed_and_made(server, open_page, scan):  # noqa: F811
    ann, bob = server.add_user("ann", "author"), server.add_user("bob", "reviewer")
    store(ann, flow("purchase", ask("manager", label="Manager"), input=PURCHASE[:2]))
    editor = open_editor(open_page, ann, "purchase")
    page = editor.page

    def add(kind):
        editor.press("Add a part")
        page.get_by_role("menuitem", name=kind, exact=True).click()

    def insert(label, value):
        editor.press(f"Insert a value into {label}")
        page.get_by_label("Find a value").fill(value)
        page.locator("[data-combobox-option]:visible", has_text=value).first.click()

    editor.add("after Manager", "Do something")
    editor.pick("What to do", "Make a PDF")
    add("Logo")
    logo = editor.button("Publish").screenshot()
    editor.form.locator("[type=file]").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": logo}
    )
    expect(page.get_by_alt_text("The logo")).to_be_visible()
    add("Heading")
    editor.write("Heading", "Purchase order ")
    insert("Heading", "Request number")
    add("Table")
    editor.pick("List", "Lines")
    add("Values")
    editor.write("Label", "Total")
    insert("Value", "Total")
    add("Who approved")
    editor.expect_problems(0)
    editor.press("Preview")
    expect(page.get_by_alt_text("Page 1")).to_be_visible(timeout=30_000)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    scan(editor.form)
    editor.publish()

    lines = [{"item": item, "quantity": 5, "price": 900} for item in ("Laptop", "显示器", "מקלדת!")]
    run = start_run(ann, "purchase", lines=lines)
    button(open_page(bob, "/inbox/").get_by_role("article"), "Yes").click()
    page.goto(f"{server.url}/runs/{run}/")
    expect(page.get_by_role("status", name="Run status")).to_have_text("Completed", timeout=60_000)
    (made,) = (value for value in ann.api.get(f"runs/{run}/").json()["state"].values() if type(value) is dict)
    pdf = ann.api.get(f"files/{made['file']}/content/").content
    (text,) = pages_of(pdf)
    for words in ("Purchase order 1", "显示器 5 €900.00 €4,500.00", "Total €13,500.00", "Manager bob"):
        assert words in text
