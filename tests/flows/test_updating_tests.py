from uuid import uuid4

from flowstudio.flows.models import SavedTest
from tests.support.flows import create, expense

LARGE = {
    "name": "Large",
    "input": {"amount": 900},
    "outcomes": {"approval": [{"value": "Reject"}]},
    "expect": {"status": "completed", "outcome": "paid"},
}


def test_an_updated_test_keeps_its_place_its_other_parts_and_its_run(api, cast):
    author, run = api(cast.author), uuid4()
    create(author, expense())
    test = author.post("flows/expense/tests/", LARGE | {"keptFrom": str(run)}).json()
    author.post("flows/expense/tests/", {"name": "Small", "input": {"amount": 1}})

    updated = author.patch(f"flows/expense/tests/{test['id']}/", {"expect": {"outcome": "refused"}})

    assert updated.json() == test | {"expect": {"outcome": "refused"}}
    verdicts = author.post("flows/expense/tests/run/").json()["results"]
    assert [(one["name"], one["passed"]) for one in verdicts] == [("Large", True), ("Small", True)]
    assert SavedTest.objects.get(id=test["id"]).kept_from == run
    [record] = api(cast.auditor).get("audit/?action=flow.test-updated").json()["results"]
    assert record["actor"] == cast.author.name
    assert "Large" not in str(record)


def test_an_update_that_is_no_test_changes_nothing(api, cast):
    author = api(cast.author)
    create(author, expense())
    test = author.post("flows/expense/tests/", LARGE).json()

    refused = author.patch(f"flows/expense/tests/{test['id']}/", {"name": "New", "expect": {"colour": 1}})

    assert refused.status_code == 422
    assert author.get("flows/expense/tests/").json()["results"] == [test]
    assert author.patch(f"flows/expense/tests/{uuid4()}/", {"name": "New"}).status_code == 404
