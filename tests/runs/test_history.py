import pytest
from django.db import DatabaseError, connection, transaction

from flowstudio.audit.verification import AlteredError, verify
from flowstudio.runs import history, runner
from flowstudio.runs.models import Run
from tests.support.flows import expense, flow
from tests.support.history import triggers_lifted
from tests.support.runs import tool


@pytest.fixture
def approved(runs, cast):
    run = runs.start(expense(), {"amount": 900}, by=cast.member)
    runs.answer(runs.cards()[0], "Approve", comment="Within policy.")
    return run


def test_the_audit_log_says_who_did_what(approved, api, cast):
    records = api(cast.auditor).get(f"audit/?run={approved}").json()["results"][::-1]
    expected = [("member", "run.started"), ("reviewer", "checkpoint.answered"), (None, "run.ended")]
    assert [(one["actor"], one["action"]) for one in records] == expected
    assert (records[1]["details"]["value"], records[1]["details"]["comment"]) == ("Approve", "Within policy.")
    assert verify()["runs"] == 1


def test_an_answer_whose_audit_record_cannot_be_written_is_not_kept(runs, monkeypatch):
    run = runs.start(expense(), {"amount": 900})
    (card,) = runs.cards()
    with monkeypatch.context() as patch:
        patch.setattr(runner, "record_all", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            runs.answer(card, "Approve")
    assert runs.cards() == [card]
    assert runs.answer(card, "Reject").status_code == 200
    assert runs.get(run)["outcome"] == "refused"


@pytest.mark.parametrize("table", ["runs_commit", "checkpoints_answer"])
@pytest.mark.parametrize("statement", ["UPDATE {} SET at = 0", "DELETE FROM {}"])
def test_the_database_refuses_to_change_history(approved, table, statement):
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        connection.cursor().execute(statement.format(table))


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("UPDATE runs_commit SET events = replace(events, '900', '90')", "Events 1 to 4 .* were changed"),
        ("UPDATE runs_commit SET at = at + 1 WHERE first_seq > 1", "Events 5 to .* were changed"),
        ("DELETE FROM runs_commit WHERE first_seq = 1", "Event 1 .* is missing"),
        ("DELETE FROM runs_commit WHERE first_seq > 1", "Event 5 .* is missing"),
        ("UPDATE runs_run SET status = 'cancelled'", "did not end as"),
    ],
)
def test_verifying_names_altered_history(approved, statement, words):
    with triggers_lifted():
        connection.cursor().execute(statement)
    with pytest.raises(AlteredError, match=words):
        verify()


def test_verifying_names_a_removed_run(runs):
    run = runs.start(expense(), {"amount": 1})
    with triggers_lifted():
        connection.cursor().execute("DELETE FROM runs_commit")
        Run.objects.all().delete()
    with pytest.raises(AlteredError, match=f"{run} is missing"):
        verify()


def test_large_events_fill_more_pages_and_none_is_lost(runs, monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES_AT_ONCE", 100_000)
    run = runs.start(flow("f", tool("a", next="b"), tool("b", next="c"), tool("c")))
    claims = runs.work()
    for letter in "xyz":
        claims = runs.reply(claims[0], letter * 60_000)

    first = runs.author.get(f"runs/{run}/events/").json()
    second = runs.author.get(first["next"].partition("/api/v1/")[2]).json()

    pages = [[one["result"] for one in page["results"] if "result" in one] for page in (first, second)]
    assert pages == [["x" * 60_000, "y" * 60_000], ["z" * 60_000]]
    seqs = [one["seq"] for one in first["results"] + second["results"]]
    assert (seqs, second["next"]) == (list(range(1, runs.get(run)["seq"] + 1)), None)
