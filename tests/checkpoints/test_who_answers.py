"""People come and go while runs wait. Nobody approves twice, and no vote or request is lost for it."""

import pytest

from flowstudio.language.moments import iso
from flowstudio.workspaces.models import User
from tests.support.crew import PAY, asks, says, texts, uses
from tests.support.flows import caller, flow
from tests.support.runs import ask, four_eyes

MANAGER, FINANCE = {"from": "$run.startedBy.manager"}, {"groups": ["finance"]}


def waits(runs, run):
    (wait,) = runs.get(run)["waitingFor"]
    return wait


def retry(runs, run):
    return runs.author.post(f"runs/{run}/retry/", {}).json()["id"]


def change(runs, name, **body):
    return runs.api(runs.cast.admin).patch(f"people/{name}/", body)


def flagged(runs):
    return runs.api(runs.cast.admin).get("open-cards/").json()["stranded"]


@pytest.mark.parametrize("is_called", [False, True])
def test_who_gave_one_of_two_approvals_cannot_give_the_other_after_any_number_of_retries(runs, is_called):
    runs.publish(flow("both", four_eyes(timeoutMs=1000)))
    run = runs.start(caller("outer", "both") if is_called else "both")
    runs.answer(runs.cards()[0], "yes")
    for _ in range(2):
        runs.later(1000)
        run = retry(runs, run)
        assert waits(runs, run)["people"] == ["admin", "second-reviewer"]
        assert runs.answer(runs.cards(runs.cast.admin)[0], "yes").status_code == 404


def test_two_for_eaches_side_by_side_exclude_each_others_answerers(runs):
    both = four_eyes()
    for branch in both["branches"]:
        each = {"name": f"each-{branch['name']}", "kind": "map", "over": [1]}
        branch |= {
            "steps": [each | {"steps": branch["steps"], "start": branch["start"]}],
            "start": each["name"],
        }
    runs.start(flow("f", both))
    first, second = runs.cards()
    assert [runs.answer(card, "yes").status_code for card in (first, second)] == [200, 404]


def test_the_requester_cannot_approve_an_agents_call_and_its_card_warns_of_unread_messages(crew, cast):
    runs = crew.runs
    crew.agent(tools=["http.request"], needsApproval=["http.request"], approvers=FINANCE)
    crew.script(uses((PAY[0], PAY[1] | {"connection": "bank"})))
    change(runs, "author", roles=["author", "reviewer"], groups=["finance"])
    assert crew.play(asks())["waitingFor"][0]["people"] == ["reviewer", "second-reviewer"]
    crew.send("steer", "Do not pay this one.")
    (card,) = runs.cards()
    assert "through the connection “bank”" in card["question"]
    assert card["agentMessages"] == [{"by": "author", "text": "Do not pay this one."}]
    assert [runs.answer(card, "Approve", by).status_code for by in (cast.author, cast.admin)] == [404, 404]


def test_an_agents_call_that_only_the_requester_could_approve_is_not_made(crew):
    crew.agent(tools=["http.request"], needsApproval=["http.request"], approvers={"users": ["author"]})
    crew.script(uses(PAY), says("I could not."))
    change(crew.runs, "author", roles=["author", "reviewer"])
    assert crew.play(asks())["status"] == "completed"
    assert "keep out author" in texts(crew.requests[1])[-1]


def test_whoever_tries_an_agent_may_approve_its_calls(crew, api, cast):
    crew.agent(tools=["http.request"], needsApproval=["http.request"])
    crew.script(uses(PAY))
    assert api(cast.admin).post("agents/clerk/try/", {"prompt": "Pay."}).status_code == 201
    crew.talk(crew.runs.work())
    assert [card["canAnswer"] for card in crew.runs.cards(cast.admin)] == [True]


def test_a_card_from_a_public_form_says_that_its_sender_is_unverified(runs, api):
    runs.start(flow("f", ask(), input=[]))
    link = runs.author.post("flows/f/triggers/", {"kind": "form"}).json()["url"]
    runs.now += 1
    assert api(None).post(f"forms/{link.split('/')[-2]}/", {"input": {}}).status_code < 300
    assert [card["unverifiedSender"] for card in runs.cards()] == [False, True]


@pytest.mark.parametrize("holder", ["admin", "auditor"])
def test_a_vote_cannot_be_handed_to_someone_who_can_answer_already(runs, api, cast, holder):
    for name in ("auditor", "member"):
        change(runs, name, roles=["reviewer"])
    api(cast.admin).post("away/", {"until": iso(runs.now + 5000), "standIn": "auditor"})
    runs.start(flow("f", ask(assignees=FINANCE | {"users": ["admin"]}, quorum=2)))
    path, reviewer = f"checkpoints/{runs.cards()[0]['id']}/", api(cast.reviewer)
    assert reviewer.get(f"{path}candidates/").json()["people"] == ["member"]
    assert reviewer.post(f"{path}reassign/", {"people": [holder]}).status_code == 422


@pytest.mark.parametrize(
    ("absences", "expected"),
    [
        ({"reviewer": "second-reviewer"}, 0),
        ({"reviewer": "second-reviewer", "second-reviewer": "admin"}, 1),
        ({"reviewer": "admin"}, 1),
    ],
)
def test_a_stand_in_who_is_away_or_excluded_flags_the_card(runs, api, cast, absences, expected):
    runs.start(flow("f", ask(assignees={"users": ["reviewer"]}, excludeStarter=True)), by=cast.admin)
    for person, stand_in in absences.items():
        api(cast.admin).post("away/", {"person": person, "until": iso(runs.now + 5000), "standIn": stand_in})
    assert flagged(runs) == expected
    runs.later(5000)
    assert flagged(runs) == 0


