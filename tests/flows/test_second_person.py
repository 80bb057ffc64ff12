from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from flowstudio.audit.verification import verify
from flowstudio.engine.core.outcomes import Failed
from tests.support.flows import flow, save
from tests.support.logins import audited
from tests.support.runs import tool

AGENT = {"id": "pay", "name": "Payer", "instructions": "Pay.", "connection": "model", "model": "small"}
TEAM = {
    "id": "pay",
    "name": "Payers",
    "process": "sequential",
    "members": [{"name": "payer", "agentId": "pay"}],
    "budget": {"maxSteps": 10},
}


@pytest.fixture
def office(cast, api, runs):
    """Version 1 of `pay` is published, the rule is on, and the member is an author too."""
    runs.publish(flow("pay", tool("send")))
    api(cast.admin).patch("people/member/", {"roles": ["author"]})
    set_rule(api(cast.admin), True)
    return api(cast.author), api(cast.member), api(cast.admin)


def set_rule(admin, on):
    assert admin.patch("workspace/", {"secondPersonPublishes": on}).status_code == 200


def request(client, version, subject="pay", **more):
    asked = client.post("publish-requests/", {"subject": subject, "version": version, **more})
    assert asked.status_code == 201, asked.content
    return asked.json()


def decide(client, asked, verb="approve", **body):
    return client.post(f"publish-requests/{asked['id']}/{verb}/", body).status_code


def published(client):
    return client.get("flows/pay/").json()["publishedVersion"]


def test_a_second_person_sees_what_changed_and_publishes_that_very_version(cast, api, office, mailbox):
    author, colleague, admin = office
    save(author, flow("pay", name="Pay faster"))
    assert [one.post("flows/pay/publish/", {"version": 2}).status_code for one in office] == [403] * 3

    asked = request(author, 2, note="Please")
    save(author, flow("pay", name="Slipped in"))

    assert sorted(mail["To"] for mail in mailbox.deliver()) == ["admin@example.com", "member@example.com"]
    shown = colleague.get(f"publish-requests/{asked['id']}/").json()
    assert (shown["before"]["name"], shown["after"]["name"]) == ("Pay", "Pay faster")
    others = [api(person) for person in (cast.author, cast.auditor, cast.reviewer, cast.outsider)]
    assert [decide(one, asked) for one in others] == [403, 403, 403, 404]
    assert [decide(colleague, asked), decide(admin, asked), published(author)] == [200, 409, 2]
    (entry,) = audited(api, cast.admin, "flow.publish-approved")
    assert (entry["actor"], entry["details"]["requestedBy"]) == ("member", "author")
    assert [mail["To"] for mail in mailbox.deliver()] == ["author@example.com"]


def test_each_version_says_who_published_it_and_who_approved(office):
    author, colleague, admin = office
    save(author, flow("pay"))
    decide(colleague, request(author, 2))
    set_rule(admin, False)
    admin.post("flows/pay/publish/", {"version": 1})
    colleague.post("flows/pay/publish/", {"version": 2})
    with CaptureQueriesContext(connection) as of_two:
        author.get("flows/pay/versions/")
    queries = len(of_two)
    save(author, flow("pay"))

    with CaptureQueriesContext(connection) as of_three:
        third, second, first = author.get("flows/pay/versions/").json()["results"]

    assert len(of_three) == queries > 0
    assert (third["publications"], first["publications"][-1]["by"]) == ([], "admin")
    approved, again = second["publications"]
    assert (approved["by"], approved["approvedBy"]) == ("author", "member")
    assert (again["by"], again["approvedBy"], again["at"] >= approved["at"]) == ("member", None, True)
    assert author.get("flows/pay/versions/2/").json()["publications"] == [approved, again]
    assert verify()["flow versions"] == 3


def test_nobody_who_saved_an_unpublished_version_may_approve(office):
    author, colleague, admin = office
    save(colleague, flow("pay"))
    save(author, flow("pay"))
    asked = request(author, 3)
    assert (asked["approvers"], decide(colleague, asked)) == (["admin"], 403)

    save(admin, flow("pay"))
    assert [decide(admin, asked), published(author)] == [403, 1]


def test_nor_may_they_approve_going_back_to_one_that_was_passed_over(office):
    author, colleague, admin = office
    save(colleague, flow("pay"))
    save(author, flow("pay"))
    decide(admin, request(author, 3))

    assert request(author, 2)["approvers"] == ["admin"]
    assert request(author, 1)["approvers"] == ["admin", "member"]


def test_a_duplicate_or_an_import_needs_approval_and_a_duplicate_remembers_whose_work_it_is(office):
    author, colleague, _ = office
    save(colleague, flow("pay"))
    copy = author.post("flows/pay/duplicate/").json()["id"]
    second_copy = author.post(f"flows/{copy}/duplicate/").json()["id"]
    imported = author.post("imports/", flow("other")).json()["id"]

    assert request(author, 1, second_copy)["approvers"] == ["admin"]
    for key in (copy, imported):
        assert author.post(f"flows/{key}/publish/", {"version": 1}).status_code == 403
        assert author.post(f"flows/{key}/runs/", {"version": 1}).status_code == 403


