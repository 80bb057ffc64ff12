from datetime import timedelta

import pytest
from django.utils.timezone import now
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from flowstudio.workspaces import tokens
from tests.support.cast import ApiClient
from tests.support.flows import flow
from tests.support.logins import audited, log_in, who
from tests.support.runs import ask


def test_a_token_expires_and_so_does_any_made_with_it(cast, api, monkeypatch):
    made = api(cast.author).post("tokens/", {"name": "Short", "expiresInDays": 2}).json()
    short = ApiClient(made["token"])
    child = short.post("tokens/", {"name": "For ever"}).json()
    assert child["expiresAt"] == made["expiresAt"]

    def statuses(days):
        monkeypatch.setattr(tokens, "now", lambda: now() + timedelta(days=days))
        return [one.get("me/").status_code for one in (short, ApiClient(child["token"]), api(cast.author))]

    assert [statuses(1.99), statuses(2.01)] == [[200, 200, 200], [401, 401, 200]]


def test_an_admin_sees_and_revokes_the_tokens_of_their_own_workspace(cast, api):
    author, outsider = api(cast.author), api(cast.outsider)
    listed = api(cast.admin).get("tokens/?everyone=true").json()["results"]
    assert [token["holder"] for token in listed] == ["admin", "author"]
    assert author.get("tokens/?everyone=true").status_code == 403
    assert outsider.delete(f"tokens/{listed[1]['id']}/").status_code == 404
    assert author.delete(f"tokens/{listed[0]['id']}/").status_code == 404

    api(cast.admin).delete(f"tokens/{listed[1]['id']}/")

    assert author.get("me/").status_code == 401
    assert [(one["actor"], one["target"]) for one in audited(api, cast.admin, "token.revoked")] == [
        ("admin", "author")
    ]


def test_bringing_someone_back_revives_no_login_or_token(cast, api):
    browser, program = log_in("author"), api(cast.author)
    for active in (False, True):
        api(cast.admin).patch("people/author/", {"active": active})
    assert [who(browser), program.get("me/").status_code, who(log_in("author"))] == [None, 401, "author"]


def test_removing_someone_closes_their_idle_socket_and_nobody_elses(server):
    admin = server.add_user("ann", "admin")
    admin.api.post("people/", {"name": "bob", "roles": ["member"], "password": admin.password})
    browser = server.client()
    csrf = browser.get(f"{server.url}/accounts/login/").cookies["csrftoken"]
    form = {"username": "bob", "password": admin.password, "csrfmiddlewaretoken": csrf}
    cookie = browser.post(f"{server.url}/accounts/login/", data=form).cookies["sessionid"]

    def socket(**headers):
        return connect(
            f"ws://127.0.0.1:{server.port}/ws/", additional_headers=headers, proxy=None, open_timeout=60
        )

    with (
        socket(Cookie=f"sessionid={cookie}", Origin=server.url) as bobs,
        socket(Authorization=f"Bearer {admin.token}") as anns,
    ):
        admin.api.patch("people/bob/", json={"active": False})
        with pytest.raises(ConnectionClosed, match="4401"):
            bobs.recv(60)
        anns.send("{}")
        assert "error" in anns.recv(60)


def test_a_groups_people_are_set_together_and_recorded_one_by_one(cast, api):
    admin = api(cast.admin)
    group = admin.post("groups/", {"name": "Board", "members": ["AUTHOR", "reviewer"]}).json()
    path = f"groups/{group['id']}/"

    assert admin.patch(path, {"members": ["reviewer", "member"]}).json()["members"] == ["member", "reviewer"]

    assert api(cast.reviewer).get("me/").json()["groups"] == ["Board", "finance"]
    changed = [entry["target"] for entry in audited(api, cast.admin, "person.changed")]
    assert changed == ["member", "author", "reviewer", "author"]
    assert admin.patch(path, {"members": ["outsider"]}).status_code == 422
    assert admin.post("groups/", {"name": "board"}).status_code == 409
    assert api(cast.outsider).patch(path, {"members": []}).status_code == 404
    assert admin.delete(path).status_code == 409
    admin.patch(path, {"members": []})
    assert admin.delete(path).status_code == 204


def test_a_group_that_has_been_asked_stays(cast, api, runs):
    runs.start(flow("pay", ask(assignees={"groups": ["finance"]})))
    (finance,) = api(cast.admin).get("groups/").json()["results"]
    api(cast.admin).patch(f"groups/{finance['id']}/", {"members": []})
    assert api(cast.admin).delete(f"groups/{finance['id']}/").status_code == 409


def test_a_workspaces_settings_are_checked_and_recorded(cast, api):
    admin = api(cast.admin)
    assert admin.patch("workspace/", {"timezone": "Mars/Base"}).status_code == 422
    assert admin.patch("workspace/", {"name": "Elsewhere"}).status_code == 409

    admin.patch("workspace/", {"name": "Acme", "timezone": "Europe/Berlin", "secondPersonPublishes": True})

    assert api(cast.member).get("me/").json()["workspace"]["timezone"] == "Europe/Berlin"
    assert [entry["details"] for entry in audited(api, cast.admin, "workspace.changed")] == [
        {
            "timezone": {"from": "UTC", "to": "Europe/Berlin"},
            "secondPersonPublishes": {"from": False, "to": True},
        }
    ]
