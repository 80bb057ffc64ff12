import os
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from flowstudio.project.data_folder import read_keys
from tests.release.waiting_runs import RELEASES, SECRET, card, ok, paying, request
from tests.support.flows import create, flow
from tests.support.waiting import eventually, run_once


def start(api, flow_id):
    return ok(api.post(f"flows/{flow_id}/runs/", {"input": {}}))["id"]


def approve(api, run):
    [one] = eventually(lambda: ok(api.get(f"checkpoints/?status=open&run={run}"))["results"])
    ok(api.post(f"checkpoints/{one['id']}/answer/", {"value": "Approve"}))
    return run_once(api, run, "completed", "failed")


def back_up_under_load(server, api, path):
    """Gives the runs that were accepted before it began."""
    accepted, done = [], threading.Event()

    def keep_starting():
        while not done.wait(0.1):
            accepted.append(start(api, "brief"))

    with ThreadPoolExecutor() as pool:
        starting = pool.submit(keep_starting)
        try:
            before = eventually(lambda: list(accepted))
            backup = server.command("backup", str(path))
        finally:
            done.set()
        starting.result()
    assert backup.returncode == 0, backup.stderr
    return before


@pytest.mark.parametrize("postgres", [False, pytest.param(True, marks=pytest.mark.postgres)])
def test_a_backup_taken_while_serving_replaces_later_data_and_nothing_is_paid_twice(
    installation, service, tmp_path, postgres
):
    server = installation(postgres=postgres, may_have_tables=True)
    api, path = server.start().add_user("ann", "admin").api, tmp_path / "night.backup"
    bank = {"settings": {"baseUrl": service.url}, "secrets": {"headers": {"Authorization": SECRET}}}
    ok(api.post("connections/", {"name": "bank", "kind": "http", **bank}))
    service.routes["/slow"] = lambda _: threading.Event().wait(600)
    brief = flow("brief", {"name": "wait", "kind": "wait", "forMs": 50})
    slow = flow("slow", request("send", "/slow", timeoutMs=600_000))
    for definition in (paying("card", card()), brief, slow):
        create(api, definition, publish=True)
    upload = ok(api.post("files/", files={"file": ("scan.bin", content := os.urandom(300_000))}))
    asking, untouched, sending = start(api, "card"), start(api, "card"), start(api, "slow")
    eventually(lambda: service.received)
    keys, tokens = read_keys(server.data_dir), ok(api.get("tokens/"))

    earlier = back_up_under_load(server, api, path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert approve(api, asking)["status"] == "completed"
    later = start(api, "card")
    running = server.command("restore", str(path), "--replace")
    assert (running.returncode, "running" in running.stderr) == (1, True)
    server.kill()
    occupied = server.command("restore", str(path))
    assert (occupied.returncode, "holds data" in occupied.stderr) == (1, True)

    (server.data_dir / "connections.key").write_text("another")
    next(one for one in server.data_dir.glob("files/**/*") if one.is_file()).write_bytes(b"rotten")
    restored = server.command("restore", str(path), "--replace", "--no-ask-first")
    assert restored.returncode == 0, restored.stderr
    [aside] = server.data_dir.glob("copies/replaced-*")
    assert (aside / ("database.backup" if postgres else "flowstudio.sqlite3")).stat().st_size
    assert (read_keys(aside)["connections.key"], read_keys(server.data_dir)) == ("another", keys)
    # The second time, only the first one's mark shows that a run went further.
    assert server.command("restore", str(path), "--replace", "--no-ask-first").returncode == 0

    server.start()
    assert api.get(f"runs/{later}/").status_code == 404
    assert all(run_once(api, run, "completed") for run in earlier)
    assert run_once(api, sending, "failed")["error"]["kind"] == "interrupted"
    stopped = approve(api, asking)
    assert ("restored from a backup" in stopped["error"]["message"], len(stopped["inDoubt"])) == (True, 1)
    assert [one.path for one in service.received] == ["/slow", "/pay/card"]
    assert approve(api, untouched)["status"] == "completed"
    assert service.received[-1].headers["Authorization"] == SECRET
    assert (api.get(f"files/{upload['id']}/content/").content, ok(api.get("tokens/"))) == (content, tokens)
    assert ok(api.get("audit/?action=backup.restored"))["results"][0]["details"]["askFirst"] is False
    assert ok(api.post("audit/verify/"))["intact"]


@pytest.mark.parametrize(("flags", "warns"), [(("--no-ask-first",), True), ((), False)])
def test_a_restore_with_nothing_to_compare_warns_unless_the_runs_ask_first(installation, flags, warns):
    restored = installation().command("restore", str(RELEASES[-1] / "data.backup"), *flags)

    assert restored.returncode == 0, restored.stderr
    assert ("Warning:" in restored.stdout, "Runs that will stop" in restored.stdout) == (warns, not warns)
