"""How quick the editor is on a 300-step flow, in headless Chromium. Run: python -m benchmarks.editor"""

import gzip
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tests.browser.editor import Editor
from tests.browser.run_pages import store
from tests.support.browser import launch_for_benchmark, log_in
from tests.support.server import Server

STEPS = 300
ROUNDS = 7
TARGETS_MS = {
    "usable, with nothing cached": 2000,
    "a typed letter drawn": 100,
    "a new step drawn": 100,
    "and its form": None,
    "a deleted step drawn": 100,
    "the checker's problems shown": 300,
}

# Each time runs from the browser's own stamp on the key or click to the end of the frame that shows it.
STOPWATCH = """
let began = 0;
for (const type of ["keydown", "click"]) addEventListener(type, (event) => (began = event.timeStamp), true);
window.timeUntil = (selector, text) => new Promise((resolve) => {
    const look = () => {
        const found = [...document.querySelectorAll(selector)];
        if (text === null ? found.length : !found.some((one) => one.textContent.includes(text))) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
    };
    const watcher = new MutationObserver(look);
    watcher.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
});
window.usable = timeUntil("[data-ready] [data-step]", "Start");
"""


def long_flow():
    """Sets a value, decides on it, asks a person on one arm, and joins: over and over."""
    steps = []
    for n in range(STEPS // 5):
        onward = f"set{n + 1}" if n + 1 < STEPS // 5 else "end"
        large = {"path": f"$.v{n}.total", "operator": "greater-than", "value": n, "next": f"ask{n}"}
        answers = {"Approve": onward, "Reject": f"no{n}"}
        cases = [
            {"path": f"$.a{n}", "operator": "equals", "value": one, "next": to} for one, to in answers.items()
        ]
        total = {"tool": "data.set", "input": {"total": "{{$.amount}}"}, "assignTo": f"v{n}"}
        question = {"question": "Pay {{$.amount}}?", "options": [*answers], "assignTo": f"a{n}"}
        steps += [
            {"name": f"set{n}", "kind": "tool", **total, "next": f"if{n}"},
            {"name": f"if{n}", "kind": "branch", "cases": [large], "otherwise": onward},
            {"name": f"ask{n}", "kind": "checkpoint", **question, "next": f"answer{n}"},
            {"name": f"answer{n}", "kind": "branch", "cases": cases},
            {"name": f"no{n}", "kind": "done", "outcome": "rejected"},
        ]
    return {
        "id": "long",
        "name": "Long",
        "input": [{"name": "amount", "type": "number", "currency": "EUR"}],
        "steps": [*steps, {"name": "end", "kind": "done"}],
        "start": "set0",
        "budget": {"maxSteps": 1000},
    }


def timed(page, act, *sights):
    """Each sight is a selector, and the text that comes to it; None if it goes away."""
    page.wait_for_timeout(400)
    page.evaluate("sights => { window.times = Promise.all(sights.map((one) => timeUntil(...one))) }", sights)
    act()
    return page.evaluate("times")


def one_round(page):
    page.add_init_script(STOPWATCH)
    page.goto("/flows/long/", wait_until="commit")
    usable = page.evaluate("usable")
    editor = Editor(page)
    editor.expect_problems(0)

    editor.open("Set 0")
    editor.click(editor.setting("Step name"))
    [typed] = timed(page, lambda: editor.type("Z"), ["[data-step=set0]", "Z"])

    editor.press("Add a step after Start")
    added = timed(
        page, lambda: page.keyboard.press("Enter"), ["[data-step=ask]", "Ask"], ["[data-at=question]", ""]
    )
    editor.type("Well?")
    editor.expect_problems(0)

    editor.open("Z")
    gone, flagged = ["[data-step=set0]", None], ["[data-problem=error] [data-step=if0]", ""]
    return [usable, typed, *added, *timed(page, lambda: page.keyboard.press("Delete"), gone, flagged)]


def main():
    times, scripts = defaultdict(list), set()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder), {}).start()
        try:
            author = server.add_user("ann", "author")
            store(author, long_flow())
            browser = launch_for_benchmark(playwright)
            for _ in range(ROUNDS):
                with browser.new_context(
                    base_url=server.url, viewport={"width": 1440, "height": 900}
                ) as context:
                    log_in(context, author)
                    context.on("request", lambda sent: scripts.add(sent.url))
                    for name, ms in zip(TARGETS_MS, one_round(context.new_page()), strict=True):
                        times[name].append(ms)
            sources = [
                server.client().get(url).content for url in scripts if urlsplit(url).path.endswith(".js")
            ]
        finally:
            server.close()
    print(
        f"{'gzipped script':32}{sum(len(gzip.compress(one)) for one in sources) / 1000:6.0f} kB  (target 500)"
    )
    for name, target in TARGETS_MS.items():
        found = times[name]
        spread = f"{min(found):.0f} to {max(found):.0f}" + (f"; target {target}" if target else "")
        print(f"{name:32}{statistics.median(found):6.0f} ms  ({spread})")


if __name__ == "__main__":
    main()
