from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from django.db import DatabaseError, transaction

from flowstudio.audit.verification import AlteredError, verify
from flowstudio.flows.models import Flow, FlowVersion, Publication
from tests.support.flows import caller, create, expense, flow, save
from tests.support.history import triggers_lifted


def test_each_save_is_a_new_version_and_the_old_one_stays(author):
    assert create(author, expense() | {"version": 9, "strict": True}) == {
        "id": "expense",
        "version": 1,
        "faults": [],
        "tests": [],
    }
    body = {"definition": expense(Decimal("1000.10")), "baseVersion": 1, "note": "New policy"}
    assert author.post("flows/expense/versions/", body).json()["version"] == 2

    first, second = (author.get(f"flows/expense/versions/{n}/") for n in (1, 2))
    assert first.json()["definition"] == expense() | {"version": 1, "strict": True}
    assert b'"value":1000.10,' in second.content
    listed = author.get("flows/expense/versions/").json()["results"]
    assert [(one["version"], one["author"], one["note"]) for one in listed] == [
        (2, "author", "New policy"),
        (1, "author", ""),
    ]


def test_a_save_from_a_stale_version_is_refused_and_says_who_saved(api, cast, author):
    create(author, expense())
    save(api(cast.admin), expense(600))
    refused = author.post("flows/expense/versions/", {"definition": expense(700), "baseVersion": 1})
    assert (refused.status_code, refused.json()["newestVersion"]) == (409, 2)
    assert "saved by admin" in refused.json()["detail"]
    assert author.get("flows/expense/").json()["definition"] == expense(600) | {"version": 2, "strict": True}


def test_of_several_saves_or_creations_at_once_exactly_one_wins(server):
    client = server.add_user("ann", "author").api
    with ThreadPoolExecutor(6) as pool:
        for path, more in (("flows/", {}), ("flows/expense/versions/", {"baseVersion": 1})):
            calls = [
                pool.submit(client.post, path, json={"definition": expense(n), **more}) for n in range(6)
            ]
            assert sorted(call.result().status_code for call in calls) == [201, 409, 409, 409, 409, 409]
    assert server.command("audit", "verify").returncode == 0


def test_an_id_is_taken_only_within_its_workspace(api, cast, author):
    create(author, expense())
    assert author.post("flows/", {"definition": expense()}).status_code == 409
    assert create(api(cast.outsider), expense())["version"] == 1


@pytest.mark.parametrize(
    "definition", [None, [], "text", {}, {"id": 5}, {"id": "a/b"}, {"id": "a\n"}, {"id": "a" * 101}]
)
def test_what_has_no_usable_id_is_refused(author, definition):
    refused = author.post("flows/", {"definition": definition})
    assert (refused.status_code, refused.json()["faults"][0]["code"]) == (422, "invalid")


def test_a_save_cannot_change_the_id(author):
    create(author, expense())
    refused = author.post("flows/expense/versions/", {"definition": expense(id="other"), "baseVersion": 1})
    assert (refused.status_code, refused.json()["faults"][0]["at"]) == (422, "/id")


def test_a_malformed_flow_is_kept_whole_but_cannot_be_published(author):
    broken = {
        "id": "broken",
        "name": "a\0b",
        "description": 7,
        "steps": [5, {"kind": "subflow", "flowId": []}],
    }
    assert {one["code"] for one in create(author, broken)["faults"]} == {"invalid"}
    assert author.get("flows/broken/").json()["definition"] == broken | {"version": 1, "strict": True}
    refused = author.post("flows/broken/publish/", {"version": 1})
    assert (refused.status_code, bool(refused.json()["faults"])) == (422, True)
    assert author.get("flows/broken/").json()["publishedVersion"] is None
    assert author.post("imports/", author.get("flows/broken/export/").content).status_code == 201
    assert author.post("flows/broken/duplicate/").status_code == 201


@pytest.mark.parametrize("number", [0, 2, 10**30])
def test_a_version_that_does_not_exist_is_not_found(author, number):
    create(author, expense())
    assert author.get(f"flows/expense/versions/{number}/").status_code == 404
    assert author.post("flows/expense/publish/", {"version": number}).status_code == 404


def test_a_flow_may_call_only_published_flows_of_its_workspace(api, cast, author):
    create(api(cast.outsider), flow("child"), publish=True)
    create(author, flow("child"))
    assert [one["code"] for one in create(author, caller("parent", "child"))["faults"]] == ["unknown-flow"]
    assert author.post("flows/parent/publish/", {"version": 1}).status_code == 422
    author.post("flows/child/publish/", {"version": 1})
    assert author.post("flows/parent/publish/", {"version": 1}).status_code == 200


def test_publishing_names_the_callers_that_it_breaks(author):
    create(author, flow("child", input=[]), publish=True)
    create(author, caller("parent", "child"), publish=True)
    save(author, expense(id="child"))
    [sentence] = author.post("flows/child/publish/", {"version": 2}).json()["breaks"]
    assert sentence.startswith("“Parent” runs this flow")
    assert author.post("flows/child/publish/", {"version": 1}).json()["breaks"] == []


def test_publishing_names_a_flow_that_it_breaks_through_another(author):
    create(author, flow("child", input=[]), publish=True)
    create(author, caller("parent", "child"), publish=True)
    create(author, caller("elder", "parent"), publish=True)
    save(author, expense(id="child"))
    breaks = author.post("flows/child/publish/", {"version": 2}).json()["breaks"]
    assert [sentence.split()[0] for sentence in breaks] == ["“Parent”", "“Elder”"]

    namesake = {"id": "child", "name": "Child", "instructions": "Play.", "connection": "ai", "model": "m"}
    author.post("agents/", {"definition": namesake})
    assert author.post("agents/child/publish/", {"version": 1}).json()["breaks"] == []


