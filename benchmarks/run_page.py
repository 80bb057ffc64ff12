"""How quick the run page is on a long history, in headless Chromium. Run: python -m benchmarks.run_page"""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.run_pages import set_value, start_run, store
from tests.support.browser import launch_for_benchmark, log_in
from tests.support.flows import flow
from tests.support.server import Server

ITEMS = 3_333  # three events each
MOVES = 15

SHOWN = """() => {
    const newest = document.querySelector("ol:has(time) li");
    return newest?.textContent.includes("The run ended") && performance.now();
}"""
# From the key to the end of the frame in which the values of that moment are drawn.
MOVE = """(key) => new Promise((resolve) => {
    const began = performance.now();
    const watcher = new MutationObserver(() => {
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
    });
    const values = document.querySelector("dl");
    watcher.observe(values, { subtree: true, childList: true, characterData: true });
    const slider = document.querySelector("[role=slider]");
    slider.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""


def long_run(author):
    each = {"name": "each", "kind": "map", "over": "$.rows", "max": ITEMS, "next": "total"}
    body = {"start": "copy", "steps": [set_value("copy", "{{$.item}}")]}
    definition = flow(
        "long", each | body, set_value("total", "{{$.rows.length}}"), budget={"maxSteps": 2 * ITEMS}
    )
    store(author, definition, publish=True)
    return start_run(author, "long", rows=list(range(ITEMS)))


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder), {}).start()
        try:
            author = server.add_user("ann", "author")
            run = long_run(author)
            context = launch_for_benchmark(playwright).new_context(base_url=server.url)
            log_in(context, author)
            page = context.new_page()
            page.goto(f"/runs/{run}/", wait_until="commit")
            opened = page.wait_for_function(SHOWN).json_value()
            # One event before the end, each further move hides or shows the last step's value.
            page.get_by_role("slider").press("ArrowLeft")
            moves = [page.evaluate(MOVE, "ArrowRight" if n % 2 else "ArrowLeft") for n in range(MOVES)]
            events = author.api.get(f"runs/{run}/").json()["seq"]
        finally:
            server.close()
    print(f"{events:,} events shown, with nothing cached: {opened:.0f} ms")
    print(f"one move of the slider: {statistics.median(moves):.0f} ms ({min(moves):.0f} to {max(moves):.0f})")


if __name__ == "__main__":
    main()
