import asyncio
import json
import logging
from decimal import Decimal

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from prometheus_client.parser import text_string_to_metric_families

from flowstudio.connections.scrubbing import Scrubber
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.monitoring import tallies
from flowstudio.monitoring.logs import JsonFormatter
from flowstudio.runs import driving
from flowstudio.runs.handlers import performers
from flowstudio.runs.worker.performing import perform
from tests.support.flows import create, flow
from tests.support.runs import ask, tool
from tests.support.waiting import eventually, run_once

BEARER = {"Authorization": "Bearer scraper"}


def samples(response):
    return {
        (one.name.removeprefix("flowstudio_"), *(one.labels[key] for key in sorted(one.labels))): one.value
        for family in text_string_to_metric_families(response.text)
        for one in family.samples
    }


@pytest.fixture
def scrape(db, client, settings):
    settings.METRICS_TOKEN = "scraper"
    tallies._unstored.clear()
    return lambda: samples(client.get("/metrics", headers=BEARER))


@pytest.fixture
def logged(caplog):
    caplog.handler.setFormatter(JsonFormatter())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_only_the_metrics_token_opens_the_metrics(api, cast, client, settings):
    def status(token):
        return client.get("/metrics", headers={"Authorization": f"Bearer {token}"}).status_code

    assert status("") == 404
    settings.METRICS_TOKEN = "scraper"
    assert [status(one) for one in ("", "scrape", api(cast.admin).token, "scraper")] == [401, 401, 401, 200]


def test_the_backlog_is_what_is_due_and_not_what_waits(runs, scrape):
    runs.start(flow("ask", ask(timeoutMs=600_000)))
    runs.start(flow("pay", tool("pay")))
    runs.now += 2_000
    runs.start("pay")
    runs.now += 500
    assert (scrape()["backlog", "steps"], scrape()[("oldest_overdue_run_seconds",)]) == (2, 2.5)

    runs.work()
    assert (scrape()["backlog", "steps"], scrape()[("oldest_overdue_run_seconds",)]) == (0, 0)


def test_step_times_failures_and_spend_add_up_and_outlast_a_failed_write(runs, scrape):
    def refuse(*_):
        raise OperationalError("The disk is full.")

    runs.start(flow("pay", tool("pay")))
    [call] = (claim.call for claim in runs.work())
    tallies.count_call(call, Succeeded(call.id, None, Decimal("1.5")), 0.25)
    tallies.store_counts()
    tallies.count_call(call, Failed(call.id, "step-failed", "No.", 2), 400)
    with connection.execute_wrapper(refuse), pytest.raises(OperationalError):
        tallies.store_counts()
    tallies.store_counts()

    now = scrape()
    up_to = [
        now["step_seconds_bucket", "tool", le, "http.request"] for le in ("0.1", "0.25", "300.0", "+Inf")
    ]
    assert (up_to, now["step_seconds_sum", "tool", "http.request"]) == ([0, 1, 1, 2], 400.25)
    assert now["step_failures_total", "step-failed", "tool", "http.request"] == 1
    assert now["spend_minor_units_total", "tool"] == 3.5


def test_a_run_is_counted_with_no_query_of_its_own(runs, scrape, django_capture_on_commit_callbacks):
    runs.publish(flow("brief"))
    with CaptureQueriesContext(connection) as queries, django_capture_on_commit_callbacks(execute=True):
        runs.start("brief")
    assert {"monitoring" in one["sql"] for one in queries} == {False}

    tallies.store_counts()
    assert scrape()["runs_ended_total", "completed"] == 1


def test_a_json_line_has_the_runs_id_and_no_secret(runs, logged, monkeypatch):
    secret = 'pass"word\\of\nthe-bank'

    async def careless(*_):
        Scrubber(secret)
        logging.getLogger("a.library").warning("Sent %s.", secret)
        raise ValueError(f"Refused {secret}")

    monkeypatch.setitem(performers, "tool", careless)
    run = runs.start(flow("pay", tool("pay")))
    asyncio.run(perform(*runs.work()))
    logging.getLogger("a.library").warning("Idle.")

    library, broke, idle = logged()
    assert (library["message"], library["runId"], library["level"]) == ("Sent [secret].", run, "warning")
    assert (broke["runId"], broke["exception"].splitlines()[-1]) == (run, "ValueError: Refused [secret]")
    assert "runId" not in idle


def test_an_error_keeps_its_runs_id_until_it_is_logged(runs, logged):
    def breaking():
        raise LookupError
        yield

    run = runs.start(flow("pay", tool("pay")))
    try:
        driving.drive(runs.work()[0].caller.run_id, breaking())
    except LookupError:
        logging.getLogger("further.up").exception("It broke.")

    assert [line["runId"] for line in logged()] == [run]


@pytest.mark.postgres
def test_a_web_process_gives_the_counts_of_all_and_stays_ready_without_redis(make_cluster, service):
    logs = {"FLOWSTUDIO_LOG_FORMAT": "json", "FLOWSTUDIO_LOG_LEVEL": "info"}
    cluster = make_cluster(webs=1, workers=1, FLOWSTUDIO_METRICS_TOKEN="scraper", **logs).start()
    [web], [worker] = cluster.webs, cluster.workers
    api, probe = web.add_user("ann", "admin").api, web.client("scraper")
    for definition in (flow("brief"), flow("pay", tool("pay", input={"url": service.on("/pay")}))):
        create(api, definition, publish=True)
        run = api.post(f"flows/{definition['id']}/runs/", {"input": {}}).json()["id"]
        run_once(api, run, "completed")
    assert worker.stop() == 0

    eventually(lambda: samples(probe.get(f"{web.url}/metrics"))["runs_ended_total", "completed"] == 2)
    assert samples(probe.get(f"{web.url}/metrics"))["step_seconds_count", "tool", "http.request"] == 1
    lines = [json.loads(line) for line in worker.log.splitlines() if worker.READY not in line]
    assert [line["message"] for line in lines if line.get("runId") == run][
        -1
    ] == "The run ended as completed."
    assert probe.get(f"{web.url}/readyz").json() == {"status": "ok", "database": "ok", "redis": "ok"}
    cluster.redis.kill()
    ready = probe.get(f"{web.url}/readyz")
    assert (ready.status_code, ready.json()["status"]) == (200, "degraded")
