"""One web process and two workers, which all these tests share."""

import os
import re
import threading
import uuid
from contextlib import contextmanager

import psycopg
import pytest

from flowstudio.runs.worker.leases import SERVER_NAME
from tests.live.test_socket import events, socket
from tests.runs.test_crashes import held, paths, start
from tests.support.cluster import Cluster
from tests.support.crew import asks, publish
from tests.support.definitions import an_agent
from tests.support.flows import create, flow, save
from tests.support.mail import Mailbox
from tests.support.model_server import says
from tests.support.runs import ask, tool
from tests.support.waiting import eventually, run_once

pytestmark = [pytest.mark.postgres, pytest.mark.needs("redis-server")]


@pytest.fixture(scope="module")
def cluster(_migrated, tmp_path_factory):
    mailbox, folder = Mailbox(), tmp_path_factory.mktemp("cluster")
    mailbox.start()
    options = {"webs": 1, "template": _migrated, **mailbox.environment}
    with Cluster(folder, os.environ["DATABASE_URL"], **options) as cluster:
        cluster.mailbox, cluster.ann = mailbox, cluster.webs[0].add_user("ann", "admin")
        yield cluster
    mailbox.stop()
    assert "Traceback" not in cluster.log, cluster.log


@pytest.fixture
def ann(cluster):
    return cluster.ann.api


def sql(cluster, statement, *values):
    with psycopg.connect(cluster.database_url, autocommit=True) as database:
        return database.execute(statement, values).fetchall()


def calls_of(cluster, command):
    found = re.search(rf"cmdstat_{command}:calls=(\d+)", cluster.redis.ask("INFO commandstats"))
    return int(found[1]) if found else 0


@contextmanager
def frozen(cluster, *workers):
    """At a moment when they hold no lock, which would hold the test up for ten seconds."""
    holding = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND backend_xid IS NOT NULL"

    def freeze():
        for worker in workers:
            worker.wake()
        eventually(lambda: not sql(cluster, holding))
        for worker in workers:
            worker.freeze()
        return not sql(cluster, holding)

    try:
        eventually(freeze)
        yield
    finally:
        for worker in workers:
            worker.wake()


def test_an_agents_text_and_its_stop_pass_between_the_worker_and_the_web_process(cluster, ann, model):
    publish(ann, "agent", an_agent("clerk"))
    assert ann.post("connections/", model.connection(name="ai")).status_code == 201
    model.script(says("Half a reply", hold=threading.Event()))
    run = start(ann, flow("talk", ask("first", next="ask"), asks())).json()["id"]
    with socket(cluster.webs[0], cluster.ann) as live:
        live.send(subscribe="run", id=run)
        live.until_run("waiting")
        [card] = [one for one in ann.get("checkpoints/").json()["results"] if one["runId"] == run]
        ann.post(f"checkpoints/{card['id']}/answer/", {"value": "yes"})
        assert next(one for one in iter(live.next, None) if one["type"] == "text")["text"].strip() == "Half"
        ann.post(f"runs/{run}/messages/", {"step": "ask", "mode": "stop"})
        # The provider still holds the reply, so only a cancelled call can have been recorded.
        assert any("late-result" in str(one) for one in iter(live.next, None))


def test_a_schedule_gives_one_run_a_tick_on_the_newest_version_with_the_right_links(cluster, ann):
    web = cluster.webs[0]
    ann.patch("people/ann/", json={"email": "ann@example.com"}).raise_for_status()
    create(ann, flow("tick"), publish=True)
    trigger = ann.post("flows/tick/triggers/", {"kind": "schedule", "cron": "0 0 1 1 *"}).json()

    past_times = iter(range(1, 5))  # a time that comes twice gives one run

    def tick():
        due = next(past_times)
        sql(cluster, "UPDATE triggers_trigger SET next_at = %s WHERE id = %s RETURNING 1", due, trigger["id"])
        eventually(lambda: sql(cluster, "SELECT 1 FROM triggers_trigger WHERE next_at > %s", due))

    for worker in cluster.workers:  # so that each has seen the first version
        with frozen(cluster, worker):
            tick()
    save(ann, flow("tick", ask(question="See {{$run.url}}"), version=1), publish=True)
    tick()
    tick()
    started = ann.get("runs/?flow=tick").json()["results"]
    assert [run["flowVersion"] for run in started] == [2, 2, 1, 1]

    def letters():
        bodies = [one.get_content() for one in cluster.mailbox.received]
        return [body for body in bodies if f"See {web.url}/runs/{started[0]['id']}/" in body]

    [letter] = eventually(letters)
    assert f"{web.url}/inbox/" in letter


