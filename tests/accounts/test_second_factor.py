import pytest
from allauth.mfa.models import Authenticator

from tests.support.cast import PASSWORD
from tests.support.logins import audited, code_for, log_in, turn_on_totp, who


@pytest.fixture
def app(cast, api):
    return turn_on_totp(api(cast.author))


def with_code(code, browser=None):
    browser = browser or log_in("author")
    browser.answer = browser.post("/accounts/code/", {"code": code})
    return browser


def test_a_password_alone_is_not_enough_and_a_code_works_once(cast, api, app, client):
    code = code_for(app[0], 1)
    client.post("/accounts/login/", {"username": "author", "password": PASSWORD, "next": "/inbox/"})
    assert (who(client), audited(api, cast.admin, "login")) == (None, [])

    assert with_code(code, client).answer.url == "/inbox/"

    assert who(client) == "author"
    assert who(with_code(code)) is None
    assert [entry["details"]["wrong"] for entry in audited(api, cast.admin, "login.failed")] == ["code"]
    assert app[0] not in str(list(Authenticator.objects.values()))


def test_a_code_alone_is_not_enough(app, client):
    assert who(with_code(code_for(app[0], 1), client)) is None


def test_a_recovery_code_works_once_and_new_ones_replace_the_rest(cast, api, app):
    first, second, *_ = app[1]
    assert [who(with_code(first)), who(with_code(first))] == ["author", None]
    assert api(cast.author).get("me/security/").json()["recoveryCodesLeft"] == 9

    renewed = api(cast.author).post("me/totp/recovery-codes/", {"password": PASSWORD}).json()["codes"]

    assert [who(with_code(second)), who(with_code(renewed[0]))] == [None, "author"]


def test_guessing_codes_is_throttled_even_across_logins(app):
    for guess in ["x", "é", "١٢٣", *"1234567"]:
        assert with_code(guess).answer.status_code == 200
    assert with_code(app[1][0]).answer.status_code == 429


def test_turning_it_on_or_off_takes_the_password_and_on_takes_a_right_code(cast, api):
    author = api(cast.author)
    assert author.post("me/totp/setup/", {"password": "wrong"}).status_code == 422
    setup = author.post("me/totp/setup/", {"password": PASSWORD}).json()
    right = {"ticket": setup["ticket"], "code": code_for(setup["secret"])}
    assert author.post("me/totp/activate/", right | {"code": "no"}).status_code == 422
    assert author.post("me/totp/activate/", right | {"ticket": setup["secret"]}).status_code == 422
    assert api(cast.member).post("me/totp/activate/", right).status_code == 422
    assert who(log_in("author")) == "author"

    turn_on_totp(author)
    assert author.post("me/totp/deactivate/", {"password": "wrong"}).status_code == 422
    assert who(log_in("author")) is None
    assert author.post("me/totp/deactivate/", {"password": PASSWORD}).status_code == 204
    assert who(log_in("author")) == "author"


def test_an_admin_resets_it_which_ends_the_logins(cast, api, app):
    phone = with_code(app[1][0])

    assert api(cast.admin).delete("people/author/totp/").status_code == 204

    assert [who(phone), who(log_in("author"))] == [None, "author"]
    assert [(one["actor"], one["target"]) for one in audited(api, cast.admin, "totp.disabled")] == [
        ("admin", "author")
    ]


def test_someone_removed_between_password_and_code_stays_out(cast, api, app):
    halfway = log_in("author")
    api(cast.admin).patch("people/author/", {"active": False})
    assert (who(with_code(app[1][0], halfway)), audited(api, cast.admin, "login")) == (None, [])


def test_a_lost_key_file_lets_nobody_through_and_says_why(app, settings):
    settings.TOTP_KEY = "another"
    browser = with_code(app[1][0])
    assert (browser.answer.status_code, who(browser)) == (409, None)
