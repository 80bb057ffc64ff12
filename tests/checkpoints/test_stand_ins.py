"""Nobody counts twice, and nobody who is kept out gets in."""

import pytest

from flowstudio.language.moments import iso
from flowstudio.workspaces.models import User
from tests.support.flows import flow
from tests.support.runs import ask

FINANCE, REVIEWER = {"groups": ["finance"]}, {"users": ["reviewer"]}


@pytest.fixture
def away(runs, api):
    def away(person, stand_in):
        given = {"until": iso(runs.now + 5000), "standIn": stand_in.name}
        assert api(person).post("away/", given).status_code == 200

    return away


def test_a_stand_in_answers_for_someone_and_both_are_on_record(runs, api, cast, away):
    run = runs.start(flow("f", ask(assignees=REVIEWER, detailsTo="how")))
    assert runs.cards(cast.admin) == []
    away(cast.reviewer, cast.admin)
    (card,) = runs.cards(cast.admin)
    assert (card["canAnswer"], card["onBehalfOf"]) == (True, "reviewer")
    runs.answer(card, "yes", cast.admin)

    (event,), (vote,) = runs.events(run, "card-answered"), runs.get(run)["state"]["how"]["votes"]
    audit = {one["action"]: one for one in api(cast.auditor).get("audit/").json()["results"]}
    assert [(one["by"], one["onBehalfOf"]) for one in (event, vote)] == [("admin", "reviewer")] * 2
    assert audit["checkpoint.answered"]["details"]["onBehalfOf"] == "reviewer"
    assert audit["person.away"]["details"]["standIn"] == "admin"


@pytest.mark.parametrize("end", ["time", "return", "removal"])
def test_standing_in_ends(runs, api, cast, away, end):
    runs.start(flow("f", ask(assignees=REVIEWER)))
    away(cast.reviewer, cast.admin)
    (card,) = runs.cards(cast.admin)
    if end == "time":
        runs.later(5000)
    elif end == "return":
        api(cast.reviewer).delete("away/")
    else:
        User.objects.filter(id=cast.reviewer.id).update(is_active=False)
    assert runs.answer(card, "yes", cast.admin).status_code == 404


def test_nobody_votes_as_themself_and_again_as_a_stand_in(runs, cast, away):
    run = runs.start(flow("f", ask(assignees=FINANCE, quorum=2)))
    away(cast.reviewer, cast.second_reviewer)
    (card,) = runs.cards()
    assert [runs.answer(card, "yes", cast.second_reviewer).status_code for _ in "ab"] == [200, 409]
    assert runs.get(run)["waitingFor"][0]["people"] == ["reviewer"]


def test_nobody_votes_for_two_absent_people(runs, cast, away):
    run = runs.start(flow("f", ask(assignees=FINANCE, quorum=2)))
    away(cast.reviewer, cast.admin)
    away(cast.second_reviewer, cast.admin)
    (card,) = runs.cards()
    assert [runs.answer(card, "yes", cast.admin).status_code for _ in "ab"] == [200, 409]
    assert runs.answer(card, "yes").json()["detail"] == "admin has already answered this card for you."
    runs.answer(card, "yes", cast.second_reviewer)
    assert runs.get(run)["status"] == "completed"


def test_one_say_is_not_used_by_two_stand_ins_or_after_its_owner(runs, cast, away):
    User.objects.filter(id=cast.auditor.id).update(roles=["reviewer"])
    runs.start(flow("f", ask(assignees=FINANCE, quorum=2)))
    runs.start("f")
    first, second = runs.cards()
    runs.answer(first, "yes")
    away(cast.reviewer, cast.admin)
    assert [runs.answer(card, "yes", cast.admin).status_code for card in (first, second)] == [409, 200]
    away(cast.reviewer, cast.auditor)
    assert runs.answer(second, "yes", cast.auditor).status_code == 409


def test_standing_in_does_not_pass_down_a_chain(runs, cast, away):
    runs.start(flow("f", ask(assignees=REVIEWER)))
    away(cast.reviewer, cast.second_reviewer)
    away(cast.second_reviewer, cast.admin)
    assert runs.cards(cast.admin) == []


