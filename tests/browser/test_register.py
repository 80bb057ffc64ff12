"""A finance manager, who is only a member, reads the register that an author opened to her group."""

from decimal import Decimal

from playwright.sync_api import expect

from tests.browser.run_pages import button, region
from tests.browser.test_accessibility import scan  # noqa: F401
from tests.support.flows import create, flow
from tests.support.runs import ask

FIELDS = [
    {"name": "supplier", "type": "text"},
    {"name": "team", "type": "choice", "options": ["Sales", "Workshop"]},
    {"name": "amount", "type": "number", "currency": "EUR"},
    {"name": "freight", "type": "number", "currency": "USD", "required": False},
    {"name": "due", "type": "date", "required": False},
]
INVOICES = [
    {
        "supplier": "Northwind",
        "team": "Sales",
        "amount": Decimal("1200.10"),
        "freight": 40,
        "due": "2027-02-01",
    },
    {"supplier": "Fabrikam", "team": "Workshop", "amount": Decimal("80.20")},
    {"supplier": "Contoso", "team": "Sales", "amount": 950, "due": "2027-03-15"},
]


def choose(page, label, option):
    page.get_by_role("dialog").get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Tab")


def test_a_viewer_filters_groups_saves_and_exports(server, open_page, scan):  # noqa: F811
    ada = server.add_user("ada", "admin", groups=["Payables"])
    fiona, otto = server.add_user("fiona", "member", groups=["Finance"]), server.add_user("otto", "author")
    review = ask(label="Review", assignTo="verdict", next="end")
    end = {"name": "end", "kind": "done", "outcome": "paid"}
    create(ada.api, flow("invoice", review, end, input=FIELDS, title="{{$.supplier}}"), publish=True)
    for invoice in INVOICES:
        otto.api.post("flows/invoice/runs/", {"input": invoice}).raise_for_status()
    card = ada.api.get("checkpoints/").json()["results"][0]
    ada.api.post(f"checkpoints/{card['id']}/answer/", {"value": "yes"}).raise_for_status()

    admin = open_page(ada, "/flows/invoice/")
    button(admin, "Settings").click()
    expect(admin.get_by_text("can be seen by every author, admins and auditors.")).to_be_visible()
    button(admin, "Change access").click()
    choose(admin, "Editors", "Payables")
    choose(admin, "Viewers", "Finance")
    button(admin.get_by_role("dialog"), "Save").click()
    expect(admin.get_by_role("dialog")).to_have_count(0)
    expect(admin.get_by_text("by everyone in Finance, its owner ada, authors in Payables,")).to_be_visible()
    admin.get_by_role("link", name="Open the register").click()
    button(admin, "Columns").click()
    choose(admin, "Values from the steps", "Answer to Review")
    button(admin, "Apply").click()
    expect(admin.get_by_role("columnheader", name="Answer to Review")).to_be_visible()
    expect(open_page(otto, "/flows/invoice/").get_by_text("Read only")).to_be_visible()

    page = open_page(fiona, "/")
    page.get_by_role("link", name="Register of Invoice").click()
    totals, requests = region(page, "Totals"), region(page, "Requests").get_by_role("link")
    expect(totals).to_have_text("3 requestsSum of Amount€2,230.30Sum of Freight$40.00")
    page.get_by_label("Grouping").select_option(label="Group by Team")
    expect(region(page, "By Team").get_by_role("row").nth(1)).to_have_text("Sales2€2,150.10$40.00")
    scan(totals)
    button(page, "Add a filter").click()
    page.get_by_label("Column", exact=True).select_option(label="Amount")
    page.get_by_label("Value").fill("900")
    button(page.get_by_role("dialog"), "Filter").click()
    button(page, "Amount").click()
    expect(requests).to_have_text(["#3", "#1"])
    expect(totals).to_contain_text("€2,150.10")

    button(page, "Views").click()
    page.get_by_role("menuitem", name="Save this view").click()
    page.get_by_label("Name").fill("Large")
    button(page.get_by_role("dialog"), "Save").click()
    button(page, "Remove the filter: Amount is at least €900.00").click()
    expect(requests).to_have_count(3)
    button(page, "Views").click()
    page.get_by_role("menuitem", name="Large").click()
    expect(requests).to_have_count(2)
    button(page, "Export").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="CSV file").click()
    assert [line[:7] for line in download.value.path().read_text().splitlines()[1:]] == ["3,otto,", "1,otto,"]

    page.set_viewport_size({"width": 375, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    requests.first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Contoso")
