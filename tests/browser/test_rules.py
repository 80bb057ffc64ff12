"""An approval rule from the admin who sets it to the auditor who prints it."""

from playwright.sync_api import expect

from tests.browser.editor import ended, eventually, open_editor
from tests.browser.run_pages import button, start_run, store
from tests.support.paying import LARGE, careful


def test_a_rule_is_set_broken_walked_mended_and_kept(service, server, open_page):
    ada, ann = server.add_user("ada", "admin"), server.add_user("ann", "author")
    fay = server.add_user("fay", "reviewer", groups=["finance"])
    bank = {"name": "bank", "kind": "http", "settings": {"baseUrl": service.url}}
    ada.api.post("connections/", json=bank).raise_for_status()
    store(ann, careful(threshold=100), publish=True)
    store(ann, careful(threshold=9000, id="loose"), publish=True)

    admin = open_page(ada, "/connections/")
    button(admin, "Add a rule for bank").click()
    dialog = admin.get_by_role("dialog")
    button(dialog, "Add a rule").click()
    dialog.get_by_label("Name of the rule").fill("Finance over 500")
    button(dialog, "Only when…").click()
    expect(button(dialog, "Save the rules")).to_be_disabled()
    dialog.get_by_label("Value", exact=True).fill("500")
    for gap, choice in (
        ("Who may approve", "finance"),
        ("What the card must show", "Amount"),
        ("What the card must show", "Iban"),
    ):
        dialog.get_by_role("combobox", name=gap).fill(choice)
        admin.get_by_role("option", name=choice).and_(admin.locator("div")).click()
    dialog.get_by_label("Name of the rule").click()
    button(dialog, "Save the rules").click()
    expect(dialog.get_by_role("alert")).to_contain_text("“Loose”")

    editor = open_editor(open_page, ann, "claim")
    page = editor.page
    editor.open("Large")
    editor.write("Compared with", "5000")
    editor.expect_problems(1)
    expect(editor.diagram.get_by_text("Lacks approval")).to_be_visible()
    editor.press("1 problem")
    editor.press("Walk this route in Test")
    expect(page.get_by_role("region", name="Test", exact=True)).to_contain_text(
        "The call was not sent. By the rule “Finance over 500”"
    )
    editor.open("Large")
    editor.write("Compared with", "500")
    editor.expect_problems(0)
    editor.expect_no_syntax()

    editor.press("Publish")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("list", name="Safeguards")).to_contain_text("€500.00")
    expect(dialog.get_by_role("checkbox")).to_have_count(1)
    expect(button(dialog, "Publish version 2")).to_be_disabled()
    dialog.get_by_role("checkbox").check()
    button(dialog, "Publish version 2").click()
    expect(dialog).to_be_hidden()

    run = start_run(ann, "claim", **LARGE)
    inbox = open_page(fay, "/inbox/")
    expect(inbox.get_by_text("Approving lets €5,000.00 go to DE02 through bank.")).to_be_visible()
    button(inbox, "Approve").click()
    assert ended(ann, run)["outcome"] == "paid"
    stopped = start_run(ann, "loose", **LARGE)
    assert ended(ann, stopped)["needsAttention"]
    assert len(service.received) == 1
    admin.goto("/audit/rules/")
    expect(
        admin.get_by_text("When Amount is more than 500, a call needs an approval from finance")
    ).to_be_visible()
    expect(admin.get_by_text("Approved by")).to_contain_text("fay")

    ada.api.patch("connections/bank/", json={"rules": []}).raise_for_status()
    admin.goto("/flows/claim/")
    button(admin, "Safeguards").click()
    button(admin, "Make this a rule").click()
    expect(admin.get_by_role("dialog", name="The rules are saved")).to_contain_text("“Loose”")
    [rule] = ada.api.get("connections/bank/").json()["rules"]
    assert (rule["when"]["value"], rule["approvers"]["groups"]) == (500, ["finance"])

    ada.api.patch("connections/bank/", json={"rules": []}).raise_for_status()
    ada.api.patch("workspace/", json={"secondPersonPublishes": True}).raise_for_status()
    store(ann, careful(threshold=5000), base=2)
    ann.api.post("publish-requests/", json={"subject": "claim", "version": 3}).raise_for_status()
    held = []
    admin.route("**/compare/", lambda route: held.append(route))  # so the changes have not loaded
    admin.goto("/approvals/")
    eventually(lambda: admin.title() and held)  # a call to the page lets Playwright run the route
    expect(button(admin, "Approve and publish")).to_be_disabled()
    held[0].continue_()
    expect(admin.get_by_role("checkbox")).to_have_count(1)
    expect(button(admin, "Approve and publish")).to_be_disabled()
    admin.get_by_role("checkbox").check()
    button(admin, "Approve and publish").click()
    expect(admin.get_by_text("Version 3 is published.")).to_be_visible()
