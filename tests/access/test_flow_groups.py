"""A flow's viewer and editor groups, wherever a run or its data can show."""

from uuid import UUID

import pytest

from flowstudio.engine.core.outcomes import Failed
from flowstudio.live import feeds
from flowstudio.runs.lookup import visibility_of
from flowstudio.web.problems import Problem
from flowstudio.workspaces.actions import add_person
from flowstudio.workspaces.profiles import NewPerson
from tests.support.flows import caller, create, flow, save
from tests.support.runs import ask, tool
from tests.support.server import PASSWORD

FIELDS = [{"name": "note", "type": "text"}, {"name": "letter", "type": "file", "required": False}]
SALARY = flow("salary", ask(), input=FIELDS, title="Raise for {{$.note}}")


@pytest.fixture
def people(cast, api):
    def person(name, roles, groups):
        new = NewPerson(name=name, password=PASSWORD, roles=roles, groups=groups)
        setattr(cast, name, add_person(cast.workspace, new, actor=None))
        return api(getattr(cast, name))

    class People:
        editor = person("editor", ["author"], ["HR"])
        other = person("other", ["author"], [])
        viewer = person("viewer", ["member"], ["Payroll"])
        owner, admin, auditor, member = map(api, (cast.author, cast.admin, cast.auditor, cast.member))

    return People


def limit(client, key="salary", **change):
    change = change or {"editorGroups": ["hr"], "viewerGroups": ["Payroll"]}
    reply = client.patch(f"flows/{key}/access/", change)
    assert reply.status_code == 200, reply.content
    return reply.json()


def ids(client, path):
    return [row["id"] for row in client.get(path).json()["results"]]


def test_other_authors_see_nothing_of_a_limited_flows_runs(runs, cast, people):
    letter = people.member.upload("letter.txt", b"secret").json()["id"]
    run = runs.start(SALARY, {"note": "Ann", "letter": letter}, by=cast.member)
    open_run = runs.start(flow("open", ask()))
    kept = people.owner.post("flows/salary/tests/", {"name": "Ann", "input": {"note": "Ann"}})
    assert kept.status_code == 201
    assert people.other.get(f"runs/{run}/report/").status_code == 200
    assert limit(people.owner)["editorGroups"] == ["HR"]

    parts = ("", "events/", "calls/", "report/", "scenario/", "transcripts/")
    paths = [*(f"runs/{run}/{part}" for part in parts), f"files/{letter}/"]
    assert {people.other.get(path).status_code for path in paths} == {404}
    assert people.other.post(f"runs/{run}/cancel/").status_code == 404
    assert ids(people.other, "runs/") == [open_run]
    assert ids(people.other, "runs/?q=Ann") == ids(people.other, "flows/salary/tests/") == []
    assert people.other.post("flows/salary/tests/run/").json()["results"] == []
    assert b"Ann" not in people.other.get("flows/salary/export/").content
    assert people.other.post("flows/salary/replay/", {"version": 1}).status_code == 403
    for part in ("", "export/", "groups/?groupBy=note", "views/", "values/"):
        assert people.other.get(f"flows/salary/register/{part}").status_code == 403
    assert people.other.get("dashboard/?flow=salary").status_code == 403
    assert people.other.get("dashboard/").json()["underWay"] == 1
    with pytest.raises(Problem, match="no such run"):
        feeds.RUN.read(visibility_of(cast.other), UUID(run), 0)
    assert not feeds.SEES_INSIDE.read(visibility_of(cast.other), UUID(run))
    assert feeds.SEES_INSIDE.read(visibility_of(cast.editor), UUID(run))

    for client in (people.editor, people.owner, people.admin, people.auditor):
        assert {client.get(path).status_code for path in paths if "scenario" not in path} == {200}
        assert client.get(f"runs/{run}/").json()["state"]["note"] == "Ann"
        assert ids(client, "runs/?q=Ann") == [run]
        assert ids(client, "flows/salary/tests/") == [kept.json()["id"]]

    runs.answer(runs.cards()[0], "yes")
    runs.answer(runs.cards()[0], "yes")
    assert [line["id"] for line in people.other.get("dashboard/").json()["flows"]] == ["open"]
    assert len(people.editor.get("dashboard/").json()["flows"]) == 2
    limit(people.owner, editorGroups=[])
    assert people.other.get(f"runs/{run}/events/").status_code == 200


