"""Tables as a new user meets them: a budget in a grid, and a purchase that draws on it."""

from playwright.sync_api import expect

from tests.browser.editor import Editor, ended, eventually, open_editor
from tests.browser.grids import cell, paste, type_in
from tests.browser.run_pages import answer, button, start_run, store
from tests.support.flows import flow
from tests.support.tables import BUDGETS, TableClient, hold


def add_by_search(editor, where, title):
    editor.click(editor.scroll_to(editor.button(f"Add a step {where}", editor.diagram)))
    editor.type(title)
    editor.click(editor.option(title))


def make_table(page):
    page.get_by_role("link", name="Tables").click()
    button(page, "New table").click()
    page.get_by_label("Name", exact=True).fill("Team budgets")
    page.get_by_label("Column name").fill("Team")
    for name, kind in (("Budget", "Money"), ("Approver", "Person")):
        button(page, "Add a column").click()
        page.keyboard.type(name)
        page.get_by_label("Type").last.select_option(label=kind)
    button(page, "Create").click()


def fill_grid(page, api):
    type_in(page, 1, 1, "Sales\t1,000\tbob\n")
    paste(page, 2, 1, "IT\tmuch\tann\r\nLegal\t$50.25\tann\r\n")
    button(page, "Save").click()
    expect(page.get_by_role("alert").filter(has_text="Check IT")).to_contain_text("“much”")
    page.reload()
    type_in(page, 2, 2, "300\n")
    button(page, "Save").click()
    expect(page.get_by_text("3 rows saved.")).to_be_visible()

    type_in(page, 2, 2, "350\n")
    api.patch("tables/team-budgets/rows/IT/", json={"values": {"budget": 280}, "revision": 1})
    button(page, "Save").click()
    expect(page.get_by_text("Budget is now $280.00. You typed 350.")).to_be_visible()
    button(page, "Keep what I typed").click()
    button(page, "Save").click()
    expect(cell(page, 2, 2)).to_have_text("$350.00")