def test_a_vote_does_not_fail_a_card_that_lost_a_reviewer(runs, api, cast):
    run = runs.start(flow("f", ask(assignees=FINANCE, quorum=2)))
    (card,) = runs.cards()
    change(runs, "second-reviewer", active=False)
    runs.answer(card, "yes")
    assert (runs.get(run)["status"], flagged(runs)) == ("waiting", 1)
    api(cast.admin).post(f"checkpoints/{card['id']}/reassign/", {"people": ["admin"]})
    runs.answer(card, "yes", cast.admin)
    assert runs.get(run)["status"] == "completed"


def test_open_cards_follow_the_requester_to_a_new_manager_and_closed_ones_do_not(runs, cast):
    runs.start(flow("f", ask(assignees=MANAGER)), by=cast.member)
    runs.answer(runs.cards()[0], "yes")
    run = runs.start("f", by=cast.member)
    assert change(runs, "reviewer", active=False, reportsTo="second-reviewer").status_code == 200
    assert (waits(runs, run)["people"], flagged(runs)) == (["second-reviewer"], 0)
    assert runs.cards(cast.second_reviewer, "closed") == []
    assert runs.answer(runs.cards(cast.second_reviewer)[0], "yes", cast.second_reviewer).status_code == 200


@pytest.mark.parametrize(
    ("person", "loss", "cause"),
    [
        ("reviewer", {"active": False}, "member's manager, reviewer, has been removed."),
        ("reviewer", {"roles": ["member"]}, "member's manager, reviewer, does not have the role Reviewer."),
        ("member", {"manager": None}, "member has no manager."),
    ],
)
def test_a_missing_manager_is_named_and_a_retry_asks_the_new_one(runs, cast, person, loss, cause):
    change(runs, person, **loss)
    run = runs.start(flow("f", ask(assignees=MANAGER)), by=cast.member)
    assert cause in runs.get(run)["error"]["message"]
    change(runs, "member", manager="admin")
    assert waits(runs, retry(runs, run))["people"] == ["admin"]


def test_a_report_who_takes_over_moves_up_and_a_removed_person_manages_nobody_new(runs):
    change(runs, "reviewer", manager="admin")
    change(runs, "author", manager="reviewer")
    assert change(runs, "reviewer", active=False, reportsTo="reviewer").status_code == 422
    change(runs, "reviewer", active=False, reportsTo="author")
    managers = dict(User.objects.values_list("name", "manager__name"))
    assert (managers["member"], managers["author"]) == ("author", "admin")
    assert change(runs, "auditor", manager="reviewer").status_code == 422


def test_waiting_for_names_who_can_answer_now_and_how_many_must(runs, cast):
    run = runs.start(flow("f", ask(assignees=FINANCE, quorum=2)))
    change(runs, "second-reviewer", groups=[])
    for number in range(18):
        name = f"z{number}"
        person = User.objects.create(
            workspace=cast.workspace, name=name, folded_name=name, roles=["reviewer"]
        )
        person.groups.set(cast.reviewer.groups.all())
    (listed,) = runs.author.get("runs/").json()["results"][0]["waitingFor"]
    assert listed == waits(runs, run)
    assert (listed["people"][:2], listed["peopleCount"], listed["votesNeeded"]) == (["reviewer", "z0"], 19, 2)
    runs.answer(runs.cards()[0], "yes")
    assert [waits(runs, run)[key] for key in ("peopleCount", "votesNeeded")] == [18, 1]


def test_a_deadlines_answer_is_marked_on_its_card_and_on_a_later_one(runs):
    first = ask("first", timeoutMs=1000, default="yes", assignTo="answer", next="ask")
    runs.start(flow("f", first, ask(reads=["$.answer"], next="first")))
    runs.later(1000)
    (expired,), (later,) = runs.cards(status="expired"), runs.cards()
    assert (expired["settledBy"], expired["assumed"], later["reads"][0]["byDefault"]) == (
        "default",
        "yes",
        True,
    )
    runs.answer(later, "no")
    runs.answer(runs.cards()[0], "yes")
    assert runs.cards()[0]["reads"][0]["byDefault"] is False


REMEDY = "An admin can give member the role Reviewer, under People."


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"assignees": FINANCE, "excludeStarter": True}, None),
        ({"assignees": {"users": ["member"], "from": "$.boss"}}, None),
        ({"assignees": {"users": ["MEMBER@example.com"]}}, f"Nobody who is asked can answer. {REMEDY}"),
        ({"assignees": {"users": ["gone"]}}, "Nobody who is asked can answer. Ask more people."),
        (
            {"assignees": {"users": ["admin", "member"]}, "quorum": 2},
            "Only admin can answer, but 2 must agree.",
        ),
        ({"quorum": 4}, "but 4 must agree. An admin can give more people the role"),
        (
            {"assignees": {"users": ["reviewer"]}, "excludeAnswerersOf": ["first"]},
            "If reviewer answers “Boss”",
        ),
        ({"assignees": FINANCE, "excludeAnswerersOf": ["first"]}, None),
        ({"assignees": {"users": ["admin"]}, "excludeStarter": True}, None),
        ({"assignees": {"from": "$run.startedBy.name"}, "excludeStarter": True}, "asks only the requester"),
    ],
)
def test_the_editor_is_warned_when_too_few_could_answer(api, cast, keys, expected):
    definition = flow("f", ask("first", label="Boss", assignees=FINANCE, next="ask"), ask(**keys))
    warnings = api(cast.admin).post("check/", {"definition": definition}).json()["workspaceWarnings"]
    assert [expected in warning["message"] for warning in warnings] == [True] * (expected is not None)
