import pytest

from flowstudio.audit.verification import verify
from flowstudio.flows.outline import steps_of
from flowstudio.workspaces.enrolment import Enrolment, enrol


def test_a_new_workspace_opens_on_sound_examples_whose_tests_visit_every_step(api):
    founder = api(enrol(Enrolment(name="ann", roles=["admin"])))
    listed = founder.get("flows/").json()["results"]
    names = ["expense-approval", "onboarding", "invoice-batch", "revise-until-accepted"]
    names += ["support-mail", "write-and-review", "read-an-invoice"]
    assert [(one["id"], one["publishedVersion"]) for one in listed] == [
        (f"example-{name}", 1) for name in names
    ]
    for one in listed:
        definition = founder.get(f"flows/{one['id']}/").json()["definition"]
        check = founder.post("check/", {"definition": definition}).json()
        assert check["faults"] == []
        assert check["bounds"]["steps"] <= definition["budget"]["maxSteps"]
        assert definition["strict"]
        assert {step.get("tool") for step in steps_of(definition)} <= {None, "data.set"}
        report = founder.post(f"flows/{one['id']}/tests/run/").json()
        assert [test for test in report["results"] if not test["passed"]] == []
        assert report["unvisited"] == []
    assert verify()["flow versions"] == len(names) + len(founder.get("agents/").json()["results"])


@pytest.mark.parametrize("example", ["example-expense-approval", "example-invoice-batch"])
def test_a_duplicate_of_an_example_that_approves_money_excludes_the_requester(api, example):
    def exclusions(id):
        steps = steps_of(founder.get(f"flows/{id}/").json()["definition"])
        return [(step["excludeStarter"], "note" in step) for step in steps if step["kind"] == "checkpoint"]

    founder = api(enrol(Enrolment(name="ann", roles=["admin"])))
    copy = founder.post(f"flows/{example}/duplicate/", {}).json()["id"]
    assert (exclusions(example), exclusions(copy)) == ([(False, True)], [(True, False)])
    assert {test["passed"] for test in founder.post(f"flows/{copy}/tests/run/").json()["results"]} == {True}
