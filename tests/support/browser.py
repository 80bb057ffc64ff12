"""Real Chromium. A page that throws an error, or breaks its Content-Security-Policy, fails its test."""

import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache

import pytest
from playwright.sync_api import Error, expect, sync_playwright

_NO_BROWSER = (
    "Browser tests need Chrome or Chromium; none was found, and none could be installed. "
    "Install one (on Debian: apt-get install chromium-headless-shell), or run: "
    ".venv/bin/playwright install --with-deps chromium"
)
_PATIENCE_MS = 20_000
_REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (broken) => reportError(new Error(
    `${broken.effectiveDirective} blocked ${broken.blockedURI} in ${broken.sourceFile}`)))"""


def launch(playwright, *, for_tests=False):
    """Benchmarks get the browser as its users have it. Tests get the same engine for less CPU time."""
    names, flags = ["chromium", "chromium-browser", "google-chrome"], []
    if for_tests:
        names.insert(0, "chromium-headless-shell")
        # A test's page is gone before optimizing its scripts has paid off.
        flags = ["--disable-gpu", "--js-flags=--max-opt=1"]
    on_path = filter(None, map(shutil.which, names))
    for choice in [*({"executable_path": path} for path in on_path), {"channel": "chrome"}, {}]:
        with suppress(Error):
            return playwright.chromium.launch(args=flags, **choice)
    return None


def launch_for_benchmark(playwright):
    if browser := launch(playwright):
        return browser
    sys.exit("This needs the whole of Chrome or Chromium (on Debian: apt-get install chromium).")


@cache
def _install():
    command = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(command, capture_output=True, timeout=300)


# Not for the whole session: while Playwright runs, Django and asyncio.run refuse to work in this thread.
@pytest.fixture(scope="module")
def chromium():
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = launch(playwright, for_tests=True)
        if browser is None:
            _install()
            browser = launch(playwright, for_tests=True)
        if browser is None:
            pytest.skip(_NO_BROWSER)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium, server):
    """`open_page(account, "/flows/")` gives a page in a browser of that person's own; None is logged out.

    Further keywords go to Playwright's `new_context`, such as `color_scheme` and `viewport`.
    """
    contexts, errors = [], []

    def open_as(account=None, path=None, **options):
        defaults = {"base_url": server.url, "viewport": {"width": 1440, "height": 900}, "locale": "en-US"}
        context = chromium.new_context(**defaults | options)
        context.set_default_timeout(_PATIENCE_MS)
        context.on("weberror", lambda thrown: errors.append(thrown.error.stack or thrown.error.message))
        context.add_init_script(_REPORT_VIOLATIONS)
        contexts.append(context)
        if account:
            log_in(context, account)
        page = context.new_page()
        if path:
            page.goto(path)
        return page

    yield open_as
    for context in contexts:
        context.close()
    assert not errors, "\n".join(errors)


def log_in(context, account):
    context.request.get("/accounts/login/")
    csrf = next(cookie["value"] for cookie in context.cookies() if cookie["name"] == "csrftoken")
    form = {"username": account.name, "password": account.password, "csrfmiddlewaretoken": csrf}
    assert context.request.post("/accounts/login/", form=form, max_redirects=0).status == 302
