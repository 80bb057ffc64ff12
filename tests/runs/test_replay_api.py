import pytest

from flowstudio.audit.models import AuditRecord
from flowstudio.flows.examples import add_examples
from flowstudio.runs.models import Commit
from tests.support.flows import create, expense, flow, save

NOTHING_SHOWN = {"message": None, "cards": [], "effects": []}


@pytest.fixture
def author(api, cast):
    return api(cast.author)


@pytest.fixture
def run(api, cast, author):
    """Starts a run, and answers its cards in the order given, each by a word of its question."""

    def start(id, values, *answers):
        run_id = author.post(f"flows/{id}/runs/", {"input": values}).json()["id"]
        reviewer = api(cast.reviewer)
        for word, value in answers:
            cards = reviewer.get(f"checkpoints/?status=open&run={run_id}").json()["results"]
            [card] = [one for one in cards if word in one["question"]]
            assert reviewer.post(f"checkpoints/{card['id']}/answer/", {"value": value}).status_code == 200
        return run_id

    return start


@pytest.fixture
def claims(author, run):
    create(author, expense(500), publish=True)
    run("expense", {"amount": 300})
    run("expense", {"amount": 700}, ("Pay", "Approve"))
    run("expense", {"amount": 900}, ("Pay", "Approve"))
    run("expense", {"amount": 5000}, ("Pay", "Reject"))
    return run("expense", {"amount": 600})  # still waiting


def replayed(client, version, id="expense", **more):
    report = client.post(f"flows/{id}/replay/", {"version": version, **more}).json()
    return report, (report["same"], report["different"], report["undetermined"])


def keep_as_test(client, flow_id, run_id):
    scenario = client.get(f"runs/{run_id}/scenario/").json()
    assert client.post(f"flows/{flow_id}/tests/", scenario | {"name": "Kept"}).status_code == 201
    assert client.post(f"flows/{flow_id}/tests/run/").json()["results"][-1]["mismatches"] == []
    return scenario


def test_raising_a_threshold_shows_which_runs_would_have_skipped_approval(author, claims):
    save(author, expense(1000))
    written = AuditRecord.objects.count(), Commit.objects.count()
    report, counts = replayed(author, 2)
    assert counts == (2, 2, 0)
    assert [one["verdict"] for one in report["runs"]] == ["same", "different", "different", "same"]
    assert report["summary"] == [
        "Of the last 4 runs, 2 end the same.",
        "2 would have skipped “Manager approval”.",
    ]
    paid = {"status": "completed", "outcome": "paid"}
    assert [report["runs"][1][key] for key in ("skipped", "before", "after")] == [["approval"], paid, paid]
    assert replayed(author, 2, limit=2)[1] == (1, 1, 0)
    assert (AuditRecord.objects.count(), Commit.objects.count()) == written


def test_lowering_a_threshold_shows_which_runs_would_now_be_asked(author, claims):
    save(author, expense(100))
    assert replayed(author, 2)[1] == (3, 1, 0)
    author.post(f"runs/{claims}/cancel/")
    assert replayed(author, 1)[1] == (5, 0, 0)


def test_runs_past_the_allowance_cannot_be_told(author, claims, monkeypatch):
    monkeypatch.setattr("flowstudio.runs.replaying.MAX_REPLAY_EVENTS", 12)
    assert replayed(author, 1)[1] == (1, 0, 3)


def test_a_replay_needs_a_sound_version_and_the_right_to_read_runs(api, cast, author, claims):
    save(author, expense() | {"start": "nowhere"})
    for body, status in [({"version": 2}, 422), ({"version": 3}, 404), ({"version": 1, "limit": 0}, 422)]:
        assert author.post("flows/expense/replay/", body).status_code == status
    for person, replay, scenario in [
        (cast.auditor, 200, 200),
        (cast.member, 403, 404),
        (cast.outsider, 404, 404),
    ]:
        assert api(person).post("flows/expense/replay/", {"version": 1}).status_code == replay
        assert api(person).get(f"runs/{claims}/scenario/").status_code == scenario


def test_a_run_that_still_waits_makes_a_test_that_waits(author, claims):
    assert keep_as_test(author, "expense", claims)["expect"]["status"] == "waiting"


@pytest.mark.parametrize(
    ("step", "keys", "complaint"),
    [
        ("paid", {"message": "Sent."}, "The message at the end should be empty, but would be “Sent.”."),
        (
            "approval",
            {"assignees": {"users": ["cfo"], "groups": ["board"]}},
            "“Manager approval” should ask every reviewer, but would ask cfo and the group board.",
        ),
        ("approval", {"reads": ["$.amount", "$run.id"]}, "“Manager approval” would show other facts: "),
        ("approval", {"excludeStarter": True}, "“Manager approval” would exclude other people"),
    ],
)
def test_a_kept_test_notices_what_people_would_see_and_an_older_test_still_passes(
    author, run, step, keys, complaint
):
    create(author, expense(), publish=True)
    scenario = keep_as_test(author, "expense", run("expense", {"amount": 700}, ("Pay", "Approve")))
    older = {key: value for key, value in scenario["expect"].items() if key not in ("message", "cards")}
    author.post("flows/expense/tests/", scenario | {"name": "Older", "expect": older})

    draft = expense()
    next(changed for changed in draft["steps"] if changed["name"] == step).update(keys)
    kept, older = author.post("flows/expense/tests/run/", {"definition": draft}).json()["results"]
    assert [sentence[: len(complaint)] for sentence in kept["mismatches"]] == [complaint]
    assert older["passed"]


def test_a_batch_answered_out_of_order_is_kept_and_replayed_in_the_lists_order(cast, author, run):
    add_examples(cast.author)
    id = "example-invoice-batch"
    invoices = [{"number": number, "supplier": "Mill", "amount": 2000} for number in ("A1", "B2")]
    run_id = run(id, {"batch": "May", "invoices": invoices}, ("B2", "Reject"), ("A1", "Approve"))
    scenario = keep_as_test(author, id, run_id)
    assert scenario["outcomes"] == {"invoice-approval": [{"value": "Approve"}, {"value": "Reject"}]}
    assert [one["outcome"] for one in scenario["expect"]["output"]["invoices"]] == ["approved", "rejected"]
    assert replayed(author, 1, id)[1] == (1, 0, 0)


def test_a_kept_run_does_not_expect_what_a_test_only_pretends(author, run):
    create(
        author,
        flow("stamp", {"name": "end", "kind": "done", "outcome": "ok", "output": "{{$run.id}}"}),
        publish=True,
    )
    assert keep_as_test(author, "stamp", run("stamp", {}))["expect"] == {
        "status": "completed",
        "outcome": "ok",
        **NOTHING_SHOWN,
    }
    assert replayed(author, 1, "stamp")[1] == (1, 0, 0)


def test_a_retry_counts_as_part_of_the_run_that_failed(author, run):
    create(author, flow("needy", {"name": "end", "kind": "done", "requires": ["$.x"]}), publish=True)
    failed = run("needy", {})
    retry = author.post(f"runs/{failed}/retry/").json()["id"]
    assert keep_as_test(author, "needy", failed)["expect"] == {
        "status": "failed",
        "errorKind": "missing-value",
        **NOTHING_SHOWN,
    }
    assert author.get(f"runs/{retry}/scenario/").json()["runId"] == failed
    assert [one["id"] for one in replayed(author, 1, "needy")[0]["runs"]] == [failed]
