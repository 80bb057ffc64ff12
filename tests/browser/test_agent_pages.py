# ruff: noqa: F811
import re
import threading

from playwright.sync_api import expect

from tests.browser.editor import newest, open_editor
from tests.browser.run_pages import button, expect_status, lose_next_reply, region, store, textbox
from tests.browser.test_accessibility import pytestmark, scan  # noqa: F401
from tests.support.flows import flow
from tests.support.model_server import calls, says
from tests.support.waiting import eventually

FIRST_USE_MS = 120_000  # the server imports the provider's library then, which is slow on a loaded machine
WRITER = {
    "id": "writer",
    "name": "Writer",
    "instructions": "Answer kindly.",
    "connection": "models",
    "model": "scripted",
    "tools": ["data.set"],
    "prices": {"inputPerMillion": 250_000, "outputPerMillion": 0},
}


def test_an_author_builds_tries_and_publishes_an_agent_and_a_team(server, open_page, model, scan):
    ann = server.add_user("ann", "admin")
    page = open_page(ann, "/agents/", reduced_motion="reduce")
    expect(page.get_by_text("No AI provider is set up yet")).to_be_visible()
    ann.api.post("connections/", json=model.connection()).raise_for_status()
    page.reload()
    scan(page.get_by_role("table"))
    button(page, "New agent").click()
    textbox(page, "Name").fill("Writer")
    button(page, "Create").click()
    button(page, "Publish").click()
    expect(textbox(page, "Instructions")).to_have_attribute("aria-invalid", "true")

    textbox(page, "Instructions").fill("Answer kindly.")
    page.get_by_role("combobox", name="Model").click()
    page.get_by_role("option", name="scripted").click()
    page.get_by_role("combobox", name="Tools").fill("Set values")
    page.get_by_role("option", name="Set values").click()
    textbox(page, "Price of a million tokens read").fill("2500")
    textbox(page, "Price of a million tokens written").fill("0")
    page.reload()
    model.script(calls(("data.set", {"mood": "sunny"}), text="One moment."), says("Dear Zoë, thank you."))
    trial = region(page, "Try it")
    textbox(trial, "Task").fill("Thank Zoë")
    trial.locator("input[type=file]").set_input_files(
        {"name": "logo.svg", "mimeType": "image/svg+xml", "buffer": b"<svg/>"}
    )
    expect(trial.get_by_role("link", name="logo.svg")).to_be_visible()
    button(trial, "Save and try").click()
    expect(trial.get_by_role("log")).to_contain_text("Dear Zoë, thank you.", timeout=FIRST_USE_MS)
    expect(trial.get_by_role("note")).to_contain_text("logo.svg")
    trial.get_by_text("Set values").click()
    scan(trial.get_by_text("sunny"))
    button(page, "Publish").click()
    expect(page.get_by_text("Version 2 · Published")).to_be_visible()
    assert ann.api.get("agents/writer/").json()["published"] == WRITER | {"version": 2}

    page.goto("/teams/")
    button(page, "New team").click()
    textbox(page, "Name").fill("Desk")
    button(page, "Create").click()
    button(page, "Add a member").click()
    first, second = (page.get_by_role("group", name=f"Member {number}") for number in (1, 2))
    for member in (first, second):
        member.get_by_label("Agent", exact=True).select_option(label="Writer")
    page.get_by_label("Who works when").select_option(label="A manager hands out the work")
    textbox(first, "Name in the team").fill("Chief")
    second.get_by_label("It may use all its agent's tools").uncheck()
    textbox(page, "Most cost").fill("1.10")
    button(page, "Publish").click()
    scan(page.get_by_text("Version 2 · Published"))
    team = ann.api.get("teams/desk/").json()["published"]
    assert (team["manager"], team["budget"]) == ("Chief", {"maxSteps": 50, "maxCostMinorUnits": 110})
    assert team["members"][1] == {"agentId": "writer", "name": "Writer", "tools": []}

    bob = server.add_user("bob", "author")
    ann.api.patch("workspace/", json={"secondPersonPublishes": True}).raise_for_status()
    page.goto("/agents/writer/")
    textbox(page, "Instructions").fill("Answer briefly.")
    button(page, "Publish").click()
    textbox(page, "Note for whoever approves").fill("Shorter letters")
    button(page, "Ask to publish version 3").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("alert", name="Version 3 is waiting")).to_contain_text("bob can approve it.")
    assert ann.api.get("agents/writer/").json()["publishedVersion"] == 2
    second_page = open_page(bob, "/agents/")
    second_page.get_by_role("link", name="Waiting to be published").click()
    expect(region(second_page, "Version 3 of “Writer”")).to_contain_text(
        re.compile("Shorter letters.*Answer kindly.*Answer briefly")
    )
    button(second_page, "Approve and publish").click()
    expect(second_page.get_by_text("Nothing is waiting")).to_be_visible()
    assert ann.api.get("agents/writer/").json()["published"]["instructions"] == "Answer briefly."
    page.reload()
    expect(region(page, "Versions")).to_contain_text("Published by ann, approved by bob, ")


