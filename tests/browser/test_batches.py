from playwright.sync_api import expect

from flowstudio.files.tables.records import read_records
from tests.batches.test_batches import END, FIELDS, FILE
from tests.browser.test_accessibility import pytestmark, scan  # noqa: F401
from tests.files.test_sheets import APRIL, MAY, PROSE, book_of
from tests.files.test_tables import workbook
from tests.files.test_workbooks import hide
from tests.support.flows import create, flow
from tests.support.runs import ask


def test_a_spreadsheet_becomes_runs_and_a_file_of_results(server, open_page, scan):  # noqa: F811
    ann = server.add_user("ann", "author")
    create(ann.api, flow("pay", END, input=FIELDS), publish=True)
    page = open_page(ann, "/flows/pay/start/")
    page.get_by_role("link", name="Start many from a spreadsheet").click()
    expect(page.get_by_role("heading", name="Start from a spreadsheet")).to_be_visible()
    page.locator("input[type=file]").set_input_files(
        {"name": "april.csv", "mimeType": "text/csv", "buffer": FILE.encode("cp1252")}
    )
    page.get_by_label("Column for Due").select_option("When")
    expect(page.get_by_role("region", name="The first rows")).to_contain_text("Apr 25, 2026")
    expect(page.get_by_role("list", name="Rows that are left out")).to_contain_text("Row 5: 008 · lots")
    scan(page.get_by_role("button", name="Start 2 runs"))
    page.get_by_role("button", name="Start 2 runs").click()

    batch = page.get_by_role("article", name="april.csv")
    expect(batch).to_contain_text("2 completed (Paid: 2) · 2 left out")
    scan(batch)
    with page.expect_download() as download:
        batch.get_by_role("link", name="Results").click()
    rows, _ = read_records(download.value.path().read_bytes())
    assert [row["Status"] for row in rows] == ["completed", "not started"] * 2


def test_a_missing_column_is_asked_for_and_a_batch_can_be_taken_back(server, open_page):
    ann = server.add_user("ann", "admin")
    create(ann.api, flow("pay", ask(), input=FIELDS), publish=True)
    page = open_page(ann, "/flows/pay/batches/")
    page.locator("input[type=file]").set_input_files(
        {"name": "may.csv", "mimeType": "text/csv", "buffer": b"Code,Sum\na,1\nb,2\n"}
    )
    column = page.get_by_label("Column for Amount")
    expect(column).to_have_accessible_description("Choose the column that holds this.")
    column.select_option("Sum")
    page.get_by_role("button", name="Start 2 runs").click()

    batch = page.get_by_role("article", name="may.csv")
    expect(batch).to_contain_text("2 waiting")
    batch.get_by_role("button", name="Cancel waiting runs").click()
    page.get_by_role("button", name="Cancel them").click()
    expect(batch).to_contain_text("2 cancelled")


def test_the_starter_chooses_between_sheets_and_the_batch_names_its_own(server, open_page):
    ann = server.add_user("ann", "author")
    create(ann.api, flow("pay", END, input=FIELDS), publish=True)
    page = open_page(ann, "/flows/pay/batches/")
    content = book_of(Cover=PROSE, April=APRIL, May=[*MAY, ["c", 9]])
    page.locator("input[type=file]").set_input_files(
        {"name": "pay.xlsx", "mimeType": "application/octet-stream", "buffer": content}
    )
    expect(page.get_by_text("could be on the sheet “April” or “May”")).to_be_visible()
    page.get_by_label("Sheet", exact=True).select_option("May")
    page.get_by_role("button", name="Start 2 runs").click()
    expect(page.get_by_role("article", name="pay.xlsx")).to_contain_text("sheet “May”")


def test_the_clerk_chooses_the_header_takes_a_row_in_and_runs_none_twice(server, open_page, scan):  # noqa: F811
    ann = server.add_user("ann", "author")
    create(ann.api, flow("pay", END, input=FIELDS), publish=True)
    page = open_page(ann, "/flows/pay/batches/")

    def choose(name, *rows):
        content = workbook(["a", 5], ["b", 6], *rows, edit=hide(2))
        page.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": content}
        )
        expect(page.get_by_text("Row 1 holds data")).to_be_visible()
        page.get_by_label("Header row").select_option("0")
        page.get_by_label("Column for Invoice number").select_option("Column 1")
        page.get_by_label("Column for Amount").select_option("Column 2")

    left_out = page.get_by_role("list", name="Rows that are left out")
    choose("first.xlsx", ["c", "#N/A"])
    expect(left_out).to_contain_text("It is hidden")
    page.get_by_label("Take it in: row 2").check()
    page.get_by_role("button", name="Start 2 runs").click()
    expect(page.get_by_role("article", name="first.xlsx")).to_contain_text("2 completed")

    choose("second.xlsx", ["c", 7], ["Total", 18])
    expect(left_out).to_contain_text("It has been run before, as row 1 of “first.xlsx”.")
    page.get_by_label("Take it in: row 2").check()
    expect(page.get_by_label("Run it again: row 2")).not_to_be_checked()
    scan(left_out)
    page.get_by_role("button", name="Start 1 run").click()
    expect(page.get_by_role("article", name="second.xlsx")).to_contain_text(
        "1 completed (Paid: 1) · 3 left out"
    )
