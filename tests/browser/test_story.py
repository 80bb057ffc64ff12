"""The main job, with two people in two browsers: build a flow, run it, approve it, and survive a kill."""

import re

from playwright.sync_api import expect

from tests.browser.editor import Editor, build_expense_flow
from tests.support.cast import PASSWORD


def sign_up_and_add_a_reviewer(page, link):
    page.goto(link)
    page.get_by_label("Your name").fill("ann")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("link", name="People").click()
    page.get_by_role("button", name="Add a person").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox", name="User name").fill("bob")
    dialog.get_by_role("textbox", name="Password").fill(PASSWORD)
    dialog.get_by_role("checkbox", name="Reviewer").check()
    dialog.get_by_role("button", name="Add", exact=True).click()
    expect(dialog).to_be_hidden()


def log_in(page, name):
    page.get_by_label("Name or email").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()


def claim(page, amount):
    page.goto("/flows/expenses/start/")
    page.get_by_role("textbox", name="Amount").fill(amount)
    page.get_by_role("textbox", name="Reason").fill("Conference")
    page.get_by_role("button", name="Start").click()
    return page.get_by_role("status", name="Run status")


def test_a_flow_is_built_run_and_approved_live_and_a_waiting_run_survives_a_kill(server, open_page):
    play_story(server, server, open_page)


def play_story(server, reviewers_server, open_page):
    ann = open_page()
    sign_up_and_add_a_reviewer(ann, server.sign_up_link)
    bob = open_page(None, "/inbox/", base_url=reviewers_server.url)
    log_in(bob, "bob")
    expect(bob.get_by_role("heading", name="Inbox")).to_be_visible()
    reloads = []
    bob.on("load", reloads.append)

    ann.get_by_role("link", name="Flows", exact=True).click()
    editor = Editor(ann)
    build_expense_flow(editor, "Expenses")
    editor.publish()

    status = claim(ann, "750")
    expect(status).to_have_text("Waiting")
    bob.get_by_role("article", name="Approve $750.00?").get_by_role("button", name="Approve").click()
    expect(status).to_have_text("Completed")
    expect(ann.get_by_role("region", name="History")).to_contain_text(re.compile("bob.*Approve"))

    status = claim(ann, "800")
    expect(status).to_have_text("Waiting")
    changing = ann.context.new_page()
    changing.goto("/flows/expenses/")
    editor = Editor(changing)
    editor.open("Decide")
    editor.write("Compared with", "1000")
    editor.publish()

    server.kill()
    server.start()

    bob.get_by_role("article", name="Approve $800.00?").get_by_role("button", name="Reject").click()
    expect(status).to_have_text("Completed")
    expect(ann.get_by_text("Version 2").first).to_be_visible()
    expect(claim(changing, "800")).to_have_text("Completed")
    assert reloads == []

    runs = ann.request.get("/api/v1/runs/").json()["results"][::-1]
    ended = [(run["flowVersion"], run["outcome"]) for run in runs]
    assert ended == [(2, "approved"), (2, "rejected"), (3, "approved")]
    ann.get_by_role("link", name="Audit log").click()
    for line in ("ann.*saved version 2", "ann.*published version 3", "bob.*Approve", "bob.*Reject"):
        expect(ann.get_by_role("row").filter(has_text=re.compile(line)).first).to_contain_text(
            re.compile(r"\d:\d\d")
        )
    assert server.command("audit", "verify").returncode == 0
