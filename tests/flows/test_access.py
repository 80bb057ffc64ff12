import pytest

from tests.support.flows import create, expense, flow, save

READS = [
    ("GET", "flows/expense/versions/", None),
    ("GET", "flows/expense/versions/1/", None),
    ("GET", "flows/expense/tests/", None),
    ("GET", "flows/expense/export/", None),
    ("POST", "flows/expense/tests/run/", {}),
    ("GET", "tools/", None),
    ("POST", "check/", {"definition": {}}),
    ("POST", "compare/", {"before": {}, "after": {}}),
    ("POST", "simulate/", {"definition": {}}),
]
CHANGES = [
    ("POST", "flows/", {"definition": flow("new")}),
    ("POST", "imports/", flow("imported")),
    ("POST", "flows/expense/versions/", {"definition": expense(), "baseVersion": 1}),
    ("POST", "flows/expense/publish/", {"version": 1}),
    ("POST", "flows/expense/duplicate/", {}),
    ("POST", "flows/expense/tests/", {"name": "Test"}),
    ("PATCH", "flows/expense/", {"archived": True}),
]


@pytest.mark.parametrize(
    ("who", "reads", "changes"),
    [
        ("admin", True, True),
        ("author", True, True),
        ("auditor", True, False),
        ("reviewer", False, False),
        ("member", False, False),
    ],
)
def test_each_role_may_do_only_its_part(api, cast, author, who, reads, changes):
    create(author, expense(), publish=True)
    for calls, allowed in ((READS, reads), (CHANGES, changes)):
        for call in calls:
            assert api(getattr(cast, who)).call(*call).status_code in ((200, 201) if allowed else (403,)), (
                call
            )


def test_another_workspace_finds_nothing_and_a_stranger_must_log_in(api, cast, author):
    create(author, expense(), publish=True)
    assert api(cast.outsider).get("flows/").json()["results"] == []
    for call in [("GET", "flows/expense/", None), *READS, *CHANGES]:
        assert api(None).call(*call).status_code == 401, call
        if "expense/" in call[1]:
            assert api(cast.outsider).call(*call).status_code == 404, call


def test_a_member_sees_the_published_form_and_nothing_of_drafts(api, cast, author):
    create(author, flow("draft"))
    create(author, expense(), publish=True)
    save(author, expense() | {"name": "Layoffs", "input": []})
    member = api(cast.member)
    assert [one["name"] for one in member.get("flows/").json()["results"]] == ["Expense"]
    assert member.get("flows/?q=layoffs").json()["results"] == []
    assert member.get("flows/draft/").status_code == 404
    detail = member.get("flows/expense/").json()
    assert (detail["definition"], detail["form"]["input"]) == (None, expense()["input"])
