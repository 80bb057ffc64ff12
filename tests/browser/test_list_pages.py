import re

from playwright.sync_api import expect

from tests.browser.run_pages import answer, button, start_run, store, textbox
from tests.support.flows import expense


def rows(page):
    return page.locator("tbody").get_by_role("row")


def choose(page, flow, action):
    page.get_by_role("button", name=f"More for {flow}").click()
    page.get_by_role("menuitem", name=action).click()


def test_a_flow_is_found_exported_archived_imported_and_duplicated(server, open_page):
    ann = server.add_user("ann", "author")
    store(ann, expense(id="mileage"), publish=True)
    page = open_page(ann, "/flows/")

    page.get_by_role("searchbox").fill("mile")
    expect(rows(page)).to_have_text([re.compile("Mileage.*Published v1.*ann.*Never")])
    with page.expect_download() as download:
        choose(page, "Mileage", "Export")
    choose(page, "Mileage", "Archive")
    expect(page.get_by_text("No flow matches")).to_be_visible()

    page.get_by_label("File to import").set_input_files(
        {"name": "flow.json", "mimeType": "application/json", "buffer": b"{nonsense"}
    )
    expect(page.get_by_role("dialog", name="Nothing was imported")).to_contain_text("not valid JSON")
    page.keyboard.press("Escape")
    page.get_by_label("File to import").set_input_files(download.value.path())
    expect(page.get_by_role("link", name="Open the flow")).to_be_visible()
    page.keyboard.press("Escape")
    expect(rows(page)).to_have_text([re.compile("Mileage.*Draft")])

    choose(page, "Mileage", "Duplicate")
    expect(page).to_have_url(re.compile("/flows/.+/$"))
    assert len(ann.api.get("flows/?q=mileage").json()["results"]) == 2


def test_a_new_flow_gets_an_id_of_its_own_even_if_its_name_is_taken(server, open_page):
    ann = server.add_user("ann", "author")
    store(ann, expense(id="cafe-bills"))
    page = open_page(ann, "/flows/")

    button(page, "New flow").click()
    textbox(page, "Name").fill("Café bills")
    page.keyboard.press("Enter")

    expect(page).to_have_url(re.compile(r"/flows/cafe-bills-\w+/$"))


def test_the_run_list_and_the_audit_log_say_who_did_what_and_can_be_filtered(server, open_page):
    ann, bob = server.add_user("ann", "admin"), server.add_user("bob", "reviewer")
    store(ann, expense() | {"title": "Claim of {{$.amount}}"}, publish=True)
    answer(bob, start_run(ann, "expense", amount=601), "Reject")
    start_run(bob, "expense", amount=602)
    page = open_page(ann, "/runs/")

    expect(rows(page)).to_have_text(
        [re.compile("Claim of 602.*Waits for ann or bob"), re.compile("601.*Refused")]
    )
    page.get_by_label("Status").select_option("Completed")
    expect(rows(page)).to_have_count(1)
    page.reload()
    expect(rows(page)).to_contain_text(["Claim of 601"])

    page.get_by_role("link", name="Audit log").click()
    expect(rows(page).filter(has_text="ann published version 1 of “Expense”")).to_have_count(1)
    page.get_by_label("Who").select_option("bob")
    expect(rows(page)).to_contain_text(["bob started a run of “Expense”", "bob answered “Reject”"])
    expect(rows(page)).to_have_count(2)


def test_an_auditor_finds_a_payment_by_its_number_and_then_all_its_records(server, open_page):
    ann, bob = server.add_user("ann", "author"), server.add_user("bob", "reviewer")
    store(ann, expense() | {"title": "Invoice INV-{{$.amount}}"}, publish=True)
    for amount in (601, 602):
        answer(bob, start_run(ann, "expense", amount=amount), "Approve")
    page = open_page(server.add_user("cy", "auditor"), "/audit/")

    page.get_by_role("searchbox").fill("inv-601")
    expect(rows(page)).to_have_text([re.compile("“Invoice INV-601”")] * 3)
    button(rows(page).first, "Only this run").click()

    expect(rows(page)).to_have_text([re.compile(said) for said in ("paid", "bob.*Pay 601", "INV-601")])
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("inv-601")


def test_an_admin_adds_and_changes_a_person_and_makes_a_token(server, open_page):
    ann = server.add_user("ann", "admin")
    page = open_page(ann, "/people/")

    button(page, "Add a person").click()
    page.get_by_label("User name").fill("zoë")
    page.get_by_label("Password").fill("123")
    page.get_by_role("checkbox", name="Reviewer").check()
    page.get_by_placeholder("type a new name").fill("finance")
    page.get_by_placeholder("Choose a person").click()
    page.get_by_role("option", name="ann").click()
    button(page, "Add").click()
    expect(page.get_by_role("dialog").get_by_role("alert").last).to_contain_text("too short")
    page.get_by_label("Password").fill("a much longer phrase")
    button(page, "Add").click()
    button(page, "Change zoë").click()
    page.get_by_role("checkbox", name="Auditor").check()
    button(page, "Save").click()
    expect(rows(page).last).to_contain_text("Auditor")
    added = ann.api.get("people/").json()["results"][-1]
    assert ({*added["roles"]}, added["groups"], added["manager"]) == (
        {"reviewer", "auditor"},
        ["finance"],
        "ann",
    )

    page.goto("/account/")
    textbox(page, "What is it for?").fill("Ledger")
    button(page, "Create token").click()
    ledger = server.client(page.get_by_role("code").inner_text())
    assert ledger.get("me/").json()["name"] == "ann"
    button(page, "Revoke Ledger").click()
    button(page, "Revoke").click()
    expect(button(page, "Revoke Ledger")).to_be_hidden()
    assert ledger.get("me/").status_code == 401
