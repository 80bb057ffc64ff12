import pytest

from tests.support.cast import PASSWORD

NEW = {"name": "Zoë Ng", "email": "zoe@example.com", "password": PASSWORD, "roles": ["reviewer", "author"]}


def test_me_describes_the_caller(cast, api):
    assert api(cast.reviewer).get("me/").json() == {
        "name": "reviewer",
        "email": "reviewer@example.com",
        "roles": ["reviewer"],
        "groups": ["finance"],
        "workspace": {
            "name": "Acme",
            "timezone": "UTC",
            "holidays": [],
            "isMain": True,
            "secondPersonPublishes": False,
        },
    }


def test_an_admin_adds_a_person_and_it_is_audited_without_the_password(cast, api):
    added = api(cast.admin).post("people/", {**NEW, "groups": ["legal", "finance"], "manager": "Author"})

    profile = {
        "email": "zoe@example.com",
        "roles": ["author", "reviewer"],
        "groups": ["finance", "legal"],
        "manager": "author",
        "active": True,
    }
    assert (added.status_code, added.json()) == (201, {"name": "Zoë Ng", **profile})
    entry = api(cast.admin).get("audit/?action=person.added").json()["results"][0]
    assert (entry["actor"], entry["target"], entry["details"]) == ("admin", "Zoë Ng", profile)


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"name": "AUTHOR"}, 409, "already logs in as"),
        ({"name": "outsider"}, 409, "already logs in as"),
        ({"name": "author@example.com"}, 409, "already logs in as"),
        ({"email": "Author@Example.com"}, 409, "already logs in as"),
        ({"name": "  "}, 422, "“name” must not be empty"),
        ({"name": "a/b"}, 422, "slash"),
        ({"name": "a\0b"}, 422, "NUL"),
        ({"name": "a" * 151}, 422, "at most 150 characters"),
        ({"name": 7}, 422, "“name” must be a valid string"),
        ({"email": "zoe"}, 422, "email address"),
        ({"email": "z\0@example.com"}, 422, "email address"),
        ({"roles": []}, 422, "“roles” must not be empty"),
        ({"roles": ["boss"]}, 422, "'member', 'author'"),
        ({"groups": ["a\0"]}, 422, "NUL"),
        ({"password": "short"}, 422, "at least 8 characters"),
        ({"manager": "outsider"}, 422, "Nobody in this workspace"),
        ({"role": "admin"}, 422, "“role” is not something"),
    ],
)
def test_a_bad_person_is_refused_with_the_cause(cast, api, change, status, cause):
    refused = api(cast.admin).post("people/", NEW | change)

    assert refused.status_code == status
    assert cause in refused.json()["detail"]
    assert cast.workspace.people.count() == 6


def test_a_change_touches_only_what_was_sent(cast, api):
    changed = api(cast.admin).patch("people/member/", {"roles": ["auditor"], "manager": None}).json()

    assert (changed["roles"], changed["manager"], changed["email"]) == (
        ["auditor"],
        None,
        "member@example.com",
    )
    assert api(cast.admin).get("audit/?action=person.changed").json()["results"][0]["details"] == {
        "roles": {"from": ["member"], "to": ["auditor"]},
        "manager": {"from": "reviewer", "to": None},
    }


@pytest.mark.parametrize("change", [{"roles": ["author"]}, {"active": False}])
def test_the_only_admin_cannot_step_down(cast, api, change):
    assert api(cast.admin).patch("people/admin/", change).status_code == 409
    api(cast.admin).patch("people/author/", {"roles": ["admin"]})
    assert api(cast.admin).patch("people/admin/", change).status_code == 200


def test_someone_who_has_left_loses_their_tokens_and_leaves_the_directory(cast, api):
    assert api(cast.author).get("me/").status_code == 200
    api(cast.admin).patch("people/author/", {"active": False})

    assert api(cast.author).get("me/").status_code == 401
    assert api(cast.member).get("directory/").json() == {
        "people": ["admin", "auditor", "member", "reviewer", "second-reviewer"],
        "groups": ["finance"],
    }


def test_nothing_crosses_between_workspaces(cast, api):
    outsider = api(cast.outsider)

    assert outsider.patch("people/member/", {"roles": ["admin"]}).status_code == 404
    assert [person["name"] for person in outsider.get("people/").json()["results"]] == ["outsider"]
    assert outsider.get("directory/").json() == {"people": ["outsider"], "groups": []}
    assert {entry["target"] for entry in outsider.get("audit/").json()["results"]} == {"outsider"}


@pytest.mark.parametrize(
    ("method", "path", "body", "allowed"),
    [
        ("GET", "people/", None, {"admin", "author"}),
        ("POST", "people/", NEW, {"admin"}),
        ("PATCH", "people/member/", {}, {"admin"}),
        ("GET", "audit/", None, {"admin", "auditor"}),
    ],
)
def test_each_call_is_for_its_roles_alone(cast, api, method, path, body, allowed):
    for person in (cast.admin, cast.author, cast.reviewer, cast.auditor, cast.member):
        status = api(person).call(method, path, body).status_code
        assert status in ((200, 201) if person.name in allowed else (403,)), person.name
    assert api(None).call(method, path, body).status_code == 401


def test_a_group_is_the_same_in_any_letter_case(cast, api):
    admin = api(cast.admin)
    added = admin.post("people/", {**NEW, "groups": ["FINANCE", "Legal", "legal"]})
    assert added.json()["groups"] == ["Legal", "finance"]
    assert sorted(group["name"] for group in admin.get("groups/").json()["results"]) == ["Legal", "finance"]
