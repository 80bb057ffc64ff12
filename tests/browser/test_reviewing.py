"""A request's way through mail, a phone, a stand-in and an admin, with real HTTP and SMTP servers."""

import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.run_pages import ask, button, open_cards, start_run, store, textbox
from tests.browser.test_accessibility import pytestmark, scan  # noqa: F401
from tests.support.flows import flow
from tests.support.previews import pdf
from tests.support.waiting import eventually

PHONE = {"width": 375, "height": 740}
CLAIM = flow(
    "claim",
    ask(
        "ok",
        "Pay for {{$.what}}?",
        label="Approval",
        options=["Approve", "Reject"],
        reads=["$.what", "$.bill"],
        assignees={"users": ["bob"]},
        remindAfterMs=1,
        timeoutMs=86_400_000,
        next="end",
    ),
    {"name": "end", "kind": "done", "outcome": "paid", "message": "It is on its way."},
    title="{{$.what}}",
    input=[{"name": "what", "type": "text"}, {"name": "bill", "type": "file", "required": False}],
)


@pytest.fixture
def server(make_server, mailbox):
    return make_server(**mailbox.environment).start()


def pick(page, label, name):
    page.get_by_role("dialog").get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=name, exact=True).click()


def test_requests_are_reviewed_from_mail_in_bulk_and_by_others(server, mailbox, open_page, scan):  # noqa: F811
    ann, bob = server.add_user("ann", "admin"), server.add_user("bob", "reviewer")
    mia = server.add_user("mia", "member")
    ann.api.patch("people/bob/", json={"email": "bob@example.com"})
    store(ann, CLAIM, publish=True)
    bill = mia.api.post("files/", files={"file": ("bill.pdf", pdf("Hotel", "Minibar"))}).json()["id"]
    hotel = start_run(mia, "claim", what="Hotel", bill=bill)
    eventually(lambda: mailbox.received)
    for what in ("Taxi out", "Taxi back", "Lunch", "Books", "Course"):
        start_run(mia, "claim", what=what)

    page = open_page(bob, re.search(r"http\S+", mailbox.received[0].get_content())[0], viewport=PHONE)
    page.route("**/preview/?page=2", lambda route: route.abort())
    button(page, "Next").click()
    expect(button(page, "Try again")).to_be_visible()
    expect(button(page, "Previous")).to_be_enabled()
    page.unroute("**/preview/?page=2")
    button(page, "Try again").click()
    expect(page.get_by_text("Page 2 of 2")).to_be_visible()
    expect(page.get_by_role("img", name="Preview of bill.pdf")).to_have_js_property("naturalWidth", 1600)
    label = button(page, "Previous").get_by_text("Previous")
    assert label.evaluate("label => label.scrollWidth <= label.clientWidth")
    textbox(page, "Comment").fill("Who emptied the minibar?")
    expect(page.get_by_text("only this card’s reviewers")).to_be_visible()
    button(page, "Leave a note for other reviewers").click()
    expect(page.get_by_text("bob left a note")).to_be_visible()
    scan(page.get_by_text("Reminder", exact=True))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert len(open_cards(bob, hotel)) == 1
    button(page, "Approve").click()
    expect(page.get_by_text("You answered “Approve”")).to_be_visible()

    page.get_by_role("link", name="Inbox", exact=True).last.click()
    page.get_by_role("searchbox").fill("taxi")
    page.get_by_text("Answer several").click()
    page.get_by_label("Tick all 2").check()
    scan(button(page, "Reject"))
    button(page, "Reject").click()
    expect(page.get_by_role("dialog").get_by_text("Pay for")).to_have_text(
        ["Pay for Taxi out?", "Pay for Taxi back?"]
    )
    button(page, "Send the answers").click()
    expect(page.get_by_text("No card matches")).to_be_visible()
    page.get_by_text("Answer several").click()
    page.get_by_role("searchbox").fill("")

    button(page.get_by_role("article", name="Pay for Lunch?"), "Reassign").click()
    expect(page.get_by_role("dialog")).to_contain_text("Pay for Lunch?")
    pick(page, "Give it to", "ann")
    button(page.get_by_role("dialog"), "Reassign").click()
    expect(page.get_by_role("article")).to_have_count(2)
    button(page, "Going away").click()
    pick(page, "Stand-in", "ann")
    page.get_by_label("Back on").fill(str(date.today() + timedelta(days=9)))  # noqa: DTZ011
    button(page, "Save").click()
    expect(page.get_by_text("ann stands in for you until")).to_be_visible()
    cards = ann.api.get("checkpoints/?status=open").json()["results"]
    assert [(card["runTitle"], card["onBehalfOf"]) for card in cards] == [
        ("Lunch", None),
        ("Books", "bob"),
        ("Course", "bob"),
    ]

    requests = open_page(mia, "/requests/", viewport=PHONE)
    books = requests.get_by_role("article", name="Books")
    expect(books).to_contain_text("Approval: waiting for bob")
    button(books, "Withdraw").click()
    button(requests, "Withdraw it").click()
    expect(books).to_contain_text("Cancelled")
    expect(page.get_by_text("No longer needed")).to_be_visible()
    button(requests, "News, 1 unread").click()
    scan(requests.get_by_role("menuitem", name="3 requests for"))

    ann.api.patch("people/bob/", json={"roles": ["member"]})
    admin = open_page(ann, "/inbox/all/?stranded=true")
    scan(admin.get_by_text("Too few people are left to answer 1 card"))
    button(admin.get_by_role("row", name="Pay for Course?"), "Reassign").click()
    pick(admin, "People", "ann")
    admin.get_by_role("heading", name="Reassign this card").click()
    button(admin.get_by_role("dialog"), "Reassign").click()
    expect(admin.get_by_text("No card matches")).to_be_visible()
