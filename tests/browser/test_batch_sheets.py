from playwright.sync_api import expect

from tests.batches.test_batches import END, FIELDS
from tests.files.test_sheets import APRIL, MAY, PROSE, book_of
from tests.support.flows import create, flow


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
