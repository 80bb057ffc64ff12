from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import DatabaseError, connection, transaction
from django.db.models.deletion import PROTECT, get_candidate_relations_to_delete
from django.test import Client

from flowstudio.audit import blocks
from flowstudio.audit.verification import AlteredError, verify
from flowstudio.engine.core.outcomes import Failed
from flowstudio.files.models import File
from flowstudio.live import feeds
from flowstudio.mail.models import Mail
from flowstudio.oversight import clock_jumps, retention
from flowstudio.oversight.retention import apply_retention
from flowstudio.runs.lookup import visibility_of
from tests.support.claims import MARKER, claim_until_paying, paid_claim, tables_holding
from tests.support.crew import PAY, asks, says, uses
from tests.support.flows import flow
from tests.support.history import triggers_lifted
from tests.support.runs import START

DAY = 86_400_000


@pytest.mark.parametrize("ending", ["paid", "in doubt", "cancelled"])
def test_nothing_of_an_erased_run_is_left_in_any_table(runs, cast, erase, monkeypatch, ending):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 3)
    monkeypatch.setattr(blocks, "SHELF_SIZE", 2)
    other = paid_claim(runs, "bystander")
    before = runs.get(other), runs.events(other)
    run, call = claim_until_paying(runs)
    if ending == "cancelled":
        runs.author.post(f"runs/{run}/cancel/")
        assert erase(run).status_code == 409  # its call may still reply
    if ending == "in doubt":
        runs.send(call, Failed(call.call.id, "interrupted", f"No reply about {MARKER}."))
    else:
        runs.reply(call, {"body": MARKER})
    Mail.objects.create(to="ann@example.com", subject=MARKER, body=MARKER, run_id=run)
    while blocks.add_blocks(cast.workspace.id):
        pass
    stored = Path(File.objects.get(name__contains=MARKER).content.path)
    assert tables_holding(MARKER) >= {
        *("audit_auditrecord", "audit_auditblock", "audit_auditshelf", "files_file", "mail_mail"),
        *("runs_run", "runs_runpart", "runs_commit"),
        *("checkpoints_checkpoint", "checkpoints_answer", "checkpoints_note"),
    }

    assert erase(run).status_code == 200

    assert tables_holding(MARKER) == set()
    assert not stored.exists()
    assert (runs.get(other), runs.events(other)) == before
    assert verify()["runs"] == 2


def test_an_agents_conversation_is_erased_and_its_cost_still_counts(runs, crew, erase):
    crew.agent(name="Clerk", tools=["http.request"], needsApproval=["http.request"])
    crew.script(uses((PAY[0], PAY[1] | {"json": MARKER})), says(MARKER))
    crew.talk(crew.start(asks(prompt="Pay {{$.name}}."), given={"name": MARKER}))
    assert crew.send("steer", f"Mind {MARKER}.").status_code == 202
    runs.answer(runs.cards()[0], "Refuse", comment=MARKER)
    crew.talk(runs.work())
    assert MARKER in str(crew.transcripts)

    assert erase(crew.run).status_code == 200

    assert (tables_holding(MARKER), crew.transcripts, verify()["runs"]) == (set(), [], 1)
    spent = {"id": "clerk", "name": "Clerk", "count": 2, "costMinorUnits": Decimal("0.5")}
    assert runs.author.get("dashboard/?flow=job").json()["agents"] == [spent]
    assert runs.author.get("dashboard/?flow=claim").json()["agents"] == []


def test_a_run_that_a_webhook_started_is_erased_with_the_file_that_came_with_it(runs, erase):
    runs.publish(flow("intake", title="{{$.name}}"))
    url = runs.author.post("flows/intake/triggers/", {"kind": "webhook"}).json()["url"]
    sent = Client().post(url, {"name": MARKER, "scan": SimpleUploadedFile(f"{MARKER}.txt", b"x")})
    assert tables_holding(MARKER) >= {"files_file", "runs_run"}
    verify()

    assert erase(sent.json()["id"]).status_code == 200

    assert (tables_holding(MARKER), verify()["runs"]) == (set(), 1)


