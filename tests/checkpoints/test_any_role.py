"""`anyRole` lets those who are named answer without being reviewers, and `within` narrows who is named."""

import pytest

from flowstudio.language.moments import iso
from tests.checkpoints.test_who_answers import change, flagged, waits
from tests.support.flows import flow
from tests.support.runs import ask

REQUESTER = {"from": "$run.startedBy.name", "anyRole": True}
MANAGER = {"from": "$run.startedBy.manager"}
NAMES = ("admin", "author", "reviewer", "second-reviewer", "auditor", "member")


def have_it(runs, status="open"):
    return [name for name in NAMES if runs.cards(getattr(runs.cast, name.replace("-", "_")), status)]


def failure(runs, run):
    error = runs.get(run)["error"]
    assert error["kind"] == "nobody"
    return error["message"]


def test_a_plain_member_gets_the_card_its_mail_and_its_file_and_nothing_more(runs, api, cast, mailbox):
    shown, other = (runs.author.upload(name, b"x").json()["id"] for name in ("shown.txt", "other.txt"))
    fields = [{"name": name, "type": "file"} for name in ("shown", "other")]
    step = ask(assignees={"users": ["member"], "anyRole": True}, reads=["$.shown"])
    run = runs.start(flow("task", step, input=fields), {"shown": shown, "other": other})
    runs.start(flow("review", ask(assignees={"users": ["member", "reviewer"]})))
    runs.start(flow("anyone", ask()))
    member, (card,) = api(cast.member), runs.cards(cast.member)
    assert (card["flowId"], waits(runs, run)["people"]) == ("task", ["member"])
    assert [mail["To"] for mail in mailbox.deliver()].count("member@example.com") == 1
    assert [member.get(f"files/{id}/content/").status_code for id in (shown, other)] == [200, 404]
    for path in (f"runs/{run}/events/", "away/", "people/", f"checkpoints/{card['id']}/candidates/"):
        assert member.get(path).status_code in (403, 404), path
    assert member.post(f"checkpoints/{card['id']}/reassign/", {"people": ["reviewer"]}).status_code == 403

    assert runs.answer(card, "yes", cast.member).status_code == 200
    assert runs.get(run)["status"] == "completed"
    assert [past["id"] for past in runs.cards(cast.member, "answered")] == [card["id"]]


@pytest.mark.parametrize(
    ("assignees", "expected"),
    [
        (REQUESTER, ["member"]),
        ({"anyRole": True}, ["admin", "reviewer", "second-reviewer"]),
        ({"groups": ["finance"]}, ["reviewer", "second-reviewer"]),
        ({"groups": ["finance"], "anyRole": True}, ["reviewer", "second-reviewer", "auditor"]),
        ({"from": "$.who", "within": ["Finance"]}, ["reviewer"]),
        ({"from": "$.who", "within": ["finance", "none"], "anyRole": True}, ["reviewer", "auditor"]),
        ({"from": "$.who", "within": ["none"], "users": ["second-reviewer"]}, ["second-reviewer"]),
        (MANAGER | {"within": ["finance"]}, ["reviewer"]),
    ],
)
def test_the_inbox_and_the_run_agree_on_who_is_asked(runs, cast, assignees, expected):
    change(runs, "auditor", groups=["finance"])
    who = ["admin", "author", "reviewer", "auditor@example.com", "outsider"]
    run = runs.start(flow("f", ask(assignees=assignees)), {"who": who}, by=cast.member)
    assert have_it(runs) == expected
    assert waits(runs, run)["people"] == runs.events(run, "card-opened")[0]["people"] == sorted(expected)


def test_someone_outside_the_groups_is_not_asked_and_leaving_them_takes_the_card_away(runs, cast):
    definition = flow("f", ask(assignees={"from": "$.who", "within": ["finance"], "anyRole": True}))
    run = runs.start(definition, {"who": "admin"})
    assert failure(runs, run) == "Nobody could be asked. admin is not in the group “finance”."
    runs.start("f", {"who": "reviewer"})
    (card,) = runs.cards()
    change(runs, "reviewer", groups=[])
    assert (have_it(runs), flagged(runs), runs.answer(card, "yes").status_code) == ([], 1, 404)