def import_file(page):
    page.get_by_role("link", name="Import").click()
    sheet = b"Team;Budget;Approver\nLegal;75,50;ann\nOps;20,00;bob\nHR;5,00;nobody\n"
    page.locator("input[type=file]").set_input_files(
        {"name": "b.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    expect(page.get_by_text("$75.50 (was $50.25)")).to_be_visible()
    expect(button(page, "Import 2 rows")).to_be_disabled()
    page.get_by_label("Import the rest without 1 row that does not fit").check()
    button(page, "Import 2 rows").click()
    page.get_by_role("link", name="Open the table").click()

    page.get_by_role("columnheader", name="Budget").click()
    expect(cell(page, 1, 1)).to_have_text("Ops")
    button(page, "Add a filter").click()
    page.get_by_label("Column", exact=True).select_option(label="Budget")
    page.get_by_label("Compared with").fill("100")
    button(page, "Filter").click()
    expect(cell(page, 1, 1)).to_have_text("IT")
    button(page, "Export").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="As a CSV file").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert lines == ["Team,Budget,Approver", "IT,350,ann", "Sales,1000,bob"]


def build_purchase(editor):
    editor.create("Purchase")
    editor.add_field("Choice from a table", "Team")
    editor.choose("Table", "Team budgets", editor.field("Team"))
    editor.add_field("Value from a table", "Still free")
    editor.choose("Table", "Team budgets", editor.field("Still free"))
    editor.choose("Row whose Team is", "Team")
    editor.add_field("Money", "Amount")

    add_by_search(editor, "after Start", "Find rows")
    editor.choose("Table", "Team budgets")
    editor.press("Add to “Conditions”")
    editor.choose("Column", "Team")
    editor.click(editor.setting("Insert a value into Compared with"))
    editor.click(editor.page.get_by_role("listbox", name="Values").get_by_text("Team", exact=True))
    editor.write("At most", "1")
    add_by_search(editor, "after Find rows", "Set an amount aside")
    editor.choose("Table", "Team budgets")
    editor.insert_value("Row whose Team is", "Team")
    editor.choose("Column", "Budget")
    editor.pick("Use a value as Amount", "Amount")
    expect(editor.diagram.get_by_text("Not enough, or no such row")).to_be_visible()
    editor.add("after Set an amount aside", "Ask a person")
    editor.type("Buy it?")
    editor.press("Someone named in a value")
    editor.click(editor.option("Find rows › Item 1 › Approver"))
    add_by_search(editor, "after Ask a person: Approve", "Keep what is held")
    editor.expect_problems(0)
    editor.expect_no_syntax()
    editor.publish()


def test_a_budget_is_kept_in_a_grid_and_a_purchase_draws_on_it(server, open_page):
    ann, bob = server.add_user("ann", "author", "reviewer"), server.add_user("bob", "reviewer")
    page = open_page(ann, "/flows/")
    make_table(page)
    fill_grid(page, ann.api)
    import_file(page)
    page.get_by_role("link", name="Flows", exact=True).click()
    build_purchase(Editor(page))

    cara = server.add_user("cara", "member")
    form = open_page(cara, "/flows/purchase/start/", viewport={"width": 390, "height": 800})
    form.get_by_role("combobox", name="Team").fill("sal")
    expect(form.get_by_role("option")).to_have_text(["Sales"])
    form.get_by_role("option").click()
    expect(form.get_by_label("Still free")).to_have_text("$1,000.00")
    form.get_by_label("Amount").fill("600")
    form.locator("button[type=submit]").click()
    run = eventually(lambda: bob.api.get("checkpoints/").json()["results"])[0]["runId"]
    assert ended(cara, start_run(cara, "purchase", team="Sales", amount=401))["outcome"] == "not enough"

    page.goto("/tables/team-budgets/")
    expect(cell(page, 1, 2)).to_have_text("$600.00 held of $1,000.00")
    answer(bob, run, "Approve")
    ended(cara, run)
    button(page, "Open Sales").click()
    page.get_by_role("tab", name="History").click()
    expect(page.get_by_role("listitem").first).to_contain_text("$400.00 (was $1,000.00)")


def test_rules_are_pasted_and_a_failed_run_gives_back_what_it_holds(server, open_page):
    ann = server.add_user("ann", "admin")
    budgets = TableClient(ann.api, BUDGETS, {"team": "Sales", "left": 100})
    amount = {"name": "amount", "type": "number", "currency": "EUR"}
    store(ann, flow("tiers", hold(next="end"), {"name": "end", "kind": "done"}, input=[amount]))
    editor = open_editor(open_page, ann, "tiers")
    page = editor.page
    add_by_search(editor, "after Hold", "Look up a decision table")
    editor.press("Edit the rules")
    editor.pick("Value to look at", "Amount", page)
    editor.choose("Comparison", "is at least", page)
    editor.press("Add a column")
    paste(page, 1, 1, "50\tboard\n10\tmanager\n")
    type_in(page, 2, 1, "20\n")
    expect(cell(page, 2, 1)).to_have_text("€20.00")
    editor.press("Done")
    editor.publish()
    assert ended(ann, start_run(ann, "tiers", amount=20))["state"]["result"] == "manager"

    page.goto(f"/runs/{start_run(ann, 'tiers', amount=19)}/")
    expect(page.get_by_text("€19.00 of Left for Sales")).to_be_visible()
    button(page, "Give it back").click()
    button(page.get_by_role("dialog"), "Give it back").click()
    expect(page.get_by_text("It has been given back.")).to_be_visible()
    assert budgets.balance() == (100, 0)

    page.goto("/tables/budgets/")
    button(page, "Rights").click()
    page.get_by_label("Only flows may change its rows").check()
    button(page, "Save").click()
    expect(page.get_by_text("“Tiers” may not change this table")).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "Open Sales").click()
    button(page, "Erase").click()
    page.get_by_label("Reason").fill("Asked for")
    button(page, "Erase for good").click()
    expect(page.get_by_text("No rows yet.")).to_be_visible()
