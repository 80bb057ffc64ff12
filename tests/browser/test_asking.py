"""A supplier with no account sends a document by a mailed link, and a plain member does a task on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.editor import open_editor
from tests.browser.run_pages import button, start_run, store, textbox
from tests.browser.test_accessibility import pytestmark, scan  # noqa: F401
from tests.support.flows import flow
from tests.support.previews import pdf
from tests.support.waiting import eventually

PHONE = {"width": 375, "height": 740}
SAM = "sam@supplier.example"
SUPPLIER = flow(
    "supplier",
    {
        "name": "ask",
        "kind": "checkpoint",
        "label": "Ask the supplier",
        "question": "Please send us your tax form and bank details.",
        "reads": ["$.terms", "$run.startedBy.name"],
        "fields": [
            {"name": "form", "label": "Tax form", "type": "file"},
            {"name": "iban", "label": "IBAN", "type": "text", "format": "iban"},
        ],
        "assignTo": "sent",
        "next": "end",
    },
    {"name": "end", "kind": "done", "label": "Set up", "outcome": "set up"},
    name="New supplier",
    input=[
        {"name": "contact", "label": "Contact", "type": "text"},
        {"name": "terms", "label": "Terms", "type": "file"},
    ],
)


@pytest.fixture
def server(make_server, mailbox):
    return make_server(**mailbox.environment).start()


def link_mailed_to(mailbox, address):
    (mail,) = eventually(lambda: [mail for mail in mailbox.received if mail["To"] == address])
    return re.search(r"http\S+", mail.get_content())[0]


def test_a_supplier_uploads_by_a_link_and_a_member_does_a_task(server, mailbox, open_page, scan):  # noqa: F811
    ann, mia = server.add_user("ann", "admin"), server.add_user("mia", "member")
    store(ann, SUPPLIER)
    people = open_page(ann, "/people/")
    button(people, "Change mia").click()
    textbox(people, "Full name").fill("Mia Müller")
    textbox(people, "Email").fill("mia@example.com")
    button(people, "Save").click()
    expect(people.get_by_role("row").filter(has_text="Mia Müller")).to_be_visible()

    editor = open_editor(open_page, ann, "supplier")
    editor.open("Ask the supplier")
    editor.press("A guest, by email")
    editor.click(editor.option("Contact"))
    editor.add("after Ask the supplier", "Give a task")
    editor.write("Task", "File the tax form")
    editor.press("The requester")
    expect(editor.setting("They need not be reviewers")).to_be_checked()
    editor.press("Add a value to Facts and files to show them")
    editor.click(editor.page.get_by_role("option").filter(has_text="Tax form"))
    editor.expect_problems(0)
    editor.expect_no_syntax()
    editor.publish()

    inbox = open_page(mia, "/inbox/", viewport=PHONE)
    terms = mia.api.post("files/", files={"file": ("terms.pdf", pdf("Our terms"))}).json()["id"]
    run = start_run(mia, "supplier", contact=SAM, terms=terms)
    link = link_mailed_to(mailbox, SAM)
    people.goto("/inbox/all/")
    expect(people.get_by_role("row").filter(has_text=f"guest ({SAM})")).to_contain_text("Send a new link")

    guest = open_page(None, link, viewport=PHONE)
    expect(guest.get_by_role("img", name="Preview of terms.pdf")).to_be_visible()
    expect(guest.get_by_role("main")).to_contain_text("Mia Müller")
    tax_form = {"name": "w9.pdf", "mimeType": "application/pdf", "buffer": pdf("Tax form")}
    guest.locator("input[type=file]").set_input_files(tax_form)
    textbox(guest, "IBAN").fill("DE03 1203 0000 0000 2020 51")
    button(guest, "Send answer").click()
    expect(guest.get_by_text("Nothing was sent")).to_be_visible()
    scan(guest.get_by_role("main"))
    textbox(guest, "IBAN").fill("DE02 1203 0000 0000 2020 51")
    guest.route("**/answer/", lambda route: (route.fetch(), route.abort()), times=1)  # the reply is lost
    button(guest, "Send answer").click()
    expect(guest.get_by_role("alert").filter(has_text=re.compile("reached|arrived"))).to_be_visible()
    button(guest, "Send answer").click()
    expect(guest.get_by_role("status").filter(has_text="has been received")).to_be_visible()
    assert guest.reload().status == 404
    expect(guest.get_by_text("This link does not work")).to_be_visible()

    task = inbox.get_by_role("article", name="File the tax form")  # it came by the socket
    expect(task.get_by_role("img", name="Preview of w9.pdf")).to_be_visible()
    expect(task).to_contain_text("Asked by Mia Müller")
    expect(button(inbox, "Reassign")).to_have_count(0)
    assert "/inbox/" in link_mailed_to(mailbox, "mia@example.com")
    button(task, "Done").click()
    eventually(lambda: ann.api.get(f"runs/{run}/").json()["outcome"] == "set up")

    people.goto("/audit/?action=checkpoint.answered")
    expect(people.get_by_role("main")).to_contain_text(f"guest ({SAM}) filled in the form")
    expect(people.get_by_role("main")).to_contain_text("Mia Müller answered “Done”")
