import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import pytestmark, scan  # noqa: F401
from tests.support.cast import PASSWORD
from tests.support.flows import create, expense, save
from tests.support.logins import code_for


@pytest.fixture
def server(make_server, mailbox):
    return make_server(**mailbox.environment).start()


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def test_an_invited_author_turns_on_two_steps_and_approves_a_publish_until_removed(server, open_page, scan):  # noqa: F811
    ann = server.add_user("ann", "admin", groups=["finance"])
    create(ann.api, expense(), publish=True)
    save(ann.api, expense(5000))
    admin = open_page(ann, "/workspace/", reduced_motion="reduce")
    admin.get_by_role("switch", name="A second person approves each publish").check()
    press(admin, "Save settings")
    scan(admin.get_by_text("The settings are saved."))

    admin.goto("/people/?show=invitations")
    press(admin, "Invite a person")
    admin.get_by_label("User name").fill("bob")
    admin.get_by_role("checkbox", name="Author").check()
    press(admin, "Invite")
    link = admin.get_by_text(re.compile("/accounts/invitation/"))
    scan(link)

    bob = open_page(None, link.inner_text(), reduced_motion="reduce")
    scan(bob.get_by_role("heading", name="Join"))
    bob.get_by_label("Password").fill(PASSWORD)
    press(bob, "Create account")
    expect(bob.get_by_role("heading", name="Flows")).to_be_visible()
    bob.goto("/account/")
    press(bob, "Turn on")
    bob.get_by_label("Your password").fill(PASSWORD)
    press(bob, "Continue")
    secret = bob.get_by_text(re.compile("^[A-Z2-7]{32}$"))
    scan(secret)
    bob.get_by_label("The code that the app shows").fill(code_for(secret.inner_text()))
    press(bob, "Turn it on")
    recovery_code = bob.get_by_text(re.compile(r"^\d{8}\s")).inner_text().split()[0]

    admin.goto("/flows/expense/")
    press(admin, "Publish")
    admin.get_by_role("dialog").get_by_role("checkbox").check()
    press(admin, "Ask to publish version 2")
    expect(admin.get_by_text("bob can approve it.")).to_be_visible()

    bob = open_page(None, "/approvals/", reduced_motion="reduce")
    bob.get_by_label("Name or email").fill("bob")
    bob.get_by_label("Password").fill(PASSWORD)
    press(bob, "Log in")
    bob.get_by_label("Code").fill(recovery_code)
    press(bob, "Continue")
    expect(bob.get_by_role("list", name="Changes")).to_contain_text(re.compile("5,?000"))
    press(bob, "Show the exact settings")
    scan(bob.get_by_text("Before", exact=True))
    bob.get_by_role("checkbox").check()
    press(bob, "Approve and publish")
    expect(bob.get_by_text("Nothing is waiting")).to_be_visible()

    admin.goto("/flows/")
    press(admin, "More for Expense")
    admin.get_by_role("menuitem", name="Owner and access").click()
    admin.get_by_role("radio", name="Only other flows").check()
    scan(admin.get_by_role("dialog"))
    press(admin, "Save")
    expect(admin.get_by_role("row").filter(has_text="Only other flows start it.")).to_contain_text(
        "Published v2"
    )

    admin.get_by_role("link", name="People").click()
    press(admin, "More for bob")
    admin.get_by_role("menuitem", name="Remove").click()
    press(admin.get_by_role("dialog"), "Remove")
    scan(admin.get_by_text("Removed", exact=True))
    later = bob.context.new_page()  # the open one leaves for the login by itself, at a time of its own
    later.goto("/flows/")
    expect(later.get_by_label("Name or email")).to_be_visible()


def test_forms_left_open_undo_nothing_and_a_refused_invitation_gives_a_link(server, mailbox, open_page):
    ann = server.add_user("ann", "admin", groups=["finance"])
    server.add_user("bob", "admin", "author", groups=["finance"])
    server.add_user("cy", "member")
    page = open_page(ann, "/people/")
    dialog = page.get_by_role("dialog")
    press(page, "Change bob")
    ann.api.patch("people/bob/", json={"roles": ["author"], "email": "bob@example.com"})
    dialog.get_by_label("Email").fill("robert@example.com")
    press(dialog, "Save")
    expect(dialog).to_contain_text("Someone else changed this")
    dialog.get_by_label("Email").fill("")
    dialog.get_by_role("checkbox", name="Auditor").check()
    press(dialog, "Save")
    expect(dialog).to_have_count(0)
    bob = ann.api.get("people/").json()["results"][1]
    assert (sorted(bob["roles"]), bob["email"]) == (["auditor", "author"], "bob@example.com")

    page.goto("/people/?show=groups")
    press(page, "Change finance")
    ann.api.patch("people/bob/", json={"groups": []})
    dialog.get_by_role("combobox", name="People").fill("cy")
    page.get_by_role("option", name="cy").click()
    dialog.get_by_role("heading").click()
    press(dialog, "Save")
    expect(page.get_by_role("row", name="finance")).to_contain_text("ann, cy")

    mailbox.refusals["dana@example.com"] = "550 No such user"
    page.goto("/people/?show=invitations")
    press(page, "Invite a person")
    dialog.get_by_label("User name").fill("dana")
    dialog.get_by_label("Email").fill("dana@example.com")
    press(dialog, "Invite")
    expect(dialog).to_contain_text("The mail server did not take the mail")
    press(dialog, "Done")
    expect(page.get_by_role("row", name="dana")).to_contain_text("did not take the mail")
    press(page, "Get a link to pass on to dana")
    expect(dialog).to_contain_text("/accounts/invitation/")