def test_who_did_what_and_when_stays(runs, api, cast, erase):
    run, auditor = paid_claim(runs), api(cast.auditor)

    def entries():
        records = auditor.get(f"audit/?run={run}").json()["results"][::-1]
        return [(one["actor"], one["action"], one["at"]) for one in records], records

    before, _ = entries()
    erase(run)
    after, records = entries()

    assert after[:-2] == before
    assert [deed[:2] for deed in after[-2:]] == [("admin", "run.erased"), ("admin", "file.erased")]
    assert [one["erased"] for one in records] == [True] * len(before) + [False, False]
    assert records[-2]["details"]["reason"] == "Asked for"
    ((answer,),) = [card["answers"] for card in runs.cards(status="answered")]
    assert (answer["by"], answer["value"], answer["comment"]) == ("reviewer", None, None)


def test_an_erased_run_still_opens_everywhere_but_cannot_go_on(runs, api, cast, erase):
    run, call = claim_until_paying(runs)
    runs.send(call, Failed(call.call.id, "interrupted", "No reply."))
    assert erase(run).json()["erasedAt"]

    shown, events = runs.get(run), runs.events(run)
    assert (shown["title"], shown["status"], shown["startedBy"]) == ("Claim", "failed", "member")
    assert (shown["state"], shown["inDoubt"], shown["error"]["step"]) == ({}, [], "pay")
    assert [event["seq"] for event in events] == list(range(1, shown["seq"] + 1))
    assert [event["type"] for event in events] == ["erased"] * (len(events) - 1) + ["run-erased"]
    assert len(feeds.RUN.read(visibility_of(cast.author), call.caller.run_id, 0).messages) == len(events) + 1
    for path in ("runs/", f"runs/{run}/report/", f"runs/{run}/transcripts/", "dashboard/"):
        assert runs.author.get(path).status_code == 200, path
    assert api(cast.member).get(f"runs/{run}/").status_code == 200
    assert runs.author.post("flows/claim/replay/", {"version": 1}).json()["runs"] == []
    for refusal in (
        runs.author.post(f"runs/{run}/retry/"),
        runs.author.get(f"runs/{run}/scenario/"),
        erase(run),
    ):
        assert (refusal.status_code, "erased" in refusal.json()["detail"]) == (409, True)


def test_an_erased_claim_is_still_not_paid_twice(runs, erase):
    run, again = paid_claim(runs), {"input": {"name": MARKER, "amount": 1}}
    erase(run)

    refused = runs.author.post("flows/claim/runs/", again)
    assert (refused.status_code, refused.json()["runId"]) == (409, run)
    assert runs.author.post(f"runs/{run}/release/").status_code == 200
    assert runs.author.post("flows/claim/runs/", again).status_code == 201
    assert verify()["runs"] == 2


def test_a_shared_file_goes_with_the_last_run_that_uses_it(runs, api, cast, erase):
    receipt = api(cast.member).upload("shared.txt", b"x").json()["id"]
    first, second = (paid_claim(runs, name, receipt=receipt) for name in ("ann", "bo"))

    erase(first)
    assert b"".join(api(cast.reviewer).get(f"files/{receipt}/content/").streaming_content) == b"x"
    erase(second)
    assert api(cast.member).get(f"files/{receipt}/").status_code == 404
    assert tables_holding("shared.txt") == set()


def test_whatever_refers_to_a_file_keeps_it_from_being_erased():
    keys = [
        one
        for one in get_candidate_relations_to_delete(File._meta)
        if not one.related_model._meta.auto_created
    ]
    assert {one.on_delete for one in keys} == {PROTECT}


BLANKINGS = {
    "audit_auditrecord": "details = '{}', salt = ''",
    "runs_commit": "events = '[]', salt = ''",
    "checkpoints_answer": "value = 'null', comment = NULL",
}


