from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import Subquery

from flowstudio.audit import chain, verification
from flowstudio.audit.actions import record
from flowstudio.audit.models import AuditHead, AuditRecord
from flowstudio.audit.verification import AlteredError, verify
from flowstudio.language.moments import to_ms
from tests.support.history import triggers_lifted


@pytest.fixture
def records(cast):
    """The six that added the cast."""
    return AuditRecord.objects.filter(workspace=cast.workspace)


def test_the_database_refuses_to_change_or_delete_a_record(records):
    for change in (lambda: records.update(actor="someone"), records.delete):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            change()


@pytest.mark.postgres
def test_postgresql_refuses_to_truncate_the_log(db):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute("TRUNCATE audit_auditrecord")


@pytest.mark.parametrize(
    "change",
    [
        *({column: "x"} for column in ("actor", "action", "target", "flow_id", "run_id", "salt", "hash")),
        {"at": 0},
        {"seq": 99},
        {"details": "{}"},
        {"details": "{}", "salt": "s", "digest": chain.digest("s", "{}")},
    ],
)
def test_verify_names_a_changed_record(records, change):
    assert verify()["audit records"] == 7
    with triggers_lifted():
        records.filter(seq=3).update(**change)

    with pytest.raises(AlteredError, match="Audit record 3 of the workspace Acme"):
        verify()


@pytest.mark.parametrize("removed", [[1], [4], [6], [5, 6], [1, 2, 3, 4, 5, 6]])
def test_verify_names_a_removed_record(records, removed):
    with triggers_lifted():
        records.filter(seq__in=removed).delete()

    with pytest.raises(AlteredError, match=f"record {removed[0]} .* is missing"):
        verify()


def test_moving_the_head_back_does_not_hide_a_cut_even_after_more_records(cast, records):
    with triggers_lifted():
        records.filter(seq=6).delete()
    last_hash = Subquery(records.filter(seq=5).values("hash"))
    AuditHead.objects.filter(workspace=cast.workspace).update(seq=5, seal=last_hash)

    with pytest.raises(AlteredError, match="record 6"):
        verify()
    record(cast.workspace.id, "login", "admin", actor=cast.admin)
    with pytest.raises(AlteredError, match="record 6"):
        verify()


def test_a_chain_cannot_be_made_without_the_key(records, settings):
    settings.AUDIT_KEY = "another"

    with pytest.raises(AlteredError, match=r"record 1 .*audit\.key"):
        verify()


def test_other_apps_add_their_own_verification(cast, monkeypatch):
    monkeypatch.setattr(verification, "verifiers", {})
    verification.verifiers["things"] = lambda workspace: len(workspace.name)

    assert verify() == {"audit records": 7, "things": len("AcmeElsewhere")}
    assert verify(cast.workspace) == {"audit records": 6, "things": len("Acme")}


@pytest.mark.django_db(transaction=True)
def test_a_record_outside_a_transaction_is_refused(cast):
    with pytest.raises(transaction.TransactionManagementError):
        record(cast.workspace.id, "login", "admin", actor=None)


@pytest.mark.django_db(transaction=True)
def test_seq_has_no_gap_when_writers_race_and_some_roll_back(cast, records):
    def write(number):
        with suppress(InterruptedError), transaction.atomic():
            record(cast.workspace.id, "login", str(number), actor=None)
            if number % 3 == 0:
                raise InterruptedError
        verify()
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(30)))

    assert sorted(records.values_list("seq", flat=True)) == list(range(1, 27))


def test_the_list_filters_and_keeps_details_exact(cast, api, monkeypatch):
    auditor = api(cast.auditor)
    cast.workspace.timezone = "Asia/Tokyo"
    cast.workspace.save()
    details = {"z": 9007199254740993, "a": "x\0y"}
    for at, actor, flow in [("2020-03-01T14:59Z", "ann", "pay"), ("2020-03-01T15:00Z", "bo", "hire")]:
        with monkeypatch.context() as patch:
            patch.setattr("time.time_ns", lambda at=at: to_ms(datetime.fromisoformat(at)) * 1_000_000)
            record(
                cast.workspace.id,
                "run.started",
                flow,
                actor=actor,
                flow_id=flow,
                run_id=actor,
                details=details,
            )

    def actors(query):
        return [
            entry["actor"] for entry in auditor.get(f"audit/?action=run.started&{query}").json()["results"]
        ]

    assert actors("actor=") == ["bo", "ann"]
    assert actors("actor=ann") == actors("flow=pay") == actors("until=2020-03-01") == ["ann"]
    assert actors("run=bo") == actors("since=2020-03-02") == actors("since=2020-03-01T15:00:00Z") == ["bo"]
    newest = auditor.get("audit/").json()["results"][0]
    assert (newest["at"], list(newest["details"].items())) == ("2020-03-01T15:00:00Z", list(details.items()))
    assert "is not a date" in auditor.get("audit/?since=yesterday").json()["detail"]
