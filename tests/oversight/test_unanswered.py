import pytest

from tests.support.flows import flow
from tests.support.runs import ask

LATE = {"label": "Approval", "timeoutMs": 1000, "onFailure": {"action": "skip", "next": "end"}}
END = {"name": "end", "kind": "done", "outcome": "not answered"}


def unanswered(runs, run):
    report = runs.author.get(f"runs/{run}/report/").json()
    return [(one["label"], one["reason"]) for one in report["unanswered"]]


@pytest.mark.parametrize(
    ("asked", "starter", "reason"),
    [
        ("reviewer", "author", "Nobody answered in time."),
        ("author", "author", "Nobody could be asked. author does not have the role Reviewer."),
        (
            "reviewer",
            "reviewer",
            "Nobody could be asked. The flow's rules keep out reviewer, "
            "for starting the run or for an earlier answer.",
        ),
    ],
)
def test_the_report_tells_apart_the_causes_that_share_one_exit(runs, cast, asked, starter, reason):
    question = ask(**LATE, assignees={"users": [getattr(cast, asked).name]}, excludeStarter=True)
    run = runs.start(flow("f", question, END), by=getattr(cast, starter))
    runs.later(1000)
    assert runs.get(run)["outcome"] == "not answered"
    assert unanswered(runs, run) == [("Approval", reason)]


def test_a_default_answer_is_reported_as_nobodys(runs):
    run = runs.start(flow("f", ask(label="Approval", timeoutMs=1000, default="yes")))
    runs.later(1000)
    reason = "Nobody answered in time. The flow went on with its default answer, “yes”."
    assert unanswered(runs, run) == [("Approval", reason)]
    logged = [record["summary"] for record in runs.author.get(f"runs/{run}/report/").json()["records"]]
    assert logged[1].startswith("recorded that nobody answered “Go on?” in time")
    assert logged[1].endswith("so its default answer “yes” was used")


def test_a_loop_that_fails_with_its_question_is_not_listed_as_another(runs):
    until = {"path": "$.said", "operator": "equals", "value": "yes"}
    body = {"steps": [ask(label="Approval", timeoutMs=1000, assignTo="said")], "start": "ask"}
    run = runs.start(flow("f", {"name": "again", "kind": "loop", "max": 2, "until": until, **body}))
    runs.later(1000)
    assert unanswered(runs, run) == [("Approval", "Nobody answered in time.")]


def test_the_dashboard_counts_the_runs_in_which_nobody_answered(runs):
    runs.start(flow("f", ask(timeoutMs=1000, default="yes", next="end"), END | {"outcome": "paid"}))
    runs.answer(*runs.cards(), "yes")
    runs.start("f")
    runs.later(1000)
    [paid] = runs.author.get("dashboard/").json()["outcomes"]
    assert (sum(paid["counts"]), paid["unanswered"]) == (2, 1)
