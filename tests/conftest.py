import os

import pytest

pytest_plugins = [
    "tests.support.server",
    "tests.support.cluster",
    "tests.support.cast",
    "tests.support.crew",
    "tests.support.history",
    "tests.support.installations",
    "tests.support.model_server",
    "tests.support.mail",
    "tests.support.runs",
    "tests.support.service",
    "tests.support.browser",
]


def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("browser")
        if item.get_closest_marker("postgres") and not os.environ.get("DATABASE_URL"):
            item.add_marker(
                pytest.mark.skip(reason="Needs PostgreSQL: set DATABASE_URL to a server of yours.")
            )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report
