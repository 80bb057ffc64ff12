"""Races between real processes, and tables in backups."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import psycopg
import pytest

from flowstudio.tables import storage
from tests.support.definitions import body
from tests.support.flows import create, flow
from tests.support.tables import BUDGETS, TableClient, hold, purchase, rows_step
from tests.support.waiting import eventually, run_once

PRICE = Decimal("99.99")
PAUSE = {"name": "pause", "kind": "wait", "forMs": 50}


def together(work, items):
    with ThreadPoolExecutor(30) as pool:
        return list(pool.map(work, items))


def start(api, flow_id, **given):
    return api.post(f"flows/{flow_id}/runs/", {"input": given}).raise_for_status().json()["id"]


def approve(api, card):
    api.post(f"checkpoints/{card['id']}/answer/", {"value": "yes"}).raise_for_status()


def open_cards(api):
    return api.get("checkpoints/?status=open").json()["results"]


def race_for_a_budget(api):
    """Half of the holds are made as their runs start, and half by whichever worker wakes them."""
    budgets = TableClient(api, BUDGETS, {"team": "Sales", "left": 10 * PRICE})
    later = purchase(id="later")
    create(api, purchase(), publish=True)
    create(
        api, later | {"start": "pause", "steps": [PAUSE | {"next": "hold"}, *later["steps"]]}, publish=True
    )
    ids = together(lambda flow_id: start(api, flow_id, amount=PRICE), ["purchase", "later"] * 15)
    eventually(lambda: len(api.get("runs/?status=failed").json()["results"]) + len(open_cards(api)) == 30)
    assert budgets.balance() == (10 * PRICE, 10 * PRICE)

    together(lambda card: approve(api, card), open_cards(api))
    ended = [run_once(api, run_id, "completed", "failed") for run_id in ids]
    assert Counter(run["error"]["kind"] if run["error"] else "kept" for run in ended) == {
        "kept": 10,
        "not-enough": 20,
    }
    assert budgets.balance() == (0, 0)


def hold_two_tables_in_opposite_orders(api):
    tables = [TableClient(api, BUDGETS | {"id": name}, {"team": "Sales", "left": 100}) for name in "ab"]
    for order in ("ab", "ba"):
        steps = [hold(1, name=f"hold_{name}", table=name) for name in order]
        steps += [
            rows_step("add", f"add_{name}", name, key="Sales", column="left", amount=3) for name in order
        ]
        linked = [
            {key: value for key, value in step.items() if key != "next"}
            for step in (*steps, rows_step("keep"))
        ]
        create(api, flow(order) | body(*linked), publish=True)
        create(api, flow(f"{order}-later") | body(PAUSE, *linked), publish=True)

    def act(what):
        if isinstance(what, int):  # people write meanwhile
            return tables[what % 2].add({"team": f"Team {what}", "left": 1}).raise_for_status()
        return start(api, what)

    done = together(act, [what for n in range(8) for what in ("ab", "ba", "ab-later", "ba-later", n)])
    assert [run_once(api, run, "completed", "failed")["status"] for run in done if type(run) is str] == [
        "completed"
    ] * 32
    assert [table.balance() for table in tables] == [(100 + 32 * 2, 0)] * 2


def test_thirty_requests_race_for_a_budget_that_covers_ten(server):
    api = server.add_user("ann", "admin").api
    race_for_a_budget(api)
    hold_two_tables_in_opposite_orders(api)

    # The test client of Django cannot send %2F as it is.
    things = TableClient(api, BUDGETS | {"id": "things"})
    for left, key in enumerate(["a", "a/history", "a/erase", "a//b/", "50% ?#"]):
        things.add({"team": key, "left": left})
        assert things.change(key, note="Seen").json()["values"]["left"] == left
        assert [each["kind"] for each in things.history(key)] == ["added", "changed"]
    assert server.command("audit", "verify").returncode == 0


@pytest.mark.postgres
def test_they_race_through_two_workers_with_no_deadlock(make_cluster):
    cluster = make_cluster(webs=1, workers=2).start()
    api = cluster.webs[0].add_user("ann", "admin").api
    race_for_a_budget(api)
    hold_two_tables_in_opposite_orders(api)

    with psycopg.connect(cluster.database_url) as database:  # someone keeps the tables for a long time
        database.execute(
            "SELECT pg_advisory_xact_lock(%s, id::int) FROM workspaces_workspace", [storage._LOCK_CLASS]
        )
        put_off = start(api, "ab")
        assert api.get(f"runs/{put_off}/").json()["status"] == "running"
    assert run_once(api, put_off, "completed", "failed")["status"] == "completed"
    assert api.get("tables/a/rows/Sales/").json()["values"]["left"] == 166
    assert "Traceback" not in cluster.log
    assert "deadlock" not in cluster.log.lower()
    with psycopg.connect(cluster.database_url) as database:
        counted = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"
        assert database.execute(counted).fetchall() == [(0,)]


@pytest.mark.parametrize("how", ["restore", pytest.param("move", marks=pytest.mark.postgres)])
def test_rows_holds_and_history_come_through_a_backup_and_a_move(installation, tmp_path, how):
    old, new = installation(may_have_tables=True), installation(postgres=how == "move")
    ann = old.start().add_user("ann", "admin")
    rows = [{"team": "Zoë\\/", "left": 1, "note": "a\0b\n"}, {"team": "Sales", "left": 10 * PRICE}]
    budgets = TableClient(ann.api, BUDGETS, *rows)
    create(ann.api, purchase(), publish=True)
    run = start(ann.api, "purchase", amount=PRICE)
    history = budgets.history()
    old.kill()
    if how == "restore":
        assert old.command("backup", str(tmp_path / "backup")).returncode == 0
    done = new.command(how, str(tmp_path / "backup" if how == "restore" else old.data_dir))
    assert done.returncode == 0, done.stderr

    budgets.client = api = new.start().client(ann.token)
    assert (budgets.rows(), budgets.history(), budgets.get("ZOË\\/")["revision"]) == (rows, history, 1)
    approve(api, *open_cards(api))
    assert (run_once(api, run, "completed", "failed")["status"], budgets.balance()) == (
        "completed",
        (9 * PRICE, 0),
    )
    assert budgets.add({"team": "Legal", "left": 2}).status_code == 201
    assert [row["key"] for row in api.get(f"{budgets.path}rows/?sort=team").json()["results"]] == [
        "Legal",
        "Sales",
        "Zoë\\/",
    ]
    assert new.command("audit", "verify").returncode == 0
