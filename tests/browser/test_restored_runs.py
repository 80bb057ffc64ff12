from playwright.sync_api import expect

from tests.browser.run_pages import answer, ask, button, start_run, store
from tests.support.flows import flow
from tests.support.waiting import eventually, run_once


def test_restored_runs_say_so_and_an_admin_releases_them_together(server, open_page, service, tmp_path):
    ann = server.add_user("ann", "admin")
    request = {"url": service.url + "/pay/{{$.invoice}}", "method": "POST"}
    pay = {"name": "pay", "kind": "tool", "tool": "http.request", "input": request}
    card = ask("ask", "Pay {{$.invoice}}?", options=["Approve"], next="pay")
    store(ann, flow("payment", card, pay, title="Invoice {{$.invoice}}"), publish=True)
    runs = [start_run(ann, "payment", invoice=number) for number in (1, 2, 3)]
    server.kill()
    for command in (["backup"], ["restore", "--replace"]):
        assert server.command(*command, str(tmp_path / "night.backup")).returncode == 0
    server.start()

    page = open_page(ann, "/inbox/")
    expect(page.get_by_role("article").first).to_contain_text("This card came from a backup")
    for run in runs:
        answer(ann, run, "Approve")
        run_once(ann.api, run, "failed")
    assert service.received == []

    page.goto("/runs/")
    page.get_by_role("link", name="Review the restored runs").click()
    page.get_by_role("checkbox", name="Tick all 3").check()
    page.get_by_role("checkbox", name="Invoice 2").uncheck()
    button(page, "Release").click()
    button(page, "Release them").click()
    expect(page.get_by_role("checkbox", name="Tick all 1")).to_be_visible()
    eventually(lambda: len(service.received) == 2)
    assert sorted(request.path for request in service.received) == ["/pay/1", "/pay/3"]
