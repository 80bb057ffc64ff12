"""A payment run that meets a messy workbook, a failing bank and a restore, and pays nobody twice."""

import io
import re
from threading import Event

import openpyxl
from playwright.sync_api import expect

from tests.browser.run_pages import ask, button, region, store
from tests.files.test_tables import workbook
from tests.files.test_workbooks import hide
from tests.support.flows import flow
from tests.support.waiting import run_once

FIELDS = [
    {"name": "payee", "label": "Payee", "type": "text"},
    {"name": "amount", "label": "Amount", "type": "number", "currency": "EUR"},
]
SHEET = [
    ["Payments for March"],
    [],
    ["Payee", "Amount", "Note"],
    ["Alder", 500, "Rent"],
    ["Birch", 500, "Lump sum"],
    ["Cedar", "1,300.50", None],
    ["Hazel", 90, "On hold"],
    ["Larch", "#N/A", None],
    ["Maple", -40, "Credit note"],
    ["Total", 2350.5],
]
LEFT_OUT = {7: "hidden", 8: "#N/A", 9: "Amount", 10: "total"}
WENT_THROUGH, UNKNOWN = "went through", "sent, result unknown"


def payment_flow(bank):
    request = {"url": bank + "/pay/{{$.payee}}", "method": "POST", "json": {"amount": "{{$.amount}}"}}
    pay = {"name": "pay", "label": "Pay", "kind": "tool", "tool": "http.request", "input": request}
    pay |= {"timeoutMs": 3000, "onFailure": {"action": "retry", "maxAttempts": 3}, "next": "paid"}
    card = ask("ask", "Pay {{$.payee}}?", options=["Approve"], next="pay")
    paid = {"name": "paid", "kind": "done", "outcome": "Paid"}
    return flow("payment", card, pay, paid, input=FIELDS, title="{{$.payee}}")


def approve_all(page, count):
    page.goto("/inbox/")
    expect(page.get_by_role("article")).to_have_count(count)
    for left in reversed(range(count)):
        button(page.get_by_role("article").filter(has=button(page, "Approve")).first, "Approve").click()
        expect(button(page, "Approve")).to_have_count(left)


def download_results(page):
    page.goto("/flows/payment/batches/")
    with page.expect_download() as download:
        page.get_by_role("article", name="march.xlsx").get_by_role("link", name="Results").click()
    header, *rows = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes())).active.values
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def test_each_payment_goes_out_at_most_once_and_every_screen_agrees(server, open_page, service, tmp_path):
    hang_up = Event()
    service.routes["/pay/Birch"] = lambda call: hang_up.wait(60)
    service.on("/pay/Cedar", 500)
    admin, clerk, reviewer = (
        server.add_user(name, role)
        for name, role in [("ann", "admin"), ("mia", "member"), ("bob", "reviewer")]
    )
    store(admin, payment_flow(service.url), publish=True)

    reviewers_page = open_page(reviewer)
    admins_page = open_page(admin)
    clerks_page = open_page(clerk, "/flows/payment/batches/")
    content = workbook(*SHEET, edit=hide(7))
    clerks_page.locator("input[type=file]").set_input_files(
        {"name": "march.xlsx", "mimeType": "application/octet-stream", "buffer": content}
    )
    left_out = clerks_page.get_by_role("list", name="Rows that are left out").get_by_role("listitem")
    for number, reason in LEFT_OUT.items():
        expect(left_out.filter(has_text=f"Row {number}:")).to_contain_text(reason)
    button(clerks_page, "Start 3 runs").click()
    expect(clerks_page.get_by_role("article", name="march.xlsx")).to_contain_text("3 waiting")
    runs = {run["title"]: run["id"] for run in admin.api.get("runs/").json()["results"]}
    backup = str(tmp_path / "night.backup")
    assert server.command("backup", backup).returncode == 0

    def expect_everywhere(payee, row, words):
        admins_page.goto(f"/runs/{runs[payee]}/")
        expect(region(admins_page, "Where it stands")).to_contain_text(words)
        admins_page.get_by_role("link", name="Report").click()
        expect(admins_page.get_by_role("heading", name=re.compile(f"Pay: {words}"))).to_be_visible()
        assert words in row["Message"]

    approve_all(reviewers_page, 3)
    run_once(admin.api, runs["Alder"], "completed")
    for payee in ("Birch", "Cedar"):
        run_once(admin.api, runs[payee], "failed")
    hang_up.set()
    results = download_results(clerks_page)
    assert (results[4]["Status"], results[4]["Outcome"]) == ("completed", "Paid")
    admins_page.goto(f"/runs/{runs['Alder']}/")
    admins_page.get_by_role("link", name="Report").click()
    expect(admins_page.get_by_role("heading", name=f"Pay: {WENT_THROUGH}")).to_be_visible()
    for payee, row in [("Birch", results[5]), ("Cedar", results[6])]:
        assert row["Message"].startswith("May have gone through: do not send again.")
        expect_everywhere(payee, row, UNKNOWN)
    clerks_page.goto(f"/requests/{runs['Birch']}/")
    expect(region(clerks_page, "Where it stands")).to_contain_text(
        "may have gone through: do not send it again"
    )
    expect(clerks_page.get_by_role("link", name="Copy to a new request")).to_have_count(0)
    for number, reason in LEFT_OUT.items():
        assert (results[number]["Status"], reason in results[number]["Message"]) == ("not started", True)

    server.kill()
    assert server.command("restore", "--replace", backup).returncode == 0
    server.start()
    results = download_results(clerks_page)
    assert all("restored from a backup" in results[number]["Message"] for number in (4, 5, 6))
    approve_all(reviewers_page, 3)
    for run in runs.values():
        run_once(admin.api, run, "failed")
    results = download_results(clerks_page)
    for payee, row in zip(("Alder", "Birch", "Cedar"), (results[4], results[5], results[6]), strict=True):
        assert row["Message"].startswith("May have gone through: do not send again.")
        expect_everywhere(payee, row, "may have been sent before")

    assert sorted((call.path, call.body) for call in service.received) == [
        ("/pay/Alder", b'{"amount":500}'),
        ("/pay/Birch", b'{"amount":500}'),
        ("/pay/Cedar", b'{"amount":1300.50}'),
    ]
