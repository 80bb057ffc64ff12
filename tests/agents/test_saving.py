import pytest

from flowstudio.audit.models import AuditRecord
from flowstudio.audit.verification import AlteredError, verify
from flowstudio.flows.models import FlowVersion
from flowstudio.language import codec
from flowstudio.project.cli import main
from tests.support.crew import asks, says
from tests.support.definitions import an_agent
from tests.support.flows import create, flow
from tests.support.history import triggers_lifted

ADA = {"name": "ada", "agentId": "clerk"}
DESK = {"id": "desk", "name": "Desk", "process": "sequential", "members": [ADA], "budget": {"maxSteps": 30}}
TEAMWORK = {"name": "team", "kind": "team", "teamId": "desk", "prompt": "Go."}


def test_a_run_keeps_the_version_that_was_published_when_it_started(crew):
    crew.agent("job")  # a flow may have the same id
    crew.answer = lambda request: says(request.model)
    claims = crew.start(asks(agent="job", next="again"), asks("again", "job"))
    second = {"definition": an_agent("job", model="new"), "baseVersion": 1}
    assert [crew.author.post("agents/job/versions/", second).status_code for _ in range(2)] == [201, 409]
    crew.author.post("agents/job/publish/", {"version": 2})
    crew.talk(claims)
    assert crew.state["state"] == {"ask": "m", "again": "m"}
    assert crew.author.get("agents/job/versions/1/").json()["definition"]["model"] == "m"
    assert [one["publishedVersion"] for one in crew.author.get("agents/").json()["results"]] == [2]
    assert [one["newestVersion"] for one in crew.author.get("flows/").json()["results"]] == [1]

    assert verify()["flow versions"] == 3
    with triggers_lifted():
        FlowVersion.objects.filter(number=2).update(text="{}")
    with pytest.raises(AlteredError, match="Version 2 of the agent job"):
        verify()


@pytest.mark.parametrize(
    ("kind", "definition", "code", "at", "words"),
    [
        ("agent", an_agent("x", maxTurn=1), "invalid", "/maxTurn", "Did you mean “maxTurns”?"),
        ("agent", an_agent("x", model=None), "invalid", "/model", "The agent needs a model."),
        ("agent", an_agent("x", needsApproval=["http.reqest"]), "unknown-tool", "/needsApproval/0", "mean"),
        ("team", DESK | {"manager": "ada"}, "invalid", "", "cannot have a manager"),
        ("team", DESK | {"process": "manager-led"}, "invalid", "", "one of its members"),
        ("team", DESK | {"members": [ADA, ADA]}, "invalid", "", "two members named “ada”"),
        (
            "team",
            DESK | {"members": [ADA | {"agentId": "clark"}]},
            "unknown-agent",
            "/members/0/agentId",
            "clerk",
        ),
    ],
)
def test_a_faulty_definition_is_kept_but_neither_published_nor_tried(crew, kind, definition, code, at, words):
    crew.agent()
    [fault] = crew.author.post(f"{kind}s/", {"definition": definition}).json()["faults"]
    assert (fault["code"], fault["at"]) == (code, at)
    assert words in fault["message"]
    path = f"{kind}s/{definition['id']}"
    assert crew.author.post(f"{path}/publish/", {"version": 1}).status_code == 422
    assert crew.author.post(f"{path}/try/", {"prompt": "Hi"}).status_code == 422


def test_the_worst_case_counts_turns_and_a_teams_budget(crew):
    crew.agent(maxTurns=7)
    crew.team(ADA, ADA | {"name": "bo", "maxSteps": 2})
    crew.team(ADA, ADA | {"name": "bo"}, id="led", manager="ada")
    steps = asks(), TEAMWORK, TEAMWORK | {"teamId": "led"}
    bounds = [crew.author.post("check/", {"definition": flow("f", one)}).json()["bounds"] for one in steps]
    assert [(one["steps"], one["modelCalls"]) for one in bounds] == [(7, 7), (10, 9), (21, 20)]


def test_a_draft_is_tried_as_a_real_run_that_adds_no_flow_to_the_list(crew):
    crew.author.post("agents/", {"definition": an_agent("draft")})
    for prompt in ("One", "Two"):
        crew.script(says(f"{prompt}!"))
        crew.run = crew.author.post("agents/draft/try/", {"prompt": prompt}).json()["id"]
        crew.talk(crew.runs.work())
        assert crew.state["output"] == f"{prompt}!"
    for path in ("flows/", "flows/?archived=true"):
        assert crew.author.get(path).json()["results"] == []
    assert not AuditRecord.objects.filter(action="flow.archived").exists()


def test_an_export_carries_agents_and_teams_and_lists_the_connection_they_lack(crew, api, cast, tmp_path):
    crew.agent()
    crew.team(ADA)
    create(crew.author, flow("job", TEAMWORK), publish=True)
    exported = crew.author.get("flows/job/export/").json()
    (tmp_path / "job.json").write_text(codec.dumps(exported))
    assert main(["check", str(tmp_path / "job.json")]) == 0
    assert crew.author.post("imports/", exported).json()["reused"] == [
        {"kind": "agent", "id": "clerk"},
        {"kind": "team", "id": "desk"},
    ]

    theirs = api(cast.outsider)
    theirs.post("agents/", {"definition": an_agent("clerk", model="another")})
    arrived = theirs.post("imports/", exported).json()
    kinds = [(one["kind"], one["id"]) for one in arrived["imported"]]
    assert kinds == [("flow", "job"), ("agent", "clerk-2"), ("team", "desk")]
    assert theirs.get("teams/desk/").json()["definition"]["members"][0]["agentId"] == "clerk-2"
    assert sum("No AI provider is set up" in need and "“ai”" in need for need in arrived["missing"]) == 1
    for path in ("agents/clerk-2", "teams/desk", "flows/job"):
        assert theirs.post(f"{path}/publish/", {"version": 1}).status_code == 200
