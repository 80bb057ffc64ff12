"""Real threads on the real database. Set DATABASE_URL to run them on PostgreSQL."""

import threading

import pytest

from flowstudio.language.moments import iso
from flowstudio.runs import clock, driving
from tests.support.cast import ApiClient
from tests.support.flows import flow
from tests.support.mail import guest_secret
from tests.support.races import race
from tests.support.runs import ask

pytestmark = pytest.mark.django_db(transaction=True)
ROUNDS = 5


def test_of_answers_a_deadline_a_cancel_and_a_withdrawal_exactly_one_wins(runs, cast, post, monkeypatch):
    # Only the deadline's thread sees the time as up, so that all the rivals are truly in the race.
    late = threading.local()
    monkeypatch.setattr(clock, "now", lambda: runs.now + getattr(late, "by", 0))

    def ring():
        late.by = 1000
        driving.drive(run)

    runs.publish(flow("f", ask(timeoutMs=1000, options=["yes", "no", "late"], default="late", assignTo="a")))
    for turn in range(ROUNDS):
        run = runs.start("f", by=cast.member)
        (card,) = runs.cards()
        answer = f"checkpoints/{card['id']}/answer/"
        rivals = {
            "yes": post(cast.reviewer, answer, {"value": "yes"}),
            "no": post(cast.second_reviewer, answer, {"value": "no"}),
            "cancel": post(cast.author, f"runs/{run}/cancel/"),
            "withdraw": post(cast.member, f"runs/{run}/withdraw/"),
            "late": ring,
        }
        statuses = race(rivals, turn)
        assert set(statuses.values()) <= {200, 409, None}
        (winner,) = [name for name, status in statuses.items() if status == 200] or ["late"]
        stopped = winner in ("cancel", "withdraw")
        assert runs.get(run)["state"] == ({} if stopped else {"a": winner})
        closed = runs.api(cast.reviewer).get(f"checkpoints/{card['id']}/").json()
        assert closed["status"] == ("cancelled" if stopped else "expired" if winner == "late" else "answered")
        assert [one["value"] for one in closed["answers"]] == [winner] * (closed["status"] == "answered")
        assert len(runs.events(run, "run-ended")) == 1


def test_one_say_is_used_once_by_its_owner_their_stand_in_or_a_hand_over(runs, api, cast, post):
    api(cast.reviewer).post("away/", {"until": iso(runs.now + 1000), "standIn": "admin"})
    runs.publish(flow("f", ask(assignees={"groups": ["finance"]}, quorum=2)))
    for turn in range(ROUNDS):
        run = runs.start("f")
        (card,) = api(cast.reviewer).get(f"checkpoints/?run={run}").json()["results"]
        path, yes = f"checkpoints/{card['id']}/", {"value": "yes"}
        rivals = {
            "owner": post(cast.reviewer, f"{path}answer/", yes),
            "again": post(cast.reviewer, f"{path}answer/", yes),
            "stand-in": post(cast.admin, f"{path}answer/", yes),
            "hand-over": post(cast.reviewer, f"{path}reassign/", {"people": ["admin"]}),
        }
        statuses = list(race(rivals, turn).values())
        assert (statuses.count(200), max(statuses) < 500) == (1, True)
        assert runs.get(run)["waitingFor"][0]["people"] == ["second-reviewer"]


def test_a_guests_link_takes_one_answer_whoever_else_is_in_the_race(runs, cast, post, mailbox):
    runs.publish(flow("f", ask(assignees={"guest": "$.to", "users": ["reviewer"]}, assignTo="a")))
    for turn in range(3):
        run = runs.start("f", {"to": "sam@supplier.example"}, by=cast.member)
        (mail,) = (mail for mail in mailbox.deliver() if mail["To"].startswith("sam"))
        path = f"guest/{guest_secret(mail)}/answer/"
        rivals = {
            "yes": lambda path=path: ApiClient().post(path, {"value": "yes"}).status_code,
            "no": lambda path=path: ApiClient().post(path, {"value": "no"}).status_code,
            "reviewer": post(cast.reviewer, f"checkpoints/{runs.cards()[0]['id']}/answer/", {"value": "no"}),
            "withdraw": post(cast.member, f"runs/{run}/withdraw/"),
        }
        statuses = race(rivals, turn)
        (winner,) = (name for name, status in statuses.items() if status in (200, 204))
        assert {statuses["yes"], statuses["no"]} <= {204, 404}
        assert runs.get(run)["state"].get("a") == {"reviewer": "no", "withdraw": None}.get(winner, winner)
        assert len(runs.events(run, "card-answered")) == (winner != "withdraw")
