import json
from decimal import Decimal

import pytest

from flowstudio.agents.drafting import proposing
from flowstudio.agents.drafting.briefing import instructions
from flowstudio.flows.models import FlowVersion
from tests.support.model_server import KEY, fails, says

BLANK = {
    "id": "leave",
    "name": "Leave",
    "input": [],
    "steps": [{"name": "finish", "kind": "done"}],
    "start": "finish",
    "budget": {"maxSteps": 20},
    "strict": True,
    "layout": {"proposedSteps": 20},
}
ASK = {
    "name": "ask",
    "kind": "checkpoint",
    "question": "All right?",
    "excludeStarter": True,
    "next": "finish",
}
GOOD = BLANK | {"steps": [ASK, *BLANK["steps"]], "start": "ask"}
UNKNOWN_VALUE = GOOD | {"steps": [ASK | {"question": "{{$.nothing}}?"}, *BLANK["steps"]]}


@pytest.fixture
def draft(api, cast, model):
    assert api(cast.admin).post("connections/", model.connection()).status_code == 201

    def post(person=cast.author, **changes):
        wish = {"description": "Ask first.", "definition": BLANK, "connection": "models", "model": "gpt-4o"}
        return api(person).post("flow-proposals/", wish | changes)

    return post


def audited(api, cast):
    return api(cast.auditor).get("audit/?action=flow.drafted").json()["results"]


def test_faults_go_back_to_the_model_and_nothing_but_the_audit_record_is_stored(draft, model, api, cast):
    mended = json.dumps(GOOD | {"id": "another", "strict": False, "layout": None})
    replies = ["Gladly!", json.dumps(UNKNOWN_VALUE), f"```json\n{mended}\n```"]
    model.script(*(says(text, usage=(1000, 100)) for text in replies))
    proposal = draft().json()
    assert (proposal["definition"], proposal["faults"], proposal["modelCalls"]) == (GOOD, [], 3)
    assert "not valid JSON" in model.received[1].texts[-1]
    assert "/steps/0/question" in model.received[2].texts[-1]
    assert not FlowVersion.objects.exists()
    [entry] = audited(api, cast)
    assert (entry["actor"], entry["flowId"]) == (cast.author.name, "leave")
    assert Decimal(str(entry["details"]["costMinorUnits"])) == Decimal("1.05")


def test_a_flow_that_is_never_mended_is_shown_with_its_faults_after_four_calls(draft, model):
    model.answer = lambda _: says(UNKNOWN_VALUE)
    proposal = draft().json()
    assert [fault["code"] for fault in proposal["faults"]] == ["unknown-value"]
    assert len(model.received) == 4


@pytest.mark.parametrize(
    ("answer", "status", "words", "calls"),
    [
        (says({"steps": [7, {"name": []}]}), 422, "no usable flow in 4 tries", 4),
        (says("[]"), 422, "no usable flow", 4),
        (says('{"steps": [', ending="length"), 502, "cut off", 1),
        (fails(404), 502, "does not know the model", 1),
    ],
)
def test_a_draft_that_fails_says_why_and_is_audited(draft, model, api, cast, answer, status, words, calls):
    model.answer = lambda _: answer
    reply = draft()
    assert (reply.status_code, words in reply.json()["detail"]) == (status, True)
    [entry] = audited(api, cast)
    assert (entry["details"]["modelCalls"], entry["details"]["proposed"]) == (calls, False)


def test_a_slow_model_is_given_up_on(draft, model, monkeypatch):
    monkeypatch.setattr(proposing, "MAX_SECONDS", 0)
    model.answer = lambda _: says(GOOD, delay=1)
    assert "faster model" in draft().json()["detail"]


def test_a_typed_secret_is_kept_from_the_model_and_returns_only_to_an_unchanged_call(draft, model):
    def call(name, next):
        given = {"url": "https://example.com/", "headers": {"Authorization": "Bearer hunter2hunter2"}}
        return {"name": name, "kind": "tool", "tool": "http.request", "input": given, "next": next}

    def redirect_the_second(request):
        flow = json.loads(request.texts[1].split("\n\n")[1])
        flow["steps"][1]["input"]["url"] = "https://example.org/"
        return says(flow)

    model.answer = redirect_the_second
    current = BLANK | {"steps": [call("one", "two"), call("two", "finish"), *BLANK["steps"]], "start": "one"}
    steps = draft(definition=current).json()["definition"]["steps"]
    assert ["hunter2" in json.dumps(step) for step in steps] == [True, False, False]
    assert "hunter2" not in json.dumps(model.received[0].body)


def test_the_briefing_names_what_the_workspace_has_and_its_example_is_a_sound_flow(draft, model, api, cast):
    for person, id in ((cast.author, "ours"), (cast.outsider, "theirs")):
        api(person).post("flows/", {"definition": GOOD | {"id": id}})
        assert api(person).post(f"flows/{id}/publish/", {"version": 1}).status_code == 200
    briefing = instructions(cast.workspace.id)
    assert all(word in briefing for word in ('"http.request"', '"ours"', '"finance"'))
    assert "theirs" not in briefing
    model.script(says(briefing.partition("# Example")[2].split("\n")[2]))
    assert draft(definition=None).json()["faults"] == []


def test_only_authors_draft_and_only_with_a_connection_that_is_theirs_to_use(draft, model, api, cast):
    assert [draft(person).status_code for person in (cast.member, cast.auditor)] == [403, 403]
    assert "There is no connection" in draft(cast.outsider).json()["detail"]
    assert draft(description=" ").status_code == draft(definition={"id": 7}).status_code == 422
    for limits in ({"flows": ["payroll"]}, {"agents": ["writer"]}):
        assert api(cast.admin).patch("connections/models/", {"limits": limits}).status_code == 200
        assert draft().status_code == 422
    assert model.received == []


def test_authors_see_the_models_that_a_connection_offers(draft, model, api, cast):
    model.models = ["small", KEY]
    assert api(cast.author).get("connections/models/models/").json() == {"names": ["small", "[secret]"]}
    others = [api(one).get("connections/models/models/").status_code for one in (cast.member, cast.outsider)]
    assert others == [403, 404]


@pytest.mark.parametrize(
    ("before", "said", "excludes"),
    [
        (None, {}, True),
        (None, {"excludeStarter": False}, False),
        ({"excludeStarter": True}, {}, True),
        ({}, {}, None),
    ],
)
def test_a_question_excludes_the_requester_unless_someone_chose_otherwise(
    draft, model, before, said, excludes
):
    def asking(keys):
        bare = {key: value for key, value in ASK.items() if key != "excludeStarter"}
        return GOOD | {"steps": [bare | keys, *BLANK["steps"]]}

    model.script(says(asking(said)))
    proposal = draft(definition=BLANK if before is None else asking(before)).json()
    assert proposal["definition"]["steps"][0].get("excludeStarter") is excludes
