import pytest
from jsonschema import Draft202012Validator

from tests.support.flows import caller, create, expense, flow, save
from tests.support.runs import ask

LARGE = {"name": "Large", "input": {"amount": 800}, "outcomes": {"approval": [{"value": "Reject"}]}}
ENDLESS = flow(
    "expense", {"name": "a", "kind": "tool", "tool": "data.set", "next": "a"}, budget={"maxSteps": 10**7}
)


def test_the_check_gives_faults_bounds_and_values_in_reach(author):
    report = author.post("check/", {"definition": expense()}).json()
    assert (report["faults"], report["bounds"]["humanAnswers"]) == ([], 1)
    assert ("$.decision", "approval") in [(one["path"], one["from"]) for one in report["reach"]["values"]]


@pytest.mark.parametrize("junk", [None, 5, [], {"id": [], "steps": {"a": 1}}])
def test_any_json_gets_an_answer(author, junk):
    assert author.post("check/", {"definition": junk}).json()["faults"][0]["code"] == "invalid"
    assert author.post("simulate/", {"definition": junk}).json()["result"]["status"] == "invalid"
    assert author.post("compare/", {"before": junk, "after": flow("a")}).json()["added"] == ["end"]


def test_a_mistyped_flow_gets_a_suggestion(author):
    create(author, flow("payment"), publish=True)
    [fault] = author.post("check/", {"definition": caller("a", "paymnet")}).json()["faults"]
    assert "payment" in fault["message"].lower()


def test_the_tools_come_with_their_schemas(author):
    tools = {one["name"]: one for one in author.get("tools/").json()["results"]}
    assert (tools["data.set"]["pure"], tools["http.request"]["pure"]) == (True, False)
    assert tools["http.request"]["inputSchema"]["required"] == ["url"]


def test_the_published_schema_tells_a_flow_from_a_malformed_one(author):
    validator = Draft202012Validator(author.get("flow-schema/").json())
    assert validator.is_valid(expense())
    assert not validator.is_valid(expense() | {"steps": []})


def test_a_walk_stops_inside_the_published_version_of_a_called_flow(author):
    create(author, expense(), publish=True)
    save(author, expense(10_000))
    walk = {"definition": caller("top", "expense", input={"amount": 800})}
    waiting = author.post("simulate/", walk).json()["waitingAt"]
    assert {key: value for key, value in waiting.items() if value is not None} == {
        "step": "approval",
        "flowId": "expense",
        "kind": "checkpoint",
        "question": "Pay 800?",
        "options": ["Approve", "Reject"],
        "reads": [],
        "sendBack": False,
        "canTimeOut": False,
    }
    ended = author.post(
        "simulate/", walk | {"outcomes": LARGE["outcomes"], "expect": {"outcome": "paid"}}
    ).json()
    assert (ended["result"]["outcome"], ended["waitingAt"], len(ended["mismatches"])) == ("refused", None, 1)


def test_a_huge_budget_cannot_hog_the_server(author, monkeypatch):
    monkeypatch.setattr("flowstudio.flows.dry_runs.MAX_DRY_RUN_EVENTS", 3_000)
    refused = author.post("simulate/", {"definition": ENDLESS})
    assert (refused.status_code, "3,000 events" in refused.json()["detail"]) == (422, True)
    create(author, expense())
    for _ in range(2):
        author.post("flows/expense/tests/", LARGE)
    first, second = save(author, ENDLESS)["tests"]
    assert "stopped" in first["mismatches"][0]
    assert "not run" in second["mismatches"][0]


def test_a_text_that_grows_in_a_cycle_cannot_fill_the_memory(author):
    growing = ENDLESS | {
        "steps": [ENDLESS["steps"][0] | {"input": "{{$.log}}" + "x" * 1_000, "assignTo": "log"}]
    }
    refused = author.post("simulate/", {"definition": growing})
    assert (refused.status_code, "64 MB of results" in refused.json()["detail"]) == (422, True)


