import pytest

from flowstudio.engine.core.outcomes import Failed
from tests.support.flows import caller, flow
from tests.support.logins import audited
from tests.support.runs import tool

FINANCE = {"startLimit": "groups", "startGroups": ["finance"]}


def limit(client, change, key="pay"):
    return client.patch(f"flows/{key}/access/", change).status_code


def start(client, key="pay", **body):
    return client.post(f"flows/{key}/runs/", body).status_code


def test_a_limit_to_groups_binds_the_api_the_form_and_the_list_and_admins_too(cast, api, runs):
    runs.publish(flow("pay"))
    assert start(api(cast.member)) == 201

    assert limit(runs.author, FINANCE) == 200

    people = [api(person) for person in (cast.reviewer, cast.member, cast.author, cast.admin)]
    assert [start(one) for one in people] == [201, 403, 403, 403]
    assert [start(one, version=1) for one in people] == [201, 403, 403, 403]
    listed = [[one["mayStart"] for one in client.get("flows/").json()["results"]] for client in people]
    assert listed == [[True], [], [False], [False]]
    assert api(cast.member).get("flows/pay/").json()["form"] is None
    assert audited(api, cast.admin, "flow.access-changed")[0]["details"]["startGroups"]["to"] == ["finance"]
    api(cast.admin).patch("people/reviewer/", {"groups": []})
    assert start(api(cast.reviewer)) == 403


def test_a_flow_for_other_flows_only_runs_as_their_step_and_so_does_its_copy(cast, api, runs):
    runs.publish(flow("pay"))
    limit(runs.author, {"startLimit": "flows"})
    copy = runs.author.post("flows/pay/duplicate/").json()["id"]

    assert [start(api(cast.admin)), start(runs.author, copy, version=1)] == [403, 403]
    assert runs.get(runs.start(caller("approve", "pay"), by=cast.member))["status"] == "completed"


def test_only_the_owner_or_an_admin_changes_the_owner_or_the_limit(cast, api, runs):
    runs.publish(flow("pay"))
    assert limit(runs.author, {"owner": "admin"}) == 200
    assert [limit(runs.author, {"owner": "author"}), limit(runs.author, FINANCE)] == [403, 403]
    assert limit(api(cast.outsider), FINANCE) == 404
    assert api(cast.admin).patch("flows/pay/access/", {"owner": "author"}).json()["owner"] == "author"


@pytest.mark.parametrize(
    "change",
    [
        {"owner": "member"},
        {"owner": "outsider"},
        {"startLimit": "groups"},
        {"startGroups": ["finance"]},
        FINANCE | {"startGroups": ["finance", "typo"]},
    ],
)
def test_a_change_that_makes_no_sense_is_refused_whole(runs, change):
    runs.publish(flow("pay"))
    assert limit(runs.author, change) == 422
    assert runs.author.get("flows/pay/").json()["startLimit"] == "anyone"


def test_a_retry_is_no_way_round_a_limit(cast, runs):
    runs.publish(flow("pay", tool("send")))
    inside, outside = (runs.start("pay", by=person) for person in (cast.reviewer, cast.member))
    for claim in runs.work():
        runs.send(claim, Failed(claim.call.id, "step-failed", "No."))
    limit(runs.author, FINANCE)
    assert [runs.author.post(f"runs/{run}/retry/").status_code for run in (inside, outside)] == [201, 403]
