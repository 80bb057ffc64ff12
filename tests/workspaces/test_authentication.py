import pytest
from django.test import Client

from flowstudio.workspaces import first_admin
from flowstudio.workspaces.authentication import authenticate_socket
from flowstudio.workspaces.logins import users_by_login
from flowstudio.workspaces.models import Token, User
from flowstudio.workspaces.tokens import user_of_token
from tests.support.cast import PASSWORD, ApiClient

LOGIN = "/accounts/login/"
ADMIN = {"name": "Ann", "password": PASSWORD, "workspace": "Acme", "timezone": "Europe/Berlin"}
ORIGINS = [
    ({"Host": "flows.test:8000", "Origin": "http://flows.test:8000"}, True),
    ({"Host": "flows.test", "Origin": "https://flows.test:8443"}, True),
    ({"Host": "127.0.0.1:8000", "X-Forwarded-Host": "flows.test:81", "Origin": "http://flows.test:81"}, True),
    ({"Host": "flows.test:8000", "Origin": "http://flows.test:9000"}, False),
    ({"Host": "flows.test", "Origin": "http://flows.test.other.test"}, False),
    ({"Host": "flows.test", "Origin": "null"}, False),
    ({"Host": "flows.test", "Origin": "http://["}, False),
]


@pytest.fixture
def logged_in(cast):
    browser = Client(enforce_csrf_checks=True)
    browser.get(LOGIN)
    browser.force_login(cast.author)
    return browser


def socket_of(**headers):
    login = authenticate_socket([(name.lower().encode(), value.encode()) for name, value in headers.items()])
    return login and users_by_login([login])[login]


@pytest.mark.parametrize("login", ["author", " AUTHOR ", "Author@Example.com"])
def test_a_name_or_an_email_logs_in_and_is_audited(cast, api, client, login):
    answer = client.post(LOGIN, {"username": login, "password": PASSWORD, "next": "/inbox/"})

    assert answer.url == "/inbox/"
    assert client.get("/api/v1/me/").json()["name"] == "author"
    assert [entry["actor"] for entry in api(cast.admin).get("audit/?action=login").json()["results"]] == [
        "author"
    ]


@pytest.mark.parametrize(
    ("login", "password"), [("author", "wrong"), ("nobody", PASSWORD), ("a\0", PASSWORD)]
)
def test_a_wrong_login_is_told_so(cast, client, login, password):
    assert 'role="alert"' in client.post(LOGIN, {"username": login, "password": password}).text
    assert client.get("/api/v1/me/").status_code == 401


def test_login_never_leads_to_another_site(cast, client):
    assert (
        client.post(LOGIN, {"username": "author", "password": PASSWORD, "next": "//other.test/"}).url == "/"
    )


def test_only_a_post_logs_out(cast, client):
    client.force_login(cast.author)
    client.get("/accounts/logout/")
    assert client.get("/api/v1/me/").status_code == 200
    client.post("/accounts/logout/")
    assert client.get("/api/v1/me/").status_code == 401


def test_a_new_password_ends_every_other_login(cast, client, logged_in):
    client.force_login(cast.author)

    def change(current):
        return client.post(
            "/api/v1/me/password/", {"current": current, "new": "a new one"}, "application/json"
        )

    assert change("wrong").status_code == 422
    assert change(PASSWORD).status_code == 204
    assert (client.get("/api/v1/me/").status_code, logged_in.get("/api/v1/me/").status_code) == (200, 401)


def test_a_change_by_cookie_needs_the_csrf_token(logged_in):
    refused = logged_in.post("/api/v1/tokens/", {"name": "x"}, "application/json")

    assert (refused.status_code, refused["Content-Type"]) == (403, "application/problem+json")


@pytest.mark.parametrize(("headers", "accepted"), ORIGINS)
def test_http_and_the_socket_accept_the_same_origins(cast, logged_in, headers, accepted):
    csrf = {"X-CSRFToken": logged_in.cookies["csrftoken"].value}
    answer = logged_in.post("/api/v1/tokens/", {"name": "x"}, "application/json", headers=headers | csrf)
    person = socket_of(**headers, cookie=f"sessionid={logged_in.cookies['sessionid'].value}")

    assert (answer.status_code, person) == ((201, cast.author) if accepted else (403, None))


def test_the_public_url_is_an_origin_of_ours(cast, logged_in, settings):
    settings.PUBLIC_URL = "https://flows.test"
    cookie = f"sessionid={logged_in.cookies['sessionid'].value}"

    assert socket_of(host="127.0.0.1:8000", origin="https://flows.test", cookie=cookie) == cast.author


def test_a_socket_needs_an_origin_by_cookie_but_not_by_token(cast, api, logged_in):
    assert socket_of(host="flows.test", cookie=f"sessionid={logged_in.cookies['sessionid'].value}") is None
    assert socket_of(authorization=f"Bearer {api(cast.member).token}") == cast.member
    assert socket_of(authorization="Bearer fs_unknown") is None
    assert socket_of(host="flows.test", origin="http://flows.test") is None


def test_a_token_is_shown_once_and_works_until_its_holder_revokes_it(cast, api):
    created = api(cast.member).post("tokens/", {"name": "Payroll"}).json()
    holder, path = ApiClient(created["token"]), f"tokens/{created['id']}/"

    assert holder.get("me/").json()["name"] == "member"
    assert created["token"] not in holder.get("tokens/").text + str(list(Token.objects.values()))
    assert api(cast.author).delete(path).status_code == 404
    assert api(cast.member).delete(path).status_code == 204
    assert holder.get("me/").status_code == 401


def test_a_token_its_roles_and_its_workspace_take_one_query(cast, api, django_assert_num_queries):
    token = api(cast.author).token
    with django_assert_num_queries(1):
        person = user_of_token(token)
        assert (person.roles, person.is_active, person.workspace.name) == (["author"], True, "Acme")


def test_the_first_admin_link_works_once(db, client):
    link = first_admin.sign_up_path()

    assert client.post("/accounts/setup/another/", ADMIN).status_code == 404
    assert client.post(link, ADMIN).url == "/"
    me = client.get("/api/v1/me/").json()
    assert me["roles"] == ["admin"]
    assert (me["workspace"]["name"], me["workspace"]["timezone"]) == ("Acme", "Europe/Berlin")
    assert client.post(link, ADMIN | {"name": "Bo"}).status_code == 410
    assert first_admin.sign_up_path() is None


@pytest.mark.parametrize("bad", [{"password": "short"}, {"name": "a/b"}, {"workspace": "\0"}, {"email": "x"}])
def test_a_bad_sign_up_is_explained_and_does_not_use_up_the_link(db, client, bad):
    assert 'aria-invalid="true"' in client.post(first_admin.sign_up_path(), ADMIN | bad).text
    assert not User.objects.exists()


@pytest.mark.parametrize(("headers", "accepted"), ORIGINS)
def test_the_login_form_works_behind_a_proxy(logged_in, headers, accepted):
    form = {
        "username": "admin",
        "password": PASSWORD,
        "csrfmiddlewaretoken": logged_in.cookies["csrftoken"].value,
    }

    assert logged_in.post(LOGIN, form, headers=headers).status_code == (302 if accepted else 403)
