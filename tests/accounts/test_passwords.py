import re
import time

import pytest
from django.test import Client

from flowstudio.web.problems import Problem
from flowstudio.workspaces.enrolment import Enrolment, enrol
from flowstudio.workspaces.models import User
from tests.support.cast import PASSWORD
from tests.support.logins import audited, log_in, turn_on_totp, who

NEW = "a brand new password"


def link_for(api, cast):
    return api(cast.admin).post("people/author/reset-link/").json()["link"]


def test_a_mailed_link_sets_the_password_once_and_ends_other_logins(cast, mailbox, client):
    earlier = log_in("author")
    known, unknown = (
        client.post("/accounts/reset/", {"username": name}, headers={"Host": "other.test"}).text
        for name in ("Author@example.com", "nobody")
    )
    (mail,) = mailbox.deliver()
    link = re.search(r"http://testserver/\S+", mail.get_content())[0]

    assert (known, mail.recipients) == (unknown, ["author@example.com"])
    assert "too short" in client.post(link, {"password": "short"}).text
    assert "Your new password is set" in client.post(link, {"password": NEW}, follow=True).text
    assert client.post(link, {"password": "yet another one"}).status_code == 410
    assert [who(earlier), who(log_in("author")), who(log_in("author", NEW))] == [None, None, "author"]


def test_nobody_can_flood_a_mailbox_with_links(cast, mailbox, client):
    statuses = [client.post("/accounts/reset/", {"username": "author"}).status_code for _ in range(4)]
    assert (statuses, len(mailbox.deliver())) == ([200, 200, 200, 429], 3)


def test_without_mail_an_admin_hands_out_the_link_and_it_skips_no_second_factor(cast, api, client):
    turn_on_totp(api(cast.author))
    assert "Ask an admin" in client.post("/accounts/reset/", {"username": "author"}).text

    client.post(link_for(api, cast), {"password": NEW})

    assert who(client) is None
    assert log_in("author", NEW).answer.url == "/accounts/code/"
    assert [entry["actor"] for entry in audited(api, cast.admin, "password.link-issued")] == ["admin"]
    assert audited(api, cast.admin, "person.changed")[0]["details"] == {
        "password": "changed",
        "via": "reset link",
    }


@pytest.mark.parametrize("end", ["expired", "email changed", "removed and brought back"])
def test_a_reset_link_ends(cast, api, client, settings, end):
    link = link_for(api, cast)
    assert client.get(link).status_code == 200
    if end == "expired":
        settings.PASSWORD_RESET_TIMEOUT = -1
    elif end == "email changed":
        api(cast.admin).patch("people/author/", {"email": "new@example.com"})
    else:
        for active in (False, True):
            api(cast.admin).patch("people/author/", {"active": active})
    assert client.post(link, {"password": NEW}).status_code == 410


@pytest.mark.parametrize("key", ["x", "-", "1-", "1-a-b", "zzzzzzzzzzzzz-1-1", "z" * 500 + "-1", "é-é"])
def test_a_mangled_reset_link_is_told_so(cast, client, key):
    assert client.get(f"/accounts/reset/{key}/").status_code == 410


def test_ten_wrong_passwords_lock_an_account_for_five_minutes_however_it_is_named(cast, api, monkeypatch):
    for number in range(10):
        log_in(["author", "AUTHOR@example.com"][number % 2], "wrong", Host=f"host{number}.test")

    refused = log_in("author")

    assert (refused.answer.status_code, who(refused)) == (429, None)
    assert "Wait five minutes" in refused.answer.text
    assert api(cast.author).post("me/password/", {"current": PASSWORD, "new": NEW}).status_code == 429
    assert who(log_in("member")) == "member"
    assert len(audited(api, cast.admin, "login.failed")) == 10
    later = time.time() + 301
    monkeypatch.setattr(time, "time", lambda: later)
    assert who(log_in("author")) == "author"


def test_a_reset_lifts_the_lock_and_right_passwords_never_count(cast, api):
    for _ in range(10):
        log_in("author", "wrong")
    Client().post(link_for(api, cast), {"password": NEW})
    assert {log_in("author", NEW).answer.status_code for _ in range(12)} == {302}


def test_there_is_no_open_sign_up(cast, client):
    assert client.get("/accounts/signup/").status_code == 404


@pytest.mark.parametrize(
    ("weak", "why"),
    [("password", "too common"), ("40917735028", "entirely numeric"), ("{}@example.com", "too similar")],
)
def test_a_weak_password_is_refused_wherever_one_is_set(cast, api, client, weak, why):
    admin, dana = api(cast.admin), {"name": "dana", "email": "dana@example.com", "roles": ["member"]}
    invitation = admin.post("invitations/", dana).json()["link"]
    answers = [
        admin.post("people/", dana | {"password": weak.format("dana")}),
        admin.patch("people/member/", {"password": weak.format("member")}),
        admin.post("me/password/", {"current": PASSWORD, "new": weak.format("admin")}),
        client.post(invitation, {"password": weak.format("dana")}),
        client.post(
            admin.post("people/member/reset-link/").json()["link"], {"password": weak.format("member")}
        ),
    ]
    assert [why in answer.text for answer in answers] == [True] * 5
    with pytest.raises(Problem, match=why):
        enrol(Enrolment(**dana, password=weak.format("dana")))
    assert (who(log_in("member")), who(log_in("admin"))) == ("member", "admin")
    assert not User.objects.filter(name="dana").exists()