def test_saved_tests_run_on_each_save(author):
    create(author, expense())
    test = author.post("flows/expense/tests/", LARGE | {"expect": {"outcome": "refused"}}).json()
    assert [one["passed"] for one in save(author, expense(600))["tests"]] == [True]
    [verdict] = save(author, expense(1000))["tests"]
    assert verdict["mismatches"] == ["It should end as “refused”, but would end as “paid”."]

    assert author.delete(f"flows/expense/tests/{test['id']}/").status_code == 204
    assert author.delete(f"flows/expense/tests/{test['id']}/").status_code == 404
    assert author.get("flows/expense/tests/").json()["results"] == []


@pytest.mark.parametrize(
    ("expect", "sentence"),
    [
        ({"effects": []}, "It now also goes through “Manager approval”."),
        ({"effects": [{"step": "approval"}, {"step": "pay"}]}, "It no longer goes through “Pay”."),
        (
            {"effects": [{"step": "approval", "question": "Pay?"}]},
            "What “Manager approval” asks (Question) should be “Pay?”, but would be “Pay 800?”.",
        ),
        ({"state": {"amount": 9}}, "The values (Amount) should be 9, but would be 800."),
        ({"output": [1, 2]}, "The result should be a list of 2, but would be empty."),
        ({"status": "failed"}, "It should fail, but would end as “refused”."),
        ({"effects": 5}, "It now also goes through “Manager approval”."),
    ],
)
def test_a_failed_test_says_why_in_plain_words(author, expect, sentence):
    create(author, expense())
    author.post("flows/expense/tests/", LARGE | {"expect": expect})
    assert author.post("flows/expense/tests/run/").json()["results"][0]["mismatches"] == [sentence]


def test_a_test_whose_input_no_longer_fits_fails_even_if_it_expects_nothing(author):
    create(author, expense())
    author.post("flows/expense/tests/", LARGE)
    form = [{"name": name, "type": "number"} for name in ("amount", "total")]
    [verdict] = save(author, expense() | {"input": form})["tests"]
    assert not verdict["passed"]
    assert "“Total” is required" in verdict["mismatches"][0]


def test_a_called_flows_steps_do_not_count_as_visits(author):
    create(author, flow("child"), publish=True)
    create(author, flow("top"))
    author.post("flows/top/tests/", {"name": "Plain"})
    draft = flow(
        "top", {"name": "call", "kind": "subflow", "flowId": "child"}, {"name": "end", "kind": "done"}
    )
    report = author.post("flows/top/tests/run/", {"definition": draft}).json()
    assert (report["results"][0]["visited"], report["unvisited"]) == (["call"], ["end"])


@pytest.mark.parametrize(
    "bad", [{"name": "a\0"}, {"outcomes": {"a": 5}}, {"expect": {"result": 1}}, {"input": []}]
)
def test_a_test_that_could_never_run_is_refused(author, bad):
    create(author, expense())
    assert author.post("flows/expense/tests/", LARGE | bad).status_code == 422
    assert author.get("flows/expense/tests/").json()["results"] == []


def facts_after(author, step, result, *reads):
    steps = [step | {"name": "one", "label": "Pay", "next": "ask"}, ask(reads=list(reads))]
    walk = {"definition": flow("f", *steps), "outcomes": {"one": [result]}}
    return author.post("simulate/", walk).json()["waitingAt"]["reads"]


def test_a_walk_gives_a_cards_facts_under_the_names_that_their_tool_gives_them(author):
    call = {"kind": "tool", "tool": "http.request", "input": {"url": "x"}, "assignTo": "result"}
    reply = {"value": {"status": 201, "body": {"payment_id": "P-9"}}}
    part, whole = facts_after(author, call, reply, "$.result.body.payment_id", "$.result")
    assert (part["label"], part["value"]) == ("Pay › Reply › Payment id", "P-9")
    assert [field["label"] for field in whole["fields"]] == ["Status code", "Reply", "Headers"]


def test_a_cards_facts_name_a_failure_a_forms_field_and_the_runs_own_values(author):
    form = {"kind": "checkpoint", "question": "?", "assignTo": "answer"}
    form["fields"] = [{"name": "po", "label": "Order no.", "type": "text"}]
    form["onFailure"] = {"action": "skip", "assignTo": "error"}
    facts = facts_after(author, form, {"error": "No."}, "$.error.kind", "$.answer.po", "$run.startedBy.name")
    assert [fact["label"] for fact in facts] == [
        "Error of Pay › Kind of failure",
        "Pay › Order no.",
        "Who started it › Name",
    ]
