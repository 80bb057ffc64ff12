"""What the editor says of a flow that is valid, but would not do what its author means."""

from playwright.sync_api import expect

from tests.browser.editor import open_editor
from tests.browser.run_pages import store
from tests.support.flows import flow
from tests.support.runs import ask


def test_slips_and_what_the_workspace_lacks_are_named_before_publishing(server, open_page):
    ann = server.add_user("ann", "admin")
    server.add_user("felix", "member", groups=["finance"])
    agent = {"id": "writer", "name": "Writer", "instructions": "Write.", "connection": "absent", "model": "m"}
    ann.api.post("agents/", json={"definition": agent}).raise_for_status()
    ann.api.post("agents/writer/publish/", json={"version": 1}).raise_for_status()
    ann.api.post("agents/", json={"definition": agent | {"id": "new", "name": "New"}}).raise_for_status()
    steps = (
        {"name": "sum", "kind": "agent", "agentId": "writer", "prompt": "Sum up.", "next": "ask"},
        ask(assignees={"groups": ["finance"]}, excludeStarter=True, next="order"),
        {"name": "order", "kind": "tool", "tool": "http.request", "input": {"url": "/orders"}},
    )
    store(ann, flow("buy", *steps), publish=True)
    ann.api.post("flows/buy/triggers/", json={"kind": "form"}).raise_for_status()

    editor = open_editor(open_page, ann, "buy")
    editor.expect_problems(4)
    editor.open("Sum")
    expect(editor.form).to_contain_text("Publish “New” to choose it here.")
    editor.write("Task", "Be brief.")
    editor.press("Publish")
    for words in ("“absent”, is not connected", "give felix the role", "public link", "choose a connection"):
        expect(editor.page.get_by_role("dialog")).to_contain_text(words)


def test_two_new_flows_can_be_made_to_run_each_other(server, open_page):
    ann = server.add_user("ann", "author")
    back = {"name": "back", "kind": "subflow", "flowId": "ping"}
    store(ann, flow("pong", back, name="Pong", input=[{"name": "city", "type": "text", "required": False}]))
    store(ann, flow("ping"))
    editor = open_editor(open_page, ann, "ping")
    editor.add("after Start", "Run another flow")
    editor.choose("Flow to run", "Pong (not published)")
    expect(editor.setting("City")).to_be_visible()
    expect(editor.form).to_contain_text("until you publish “Pong” too")
    editor.publish()
