"""What the tests of the start form, the run page and the inbox share."""

from playwright.sync_api import expect


def store(account, definition, *, base=None, publish=False, kind="flow"):
    """Creates the flow, agent or team, or with `base` saves its next version."""
    path, body = f"{kind}s/{definition['id']}/", {"definition": definition}
    saved = account.api.post(
        f"{path}versions/" if base else f"{kind}s/", json=body | ({"baseVersion": base} if base else {})
    )
    assert saved.status_code == 201, saved.text
    if publish:
        published = account.api.post(f"{path}publish/", json={"version": saved.json()["version"]})
        assert published.status_code == 200, published.text
    return saved.json()


def start_run(account, flow_id, **values):
    started = account.api.post(f"flows/{flow_id}/runs/?wait=20", json={"input": values})
    assert started.status_code == 201, started.text
    return started.json()["id"]


def open_cards(account, run_id):
    return account.api.get(f"checkpoints/?status=open&run={run_id}").json()["results"]


def answer(account, run_id, value, **more):
    card = open_cards(account, run_id)[0]
    answered = account.api.post(f"checkpoints/{card['id']}/answer/", json={"value": value, **more})
    assert answered.status_code == 200, answered.text


def expect_status(page, status):
    expect(page.get_by_role("status", name="Run status")).to_have_text(status)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def textbox(within, name):
    return within.get_by_role("textbox", name=name, exact=True)


def ask(name, question, **more):
    return {"name": name, "kind": "checkpoint", "question": question, "assignTo": name, **more}


def set_value(name, value, **more):
    return {"name": name, "kind": "tool", "tool": "data.set", "input": value, "assignTo": name, **more}


def lose_next_reply(page, address):
    def lose(route):
        route.fetch()
        route.abort()

    page.route(address, lose, times=1)
