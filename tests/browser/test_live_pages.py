import re

import pytest
from playwright.sync_api import expect

from tests.browser.run_pages import answer, button, expect_status, region, start_run, store
from tests.support.flows import expense


@pytest.fixture
def ann(server):
    ann = server.add_user("ann", "admin")
    store(ann, expense(), publish=True)
    return ann


def test_a_page_whose_socket_dropped_catches_up_over_the_new_one(ann, open_page):
    run = start_run(ann, "expense", amount=900)
    page = open_page(ann)
    links, allowed = [], [True]

    def connect(link):
        if allowed[0]:
            link.connect_to_server()
            links.append(link)
        else:
            link.close()

    page.route_web_socket("**/ws/", connect)
    page.goto(f"/runs/{run}/")
    expect(region(page, "History")).to_contain_text("asked: Pay 900?")
    # With polling cut off too, only the socket can bring the news.
    page.route("**/api/v1/runs/**", lambda route: route.abort())
    allowed[0] = False
    for link in links:
        link.close()
    notice = page.get_by_text("Flowstudio cannot be reached")
    expect(notice).to_be_visible()
    answer(ann, run, "Approve")
    expect_status(page, "Waiting")

    allowed[0] = True
    expect_status(page, "Completed")
    history = region(page, "History")
    for told in ["ann started the run", "ann answered “Approve”", "The run ended as “Paid”"]:
        expect(history.get_by_text(told)).to_have_count(1)
    expect(page).to_have_title("Expense · Flowstudio")

    page.unroute("**/api/v1/runs/**")
    expect(notice).to_be_hidden()


def test_with_no_socket_at_all_cards_and_runs_still_move(ann, open_page):
    page = open_page(ann)
    page.route_web_socket("**/ws/", lambda link: link.close())
    page.goto("/inbox/")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()

    run = start_run(ann, "expense", amount=900)
    page.get_by_role("article", name="Pay 900?").get_by_role("link", name="See the run").click()
    expect_status(page, "Waiting")
    answer(ann, run, "Reject")

    expect(region(page, "History")).to_contain_text("The run ended as “Refused”")
    expect(page).to_have_title("Expense · Flowstudio")


def test_an_expired_login_leads_to_the_login_page_and_back(ann, open_page):
    page = open_page(ann, "/flows/")
    page.get_by_role("link", name="Audit log").click()
    expect(page.get_by_role("heading", name="Audit log")).to_be_visible()
    page.get_by_role("searchbox").focus()
    page.context.clear_cookies()

    page.keyboard.press("x")  # a search, unless a call of the page's own has been refused already
    expect(page).to_have_url(re.compile("/accounts/login/"))
    page.get_by_label("name").fill(ann.name)
    page.get_by_label("Password").fill(ann.password)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Audit log")).to_be_visible()

    button(page, "Account of ann").click()
    page.get_by_role("menuitem", name="Log out").click()
    expect(page).to_have_url(re.compile("/accounts/login/"))
    assert page.request.get("/api/v1/me/").status == 401
