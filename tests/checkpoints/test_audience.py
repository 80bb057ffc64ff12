import pytest

from tests.support.flows import flow
from tests.support.runs import ask

EVERYONE = ["admin", "author", "reviewer", "second_reviewer", "auditor", "member", "outsider"]


def asked(runs):
    return [name for name in EVERYONE if runs.cards(getattr(runs.cast, name))]


@pytest.mark.parametrize(
    ("assignees", "expected"),
    [
        (None, ["admin", "reviewer", "second_reviewer"]),
        ({"users": ["Reviewer", "author", "outsider"]}, ["reviewer"]),
        ({"groups": ["finance"]}, ["reviewer", "second_reviewer"]),
        ({"groups": ["FINANCE"]}, ["reviewer", "second_reviewer"]),
        ({"from": "$run.startedBy.manager"}, ["reviewer"]),
        ({"from": "$.who"}, ["admin"]),
    ],
)
def test_a_card_reaches_only_those_it_is_addressed_to(runs, cast, assignees, expected):
    runs.start(flow("f", ask(assignees=assignees)), {"who": "admin@example.com"}, by=cast.member)
    assert asked(runs) == expected
    (card,) = runs.cards(getattr(cast, expected[0]))
    for name in set(EVERYONE) - set(expected):
        assert runs.answer(card, "yes", getattr(cast, name)).status_code == 404


@pytest.mark.parametrize(
    "keys", [{"assignees": {"users": ["member"]}}, {"assignees": {"from": "$.x"}}, {"quorum": 4}]
)
def test_a_card_that_nobody_could_settle_fails_its_step(runs, keys):
    assert runs.get(runs.start(flow("f", ask(**keys))))["error"]["kind"] == "nobody"
    assert asked(runs) == []


def test_the_starter_and_earlier_answerers_can_be_kept_out(runs, cast):
    second = ask("second", excludeStarter=True, excludeAnswerersOf=["ask"])
    runs.start(flow("f", ask(next="second"), second), by=cast.admin)
    runs.answer(runs.cards()[0], "yes")
    assert asked(runs) == ["second_reviewer"]


@pytest.mark.parametrize(
    ("keys", "votes", "ending"),
    [
        ({"quorum": 2}, ["yes", "no", "yes"], "yes"),
        ({"quorum": 3, "veto": "no"}, ["yes", "no"], "no"),
        ({"quorum": 3}, ["yes", "no"], None),
    ],
)
def test_votes_are_counted_once_a_person(runs, cast, keys, votes, ending):
    run = runs.start(flow("f", ask(assignTo="answer", detailsTo="how", **keys)))
    (card,) = runs.cards()
    for person, vote in zip((cast.reviewer, cast.second_reviewer, cast.admin), votes, strict=False):
        assert runs.get(run)["status"] == "waiting"
        assert runs.answer(card, vote, person).status_code == 200
        assert runs.answer(card, vote, person).status_code == 409
    state = runs.get(run)["state"]
    assert (state["answer"], runs.get(run)["status"]) == (ending, "completed" if ending else "failed")
    assert [vote["value"] for vote in state["how"]["votes"]] == (votes if ending else [])


def test_more_people_are_asked_after_a_while(runs):
    escalate = {"afterMs": 1000, "assignees": {"users": ["admin"]}}
    run = runs.start(flow("f", ask(assignees={"users": ["reviewer"]}, escalate=escalate, timeoutMs=5000)))
    runs.later(999)
    assert asked(runs) == ["reviewer"]
    runs.later(1)
    assert asked(runs) == ["admin", "reviewer"]
    runs.later(4000)
    assert runs.get(run)["error"]["kind"] == "nobody"