@pytest.mark.parametrize(("absent", "stand_in"), [("reviewer", "admin"), ("admin", "reviewer")])
def test_an_excluded_starter_answers_neither_as_a_stand_in_nor_through_one(
    runs, cast, away, absent, stand_in
):
    step = ask(assignees={"users": [absent, "second-reviewer"]}, excludeStarter=True)
    runs.start(flow("f", step), by=cast.admin)
    away(getattr(cast, absent), getattr(cast, stand_in))
    (card,) = runs.cards(cast.second_reviewer)
    assert runs.answer(card, "yes", getattr(cast, stand_in)).status_code == 404


def test_a_later_check_keeps_out_the_stand_in_and_the_person_they_answered_for(runs, cast, away):
    run = runs.start(
        flow("f", ask(assignees=REVIEWER, next="check"), ask("check", excludeAnswerersOf=["ask"]))
    )
    away(cast.reviewer, cast.admin)
    runs.answer(runs.cards()[0], "yes", cast.admin)
    away(cast.second_reviewer, cast.admin)
    assert runs.get(run)["waitingFor"][0]["people"] == ["second-reviewer"]
    assert (runs.cards(cast.admin), runs.cards(cast.reviewer)) == ([], [])


def test_a_vote_on_a_card_that_was_never_settled_still_keeps_its_voter_out(runs):
    first = ask(quorum=2, timeoutMs=1000, default="yes", next="check")
    run = runs.start(flow("f", first, ask("check", excludeAnswerersOf=["ask"])))
    runs.answer(runs.cards()[0], "yes")
    runs.later(1000)
    assert runs.get(run)["waitingFor"][0]["people"] == ["admin", "second-reviewer"]


def test_answerers_are_kept_out_side_by_side_but_not_from_other_items(runs):
    steps = (ask(), ask("check", excludeAnswerersOf=["ask"]))
    branches = [{"name": step["name"], "steps": [step], "start": step["name"]} for step in steps]
    both = {"name": "both", "kind": "parallel", "branches": branches}
    each = {"name": "each", "kind": "map", "over": [1, 2], "concurrency": 2, "steps": [both], "start": "both"}
    runs.start(flow("f", each))
    first, its_check, *other_item = runs.cards()
    runs.answer(first, "yes")
    assert (its_check["step"], runs.answer(its_check, "yes").status_code) == ("check", 404)
    assert runs.cards() == other_item


def test_a_starter_who_was_removed_when_the_card_opened_stays_excluded(runs, cast):
    pause = {"name": "pause", "kind": "wait", "forMs": 1, "next": "ask"}
    runs.start(flow("f", pause, ask(excludeStarter=True)), by=cast.reviewer)
    User.objects.filter(id=cast.reviewer.id).update(is_active=False)
    runs.later(1)
    User.objects.filter(id=cast.reviewer.id).update(is_active=True)
    assert (len(runs.cards(cast.admin)), runs.cards()) == (1, [])


@pytest.mark.parametrize(
    ("change", "status"),
    [({"standIn": name}, 422) for name in ("reviewer", "member", "outsider")]
    + [({"until": until}, 422) for until in ("soon", "2001-01-01", "9999-12-31")]
    + [({"person": "second-reviewer"}, 403)],
)
def test_an_absence_that_makes_no_sense_is_refused(runs, api, cast, change, status):
    given = {"until": iso(runs.now + 1), "standIn": "admin"} | change
    assert api(cast.reviewer).post("away/", given).status_code == status


def test_an_admin_names_a_stand_in_for_someone_who_is_ill(runs, api, cast):
    api(cast.admin).post("away/", {"person": "reviewer", "until": "2027-02-01", "standIn": "second-reviewer"})
    assert api(cast.reviewer).get("away/").json()["absences"] == [
        {"person": "reviewer", "standIn": "second-reviewer", "until": "2027-02-01T00:00:00.000Z"}
    ]
