"""Remakes the README's picture from a real server. Run: .venv/bin/python -m scripts.screenshot"""

import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.editor import Editor
from tests.support.browser import launch, log_in
from tests.support.server import Server

PICTURE = Path(__file__).parents[1] / "docs/editor.png"


def photograph(server: Server) -> bytes:
    with sync_playwright() as playwright:
        context = launch(playwright).new_context(
            base_url=server.url, viewport={"width": 1280, "height": 800}, locale="en-US"
        )
        log_in(context, server.add_user("ann", "admin"))
        editor = Editor(context.new_page())
        editor.page.goto("/flows/example-expense-approval/")
        editor.open("Manager approval")
        editor.expect_problems(0)
        editor.setting("Question").wait_for()
        editor.page.mouse.move(0, 0)
        editor.page.wait_for_load_state("networkidle")
        return editor.page.screenshot(animations="disabled")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Server(Path(folder), {"DATABASE_URL": ""})) as server,
    ):
        PICTURE.write_bytes(photograph(server.start()))