def test_a_described_flow_is_accepted_and_its_team_is_watched_steered_and_stopped(
    server, open_page, model, scan
):
    ann = server.add_user("ann", "admin")
    model.models.append("larger")
    ann.api.post("connections/", json=model.connection()).raise_for_status()
    members = [{"name": name, "agentId": "writer"} for name in ("Drafter", "Polisher")]
    desk = {
        "id": "desk",
        "name": "Desk",
        "process": "sequential",
        "members": members,
        "budget": {"maxSteps": 9},
    }
    store(ann, WRITER, kind="agent", publish=True)
    store(ann, desk, kind="team", publish=True)
    store(ann, flow("mail"))
    step = {
        "name": "reply",
        "kind": "team",
        "label": "Reply",
        "teamId": "desk",
        "prompt": "Say thanks",
        "next": "end",
    }
    model.script(*[says(flow("mail", step, {"name": "end", "kind": "done"}))] * 2)

    editor = open_editor(open_page, ann, "mail")
    page = editor.page
    editor.press("Describe")
    textbox(page, "What should happen?").fill("Let the desk reply.")
    page.get_by_role("combobox", name="Model").click()
    page.get_by_role("option", name="scripted").click()
    for verdict, steps in (("Discard", 0), ("Accept", 1)):
        editor.press("Propose a flow")
        expect(editor.step("Reply")).to_have_attribute(
            "aria-description", re.compile("Added$"), timeout=FIRST_USE_MS
        )
        if steps:
            scan(region(page, "Proposal").get_by_role("listitem"))
        editor.press(verdict)
        expect(editor.step("Reply")).to_have_count(steps)
    assert newest(ann, "mail")["version"] == 1
    editor.publish()

    watching, hold = threading.Event(), threading.Event()
    answers = [says("Thanks a lot.", hold=hold), says("Merci."), says("Merci, Ann.")]
    answers.append(says("Polishing on", hold=threading.Event()))
    model.answer = lambda _: watching.wait(60) and answers.pop(0)
    run = ann.api.post("flows/mail/runs/", json={"input": {}}).json()["id"]
    heard = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(frame)))
    page.goto(f"/runs/{run}/")
    drafter = page.get_by_role("log", name="Conversation with Drafter")
    textbox(page, "Message to the agent").fill("In French, please")
    lose_next_reply(page, "**/messages/")
    button(page, "Steer now").click()
    expect(page.get_by_text("Check your connection")).to_be_visible()
    button(page, "Steer now").click()
    expect(textbox(page, "Message to the agent")).to_be_empty()
    expect(drafter.get_by_text("Message from ann, not read yet")).to_have_count(1)
    button(page, "Change model").click()
    page.get_by_role("combobox", name="Model").click()
    page.get_by_role("option", name="larger").click()
    textbox(page, "Message to the agent").fill("Now sign it")
    button(page, "Follow up").click()
    expect(drafter).to_contain_text(
        "Follow-up from ann, not read yetNow sign itWith a change to the model larger"
    )
    # Live text goes only to those who have subscribed by then.
    eventually(lambda: page.wait_for_timeout(10) or any('"type":"run"' in frame for frame in heard))
    watching.set()
    scan(drafter.get_by_text("Thanks", exact=True))
    hold.set()
    expect(drafter).to_contain_text("Merci, Ann.")
    expect(page.get_by_role("log", name="Conversation with Polisher")).to_contain_text("Polishing")
    *_, steered, signing, polishing = model.received
    assert [one.body["model"] for one in (steered, signing, polishing)] == ["scripted", "larger", "scripted"]
    assert "Now sign it" in signing.texts[-1]
    button(page, "Stop").click()
    expect_status(page, "Failed")
    expect(region(page, "What the AI cost").get_by_role("row", name="Drafter")).to_have_text(
        "Reply › Drafter30.05"
    )
    scan(region(page, "History").get_by_text("ann stopped the agent"))


def test_an_agents_page_loses_and_undoes_nothing_without_asking(server, open_page, model):
    ann = server.add_user("ann", "admin")
    ann.api.post("connections/", json=model.connection()).raise_for_status()
    ann.api.post("agents/", json={"definition": WRITER}).raise_for_status()
    page = open_page(ann, "/agents/writer/")
    price, dialog = textbox(page, "Price of a million tokens read"), page.get_by_role("dialog")
    price.fill("cheap")
    button(page, "Publish").click()
    expect(page.get_by_text("cannot be read")).to_be_visible()
    price.fill("0,75")
    button(page, "Version 1").click()
    expect(dialog).to_contain_text("discards your unsaved changes")
    page.keyboard.press("Escape")
    button(page, "Save").click()
    expect(page.get_by_text("Version 2 · Not published")).to_be_visible()
    assert ann.api.get("agents/writer/").json()["definition"]["prices"]["inputPerMillion"] == 75

    ann.api.post("agents/writer/versions/", json={"definition": WRITER, "baseVersion": 2})
    ann.api.post("agents/writer/publish/", json={"version": 3}).raise_for_status()
    button(page, "Publish").click()
    expect(dialog).to_contain_text("Publishing version 2 undoes its changes")
    assert ann.api.get("agents/writer/").json()["publishedVersion"] == 3
    button(dialog, "Publish version 2 anyway").click()
    expect(page.get_by_text("Version 3 · Version 2 is published")).to_be_visible()
