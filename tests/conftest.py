import gc
import os
import shutil

import pytest

pytest_plugins = [
    "tests.support.server",
    "tests.support.cluster",
    "tests.support.assets",
    "tests.support.cast",
    "tests.support.crew",
    "tests.support.history",
    "tests.support.installations",
    "tests.support.model_server",
    "tests.support.mail",
    "tests.support.races",
    "tests.support.runs",
    "tests.support.service",
    "tests.support.browser",
]

# CI has no time to run every test on both databases. In these folders the database matters least, so only
# the tests that are marked `postgres` or `database` by hand run on PostgreSQL.
_ON_ONE_DATABASE = {
    "accounts",
    "agents",
    "backups",
    "deployment",
    "docs",
    "faults",
    "project",
    "tools",
}


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = set(item.fixturenames)
        if "chromium" in fixtures:
            item.add_marker("browser")
        uses_database = fixtures & {"db", "transactional_db", "make_server"} or item.get_closest_marker(
            "django_db"
        )
        if uses_database and item.path.parent.name not in _ON_ONE_DATABASE:
            item.add_marker("database")
        if fixtures & {"cluster", "make_cluster"}:
            item.add_marker(pytest.mark.needs("redis-server"))
        for reason in _what_is_missing(item):
            item.add_marker(pytest.mark.skip(reason=reason))


def _what_is_missing(item):
    if item.get_closest_marker("postgres") and not os.environ.get("DATABASE_URL"):
        yield "Needs PostgreSQL: set DATABASE_URL to a server of yours."
    for program in (marker.args[0] for marker in item.iter_markers("needs")):
        if not shutil.which(program):
            yield f"Needs the program {program}: install it, and have it on the PATH."


def pytest_collection_finish():
    # All that is imported by now stays, and looking for garbage in it again and again is slow.
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report
