import pytest
from django.conf import settings

from flowstudio.connections import vault
from flowstudio.connections.actions import rotate_key
from flowstudio.connections.models import Connection
from flowstudio.connections.opening import open_row
from flowstudio.project.cli import main

KEY = {"headers": {"Authorization": "Bearer first-secret-key"}}
BANK = "https://bank.example/v1"


def kept():
    return open_row(Connection.objects.get()).secrets.headers["Authorization"]


def test_a_secret_is_stored_encrypted_and_is_neither_returned_nor_audited(add, admin):
    shown = [add("bank", BANK, secrets=KEY)]
    shown += [admin.get(path).json() for path in ("connections/", "connections/bank/", "audit/")]
    assert "first-secret" not in str([shown, list(Connection.objects.values())])
    assert (shown[0]["settings"], shown[0]["filled"]) == ({"baseUrl": BANK}, ["headers"])
    assert kept() == "Bearer first-secret-key"


def test_authors_see_only_names_and_kinds_and_nobody_else_anything(add, api, cast):
    add("bank", BANK, secrets=KEY)
    [seen] = api(cast.author).get("connections/").json()["results"]
    assert {key: value for key, value in seen.items() if value is not None} == {
        "name": "bank",
        "kind": "http",
    }
    assert api(cast.member).get("connections/").status_code == 403
    assert api(cast.outsider).get("connections/").json()["results"] == []
    assert api(cast.author).post("connections/", {"name": "a", "kind": "http"}).status_code == 403
    for person, status in ((cast.author, 403), (cast.outsider, 404)):
        for method, path in (("GET", ""), ("PATCH", ""), ("DELETE", ""), ("POST", "test/")):
            assert api(person).call(method, f"connections/bank/{path}").status_code == status


def test_changes_are_audited_by_what_they_were(add, admin):
    add("bank", BANK, secrets=KEY)
    admin.patch("connections/bank/", {"secrets": {"headers": {"Authorization": "Bearer second-secret"}}})
    assert kept() == "Bearer second-secret"
    admin.patch("connections/bank/", {"limits": {"flows": ["pay"]}})
    assert admin.delete("connections/bank/").status_code == 204
    records = [one for one in admin.get("audit/").json()["results"] if one["target"] == "bank"]
    assert [(one["action"], one["details"]) for one in records[:3]] == [
        ("connection.deleted", {"kind": "http"}),
        ("connection.changed", {"kind": "http", "flows": ["pay"], "agents": None}),
        ("connection.rotated", {"kind": "http", "secrets": ["headers"]}),
    ]


def test_a_new_address_takes_no_kept_secret_with_it(add, admin):
    add("bank", BANK, secrets=KEY)
    moved = {"settings": {"baseUrl": "https://other.example"}}
    for secrets in ({}, {"password": "something else"}):
        refused = admin.patch("connections/bank/", moved | {"secrets": secrets})
        assert (refused.status_code, refused.json()["faults"][0]["at"]) == (422, "/secrets/headers")
    assert Connection.objects.get().settings == {"baseUrl": BANK}
    stays = {"baseUrl": BANK, "signIn": "headers", "plainHeaders": {}, "testPath": "me"}
    assert admin.patch("connections/bank/", {"settings": stays}).json()["filled"] == ["headers"]
    assert admin.patch("connections/bank/", moved | {"secrets": {"headers": None}}).json()["filled"] == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "a/b"}, "no slash"),
        ({"name": "a\0"}, "no slash"),
        ({"kind": "ftp"}, "no kind of connection “ftp”"),
        ({"settings": {}}, "“Base address” is missing"),
        ({"settings": {"baseUrl": "bank.example"}}, "starts with https://"),
        ({"settings": {"baseUrl": "https://bank.example:99999"}}, "starts with https://"),
        ({"settings": {"baseUrl": "https://ann:hush-hush@bank.example"}}, "Enter those as secrets"),
        ({"settings": {"baseUrl": BANK, "signIn": "oauth-client"}}, "needs “Token address”"),
        ({"secrets": {"headers": {"X-Key": "hush-hush\r\nHost: a"}}}, "line break"),
        ({"secrets": {"headers": {"Host": "hush-hush"}}}, "sets by itself"),
        ({"secrets": {"token": "hush-hush"}}, "“token” is not something"),
        ({"description": "openapi: 3.1.0"}, "takes no description"),
    ],
)
def test_bad_entries_are_refused_by_their_cause_and_not_echoed(admin, change, cause):
    refused = admin.post(
        "connections/", {"name": "a", "kind": "http", "settings": {"baseUrl": BANK}} | change
    )
    assert (refused.status_code, Connection.objects.count()) == (422, 0)
    assert cause in refused.json()["detail"]
    assert b"hush" not in refused.content


