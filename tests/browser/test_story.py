"""The main job, with two people in two browsers: the tutorial, then a new version and a kill in mid-run."""

import re

from playwright.sync_api import expect

from tests.browser.editor import Editor
from tests.browser.tutorial import follow_tutorial


def claim(page, amount):
    page.goto("/flows/expenses/start/")
    page.get_by_role("textbox", name="Amount").fill(amount)
    page.get_by_role("textbox", name="Reason").fill("Conference")
    page.get_by_role("button", name="Start").click()
    return page.get_by_role("status", name="Run status")


def test_the_tutorial_works_as_written_and_a_waiting_run_survives_a_kill(server, open_page):
    play_story(server, server, open_page)


def play_story(server, reviewers_server, open_page):
    ann, bob = open_page(), open_page(base_url=reviewers_server.url)
    follow_tutorial(server.sign_up_link, ann, bob)

    status = claim(ann, "800")
    expect(status).to_have_text("Waiting")
    changing = ann.context.new_page()
    changing.goto("/flows/expenses/")
    editor = Editor(changing)
    editor.open("Decide")
    editor.write("Compared with", "1000")
    editor.publish(weakenings=1)

    server.kill()
    server.start()

    bob.get_by_role("article", name="Approve $800.00?").get_by_role("button", name="Reject").click()
    expect(status).to_have_text("Completed")
    expect(ann.get_by_text("Version 2").first).to_be_visible()
    expect(claim(changing, "800")).to_have_text("Completed")
    assert bob.evaluate("window.neverReloaded")

    runs = ann.request.get("/api/v1/runs/").json()["results"][::-1]
    ended = [(run["flowVersion"], run["outcome"]) for run in runs]
    assert ended == [(2, "approved"), (2, "rejected"), (3, "approved")]
    ann.get_by_role("link", name="Audit log").click()
    for line in ("ann.*saved version 2", "ann.*published version 3", "bob.*Approve", "bob.*Reject"):
        expect(ann.get_by_role("row").filter(has_text=re.compile(line)).first).to_contain_text(
            re.compile(r"\d:\d\d")
        )
    assert server.command("audit", "verify").returncode == 0
