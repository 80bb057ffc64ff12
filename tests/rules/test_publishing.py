"""What the workspace's rules do to checking, testing and publishing a flow."""

import pytest

from tests.support.definitions import call, done
from tests.support.flows import create, save
from tests.support.paying import BANK, LARGE, RULE, careful, pay, paying


@pytest.fixture
def admin(api, cast):
    client = api(cast.admin)
    assert client.post("connections/", BANK).status_code == 201
    return client


def test_a_rule_names_the_flows_that_break_it_and_no_other_is_published(admin):
    create(admin, careful(), publish=True)
    create(admin, careful(threshold=5000, id="loose"), publish=True)
    [broken] = admin.patch("connections/bank/", {"rules": [RULE]}).json()["breaks"]
    assert broken.startswith("“Loose”")
    [target] = admin.get("rules/").json()["targets"]
    assert [(flow["id"], len(flow["problems"])) for flow in target["flows"]] == [("claim", 0), ("loose", 1)]

    [fault] = save(admin, careful(threshold=501))["faults"]
    assert admin.post("flows/claim/publish/", {"version": 2}).status_code == 422
    example = {key: fault["breach"][key] for key in ("input", "outcomes")}
    walked = admin.post("simulate/", {"definition": careful(threshold=501), **example}).json()
    assert walked["result"]["errorKind"] == "unapproved"


def test_a_card_that_names_a_person_keeps_the_rule_of_their_group(admin):
    admin.patch("connections/bank/", {"rules": [RULE]})
    for person, error in (("reviewer", None), ("admin", "unapproved")):
        definition = careful()
        definition["steps"][1]["assignees"] = {"users": [person]}
        faults = admin.post("check/", {"definition": definition}).json()["faults"]
        assert [fault["code"] for fault in faults] == [error] * bool(error)
        outcomes = {"ask": [{"value": "Approve"}], "pay": [{"value": {}}]}
        walked = admin.post("simulate/", {"definition": definition, "input": LARGE, "outcomes": outcomes})
        assert walked.json()["result"].get("errorKind") == error


def test_a_called_flow_passes_its_debt_on_and_cannot_be_changed_under_its_callers(admin):
    admin.patch("connections/bank/", {"rules": [RULE]})
    create(admin, paying(pay(), done(), id="payer"))
    assert admin.post("flows/payer/publish/", {"version": 1}).status_code == 422
    admin.patch("flows/payer/access/", {"startLimit": "flows"})
    assert admin.post("flows/payer/publish/", {"version": 1}).status_code == 200
    caller = careful()
    caller["steps"][3] = call("pay", "payer", {"amount": "{{$.amount}}", "iban": "{{$.iban}}"}, next="paid")
    create(admin, caller, publish=True)

    save(admin, paying(pay(), pay("again"), done(), id="payer"))
    refused = admin.post("flows/payer/publish/", {"version": 2})
    assert refused.status_code == 422
    assert refused.json()["faults"][0]["message"].startswith("“Claim” runs this flow, and would then break")


def test_the_audit_log_records_what_a_publish_weakens(admin):
    create(admin, careful(), publish=True)
    save(admin, careful(threshold=100), publish=True)
    save(admin, careful(threshold=5000), publish=True)
    weaker, stricter, _ = admin.get("audit/?action=flow.published&flow=claim").json()["results"]
    compared = admin.post("compare/", {"before": careful(100), "after": careful(5000)}).json()["weakens"]
    assert weaker["details"]["weakens"] == [sentence["text"] for sentence in compared] != []
    assert weaker["summary"].endswith("which asks for less approval")
    assert "weakens" not in stricter["details"]