def test_a_name_is_taken_once(add, admin):
    add("bank", BANK)
    assert admin.post("connections/", {"name": "bank", "kind": "http"}).status_code == 409


def test_every_kind_can_be_drawn_as_a_form(admin):
    kinds = {one["name"]: one for one in admin.get("connection-kinds/").json()["results"]}
    assert {"http", "openapi", "mcp", "mcp-local"} <= kinds.keys()
    for kind in kinds.values():
        fields = kind["settingsSchema"]["properties"] | kind["secretsSchema"]["properties"]
        assert all(field["title"] for field in fields.values())
        assert set(kind["harmless"]) <= fields.keys()


@pytest.fixture
def key_file(settings, tmp_path):
    settings.CONNECTIONS_KEY_FILE = tmp_path / "connections.key"
    settings.CONNECTIONS_KEY_FILE.write_text("the-first-key")
    return settings.CONNECTIONS_KEY_FILE


def test_after_the_key_is_rotated_the_old_one_opens_nothing(key_file, add, monkeypatch, capsys):
    for step in ("load_django", "migrate"):
        monkeypatch.setattr(f"flowstudio.project.commands.connections.{step}", lambda: None)
    add("bank", BANK, secrets=KEY)
    read_before = Connection.objects.get()
    assert main(["connections", "rotate-key"]) == 0
    assert "new key: 1" in capsys.readouterr().out
    assert "the-first-key" not in key_file.read_text()
    assert open_row(read_before).secrets.headers == KEY["headers"]
    key_file.write_text("the-first-key")
    with pytest.raises(vault.WrongKeyError):
        vault.unseal(Connection.objects.get().sealed_secrets)


def test_a_rotation_that_is_cut_short_loses_nothing(key_file, add):
    add("bank", BANK, secrets=KEY)
    vault.add_key()
    assert kept() == "Bearer first-secret-key"
    assert rotate_key() == (1, [])
    assert len(settings.CONNECTIONS_KEY_FILE.read_text().split()) == 1


def test_with_a_lost_key_the_admin_is_told_and_can_enter_the_secrets_again(key_file, add, admin):
    add("bank", BANK, secrets=KEY)
    key_file.write_text("another-key")
    assert "stored with another key" in admin.post("connections/bank/test/").json()["message"]
    assert rotate_key() == (0, ["bank"])
    assert admin.patch("connections/bank/", {"secrets": KEY}).status_code == 200
    assert kept() == "Bearer first-secret-key"


@pytest.mark.parametrize(
    ("secret", "is_short"),
    [("12345", True), ("Bearer 12345", True), ("123456", False), ("Bearer 123456", False)],
)
def test_whoever_saves_a_secret_too_short_to_be_hidden_is_told(add, admin, secret, is_short):
    secrets = {"headers": {"Authorization": secret}}
    saved = [
        add("bank", BANK, secrets=secrets),
        admin.patch("connections/bank/", {"secrets": secrets}).json(),
    ]
    warning = "A secret under 6 characters is not hidden inside a longer text or a number."
    assert [one["warnings"] for one in saved] == [[warning] if is_short else []] * 2
    token = secret.split()[-1]
    scrubbed = open_row(Connection.objects.get()).scrub([token, f"#{token}0"])
    assert scrubbed == ["[secret]", f"#{token}0" if is_short else "#[secret]0"]
