"""An admin connects services, and an author builds with their tools."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.editor import ended, newest, open_editor
from tests.browser.grids import paste
from tests.browser.run_pages import button, start_run, store
from tests.browser.test_accessibility import pytestmark, scan  # noqa: F401
from tests.support.flows import flow

SHOP = Path(__file__).parents[1] / "connections/shop.yaml"
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def ann(server):
    return server.add_user("ann", "admin")


def begin(page, kind, name, address):
    button(page, "Add a connection").click()
    page.get_by_role("dialog").get_by_text(kind, exact=True).click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Base address").fill(address)


def choose_for(page, name, item):
    button(page, f"More for {name}").click()
    page.get_by_role("menuitem", name=item).click()


def test_an_admin_adds_tests_limits_and_signs_in(ann, open_page, service, scan):  # noqa: F811
    service.routes["/"] = lambda one: one.reply(200 if one.headers["X-Key"] == "right-key" else 401)
    page = open_page(ann, "/connections/")
    begin(page, "Web service with an OpenAPI description", "shop", service.url)
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(SHOP)
    button(page, "Add a row to Secret headers").click()
    page.get_by_label("Secret headers: name 1").fill("X-Key")
    page.get_by_label("Secret headers: value 1").fill("wrong")
    expect(page.get_by_text("A secret under 6 characters")).to_be_visible()
    page.get_by_label("Secret headers: value 1").fill("wrong-key")
    expect(page.get_by_text("A secret under 6 characters")).to_be_hidden()
    scan(page.get_by_role("link", name="shop.yaml"))
    button(page, "Add").click()
    button(page, "Test shop").click()
    expect(page.get_by_text("answered 401")).to_be_visible()

    choose_for(page, "shop", "Replace the secrets")
    button(page, "Add a row to Secret headers").click()
    page.get_by_label("Secret headers: name 1").fill("X-Key")
    page.get_by_label("Secret headers: value 1").fill("right-key")
    button(page, "Save").click()
    button(page, "Test shop").click()
    expect(page.get_by_role("img", name="It works.")).to_be_visible()

    choose_for(page, "shop", "Limit what may use it")
    page.get_by_label("Only certain flows").check()
    page.get_by_placeholder("No flows at all").fill("Expense")
    page.get_by_role("option", name="Expense").click()
    page.get_by_text("A limit holds").click()
    button(page, "Save").click()
    expect(page.get_by_text("1 flow, any agent")).to_be_visible()
    button(page, "4 tools").click()
    scan(page.get_by_text("Look up an order"))
    page.keyboard.press("Escape")

    def let_in(handler):
        asked = dict(parse_qsl(urlsplit(handler.path).query))
        back = f"{asked['redirect_uri']}?{urlencode({'state': asked['state'], 'code': 'granted'})}"
        handler.reply(302, headers={"Location": back})

    service.routes["/authorize"] = let_in
    begin(page, "Web service", "crm", service.url)
    page.get_by_label("How to sign in").select_option(label="OAuth 2, as a person")
    page.get_by_label("Sign-in address").fill(f"{service.url}/authorize")
    page.get_by_label("Token address").fill(service.on("/token", 200, b'{"access_token": "access-1"}', JSON))
    page.get_by_label("Client ID").fill("flows")
    button(page, "Add").click()
    button(page, "Sign in to crm").click()
    scan(button(page, "Test crm"))
    assert page.url.endswith("/connections/")


def test_an_author_fills_in_typed_tools_and_picks_a_connection(ann, open_page, service):
    shop = {"name": "shop", "kind": "openapi", "settings": {"baseUrl": service.url}}
    ann.api.post("connections/", json=shop | {"description": SHOP.read_text(encoding="utf-8")})
    ann.api.post("connections/", json=shop | {"name": "bank", "kind": "http"})
    store(ann, flow("buy", input=[{"name": "amount", "type": "number"}]))
    editor = open_editor(open_page, ann, "buy")

    editor.add("after Start", "Do something", "Route")
    editor.setting("What to do").fill("decision")
    editor.click(editor.option("Look up a decision table"))
    editor.press("Edit the rules")
    editor.pick("Value to look at", "Amount", editor.page)
    editor.choose("Comparison", "is more than", editor.page)
    editor.press("Add a column")
    paste(editor.page, 1, 1, "500.50\tlarge\n")
    editor.press("Done")
    editor.write("Otherwise", "small")

    editor.press("Add a step after Route", editor.diagram)
    editor.page.get_by_label("Find a kind of step").fill("shop place")
    editor.click(editor.option("Place order"))
    editor.pick("Use a value as Total amount", "Amount")
    editor.press("Fill in Replaces")
    editor.page.keyboard.press("ControlOrMeta+z")

    editor.add("after Place order", "Do something", "Ping")
    editor.pick("What to do", "Call a web service")
    editor.choose("Connection", "bank")
    editor.write("Web address", "ping")
    editor.expect_no_syntax()
    editor.publish()

    assert ended(ann, start_run(ann, "buy", amount=600))["state"]["result"] == "large"
    assert [one.path for one in service.received] == ["/orders", "/ping"]
    assert json.loads(service.received[0].body) == {"totalAmount": 600, "dueOn": None}


def test_the_name_of_a_connection_adds_a_call_through_it(ann, open_page):
    for name in ("Ledger", "Payroll"):
        connection = {"name": name, "kind": "http", "settings": {"baseUrl": "https://books.invalid"}}
        ann.api.post("connections/", json=connection).raise_for_status()
    store(ann, flow("book"))
    editor = open_editor(open_page, ann, "book")

    editor.press("Add a step after Start")
    editor.page.get_by_label("Find a kind of step").fill("ledg")
    expect(editor.page.get_by_role("listbox", name="Kinds of step").get_by_role("option")).to_have_count(1)
    editor.click(editor.option("Call a web service: Ledger"))
    editor.save(2)

    [call] = [step for step in newest(ann, "book")["steps"] if step["kind"] == "tool"]
    assert (call["tool"], call["input"]) == ("http.request", {"connection": "Ledger"})

    editor.write("Web address", "entries")
    editor.write("What to do", "payr")
    editor.click(editor.option("Call a web service: Payroll"))
    expect(editor.setting("What to do")).to_have_value("Call a web service")
    editor.save(3)
    [call] = [step for step in newest(ann, "book")["steps"] if step["kind"] == "tool"]
    assert call["input"] == {"connection": "Payroll", "url": "entries"}
