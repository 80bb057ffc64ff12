"""What screens say about who may answer, and about how a card ended."""

from playwright.sync_api import expect

from tests.browser.editor import open_editor
from tests.browser.run_pages import answer, ask, button, open_cards, start_run, store
from tests.support.flows import flow
from tests.support.waiting import eventually

PHONE = {"width": 375, "height": 740}
OPTIONS = ["Approve", "Reject"]


def test_someone_alone_is_told_of_the_exclusion_and_lifts_it_with_one_press(server, open_page):
    ann = server.add_user("ann", "admin")
    store(ann, flow("f"))
    editor = open_editor(open_page, ann, "f")
    editor.add("after Start", "Ask a person")
    editor.write("Question", "Pay?")
    expect(editor.setting("Whoever started the run may not answer")).to_be_checked()
    expect(editor.form).to_contain_text("Only you can answer this")
    editor.press("Let the requester answer")
    editor.expect_problems(0)
    editor.publish()
    assert len(open_cards(ann, start_run(ann, "f"))) == 1


def test_removing_a_manager_asks_who_takes_their_reports(server, open_page):
    ann, mia = server.add_user("ann", "admin"), server.add_user("mia", "member")
    server.add_user("bob", "reviewer")
    ann.api.patch("people/mia/", json={"manager": "bob"}).raise_for_status()
    store(ann, flow("f", ask("ok", "Pay?", assignees={"from": "$run.startedBy.manager"})), publish=True)
    run = start_run(mia, "f")
    page = open_page(ann, "/people/")
    button(page, "More for bob").click()
    page.get_by_role("menuitem", name="Remove").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("combobox", name="Who takes their reports?").click()
    expect(button(dialog, "Remove")).to_be_disabled()
    page.get_by_role("option", name="ann").click()
    button(dialog, "Remove").click()
    expect(dialog).to_be_hidden()
    assert len(open_cards(ann, run)) == 1


def test_cards_explain_a_default_and_a_veto_and_drop_what_is_erased(server, open_page):
    ann, bob = server.add_user("ann", "admin"), server.add_user("bob", "reviewer")
    first = ask("first", "In budget?", options=OPTIONS, timeoutMs=1, default="Approve", next="second")
    second = ask("second", "Pay Zelda?", options=OPTIONS, quorum=2, veto="Reject", reads=["$.first"])
    store(ann, flow("f", first, second), publish=True)
    run = start_run(ann, "f")
    eventually(lambda: [card for card in open_cards(bob, run) if card["step"] == "second"])
    page = open_page(bob, "/inbox/")
    expect(page.get_by_text("Nobody gave this answer")).to_be_visible()
    expect(page.get_by_text("One “Reject” is a veto")).to_be_visible()
    answer(ann, run, "Reject")
    expect(page.get_by_text("is a veto: it settled this card")).to_be_visible()
    past = open_page(bob, "/inbox/?show=answered")
    expect(past.get_by_text("Nobody answered in time, so the flow assumed “Approve”")).to_be_visible()

    ann.api.post(f"runs/{run}/erase/", json={"reason": "Asked for"}).raise_for_status()
    for tab in (page, past):
        expect(tab.get_by_text("ann answered", exact=True)).to_be_visible()
        expect(tab.get_by_text("Zelda")).to_have_count(0)


def test_refusals_among_several_come_into_view_on_a_phone(server, open_page):
    ann, bob = server.add_user("ann", "admin"), server.add_user("bob", "reviewer")
    store(ann, flow("f", ask("ok", "Pay?", options=OPTIONS, reads=["$.a", "$.b", "$.c"])), publish=True)
    runs = [start_run(ann, "f", a=1, b=2, c=3) for _ in range(12)]
    page = open_page(bob, "/inbox/?several=true", viewport=PHONE)
    ticks = page.get_by_role("article").get_by_role("checkbox")
    for tick in (ticks.nth(10), ticks.nth(11)):
        tick.check()
    button(page, "Approve").click()
    answer(ann, runs[-1], "Reject")
    button(page, "Send the answers").click()
    expect(page.get_by_text("1 card answered, but 1 could not be.")).to_be_visible()
    expect(page.get_by_role("alert").get_by_text("ann answered “Reject”")).to_be_in_viewport()


def test_an_author_chooses_who_approves_an_agents_calls(server, open_page):
    ann = server.add_user("ann", "admin", groups=["finance"])
    tools = {"tools": ["http.request"], "needsApproval": ["http.request"]}
    agent = {
        "id": "clerk",
        "name": "Clerk",
        "instructions": "Pay.",
        "connection": "ai",
        "model": "m",
        **tools,
    }
    store(ann, agent, kind="agent")
    page = open_page(ann, "/agents/clerk/")
    page.get_by_role("combobox", name="Groups").click()
    page.get_by_role("option", name="finance").click()
    page.keyboard.press("Escape")
    page.get_by_label("The manager of whoever started the run").check()
    for title in ("Set values", "Query a database"):
        page.get_by_role("combobox", name="Tools").fill(title)
        page.get_by_role("option", name=title).click()
    page.keyboard.press("Escape")
    button(page, "Save").click()
    saved = eventually(lambda: ann.api.get("agents/clerk/versions/2/").json().get("definition"))
    assert saved["approvers"] == {"groups": ["finance"], "from": "$run.startedBy.manager"}
    assert (len(saved["tools"]), saved["needsApproval"]) == (3, ["http.request", "sql.query"])