def test_a_backlog_is_put_on_the_queue_once_and_a_flush_loses_none_of_it(cluster, ann, service):
    create(ann, flow("many", tool("pay", input={"url": f"{service.url}/pay"})), publish=True)
    with frozen(cluster, *cluster.workers):
        before = calls_of(cluster, "lpush")
        started = [ann.post("flows/many/runs/").json()["id"] for _ in range(20)]
        eventually(lambda: calls_of(cluster, "lpush") >= before + 20)
        cluster.redis.flush()
    assert {run_once(ann, run, "completed", "failed")["status"] for run in started} == {"completed"}
    assert (len(service.received), calls_of(cluster, "lpush")) == (20, before + 20)


def test_work_goes_on_without_redis_and_everything_subscribes_again_once_it_is_back(cluster, ann, service):
    url, release = held(service, "/slow")
    cluster.redis.kill()
    quick = start(ann, flow("quick", tool("pay", input={"url": f"{service.url}/pay"})), query="?wait=60")
    assert quick.json()["status"] == "completed"
    run = start(ann, flow("slow", tool("pay", input={"url": url}))).json()["id"]
    with socket(cluster.webs[0], cluster.ann) as live:
        live.send(subscribe="run", id=run)
        stored = live.until_run("running")
        cluster.redis.start()
        eventually(lambda: f"run.{uuid.UUID(run).hex}" in cluster.redis.ask("PUBSUB CHANNELS *run.*"))
        eventually(lambda: cluster.redis.ask("CLIENT LIST").count("cmd=brpop") == 2, "the workers")
        release.set()
        later = live.until_run("completed")
    assert events(stored + later) == ann.get(f"runs/{run}/events/").json()["results"]


def test_connections_that_postgresql_closed_are_replaced_unnoticed(cluster, ann, service):
    create(ann, flow("after", tool("pay", input={"url": f"{service.url}/pay"})), publish=True)
    ours = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
    assert len(sql(cluster, f"SELECT pg_terminate_backend(pid, 60000) {ours}", SERVER_NAME)) >= 3
    assert ann.post("flows/after/runs/?wait=60").json()["status"] == "completed"


def test_a_frozen_worker_loses_its_calls_and_its_locks_and_does_no_harm_on_waking(cluster, ann, service):
    (pay_url, paid), (read_url, read) = held(service, "/pay"), held(service, "/read")
    sleeper, other = cluster.workers
    with frozen(cluster, other):
        payment = start(ann, flow("pay", tool("pay", input={"url": pay_url}))).json()["id"]
        reading = start(ann, flow("read", tool("read", input={"url": read_url, "method": "GET"}))).json()[
            "id"
        ]
        eventually(lambda: len(service.received) == 2)
    # It stands in for the transaction that a worker happens to be in when it freezes.
    with (
        frozen(cluster, sleeper),
        psycopg.connect(cluster.database_url, application_name=SERVER_NAME) as stuck,
    ):
        stuck.execute("SELECT 1 FROM runs_run WHERE id = %s FOR UPDATE", [payment])
        assert run_once(ann, payment, "completed", "failed")["error"]["kind"] == "interrupted"
        with pytest.raises(psycopg.OperationalError):
            stuck.execute("SELECT 1")
        eventually(lambda: paths(service).count("/read") == 2)
    eventually(lambda: sleeper.log.count("was taken over") == 2)
    paid.set()
    read.set()
    assert run_once(ann, reading, "completed", "failed")["status"] == "completed"
    assert sorted(paths(service)) == ["/pay", "/read", "/read"]


def test_a_stopping_worker_finishes_its_call_and_the_run_goes_on(cluster, ann, service):
    url, release = held(service, "/first")
    steps = tool("a", input={"url": url}, next="b"), tool("b", input={"url": f"{service.url}/second"})
    leaving, other = cluster.workers
    with frozen(cluster, other):
        run = start(ann, flow("two", *steps)).json()["id"]
        eventually(lambda: service.received)
        threading.Timer(1.5, release.set).start()
        assert leaving.stop() == 0
    leaving.start()
    assert run_once(ann, run, "completed", "failed")["status"] == "completed"
    assert paths(service) == ["/first", "/second"]
