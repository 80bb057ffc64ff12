from decimal import Decimal

from playwright.sync_api import expect

from tests.browser.run_pages import button, expect_status, region, start_run, store, textbox
from tests.support.flows import flow

MARKUP = '<img src=x onerror="throw new Error(1)">'
LINE = [{"name": "what", "type": "text"}, {"name": "price", "type": "number", "currency": "EUR"}]
EVERY_TYPE = [
    {"name": "note", "type": "text"},
    {"name": "reference", "type": "number"},
    {"name": "urgent", "type": "boolean"},
    {"name": "dueDate", "type": "date"},
    {"name": "kind", "type": "choice", "options": ["travel", "meals"]},
    {"name": "receipt", "type": "file"},
    {"name": "payee", "type": "person"},
    {"name": "lines", "type": "list", "items": {"type": "object", "label": "Line", "fields": LINE}},
    {"name": "extra", "type": "object", "required": False, "fields": [{"name": "code", "type": "text"}]},
]


def state_of(account, page):
    return account.api.get(f"runs/{page.url.split('/')[-2]}/").json()["state"]


def test_every_type_of_field_arrives_exactly_and_is_shown_as_it_was_meant(server, open_page):
    ann = server.add_user("ann", "admin")
    store(ann, flow("claim", input=EVERY_TYPE, title="{{$.note}}"), publish=True)
    page = open_page(ann, "/flows/claim/start/")

    textbox(page, "Note").fill(MARKUP)
    textbox(page, "Reference").fill("9007199254740993")
    page.get_by_role("radio", name="No", exact=True).check()
    page.get_by_label("Due date").fill("2027-03-04")
    page.get_by_label("Kind").select_option("meals")
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a file: Receipt").click()
    chooser.value.set_files({"name": "lunch.txt", "mimeType": "text/plain", "buffer": b"soup"})
    page.get_by_placeholder("Choose a person").click()
    page.get_by_role("option", name="ann").click()
    button(page, "Add line").click()
    for line, what, price in [("Line 1", "007", "250.10"), ("Line 2", "Tea", "1,200.55")]:
        textbox(page.get_by_role("group", name=line), "What").fill(what)
        textbox(page.get_by_role("group", name=line), "Price").fill(price)
    button(page, "Start").click()

    expect_status(page, "Completed")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    values = region(page, "Values")
    for shown in ["9007199254740993", "€250.10", "€1,200.55", "Mar 4, 2027", MARKUP]:
        expect(values.get_by_text(shown, exact=True)).to_be_visible()
    expect(page.get_by_role("main").locator("img")).to_have_count(0)
    with page.expect_download() as download:
        values.get_by_role("link", name="lunch.txt").click()
    assert download.value.path().read_bytes() == b"soup"
    state = state_of(ann, page)
    assert {key: value for key, value in state.items() if key != "receipt" and value is not None} == {
        "note": MARKUP,
        "reference": 9007199254740993,
        "urgent": False,
        "dueDate": "2027-03-04",
        "kind": "meals",
        "payee": "ann",
        "lines": [{"what": "007", "price": Decimal("250.10")}, {"what": "Tea", "price": Decimal("1200.55")}],
    }


def test_a_refused_form_keeps_what_was_typed_and_reads_numbers_by_the_browsers_locale(server, open_page):
    ann = server.add_user("ann", "admin")
    store(ann, flow("claim", input=LINE), publish=True)
    page = open_page(ann, "/flows/claim/start/", locale="de-DE")

    textbox(page, "What").fill("Hotel")
    textbox(page, "Price").fill("a lot")
    button(page, "Start").click()
    expect(textbox(page, "Price")).to_have_attribute("aria-invalid", "true")
    expect(textbox(page, "Price")).to_be_focused()
    expect(textbox(page, "What")).to_have_value("Hotel")
    page.reload()
    expect(textbox(page, "What")).to_have_value("Hotel")

    textbox(page, "Price").fill("1.200")
    button(page, "Start").click()
    expect(region(page, "Values")).to_contain_text("1.200,00 €")
    assert state_of(ann, page) == {"what": "Hotel", "price": 1200}


def test_starting_again_after_a_lost_answer_gives_the_same_run(server, open_page):
    ann = server.add_user("ann", "admin")
    store(ann, flow("pay", input=[]), publish=True)
    page = open_page(ann, "/flows/pay/start/")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/flows/pay/runs/", lose_the_answer, times=1)
    button(page, "Start").click()
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("connection")
    button(page, "Start").click()

    expect_status(page, "Completed")
    assert len(ann.api.get("runs/?flow=pay").json()["results"]) == 1


def test_a_repeat_is_refused_with_a_link_to_the_run_that_can_release_it(server, open_page):
    ann = server.add_user("ann", "admin")
    store(ann, flow("pay", input=LINE[:1], uniqueBy=["$.what"]), publish=True)
    first = start_run(ann, "pay", what="A-1")
    page = open_page(ann, "/flows/pay/start/")

    textbox(page, "What").fill("A-1")
    page.keyboard.press("Enter")
    button(page, "Start").click()
    page.get_by_role("link", name="See the earlier run").click()
    button(page, "Allow a repeat").click()
    button(page, "Allow it").click()

    expect(region(page, "History")).to_contain_text("ann allowed a repeat")
    assert start_run(ann, "pay", what="A-1") != first


def test_a_row_removed_during_an_upload_stays_removed_and_a_mark_clears(server, open_page):
    ann = server.add_user("ann", "admin")
    line = {"type": "object", "label": "Line", "fields": [LINE[0], {"name": "bill", "type": "file"}]}
    store(ann, flow("claim", input=[{"name": "lines", "type": "list", "items": line}]), publish=True)
    page = open_page(ann, "/flows/claim/start/")
    uploads = []
    page.route("**/api/v1/files/", lambda route: uploads.append(route))

    button(page, "Start").click()
    expect(textbox(page, "What")).to_have_attribute("aria-invalid", "true")
    textbox(page, "What").fill("Taxi")
    expect(textbox(page, "What")).not_to_have_attribute("aria-invalid", "true")

    button(page, "Add line").click()
    second = page.get_by_role("group", name="Line 2")
    textbox(second, "What").fill("Hotel")
    with page.expect_request("**/api/v1/files/"):
        bill = {"name": "hotel.txt", "mimeType": "text/plain", "buffer": b"3 nights"}
        second.locator("input[type=file]").set_input_files(bill)
    button(page, "Remove Line 1").click()
    uploads[0].continue_()
    expect(page.get_by_role("link", name="hotel.txt")).to_be_visible()
    button(page, "Start").click()

    expect_status(page, "Completed")
    assert [row["what"] for row in state_of(ann, page)["lines"]] == ["Hotel"]
