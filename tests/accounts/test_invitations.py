import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils.timezone import now

from flowstudio.accounts.models import Invitation
from flowstudio.mail.models import Mail
from flowstudio.workspaces.models import User
from tests.support.cast import PASSWORD
from tests.support.logins import audited, log_in, who

DANA = {"name": "dana", "email": "dana@example.com", "roles": ["reviewer"], "groups": ["finance"]}
BRANCH = {"name": "Branch", "timezone": "Asia/Tokyo", "admin": {"name": "kei"}}


def accept(link, password=PASSWORD, **more):
    browser = Client()
    browser.answer = browser.post(link, {"password": password, **more})
    return browser


def test_an_invitation_makes_one_account_just_as_the_admin_described_it(cast, api):
    link = api(cast.admin).post("invitations/", DANA).json()["link"]
    assert link.split("/")[-2] not in str(list(Invitation.objects.values()))
    assert [Client().get(link).status_code, Client().head(link).status_code] == [200, 200]
    assert "too short" in accept(link, "short").answer.text

    me = accept(link, name="cfo", roles="admin").get("/api/v1/me/").json()

    assert {key: me[key] for key in DANA} == DANA
    assert accept(link, "another password").answer.status_code == 410
    assert who(log_in("dana")) == "dana"
    assert api(cast.admin).get("invitations/").json()["results"] == []
    assert audited(api, cast.admin, "person.added")[0]["actor"] == "admin"
    assert audited(api, cast.admin, "invitation.accepted")[0]["actor"] == "dana"


def test_with_mail_the_link_goes_to_the_invited_alone_and_ignores_the_host(cast, api, mailbox):
    sent = api(cast.admin).post("invitations/", DANA, headers={"Host": "other.test"}).json()

    (mail,) = mailbox.deliver()
    assert (sent["link"], mail.recipients) == (None, ["dana@example.com"])
    assert who(accept(re.search(r"http://testserver/\S+", mail.get_content())[0])) == "dana"
    assert api(cast.admin).post("invitations/", {"name": "no-mail", "roles": ["member"]}).json()["link"]


@pytest.mark.parametrize("end", ["expired", "withdrawn", "renewed", "inviter removed"])
def test_an_invitation_that_has_ended_lets_nobody_in(cast, api, end):
    admin = api(cast.admin)
    sent = admin.post("invitations/", DANA).json()
    match end:
        case "expired":
            Invitation.objects.update(expires_at=now() - timedelta(seconds=1))
        case "withdrawn":
            admin.delete(f"invitations/{sent['id']}/")
        case "renewed":
            assert (
                Client().get(admin.post(f"invitations/{sent['id']}/renew/").json()["link"]).status_code == 200
            )
        case "inviter removed":
            admin.patch("people/author/", {"roles": ["admin"]})
            api(cast.author).patch("people/admin/", {"active": False})

    assert accept(sent["link"]).answer.status_code == 410
    assert not User.objects.filter(name="dana").exists()


def test_a_name_or_email_in_use_is_refused_when_inviting_and_when_accepting(cast, api):
    admin = api(cast.admin)
    link = admin.post("invitations/", DANA).json()["link"]
    for taken in ({"name": "Author", "email": ""}, {"name": "other", "email": "DANA@example.com"}):
        assert admin.post("invitations/", DANA | taken).status_code == 409

    admin.post("people/", {"name": "Dana", "roles": ["member"]})

    assert accept(link).answer.status_code == 409
    assert not User.objects.get(folded_name="dana").has_usable_password()


def test_a_new_workspace_belongs_to_its_first_admin_and_is_closed_to_its_creator(cast, api):
    main = api(cast.admin)
    created = main.post("workspaces/", BRANCH).json()
    again = main.post(f"workspaces/{created['id']}/invitation/", {"name": "kai"}).json()
    assert accept(created["invitation"]["link"]).answer.status_code == 410
    assert main.delete(f"invitations/{again['id']}/").status_code == 404

    kai = accept(again["link"])

    me = kai.get("/api/v1/me/").json()
    assert (me["roles"], me["workspace"]["timezone"], me["workspace"]["isMain"]) == (
        ["admin"],
        "Asia/Tokyo",
        False,
    )
    assert kai.get("/api/v1/flows/example-expense-approval/").json()["owner"] == "kai"
    assert main.get("flows/").json()["results"] == []
    assert main.get("workspaces/").json()["results"][0] == {
        "id": created["id"],
        "name": "Branch",
        "hasAdmin": True,
    }
    assert main.post(f"workspaces/{created['id']}/invitation/", {"name": "spy"}).status_code == 409
    assert main.post("people/kai/reset-link/").status_code == 404
    assert kai.get("/api/v1/workspaces/").status_code == 403


@pytest.mark.parametrize(
    ("change", "status"),
    [({"name": "Elsewhere"}, 409), ({"timezone": "../etc"}, 422), ({"admin": {"name": "author"}}, 409)],
)
def test_a_refused_workspace_leaves_nothing_behind(cast, api, change, status):
    assert api(cast.admin).post("workspaces/", BRANCH | change).status_code == status
    assert [one["name"] for one in api(cast.admin).get("workspaces/").json()["results"]] == ["Elsewhere"]


@pytest.mark.parametrize("none", [{}, {"email": ""}, {"email": None}])
def test_no_email_is_null_wherever_the_api_shows_it(cast, api, none):
    admin = api(cast.admin)
    admin.post("invitations/", {"name": "dana", "roles": ["member"], **none})
    added = admin.post("people/", {"name": "eli", "roles": ["member"], **none}).json()
    (invited,) = admin.get("invitations/").json()["results"]
    me = api(User.objects.get(name="eli")).get("me/").json()
    assert [one["email"] for one in (invited, added, me)] == [None] * 3
    assert '"email":""' not in admin.get("audit/").content.decode()


@pytest.mark.parametrize(
    ("reply", "delivery"), [("550 No such user", "failed"), ("450 Try later", "retrying"), (None, "sent")]
)
def test_what_became_of_the_mail_is_shown_and_a_link_can_be_passed_on(cast, api, mailbox, reply, delivery):
    admin = api(cast.admin)
    mailbox.refusals = {DANA["email"]: reply} if reply else {}
    sent = admin.post("invitations/", DANA).json()
    assert sent["delivery"] == "queued"
    mailbox.deliver()
    assert admin.get(f"deliveries/{sent['mailId']}/").json() == {"delivery": delivery}
    Mail.objects.update(send_at=now() - timedelta(days=6))
    mailbox.deliver()  # which clears away old mail

    assert admin.get("invitations/").json()["results"][0]["delivery"] == delivery
    by_hand = admin.post(f"invitations/{sent['id']}/renew/?mail=false").json()
    assert (by_hand["delivery"], who(accept(by_hand["link"]))) == (None, "dana")


@pytest.mark.parametrize("change", [{"active": False}, {"roles": ["member"]}])
def test_an_invitation_whose_sender_is_no_admin_is_listed_as_void_until_renewed(cast, api, change):
    sent = api(cast.admin).post("invitations/", DANA).json()
    api(cast.admin).patch("people/author/", {"roles": ["admin"]})
    successor = api(cast.author)
    successor.patch("people/admin/", change)

    assert [listed["status"] for listed in successor.get("invitations/").json()["results"]] == ["void"]
    renewed = successor.post(f"invitations/{sent['id']}/renew/").json()
    assert (renewed["status"], who(accept(renewed["link"]))) == ("open", "dana")