@pytest.mark.parametrize("order", ["abc", "acb"])
def test_flows_that_call_each_other_are_published_in_any_order_and_start_once_all_are(author, order):
    for id, called in ("ab", "bc", "ca"):
        create(author, caller(id, called))
    warnings, starts = [], []
    for id in order:
        published = author.post(f"flows/{id}/publish/", {"version": 1})
        assert published.status_code == 200
        warnings += [one["message"] for one in published.json()["faults"] if one["code"] == "unknown-flow"]
        starts.append(author.post("flows/a/runs/", {"input": {}}).status_code)
    assert starts == [422, 422, 201]
    awaited = [warning.partition("until you publish ")[2] for warning in warnings]
    assert awaited == ["“B” and “C” too.", f"“{order[2].upper()}” too."]


def test_a_flow_that_works_cannot_be_published_to_wait_for_a_draft(author):
    create(author, flow("a"), publish=True)
    create(author, caller("b", "a"))
    save(author, caller("a", "b"))
    assert [
        author.post(f"flows/{id}/publish/", {"version": n}).status_code
        for id, n in (("a", 2), ("b", 1), ("a", 2))
    ] == [422, 200, 200]


def test_every_change_is_in_the_audit_log_once(api, cast, author):
    create(author, expense(), publish=True)
    author.post("flows/expense/publish/", {"version": 1})
    save(author, expense(600))
    for archived in (True, True, False):
        author.patch("flows/expense/", {"archived": archived})
    author.get("flows/expense/export/")
    records = api(cast.auditor).get("audit/?flow=expense&actor=author").json()["results"]
    actions = ["created", "published", "saved", "archived", "restored", "exported"]
    assert [one["action"] for one in reversed(records)] == [f"flow.{action}" for action in actions]


def test_the_database_refuses_to_change_or_delete_a_version(author):
    create(author, expense())
    save(author, expense(600))
    first = FlowVersion.objects.filter(number=1)
    for change in (lambda: first.update(note="x"), first.delete):
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            change()


def test_the_database_refuses_to_change_who_published(author):
    create(author, expense(), publish=True)
    for change in (lambda: Publication.objects.update(by="x"), Publication.objects.all().delete):
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            change()


def cut_off_the_newest():
    Flow.objects.update(newest=FlowVersion.objects.get(number=2))
    FlowVersion.objects.filter(number=3).delete()


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (
            lambda: FlowVersion.objects.filter(number=2).update(text="{}"),
            "Version 2 of the flow expense.*changed",
        ),
        (lambda: FlowVersion.objects.filter(number=1).update(author="x"), "Version 1 .*changed"),
        (lambda: FlowVersion.objects.filter(number=2).delete(), "Version 2 .*missing"),
        (cut_off_the_newest, "Version 3 .*missing"),
        (lambda: Flow.objects.update(published=FlowVersion.objects.get(number=3)), "published version"),
        (lambda: Publication.objects.update(approved_by="admin"), "Who published the flow expense"),
    ],
)
def test_verification_names_an_altered_version(author, tamper, finding):
    create(author, expense(), publish=True)
    save(author, expense(600))
    save(author, expense(700))
    assert verify()["flow versions"] == 3
    with triggers_lifted():
        tamper()
    with pytest.raises(AlteredError, match=finding):
        verify()


def test_a_preview_names_the_callers_that_a_publish_would_break_and_changes_nothing(author):
    create(author, flow("child", input=[]), publish=True)
    create(author, caller("parent", "child"), publish=True)
    save(author, expense(id="child"))

    preview = author.get("flows/child/publish/?version=2").json()

    [sentence] = preview["breaks"]
    assert sentence.startswith("“Parent” runs this flow, and would not start")
    assert (preview["replaces"], preview["passesOver"]) == (1, [])
    assert author.post("flows/parent/runs/", {}).status_code == 201


def test_a_publish_from_an_outdated_view_undoes_nothing_unannounced(api, cast, author):
    create(author, flow("pay"))
    admin = api(cast.admin)
    save(admin, flow("pay", description="Newer"))
    assert author.get("flows/pay/publish/?version=1").json()["passesOver"] == [
        "admin has saved version 2 since. Its changes are not in version 1."
    ]
    admin.post("flows/pay/publish/", {"version": 2})

    assert author.post("flows/pay/publish/", {"version": 1, "replaces": 0}).status_code == 409
    assert author.get("flows/pay/").json()["publishedVersion"] == 2
    assert "undoes its changes" in author.get("flows/pay/publish/?version=1").json()["passesOver"][0]
    assert author.post("flows/pay/publish/", {"version": 1, "replaces": 2}).status_code == 200


def test_a_repeated_save_is_told_from_a_colleagues(api, cast, author):
    first = {"definition": flow("pay")}
    second = {"definition": flow("pay", description="Mine"), "baseVersion": 1}
    author.post("flows/", first)
    author.post("flows/pay/versions/", second)

    refusals = [
        author.post("flows/", first),
        author.post("flows/pay/versions/", second),
        author.post("flows/pay/versions/", second | first),
        api(cast.admin).post("flows/pay/versions/", second),
    ]

    assert {refusal.status_code for refusal in refusals} == {409}
    assert [refusal.json().get("savedAs") for refusal in refusals] == [1, 2, None, None]
