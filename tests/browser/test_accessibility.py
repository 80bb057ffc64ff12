from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.run_pages import answer, button, region, start_run, store, textbox
from tests.support.flows import flow
from tests.support.tables import BUDGETS, TableClient

AXE = Path(__file__).parents[2] / "editor_frontend/node_modules/axe-core/axe.min.js"
EXPENSE = "example-expense-approval"
SCAN = """async () => {
    const passing = document.getAnimations().filter((one) => one.effect.getTiming().iterations !== Infinity);
    await Promise.allSettled(passing.map((one) => one.finished));
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.any[0]?.message ?? ""}`));
}"""
SAMPLES = """(place, pairs) => pairs.forEach(([color, background]) => {
    const sample = place.appendChild(document.createElement("span"));
    sample.textContent = "Sample";
    Object.assign(sample.style, { color, background, display: "inline-block", padding: "8px" });
})"""

pytestmark = pytest.mark.skipif(
    not AXE.exists(), reason="axe is not installed. Run `npm ci` in editor_frontend."
)


@pytest.fixture
def scan():
    """`scan(locator)` waits for that part of its page, and notes what axe finds serious, light and dark."""
    found = {}

    def scan_page(ready):
        expect(ready.first).to_be_visible()
        expect(ready.page.get_by_role("progressbar", name="Loading")).to_have_count(0)
        ready.page.evaluate(f"window.axe || (() => {{ {AXE.read_text()} }})(), null")
        for scheme, other in [("light", "dark"), ("dark", "light")]:
            ready.page.emulate_media(color_scheme=scheme)
            expect(ready.page.locator("html")).not_to_have_attribute("data-mantine-color-scheme", other)
            found.update(dict.fromkeys(ready.page.evaluate(SCAN), f"{ready.page.url} in {scheme}"))

    yield scan_page
    assert not found, "\n".join(f"{where}: {what}" for what, where in found.items())


def test_axe_finds_nothing_serious_on_any_page(server, open_page, scan):
    visitor = open_page(None, server.sign_up_link)
    scan(visitor.get_by_role("button"))
    ann = server.add_user("ann", "admin")
    visitor.goto("/accounts/login/")
    scan(visitor.get_by_role("button"))

    store(ann, flow("broken", {"name": "stuck", "kind": "wait", "until": "$.day"}), publish=True)
    failed = start_run(ann, "broken")
    answer(ann, start_run(ann, EXPENSE, amount=800, reason="Hotel"), "Approve")
    invoices = [{"number": str(sum), "supplier": "Paper", "amount": sum} for sum in (20, 2000)]
    waiting = start_run(ann, "example-invoice-batch", batch="Week 12", invoices=invoices)
    page = open_page(ann, reduced_motion="reduce")

    for path, role in [
        ("/flows/", "table"),
        ("/runs/", "table"),
        ("/inbox/", "article"),
        ("/audit/", "table"),
    ]:
        page.goto(path)
        scan(page.get_by_role(role))
    page.goto(f"/flows/{EXPENSE}/start/")
    button(page, "Start").click()
    scan(page.locator("[aria-invalid=true]"))
    page.goto(f"/runs/{waiting}/")
    region(page, "History").get_by_role("button", name="“Each invoice” began").click()
    scan(region(page, "Each invoice"))
    page.goto(f"/runs/{failed}/")
    scan(region(page, "History"))
    TableClient(ann.api, BUDGETS, {"team": "Sales", "left": 100})
    page.goto("/tables/budgets/")
    scan(page.get_by_role("grid"))
    page.goto("/account/")
    scan(button(page, "Create token"))
    page.goto("/people/")
    scan(page.get_by_role("table"))
    button(page, "Add a person").click()
    scan(page.get_by_role("dialog"))


def test_axe_finds_nothing_serious_in_the_editor(server, open_page, scan):
    ann = server.add_user("ann", "admin")
    answer(ann, start_run(ann, EXPENSE, amount=800, reason="Hotel"), "Approve")
    definition = ann.api.get(f"flows/{EXPENSE}/").json()["definition"]
    definition["steps"][0]["cases"][0]["value"] = 1000
    store(ann, definition, base=1)
    page = open_page(ann, f"/flows/{EXPENSE}/", reduced_motion="reduce")

    for step in definition["steps"][:2]:
        button(page, step["label"]).click()
        scan(button(page, step["label"]))
    button(page, "Test").click()
    textbox(page, "Amount").fill("5000")
    textbox(page, definition["input"][1]["label"]).fill("Flights")
    button(page, "Start the test").click()
    scan(region(page, "Pretend result"))
    button(page, "Versions").click()
    button(page, "Compare version 2").click()
    scan(region(page, "Comparison"))
    button(page, "Publish").click()
    scan(button(page, "Publish version 2"))


def test_every_colour_of_button_can_be_read_under_the_mouse_too(server, open_page, scan):
    page = open_page(server.add_user("ann", "admin"), "/inbox/")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    shade = "var(--mantine-color-{}-{})".format
    pairs = [
        (text, shade(colour, f"{ground}{state}"))
        for colour in ("indigo", "red", "green", "teal", "yellow", "orange", "blue", "gray")
        for text, ground in ((shade(colour, "light-color"), "light"), ("white", "filled"))
        for state in ("", "-hover")
    ]
    page.get_by_role("main").evaluate(SAMPLES, pairs)

    expect(page.get_by_text("Sample")).to_have_count(32)
    scan(page.get_by_text("Sample"))