def test_a_request_that_is_declined_withdrawn_replaced_or_overtaken_publishes_nothing(office):
    author, colleague, admin = office
    save(author, flow("pay"))
    save(author, flow("pay"))
    declined = request(author, 2)
    decide(colleague, declined, "decline", comment="No")
    withdrawn = request(author, 2)
    decide(author, withdrawn, "decline")
    replaced, overtaken = request(author, 2), request(author, 2)
    set_rule(admin, False)
    admin.post("flows/pay/publish/", {"version": 3})

    assert [decide(colleague, one) for one in (declined, withdrawn, replaced, overtaken)] == [409] * 4
    closed = author.get("publish-requests/?open=false").json()["results"]
    assert ([one["status"] for one in closed], published(author)) == (
        ["withdrawn", "withdrawn", "withdrawn", "declined"],
        3,
    )


@pytest.mark.parametrize("directly", [[2], [3], [3, 1]])
def test_publishing_directly_closes_the_open_request(cast, api, office, directly):
    author, colleague, admin = office
    save(author, flow("pay"))
    save(author, flow("pay"))
    asked = request(author, 2)
    set_rule(admin, False)
    for version in directly:
        admin.post("flows/pay/publish/", {"version": version})

    closed = author.get(f"publish-requests/{asked['id']}/").json()
    why = f"Version {directly[0]} was published directly."
    assert (closed["status"], closed["decidedBy"], closed["comment"]) == ("withdrawn", "admin", why)
    assert (decide(colleague, asked), published(author)) == (409, directly[-1])
    assert [one["details"]["comment"] for one in audited(api, cast.admin, "flow.publish-withdrawn")] == [why]


def test_a_version_with_errors_cannot_be_asked_for(office):
    save(office[0], flow("pay", start="nowhere"))
    assert office[0].post("publish-requests/", {"subject": "pay", "version": 2}).json()["faults"]


def test_an_unpublished_version_neither_starts_nor_is_retried_but_a_once_published_one_is_retried(
    office, runs
):
    author, colleague, admin = office
    set_rule(admin, False)
    save(author, flow("pay", tool("send")))
    started = [author.post("flows/pay/runs/", {"version": number}).json()["id"] for number in (1, 2)]
    for claim in runs.work():
        runs.send(claim, Failed(claim.call.id, "step-failed", "No."))
    set_rule(admin, True)
    save(author, flow("pay"))
    decide(colleague, request(author, 3))

    assert [admin.post("flows/pay/runs/", {"version": n}).status_code for n in (1, 2, 3)] == [403, 403, 201]
    assert [author.post(f"runs/{run}/retry/").status_code for run in started] == [201, 403]


def test_an_owner_may_narrow_who_starts_but_only_an_admin_widens_it_or_brings_a_flow_back(office):
    author, _, admin = office
    admin.post("groups/", {"name": "board"})

    def limit(client, kind, *groups):
        return client.patch("flows/pay/access/", {"startLimit": kind, "startGroups": [*groups]}).status_code

    assert [limit(author, "groups", "finance"), limit(author, "groups", "finance", "board")] == [200, 403]
    assert [limit(author, "anyone"), limit(author, "flows"), limit(author, "groups", "finance")] == [
        403,
        200,
        403,
    ]
    assert author.get("flows/pay/").json()["startLimit"] == "flows"
    assert limit(admin, "anyone") == 200
    author.patch("flows/pay/", {"archived": True})
    assert [one.patch("flows/pay/", {"archived": False}).status_code for one in (author, admin)] == [403, 200]
    assert author.patch("workspace/", {"secondPersonPublishes": False}).status_code == 403


def test_the_rule_covers_agents_and_teams(office):
    author, colleague, admin = office
    model = {"name": "model", "kind": "openai-compatible", "settings": {"baseUrl": "http://127.0.0.1/v1"}}
    assert admin.post("connections/", model | {"secrets": {"apiKey": "never-sent"}}).status_code == 201
    for kind, definition in (("agent", AGENT), ("team", TEAM)):
        assert author.post(f"{kind}s/", {"definition": definition}).status_code == 201
        assert author.post(f"{kind}s/pay/publish/", {"version": 1}).status_code == 403
        asked = request(author, 1, kind=kind)
        assert [decide(author, asked), decide(colleague, asked)] == [403, 200]
        assert author.get(f"{kind}s/pay/").json()["publishedVersion"] == 1
        assert author.post(f"{kind}s/pay/try/", {"prompt": "Pay me."}).status_code == 403


@pytest.mark.django_db(transaction=True)
def test_of_an_approval_and_a_refusal_at_the_same_moment_one_wins(office):
    author, colleague, admin = office
    save(author, flow("pay"))
    asked = request(author, 2)

    def race(client, verb):
        try:
            return decide(client, asked, verb)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        statuses = list(pool.map(race, (colleague, admin), ("approve", "decline")))

    assert (statuses, published(author)) in [([200, 409], 2), ([409, 200], 1)]