def test_the_manager_of_the_moment_is_asked_in_any_role_and_keeps_the_closed_card(runs, cast, mailbox):
    change(runs, "member", manager="author")
    runs.start(flow("f", ask(assignees=MANAGER | {"anyRole": True}, timeoutMs=1000)), by=cast.member)
    assert (have_it(runs), [mail["To"] for mail in mailbox.deliver()]) == (["author"], ["author@example.com"])
    change(runs, "member", manager="auditor")
    assert (have_it(runs), [mail["To"] for mail in mailbox.deliver()]) == (
        ["auditor"],
        ["auditor@example.com"],
    )
    runs.later(1000)
    change(runs, "member", manager="author")
    assert have_it(runs, "expired") == ["auditor"]


def test_an_escalation_has_its_own_rule_on_roles(runs, cast):
    escalate = {"afterMs": 1000, "assignees": {"users": ["author"], "anyRole": True}}
    runs.start(flow("f", ask(assignees={"users": ["member", "reviewer"]}, escalate=escalate)))
    runs.later(1000)
    assert have_it(runs) == ["author", "reviewer"]


def test_exclusions_and_quorum_hold_for_plain_members(runs, cast):
    asked = {"users": ["member", "author", "auditor"], "anyRole": True}
    run = runs.start(flow("f", ask(assignees=asked, excludeStarter=True, quorum=2)), by=cast.member)
    assert have_it(runs) == ["author", "auditor"]
    (card,) = runs.cards(cast.author)
    answers = [runs.answer(card, "yes", who) for who in (cast.member, cast.author, cast.author, cast.auditor)]
    assert [answer.status_code for answer in answers] == [404, 200, 409, 200]
    assert runs.get(run)["status"] == "completed"


def test_only_an_admin_gives_a_task_to_another_plain_member(runs, api, cast):
    runs.start(flow("f", ask(assignees={"users": ["reviewer", "member"], "anyRole": True})))
    path = f"checkpoints/{runs.cards()[0]['id']}/reassign/"
    assert api(cast.reviewer).post(path, {"people": ["author"]}).status_code == 422
    assert api(cast.admin).post(path, {"people": ["author"]}).status_code == 204
    assert have_it(runs) == ["author"]
    change(runs, "author", active=False)
    assert flagged(runs) == 1


def test_a_stand_in_who_lost_the_role_gets_no_task_of_the_absent(runs, api, cast):
    api(cast.reviewer).post("away/", {"until": iso(runs.now + 1000), "standIn": "second-reviewer"})
    runs.start(flow("f", ask(assignees={"users": ["reviewer"], "anyRole": True})))
    assert have_it(runs) == ["reviewer", "second-reviewer"]
    change(runs, "second-reviewer", roles=["member"])
    assert have_it(runs) == ["reviewer"]


@pytest.mark.parametrize(
    ("assignees", "codes"),
    [
        ({"users": ["member"]}, ["understaffed"]),
        ({"users": ["member"], "anyRole": True}, []),
        ({"from": "$.who", "within": ["none"]}, ["understaffed"]),
        ({"from": "$.who", "within": ["finance"]}, []),
        ({"users": ["reviewer"], "within": ["finance"]}, ["likely-mistake"]),
    ],
)
def test_the_editor_is_warned(runs, assignees, codes):
    report = runs.author.post("check/", {"definition": flow("f", ask(assignees=assignees))}).json()
    assert [fault["code"] for fault in report["faults"] + report["workspaceWarnings"]] == codes


def test_a_comparison_names_each_change_of_who_is_asked(runs):
    before = {"from": "$.who", "within": ["finance"]}
    after = {"from": "$.who", "anyRole": True, "guest": "$.contact"}
    drafts = {"before": flow("f", ask(assignees=before)), "after": flow("f", ask(assignees=after))}
    said = runs.author.post("compare/", drafts).content.decode()
    for words in (
        "(if in the group “finance”)",
        "those named who are not reviewers",
        "a guest at the address in",
    ):
        assert words in said
