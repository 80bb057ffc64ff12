import pytest

from tests.support.flows import flow
from tests.support.runs import ask

CALLS = [
    ("GET", "", {"admin": 200, "author": 200, "auditor": 200, "member": 200}),
    ("GET", "events/", {"admin": 200, "author": 200, "auditor": 200, "member": 403}),
    ("POST", "signals/paid/", {"admin": 202, "author": 202, "auditor": 403, "member": 403}),
    ("POST", "cancel/", {"author": 200, "admin": 409, "auditor": 403, "member": 403}),
    ("POST", "retry/", {"admin": 409, "author": 409, "auditor": 403, "member": 403}),
    ("POST", "release/", {"admin": 409, "author": 409, "auditor": 403, "member": 403}),
]
FILE = [{"name": "receipt", "type": "file"}, {"name": "note", "type": "text", "required": False}]


@pytest.mark.parametrize(("method", "path", "expected"), CALLS)
def test_each_role_gets_only_its_own_calls_on_a_members_run(runs, api, cast, method, path, expected):
    url = f"runs/{runs.start(flow('f', ask()), by=cast.member)}/{path}"
    expected = {"reviewer": 404, "outsider": 404} | expected
    assert api(None).call(method, url).status_code == 401
    assert {name: api(getattr(cast, name)).call(method, url).status_code for name in expected} == expected


def test_a_member_follows_only_their_own_runs_and_never_sees_the_state(runs, api, cast):
    keep = {"name": "keep", "kind": "tool", "tool": "data.set", "input": {"v": "salary"}, "assignTo": "x"}
    case = {"path": "$.x.v", "operator": "absent", "next": "keep"}
    definition = flow("f", keep | {"next": "b"}, {"name": "b", "kind": "branch", "cases": [case]})
    run = runs.start(definition, by=cast.member)
    runs.start("f")

    assert runs.get(run)["state"] == {"x": {"v": "salary"}}
    seen = api(cast.member).get(f"runs/{run}/")
    assert (seen.json()["status"], seen.json()["error"]["kind"]) == ("failed", "no-branch")
    assert "state" not in seen.json()
    assert seen.json()["error"]["message"] != runs.get(run)["error"]["message"]
    assert [one["id"] for one in api(cast.member).get("runs/").json()["results"]] == [run]
    assert api(cast.outsider).get("runs/").json()["results"] == []


def test_a_file_opens_for_those_who_read_the_run_and_for_reviewers_whose_card_shows_it(runs, api, cast):
    file = api(cast.member).upload("receipt.pdf", b"%PDF").json()["id"]

    def opens(person):
        return api(person).get(f"files/{file}/content/").status_code == 200

    assert not opens(cast.author)
    shown = ask("second", reads=["$.receipt"], assignees={"users": ["reviewer"]})
    runs.start(flow("f", ask(next="second"), shown, input=FILE), {"receipt": file}, by=cast.member)
    assert [opens(person) for person in (cast.author, cast.auditor, cast.reviewer)] == [True, True, False]
    runs.answer(runs.cards()[0], "yes")
    assert runs.cards()[0]["reads"][0]["type"] == "file"
    assert [opens(one) for one in (cast.reviewer, cast.second_reviewer, cast.outsider)] == [
        True,
        False,
        False,
    ]


def test_naming_someone_elses_file_grants_nothing(runs, api, cast):
    theirs = api(cast.member).upload("secret.txt", b"s").json()["id"]
    mine = runs.author.upload("mine.txt", b"m").json()["id"]
    runs.publish(flow("f", ask(reads=["$.note"]), input=FILE))
    assert runs.author.post("flows/f/runs/", {"input": {"receipt": theirs}}).status_code == 422
    runs.start("f", {"receipt": mine, "note": theirs})
    assert [api(one).get(f"files/{theirs}/content/").status_code for one in (cast.author, cast.reviewer)] == [
        404
    ] * 2


def test_a_person_field_takes_only_someone_of_this_workspace(runs):
    runs.publish(flow("f", input=[{"name": "who", "type": "person"}]))
    assert runs.get(runs.start("f", {"who": "Reviewer@Example.com"}))["state"] == {"who": "reviewer"}
    for who in ("outsider", "a\0b"):
        assert runs.author.post("flows/f/runs/", {"input": {"who": who}}).status_code == 422


def test_with_no_declared_input_the_starters_own_uploads_join_the_run(runs, api, cast):
    own, theirs = (api(one).upload("a.txt", b"a").json()["id"] for one in (cast.member, cast.reviewer))
    runs.start(flow("f"), {"files": [own, theirs]}, by=cast.member)
    assert [runs.author.get(f"files/{file}/content/").status_code for file in (own, theirs)] == [200, 404]