@pytest.mark.parametrize(("table", "blanking"), BLANKINGS.items())
def test_the_database_allows_a_blanking_and_no_change_beside_it(runs, table, blanking):
    paid_claim(runs)
    model = next(model for model in apps.get_models() if model._meta.db_table == table)
    changes = [blanking.split(",")[0], blanking.replace("'", "'x", 1)]
    for field in model._meta.concrete_fields:
        if f" {field.column} =" not in f" {blanking}":
            is_number = "int" in field.db_type(connection)
            changes.append(f'{blanking}, "{field.column}" = {999 if is_number else repr("a" * 32)}')

    for change in changes:
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            connection.cursor().execute(f"UPDATE {table} SET {change}")
    connection.cursor().execute(f"UPDATE {table} SET {blanking}")

    with pytest.raises(AlteredError, match=r"blanked, but no erasure is recorded|answer by reviewer"):
        verify()


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("UPDATE audit_auditrecord SET details = '{}', salt = '' WHERE action = 'run.erased'", "no erasure"),
        ("UPDATE runs_commit SET events = '[]', salt = ''", "no erasure"),
        ("DELETE FROM runs_commit WHERE first_seq = 1", "Event 1 .* is missing"),
        ("UPDATE runs_run SET erased_at = NULL", "was not erased as"),
        ("UPDATE runs_run SET title = 'Forged'", "given data again"),
        ("UPDATE checkpoints_answer SET value = 'false'", "given data again"),
        ("DELETE FROM checkpoints_answer", "Who answered"),
    ],
)
def test_an_erased_run_is_still_verified(runs, erase, statement, words):
    erase(paid_claim(runs))
    with triggers_lifted():
        connection.cursor().execute(statement)
    with pytest.raises(AlteredError, match=words):
        verify()


def test_retention_is_off_until_set_and_then_erases_only_old_ended_runs(runs, api, cast):
    admin, old = api(cast.admin), paid_claim(runs)
    in_flight, _ = claim_until_paying(runs, "stopped")
    runs.author.post(f"runs/{in_flight}/cancel/")
    waiting = runs.start("claim", {"name": "unfinished", "amount": 1})
    runs.now += 31 * DAY
    apply_retention()
    assert admin.get("retention/?days=30").json() == {"days": None, "due": 2}

    assert admin.patch("retention/", {"days": 32}).json() == {"days": 32, "due": 0}
    api(cast.outsider).patch("retention/", {"days": 1})
    apply_retention()
    assert runs.get(old)["erasedAt"] is None
    admin.patch("retention/", {"days": 30})
    apply_retention()

    assert [bool(runs.get(run)["erasedAt"]) for run in (old, waiting, in_flight)] == [True, False, False]
    erased, changed = admin.get("audit/").json()["results"][1:3]
    assert (erased["actor"], erased["details"]["reason"]) == (None, "Kept for 30 days")
    assert (changed["actor"], changed["details"]) == ("admin", {"days": 30, "before": 32})
    assert verify()["runs"] == 3
    assert [admin.patch("retention/", body).status_code for body in ({}, {"days": 0})] == [422, 422]
    assert admin.patch("retention/", {"days": None}).json() == {"days": None, "due": 0}


def test_retention_follows_a_clock_that_jumps_ahead_only_once_that_has_stood(runs, api, cast, monkeypatch):
    steady = SimpleNamespace(time=lambda: runs.now / 1000, monotonic=lambda: 0)
    monkeypatch.setattr(clock_jumps, "time", steady)
    monkeypatch.setattr(retention, "_jumps", clock_jumps.JumpDetector())
    run = paid_claim(runs)
    api(cast.admin).patch("retention/", {"days": 30})

    def is_erased_at(day, days_passed):
        runs.now, steady.monotonic = START + day * DAY, lambda: days_passed * 86_400
        apply_retention()
        return bool(runs.get(run)["erasedAt"])

    # The first jump is corrected after two days. The second stands.
    moments = [(365, 0), (367, 2), (2, 2), (10, 10), (400, 10), (402, 12), (404, 14)]
    assert [is_erased_at(*moment) for moment in moments] == [False] * 6 + [True]
