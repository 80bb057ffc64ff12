import httpx
from playwright.sync_api import expect

from tests.browser.run_pages import button, region, store, textbox
from tests.browser.test_accessibility import pytestmark, scan  # noqa: F401
from tests.support.flows import flow

FIELDS = [
    {"name": "name", "label": "Your name", "type": "text"},
    {"name": "contact", "label": "Contact", "type": "person", "required": False},
    {"name": "receipt", "label": "Receipt", "type": "file", "required": False},
]


def test_an_author_sets_up_each_trigger_and_a_visitor_sends_the_form(server, open_page, scan):  # noqa: F811
    ann = server.add_user("ann", "admin")
    thanks = {"name": "end", "kind": "done", "message": "Thanks, {{$.name}}."}
    store(ann, flow("claim", thanks, input=FIELDS), publish=True)
    page = open_page(ann, "/flows/claim/", reduced_motion="reduce")
    button(page, "Triggers").click()

    button(page, "Add a schedule").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Repeat").select_option("Every week")
    dialog.get_by_label("Time of day").fill("07:30")
    expect(region(dialog, "Next times")).to_contain_text("At 07:30 on Monday")
    textbox(dialog, "Your name").fill("Weekly")
    scan(dialog)
    button(dialog, "Save the schedule").click()
    expect(page.get_by_role("article", name="Schedule")).to_contain_text("Next: Mon")

    button(page, "Add a webhook").click()
    button(dialog, "Save the webhook").click()
    hook = textbox(page, "Address of the webhook").input_value()
    assert httpx.post(hook, json={}, trust_env=False, timeout=60).status_code == 422
    button(page, "Make a public link").click()
    link = textbox(page, "Address of the public link").input_value()
    expect(page.get_by_role("article", name="Webhook")).to_contain_text("“Your name” is required")
    scan(region(page, "Triggers"))

    visitor = open_page(None, link, reduced_motion="reduce")
    visitor.locator("input[type=file]").set_input_files(
        {"name": "r.txt", "mimeType": "text/plain", "buffer": b"paid"}
    )
    textbox(visitor, "Contact").fill("ann")
    button(visitor, "Send").click()
    scan(visitor.get_by_text("“Your name” is required"))
    textbox(visitor, "Your name").fill("Zoë")
    button(visitor, "Send").click()
    expect(visitor.get_by_role("status")).to_contain_text("Thanks, Zoë.")
    runs = ann.api.get("runs/").json()["results"]
    [run] = [run for run in runs if run["startedBy"].startswith("Public form")]
    receipt = ann.api.get(f"runs/{run['id']}/").json()["state"]["receipt"]
    assert ann.api.get(f"files/{receipt}/content/").content == b"paid"
