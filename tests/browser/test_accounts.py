from playwright.sync_api import expect

from tests.support.cast import PASSWORD


def test_the_first_admin_signs_up_and_later_logs_in_by_email(server, open_page):
    page = open_page(None, server.sign_up_link, timezone_id="Europe/Berlin")
    page.get_by_label("Your name").fill("Ann")
    page.get_by_label("Email").fill("ann@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.locator("#root")).to_be_attached()
    assert page.request.get("/api/v1/me/").json()["workspace"]["timezone"] == "Europe/Berlin"

    page = open_page(None, "/inbox/")
    page.get_by_label("Name or email").fill("ann@example.com")
    page.get_by_label("Password").fill("a slip")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("do not match")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{server.url}/inbox/")
