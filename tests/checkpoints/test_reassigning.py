import pytest

from flowstudio.workspaces.models import User
from tests.support.flows import flow
from tests.support.runs import ask

FINANCE, REVIEWER = {"groups": ["finance"]}, {"users": ["reviewer"]}


@pytest.fixture
def reassign(api):
    return lambda by, card, *people, **more: api(by).post(
        f"checkpoints/{card['id']}/reassign/", {"people": list(people), **more}
    )


def audited(runs, action):
    (record,) = runs.api(runs.cast.auditor).get(f"audit/?action={action}").json()["results"]
    return record["actor"], record["runId"], record["details"]["comment"]


def test_a_comment_is_shown_and_recorded_and_answers_nothing(runs, api, cast):
    run = runs.start(flow("f", ask(assignees=FINANCE)))
    path = f"checkpoints/{runs.cards()[0]['id']}/comments/"
    tries = [(cast.reviewer, " Which budget? "), (cast.reviewer, " "), (cast.author, "Mine")]
    assert [api(by).post(path, {"text": text}).status_code for by, text in tries] == [201, 422, 404]
    (card,) = runs.cards(cast.second_reviewer)
    assert [(note["by"], note["text"]) for note in card["notes"]] == [("reviewer", "Which budget?")]
    assert [event["comment"] for event in runs.events(run, "card-commented")] == ["Which budget?"]
    assert audited(runs, "checkpoint.commented") == ("reviewer", run, "Which budget?")
    runs.answer(card, "yes")
    assert api(cast.reviewer).post(path, {"text": "Late"}).status_code == 409


def test_a_reviewer_hands_over_their_own_say_and_loses_it(runs, cast, reassign):
    run = runs.start(flow("f", ask(assignees=FINANCE, quorum=2, remindAfterMs=1000)))
    (card,) = runs.cards()
    assert reassign(cast.reviewer, card, "admin", comment="Yours").status_code == 204
    assert runs.answer(card, "yes").status_code == 404
    assert runs.get(run)["waitingFor"][0]["people"] == ["admin", "second-reviewer"]
    (event,) = runs.events(run, "card-reassigned")
    assert (event["by"], event["people"], event["insteadOf"]) == ("reviewer", ["admin"], "reviewer")
    assert audited(runs, "checkpoint.reassigned") == ("reviewer", run, "Yours")
    runs.later(1000)
    assert runs.cards(cast.admin)[0]["remindedAt"]


def test_reassigning_gives_nobody_a_second_say_and_strands_no_card(runs, cast, reassign):
    runs.start(flow("f", ask(assignees=FINANCE, quorum=2)))
    (card,) = runs.cards()
    assert reassign(cast.reviewer, card, "second-reviewer").status_code == 422
    assert reassign(cast.reviewer, card, "admin", "second-reviewer").status_code == 422
    assert reassign(cast.admin, card, "admin").status_code == 422
    runs.answer(card, "yes")
    assert reassign(cast.reviewer, card, "admin").status_code == 409
    assert reassign(cast.second_reviewer, card, "reviewer").status_code == 422
    assert reassign(cast.admin, card, groups=["finance"]).status_code == 204
    assert runs.answer(card, "yes").status_code == 409


def test_an_admin_reassigns_any_card_but_answers_only_their_own(runs, cast, reassign):
    runs.start(flow("f", ask(assignees=REVIEWER)))
    (card,) = runs.cards()
    assert runs.answer(card, "yes", cast.admin).status_code == 404
    for other in (cast.second_reviewer, cast.author, cast.outsider):
        assert reassign(other, card, "second-reviewer").status_code == 404
    for people in ([], ["member"], ["outsider"]):
        assert reassign(cast.admin, card, *people).status_code == 422
    assert reassign(cast.admin, card, "second-reviewer").status_code == 204
    assert [runs.answer(card, "yes", by).status_code for by in (cast.reviewer, cast.second_reviewer)] == [
        404,
        200,
    ]


def test_an_excluded_starter_cannot_be_given_the_card(runs, api, cast, reassign):
    runs.start(flow("f", ask(excludeStarter=True)), by=cast.admin)
    (card,) = runs.cards()
    assert [reassign(by, card, "admin").status_code for by in (cast.admin, cast.reviewer)] == [422, 422]
    offered = api(cast.admin).get(f"checkpoints/{card['id']}/candidates/").json()["people"]
    assert offered == ["reviewer", "second-reviewer"]
    cast.admin.groups.set(cast.reviewer.groups.all())
    assert reassign(cast.admin, card, groups=["finance"]).status_code == 204
    assert runs.answer(card, "yes", cast.admin).status_code == 404


@pytest.mark.parametrize(
    ("loss", "stranded"),
    [
        ({"is_active": False}, ["alone", "both"]),
        ({"roles": ["member"]}, ["alone", "both"]),
        (None, ["both"]),
    ],
)
def test_cards_that_needed_someone_who_is_gone_are_flagged_until_reassigned(
    runs, api, cast, reassign, loss, stranded
):
    rules = {
        "alone": {"assignees": REVIEWER},
        "both": {"assignees": FINANCE, "quorum": 2},
        "either": {"assignees": FINANCE},
        "later": {
            "assignees": FINANCE,
            "quorum": 2,
            "escalate": {"afterMs": 9, "assignees": {"users": ["admin"]}},
        },
        "anyone": {},
    }
    for name, keys in rules.items():
        runs.start(flow(name, ask(**keys)))
    assert api(cast.admin).get("open-cards/").json()["stranded"] == 0
    User.objects.filter(id=cast.reviewer.id).update(**loss) if loss else cast.reviewer.groups.clear()

    flagged = api(cast.admin).get("open-cards/?stranded=true").json()["results"]
    assert sorted(card["flowId"] for card in flagged) == stranded
    for card in flagged:
        reassign(cast.admin, card, "admin", "second-reviewer")
    after = api(cast.admin).get("open-cards/").json()
    assert (len(after["results"]), after["stranded"]) == (5, 0)
    assert api(cast.second_reviewer).get("open-cards/").status_code == 403
    assert api(cast.outsider).get("open-cards/").json()["results"] == []
