import pytest

from tests.support.flows import flow
from tests.support.races import race
from tests.support.runs import ask

pytestmark = pytest.mark.django_db(transaction=True)


def test_of_an_answer_a_sending_back_a_correction_and_a_withdrawal_exactly_one_wins(orders, runs, cast, post):
    runs.publish(flow("f", ask(sendBack=True)))
    for turn in range(5):
        run = runs.start("f", by=cast.member)
        (card,) = runs.api(cast.reviewer).get(f"checkpoints/?run={run}").json()["results"]
        correction = {"input": {}, "ifStatus": "waiting"}
        rivals = {
            "answer": post(cast.reviewer, f"checkpoints/{card['id']}/answer/", {"value": "yes"}),
            "back": post(cast.second_reviewer, f"checkpoints/{card['id']}/send-back/", {"comment": "No."}),
            "correct": post(cast.member, f"runs/{run}/resubmit/", correction),
            "correct in another tab": post(cast.member, f"runs/{run}/resubmit/", correction),
            "withdraw": post(cast.member, f"runs/{run}/withdraw/"),
        }
        statuses = race(rivals, turn)
        (winner,) = [name for name, status in statuses.items() if status != 409]
        assert statuses[winner] in (200, 201)
        ended = runs.get(run)
        assert (ended["status"] == "completed", bool(ended["sentBack"]), bool(ended["continuedAs"])) == (
            winner == "answer",
            winner == "back",
            winner.startswith("correct"),
        )
        assert len(runs.events(run, "run-ended")) == 1
    assert orders.is_intact()


def test_a_comment_that_comes_with_a_correction_is_kept(orders, runs, cast, post):
    run = orders.start(flow("f", ask(sendBack=True)))
    for turn in range(4):
        rivals = {
            "comment": post(cast.reviewer, f"runs/{run}/comments/", {"text": f"Turn {turn}"}),
            "correct": post(cast.member, f"runs/{run}/resubmit/", {"input": {}}),
        }
        assert set(race(rivals, turn).values()) == {201}
        run = runs.get(run)["continuedAs"]
    thread = orders.member.get(f"runs/{run}/comments/").json()["results"]
    assert [comment["text"] for comment in thread] == [f"Turn {turn}" for turn in range(4)]
    assert orders.is_intact()


@pytest.mark.parametrize("title", ["Plain", "{{$run.number}}"])
def test_starts_that_come_together_leave_no_gap_even_where_some_are_refused(runs, cast, post, title):
    runs.publish(flow("f", uniqueBy=["$.n"], title=title))
    rivals = {n: post(cast.member, "flows/f/runs/", {"input": {"n": n // 2}}) for n in range(10)}
    assert sorted(race(rivals, 0).values()) == [201] * 5 + [409] * 5
    runs.start("f", {"n": 9})
    listed = runs.author.get("runs/").json()["results"]
    assert sorted(run["number"] for run in listed) == [1, 2, 3, 4, 5, 6]
    assert all(run["title"] in ("Plain", str(run["number"])) for run in listed)