def test_other_authors_cannot_change_it_or_lift_the_limit(runs, people):
    runs.publish(SALARY)
    form = people.other.post("flows/salary/triggers/", {"kind": "form"}).json()
    save(people.owner, SALARY)
    limit(people.admin)
    changes = [
        ("POST", "flows/salary/versions/", {"definition": SALARY, "baseVersion": 2}),
        ("POST", "flows/salary/publish/", {"version": 2}),
        ("POST", "flows/salary/runs/", {"version": 2, "input": {"note": "x"}}),
        ("POST", "flows/salary/duplicate/", {}),
        ("POST", "flows/salary/tests/", {"name": "New"}),
        ("POST", "flows/salary/triggers/", {"kind": "webhook"}),
        ("PATCH", f"triggers/{form['id']}/", {"paused": True}),
        ("PATCH", "flows/salary/", {"archived": True}),
    ]
    for change in [*changes, ("PATCH", "flows/salary/access/", {"editorGroups": []})]:
        refusal = people.other.call(*change)
        assert (change[1], refusal.status_code) == (change[1], 403)
        assert "author, admins and authors in HR" in refusal.json()["detail"]
    assert people.other.get(f"triggers/{form['id']}/").json()["url"] is None
    assert [client.get("flows/salary/").json()["mayEdit"] for client in (people.other, people.editor)] == [
        False,
        True,
    ]
    assert {people.editor.call(*change).status_code for change in changes} == {200, 201}
    assert people.editor.patch("flows/salary/access/", {"editorGroups": []}).status_code == 403
    assert people.other.get("flows/salary-copy/").json()["editorGroups"] == ["HR"]


def test_an_author_who_is_no_editor_sees_their_own_request_from_outside(runs, cast, people):
    runs.publish(SALARY)
    limit(people.owner)
    run = runs.start("salary", {"note": "Me"}, by=cast.other)
    assert "state" not in people.other.get(f"runs/{run}/").json()
    assert people.other.get(f"runs/{run}/events/").status_code == 403
    assert people.other.post(f"runs/{run}/signals/go/", {}).status_code == 403
    assert len(feeds.RUN.read(visibility_of(cast.other), UUID(run), 0).messages) == 1
    assert people.other.post(f"runs/{run}/withdraw/").status_code == 200


def test_a_viewer_finds_the_flow_and_its_requests_but_cannot_act(runs, cast, people):
    letter = people.member.upload("letter.txt", b"secret").json()["id"]
    run = runs.start(SALARY, {"note": "Ann", "letter": letter}, by=cast.member)
    runs.start(flow("open", ask()))
    limit(people.owner, startLimit="groups", startGroups=["HR"])
    assert ids(people.viewer, "flows/") == ["open"]
    assert people.viewer.get(f"runs/{run}/").status_code == 404
    limit(people.owner, viewerGroups=["payroll"])
    listed = people.viewer.get("flows/").json()["results"]
    assert {row["id"]: (row["mayStart"], row["maySeeRequests"]) for row in listed} == {
        "open": (True, False),
        "salary": (False, True),
    }
    assert ids(people.viewer, "runs/") == [run]
    assert [row["runId"] for row in people.viewer.get("flows/salary/register/").json()["results"]] == [run]
    assert people.viewer.get(f"files/{letter}/").status_code == 200
    assert people.viewer.get("flows/open/register/").status_code == 403
    assert people.viewer.patch("flows/salary/register/values/", {"picked": []}).status_code == 403
    assert "state" not in people.viewer.get(f"runs/{run}/").json()
    for act in ("withdraw", "cancel"):
        assert people.viewer.post(f"runs/{run}/{act}/").status_code == 403


