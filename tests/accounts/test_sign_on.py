import httpx
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from flowstudio.accounts.provider import read_provider
from flowstudio.workspaces.models import User
from tests.support.identity_provider import IdentityProvider
from tests.support.logins import audited, log_in, turn_on_totp, who

AUTHOR = {"sub": "1", "email": "Author@example.com", "email_verified": True}
DANA = {"sub": "2", "email": "dana@example.com", "email_verified": True, "preferred_username": "cfo"}
APPROVERS = {"outsideGroup": "approvers", "roles": ["reviewer"], "groups": ["finance"]}


@pytest.fixture
def provider(cast, service, settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    provider = IdentityProvider(service)
    settings.SIGN_ON, settings.LOCAL_URL = read_provider(provider.environment), "http://testserver"
    return provider


@pytest.fixture
def sign_on(provider):
    def go(claims, destination="/inbox/", finish_in=None):
        provider.claims, browser = claims, Client()
        away = browser.post("/accounts/sign-on/", {"next": destination}, headers={"Host": "other.test"})
        back = httpx.get(away.url, trust_env=False).headers["Location"]
        assert back.startswith("http://testserver/accounts/sign-on/callback/")
        browser = finish_in or browser
        browser.answer = browser.get(back)
        return browser

    return go


def map_groups(api, cast, *mappings):
    assert api(cast.admin).patch("workspace/sign-on/", {"mappings": [*mappings]}).status_code == 200


def test_a_verified_email_links_an_account_which_then_goes_by_its_subject(cast, api, client, sign_on):
    assert "Continue with Acme ID" in client.get("/accounts/login/").text

    first = sign_on(AUTHOR)

    assert (first.answer.url, who(first)) == ("/inbox/", "author")
    assert who(sign_on(AUTHOR | {"email": "admin@example.com"})) == "author"
    assert who(log_in("author")) == "author"
    assert len(audited(api, cast.admin, "sign-on.linked")) == 1
    assert sign_on(AUTHOR, "https://other.test/").answer.url == "/"


@pytest.mark.parametrize(
    "claims",
    [
        AUTHOR | {"email_verified": False},
        AUTHOR | {"email_verified": "false"},
        {"sub": "1", "email": "author@example.com"},
        {"sub": "author", "preferred_username": "author"},
        AUTHOR | {"email": "author"},
        AUTHOR | {"email": "ａuthor@example.com"},
        AUTHOR | {"email": "outsider@example.com"},
    ],
)
def test_nothing_less_than_ones_own_verified_email_opens_an_account(cast, api, sign_on, claims):
    map_groups(api, cast, APPROVERS)
    browser = sign_on(claims | {"groups": ["approvers"]})
    assert (browser.answer.status_code, who(browser), User.objects.count()) == (403, None, 7)


def test_one_addresss_verification_does_not_vouch_for_another(provider, sign_on):
    provider.id_token = {"email": "dana@example.com", "email_verified": True}
    assert who(sign_on({"sub": "1", "email": "admin@example.com"})) is None


def test_a_second_identity_with_the_same_email_needs_an_admin(cast, api, sign_on):
    first = sign_on(AUTHOR)
    assert who(sign_on(AUTHOR | {"sub": "successor"})) is None

    api(cast.admin).delete("people/author/sign-on/")

    assert [who(first), who(sign_on(AUTHOR | {"sub": "successor"}))] == [None, "author"]


def test_only_a_mapped_group_gets_a_newcomer_an_account_and_what_is_mapped_follows_it(cast, api, sign_on):
    map_groups(api, cast, APPROVERS)
    assert who(sign_on(DANA | {"groups": ["admin", "finance"]})) is None

    def standing(*groups):
        me = sign_on(DANA | {"groups": [*groups]}).get("/api/v1/me/").json()
        return me["name"], me["roles"], me["groups"]

    assert standing("approvers") == ("dana@example.com", ["member", "reviewer"], ["finance"])
    by_hand = {"roles": ["reviewer", "auditor"], "groups": ["finance", "board"]}
    api(cast.admin).patch("people/dana@example.com/", by_hand)
    assert standing() == ("dana@example.com", ["auditor"], ["board"])
    assert audited(api, cast.admin, "person.changed")[0]["details"]["via"] == "sign-on"


def test_a_mapped_group_is_taken_away_however_the_mapping_spells_it(cast, api, sign_on):
    map_groups(api, cast, {"outsideGroup": "approvers", "groups": ["FINANCE"]})
    logins = (sign_on(DANA | {"groups": groups}) for groups in (["approvers"], []))
    assert [one.get("/api/v1/me/").json()["groups"] for one in logins] == [["finance"], []]


def test_a_mapping_never_takes_away_the_last_admin(cast, api, sign_on):
    map_groups(api, cast, {"outsideGroup": "it", "roles": ["admin"]})
    assert sign_on(AUTHOR | {"email": "admin@example.com"}).get("/api/v1/me/").json()["roles"] == ["admin"]


def test_sign_on_passes_neither_a_second_factor_nor_a_removal(cast, api, sign_on):
    turn_on_totp(api(cast.author))
    halfway = sign_on(AUTHOR)
    assert (halfway.answer.url, who(halfway)) == ("/accounts/code/", None)

    api(cast.admin).patch("people/author/", {"active": False})
    assert sign_on(AUTHOR).answer.status_code == 403


def test_someone_known_only_to_the_provider_cannot_mail_themselves_a_password(cast, api, sign_on, mailbox):
    map_groups(api, cast, APPROVERS)
    sign_on(DANA | {"groups": "approvers"}).post("/accounts/reset/", {"username": "dana@example.com"})
    assert (User.objects.count(), mailbox.deliver()) == (8, [])


@pytest.mark.parametrize("wrong", [{"aud": "other"}, {"iss": "https://other.test"}, {"exp": 1}, {"sub": "9"}])
def test_an_id_token_that_is_not_for_this_login_is_refused(provider, sign_on, wrong):
    provider.id_token = wrong
    browser = sign_on(AUTHOR)
    assert ("did not work" in browser.answer.text, who(browser)) == (True, None)


def test_a_sign_on_begun_in_another_browser_is_refused(sign_on):
    assert who(sign_on(AUTHOR, finish_in=Client())) is None


@pytest.mark.parametrize(("status", "body"), [(500, b""), (200, b"<html>"), (200, b"[]"), (200, b"{}")])
def test_a_broken_provider_gives_a_page_that_says_so(provider, client, status, body):
    provider.service.on("/.well-known/openid-configuration", status, body)
    assert client.post("/accounts/sign-on/").status_code == 502


def test_without_a_provider_there_is_no_sign_on(cast, client):
    assert "Continue with" not in client.get("/accounts/login/").text
    assert client.post("/accounts/sign-on/").status_code == 404


@pytest.mark.parametrize(
    ("change", "complaint"),
    [({"CLIENT_SECRET": ""}, "CLIENT_SECRET"), ({"ISSUER": "http://id.test"}, "https")],
)
def test_half_or_unsafe_settings_are_refused_at_start(change, complaint):
    given = {"ISSUER": "https://id.test", "CLIENT_ID": "a", "CLIENT_SECRET": "b"} | change
    with pytest.raises(ImproperlyConfigured, match=complaint):
        read_provider({f"FLOWSTUDIO_OIDC_{key}": value for key, value in given.items()})


def test_the_providers_name_fills_in_a_missing_full_name_and_replaces_none(sign_on):
    for name in ("Two\nlines", "Al Author", "The Boss"):
        assert who(sign_on(AUTHOR | {"name": name})) == "author"
    assert User.objects.get(name="author").full_name == "Al Author"
