from pathlib import Path

from playwright.sync_api import expect

from tests.browser.run_pages import ask, button, region, start_run, store, textbox
from tests.browser.test_accessibility import pytestmark, scan  # noqa: F401
from tests.support.flows import flow, save

EXPENSE = "example-expense-approval"


def test_an_admin_reviews_a_run_and_erases_it(server, open_page, scan):  # noqa: F811
    admin, reviewer = server.add_user("ann", "admin"), server.add_user("rui", "reviewer", groups=["finance"])
    given = {"input": {"amount": 900, "reason": "Taxi for Zoë"}}
    run = admin.api.post(f"flows/{EXPENSE}/runs/", given).json()["id"]
    (card,) = reviewer.api.get("checkpoints/").json()["results"]
    reviewer.api.post(f"checkpoints/{card['id']}/answer/", {"value": "Approve", "comment": "Within policy"})

    page = open_page(admin, "/dashboard/")
    expect(region(page, "Runs by outcome")).to_contain_text("Approved 1")
    scan(region(page, "Time to answer"))

    page.goto(f"/runs/{run}/")
    page.get_by_role("link", name="Report").click()
    scan(page.get_by_text("rui answered “Approve”", exact=True))
    page.emulate_media(media="print")
    expect(page.get_by_text("Comment: Within policy")).to_be_visible()
    expect(page.locator(".number").first).to_have_css("white-space", "nowrap")
    expect(page.get_by_role("navigation")).to_be_hidden()
    page.emulate_media(media="screen")

    page.get_by_role("link", name="Back to the run").click()
    button(page, "Erase data").click()
    textbox(page, "Reason").fill("Asked for")
    button(page, "Erase for good").click()
    expect(page.get_by_text("This run's data was erased")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("Zoë")
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_text("What was shown and answered has been erased.")).to_be_visible()

    renamed = admin.api.get(f"flows/{EXPENSE}/versions/1/").json()["definition"] | {"name": "Claims"}
    save(admin.api, renamed, publish=True)
    page.goto("/audit/")
    published = page.get_by_role("row").filter(has_text="published version 2")
    button(published, "Details").click()
    expect(published.get_by_role("list", name="Changes")).to_contain_text("is now “Claims”")
    button(page, "Verify the history").click()
    expect(page.get_by_text("The history is intact")).to_be_visible()
    page.get_by_role("searchbox").fill("rui answered")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody tr")).to_contain_text("rui answered a question")
    button(page, "Export").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="CSV").click()
    assert Path(download.value.path()).read_text().count("\n") == 2

    button(page, "Change retention").click()
    page.get_by_label("For a set time").check()
    textbox(page, "Days").fill("90")
    scan(page.get_by_role("dialog"))
    button(page, "Save").click()
    expect(page.get_by_text("A run's data is erased 90 days after it ends.")).to_be_visible()


def test_an_auditor_goes_from_a_report_to_the_changes_of_its_archived_flow_and_prints_them(server, open_page):
    ann, ben = server.add_user("ann", "admin"), server.add_user("ben", "author")
    ann.api.patch("workspace/", json={"name": "Kita Ltd", "timezone": "Asia/Tokyo"})
    question = ask("ok", "Pay?", options=["Yes"], reads=["$.at"])
    store(ann, flow("pay", question, name="Pay"), publish=True)
    many = [{"name": f"field{number}", "type": "text", "required": False} for number in range(12)]
    at = {"name": "at", "type": "date"}
    store(ben, flow("pay", question, name="Bills", input=[*many, at]), base=1)
    ann.api.post("flows/pay/publish/", {"version": 2})
    run = start_run(ben, "pay", at="2027-03-01T20:00:00.000Z")
    ann.api.patch("flows/pay/", json={"archived": True})
    ann.api.patch("people/ben/", json={"active": False})
    page = open_page(server.add_user("aud", "auditor"), f"/runs/{run}/", timezone_id="Europe/Berlin")

    opened = page.get_by_role("button", name="asked: Pay?").locator("time").inner_text()
    expect(page.get_by_text("Times are Asia/Tokyo")).to_be_visible()
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_text("Version published").locator("..")).to_contain_text("by ann")
    expect(page.get_by_text("Mar 2, 2027, 5:00:00 AM")).to_have_count(2)  # the input, and the card
    started = page.get_by_role("row").filter(has_text="started a run").get_by_role("rowheader").inner_text()
    expect(page.get_by_role("row").filter(has_text="Put to").get_by_role("rowheader")).to_have_text(opened)
    page.get_by_role("link", name="Changes to this flow").click()

    expect(page.get_by_label("Flow", exact=True).locator(":checked")).to_have_text("Bills (archived)")
    entries = [
        "ann archived",
        "ann published version 2",
        "ben saved",
        "ann published version 1",
        "ann created",
    ]
    expect(page.locator("tbody tr")).to_have_count(len(entries))
    expect(page.locator("tbody tr")).to_contain_text(entries)
    page.get_by_label("Who").select_option(label="ben (removed)")
    expect(page.locator("tbody tr")).to_contain_text(["ben saved"])
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_label("Who").select_option(label="Anyone")
    page.emulate_media(media="print")
    expect(page.get_by_text("is now “Bills”")).to_be_visible()
    changes = page.get_by_role("list", name="Changes").get_by_role("listitem")
    expect(changes.filter(has_text="has a new field")).to_have_count(13)
    expect(page.get_by_text("The flows, agents and teams that it calls")).to_be_visible()
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(button(page, "Details")).to_have_count(0)
    expect(page.get_by_role("searchbox")).to_be_hidden()
    expect(page.get_by_text("Kita Ltd. Made for aud on")).to_be_visible()
    expect(page.get_by_text("5 records, which is all there are")).to_be_visible()
    expect(page.locator("tbody tr").first.get_by_text("(record ")).to_be_visible()
    page.emulate_media(media="screen")
    page.get_by_label("What").select_option(label="Anything")
    expect(page.get_by_text("started a run")).to_be_visible()
    expect(page.get_by_text("is now “Bills”")).to_be_visible()
    page.get_by_label("What").select_option("run.started")
    expect(page.locator("tbody time")).to_have_text([started])