def test_the_limit_holds_for_runs_that_call_the_flow(runs, people):
    runs.publish(flow("salary", ask()))
    runs.publish(flow("salary-bands", ask()))
    create(people.other, caller("middle", "salary"), publish=True)
    create(people.other, caller("outer", "middle"), publish=True)
    hidden, shown = runs.start("outer"), runs.start(caller("harmless", "salary-bands"))
    people.other.post("flows/harmless/tests/", {"name": "Kept", "keptFrom": hidden})
    limit(people.owner)
    assert ids(people.other, "runs/") == [shown]
    assert ids(people.editor, "runs/?flow=outer") == [hidden]
    assert people.other.get(f"runs/{hidden}/").status_code == 404
    assert [len(ids(client, "flows/harmless/tests/")) for client in (people.other, people.editor)] == [0, 1]

    assert [
        client.get("flows/outer/register/").json()["count"] for client in (people.other, people.editor)
    ] == [0, 1]
    assert people.other.patch("flows/outer/access/", {"viewerGroups": ["Payroll"]}).status_code == 403
    assert people.other.patch("flows/outer/register/values/", {"picked": []}).status_code == 403

    save(people.other, caller("outer", "middle"))
    for path in ("publish/", "runs/"):
        refusal = people.other.post(f"flows/outer/{path}", {"version": 2})
        assert refusal.status_code == 403
        assert "“Salary” is limited" in refusal.json()["detail"]
    assert people.editor.post("flows/outer/publish/", {"version": 2}).status_code == 200


def test_other_authors_cannot_change_it_through_a_flow_that_it_calls(runs, people):
    create(people.other, flow("shared"), publish=True)
    runs.publish(caller("salary", "shared"))
    limit(people.owner)
    save(people.other, flow("shared"))
    refusal = people.other.post("flows/shared/publish/", {"version": 2})
    assert (refusal.status_code, refusal.json()["detail"][:24]) == (403, "“Salary” uses this flow,")
    assert people.editor.post("flows/shared/publish/", {"version": 2}).status_code == 200


def test_only_its_editors_are_the_second_person(runs, cast, people):
    create(people.owner, SALARY)
    limit(people.owner)
    cast.workspace.second_person_publishes = True
    cast.workspace.save()
    wanted = {"subject": "salary", "version": 1}
    assert people.other.post("publish-requests/", wanted).status_code == 403
    asked = people.owner.post("publish-requests/", wanted).json()
    assert asked["approvers"] == ["admin", "editor"]
    for verb in ("approve", "decline"):
        assert people.other.post(f"publish-requests/{asked['id']}/{verb}/").status_code == 403


def test_a_former_owner_loses_the_notices_and_batches(runs, people):
    runs.publish(flow("salary", tool("pay"), input=FIELDS[:1]))
    file = people.editor.upload("raises.csv", b"note\nAnn\n").json()["id"]
    batch = people.editor.post("flows/salary/batches/", {"file": file}).json()["id"]
    runs.start("salary", {"note": "Bo"}, by=runs.cast.member)
    for claim in runs.work():
        runs.send(claim, Failed(claim.call.id, "step-failed", "Bo has no account"))
    assert len(ids(people.owner, "notices/")) == len(ids(people.owner, "flows/salary/batches/")) == 1
    limit(people.admin, owner="editor", editorGroups=["HR"])
    assert ids(people.owner, "notices/") == ids(people.owner, "flows/salary/batches/") == []
    assert people.owner.get(f"batches/{batch}/results/").status_code == 404
    assert people.auditor.get(f"batches/{batch}/").status_code == 200


def test_a_change_is_checked_recorded_and_exported(runs, people):
    runs.publish(SALARY)
    refusal = people.owner.patch("flows/salary/access/", {"viewerGroups": ["HR"], "editorGroups": ["Nope"]})
    assert (refusal.status_code, refusal.json()["detail"]) == (422, "There is no group called “Nope”.")
    assert people.owner.get("flows/salary/").json()["viewerGroups"] == []
    limit(people.owner)
    [record] = people.auditor.get("audit/?action=flow.access-changed").json()["results"]
    assert record["details"]["editorGroups"] == {"from": [], "to": ["HR"]}
    assert "let the group “Payroll” see the requests of" in record["summary"]
    imported = people.owner.post("imports/", people.owner.get("flows/salary/export/").json()).json()
    assert people.owner.get(f"flows/{imported['id']}/").json()["editorGroups"] == ["HR"]
