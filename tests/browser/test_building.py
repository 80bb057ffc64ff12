"""Flows built from blank in the editor, and then really run."""

from playwright.sync_api import expect

from tests.browser.editor import Editor, KeyboardEditor, build_expense_flow, ended, newest, reply
from tests.browser.run_pages import open_cards, start_run

COUNT_CLICKS = "window.clicks = 0; addEventListener('pointerdown', () => window.clicks++, true)"


def on_the_list(open_page, account, kind=Editor):
    page = open_page(account)
    page.add_init_script(COUNT_CLICKS)
    page.goto("/flows/")
    return kind(page)


def test_an_expense_approval_takes_at_most_twenty_clicks_and_a_declined_claim_ends_declined(
    server, open_page
):
    ann = server.add_user("ann", "admin")
    bob = server.add_user("bob", "reviewer")
    editor = on_the_list(open_page, ann)
    build_expense_flow(editor)
    editor.publish()
    assert editor.page.evaluate("clicks") == editor.clicks <= 20

    for title in ("Start", "Decide", "Ask a person", "Rejected", "Approved"):
        editor.open(title)
        folds = editor.form.locator("details")
        expect(folds.first).to_be_visible()
        folds.evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        expect(folds.last.locator("> div")).to_be_visible()
        editor.expect_no_syntax()

    assert ended(ann, start_run(bob, "expenses", amount=500, reason="Taxi"))["outcome"] == "approved"
    for answer, outcome in (("Reject", "rejected"), ("Approve", "approved")):
        run = start_run(bob, "expenses", amount=750, reason="Hotel")
        reply(ann, run, "Approve $750.00?", answer)
        assert ended(ann, run)["outcome"] == outcome


def test_onboarding_asks_legal_and_it_at_the_same_time(server, open_page):
    ann = server.add_user("ann", "admin", groups=["legal", "it"])
    bob = server.add_user("bob", "reviewer")
    editor = on_the_list(open_page, ann)
    editor.create("Onboarding")
    editor.add_field("Person", "Colleague")
    editor.add("after Start", "At the same time", "Prepare")
    editor.write("Name of path 1", "Legal")
    editor.write("Name of path 2", "IT")
    for path, title in (("Legal", "Contract"), ("IT", "Laptop")):
        editor.add(f"inside Prepare: {path}", "Ask a person", title)
        editor.write("Question", f"{title} for ")
        editor.insert_value("Question", "Colleague")
        editor.pick("Who is asked", path.lower())
        editor.page.keyboard.press("Escape")
    editor.open("Finish")
    editor.write("Step name", "Ready")
    editor.expect_problems(2)  # a "Reject" on either path would still end as "Ready"

    editor.add("after Prepare", "Decide", "Held up?")
    editor.pick("Value to look at", "Answer to Contract")
    editor.choose("Compared with", "Reject")
    editor.press("or")
    editor.click(editor.setting("Value to look at").last)
    editor.click(editor.page.get_by_role("option", name="Answer to Laptop"))
    editor.setting("Compared with").last.select_option(label="Reject")
    editor.pick("Go to", "A new Finish")
    editor.open("Finish")
    editor.write("Step name", "On hold")
    editor.expect_problems(0)
    editor.publish()

    for laptop, outcome in (("Approve", "ready"), ("Reject", "on hold")):
        run = start_run(bob, "onboarding", colleague="ann")
        assert len(open_cards(ann, run)) == 2
        reply(ann, run, "Laptop for ann", laptop)
        reply(ann, run, "Contract for ann", "Approve")
        assert ended(ann, run)["outcome"] == outcome
    assert newest(ann, "onboarding")["steps"][0]["branches"][1]["steps"][0]["assignees"] == {"groups": ["it"]}


def test_each_invoice_of_a_list_gets_its_own_approval_and_the_step_limit_covers_them_all(server, open_page):
    ann = server.add_user("ann", "admin")
    bob = server.add_user("bob", "reviewer")
    editor = on_the_list(open_page, ann)
    editor.create("Invoices")
    editor.add_field("List", "Invoices")
    editor.choose("Type of each item of Invoices", "Group")
    editor.add_field("Text", "Supplier", "Add a field to Invoices")
    editor.add_field("Money", "Total", "Add a field to Invoices")
    editor.add("after Start", "For each")
    editor.pick("The list", "Invoices")
    editor.add("inside For each", "Decide", "Large?")
    editor.pick("Value to look at", "This item › Total")
    editor.choose("Comparison", "is at least")
    editor.write("Compared with", "1,000")
    editor.add("after Large?: Total is at least $1,000.00", "Ask a person")
    editor.type("Pay ")
    editor.insert_value("Question", "This item › Supplier")
    editor.open("End of item")
    editor.write("Step name", "Paid")
    editor.expect_problems(0)
    editor.publish()

    small = [{"supplier": "Kiosk", "total": 5}] * 120
    run = start_run(
        bob,
        "invoices",
        invoices=[{"supplier": "Acme", "total": 1000}, {"supplier": "Bolt", "total": 2000}, *small],
    )
    reply(ann, run, "Pay Acme", "Reject")
    reply(ann, run, "Pay Bolt", "Approve")
    assert [one["outcome"] for one in ended(ann, run)["state"]["results"]] == ["rejected", *["paid"] * 121]
    assert newest(ann, "invoices")["budget"]["maxSteps"] == 1 + 1000 * 3


def test_a_revise_until_accepted_loop_is_built_by_keyboard_alone(server, open_page):
    ann = server.add_user("ann", "admin")
    bob = server.add_user("bob", "reviewer")
    editor = on_the_list(open_page, ann, KeyboardEditor)
    editor.create("Revise")
    editor.add("after Start", "Repeat until")
    editor.add("inside Repeat until", "Ask a person", "Draft")
    editor.write("Question", "Write it")
    editor.choose("They answer with", "Some text")
    editor.add("after Draft", "Ask a person", "Review")
    editor.write("Question", "Accept ")
    editor.insert_value("Question", "Answer to Draft")
    editor.open("Repeat until")
    expect(editor.setting("Step name")).to_be_focused()
    editor.pick("Value to look at", "Answer to Review")
    editor.expect_problems(0)
    editor.publish()
    assert editor.page.evaluate("clicks") == 0

    run = start_run(bob, "revise")
    for draft, verdict in (("first", "Reject"), ("second", "Approve")):
        reply(ann, run, "Write it", draft)
        reply(ann, run, f"Accept {draft}", verdict)
    assert ended(ann, run)["state"]["rounds"] == {"converged": True, "stop": "until", "iterations": 2}
