import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import pytest

import manage
from tests.support.server import Server, free_port


@pytest.fixture
def fresh(tmp_path):
    """On SQLite, with not even a data folder yet."""
    installation = Server(tmp_path, {"DATABASE_URL": ""})
    yield installation
    installation.close()


def test_a_first_start_makes_private_keys_and_holds_its_folder_until_it_dies(fresh):
    fresh.start()
    keys = [fresh.data_dir / name for name in ("secret.key", "audit.key")]
    second = fresh.command("serve", "--port", str(free_port()))

    assert [stat.S_IMODE(key.stat().st_mode) for key in keys] == [0o600, 0o600]
    assert keys[0].read_text() != keys[1].read_text()
    assert (second.returncode, "already running" in second.stderr) == (1, True)
    link = fresh.sign_up_link
    fresh.kill()
    assert "Create the first admin" in fresh.start().client().get(link).text


def test_people_added_at_once_to_a_new_database_share_its_main_workspace(fresh):
    with ThreadPoolExecutor() as pool:
        ann, _ = pool.map(lambda name: fresh.add_user(name, "admin"), ["ann", "bo"])
    fresh.start()

    assert ann.api.get("directory/").json()["people"] == ["ann", "bo"]
    assert "/accounts/setup/" not in fresh.log


def test_user_add_makes_only_what_is_missing_while_the_server_runs(server):
    first = server.add_user("ann", "author", groups=["legal"], workspace="Acme")
    again = server.add_user("ann", "reviewer", "auditor", groups=["finance", "legal"])
    elsewhere = server.command("user", "add", "ann", "--role", "admin", "--workspace", "Other")

    me = first.api.get("me/").json()
    assert me == again.api.get("me/").json()
    assert (me["roles"], me["groups"]) == (["author", "reviewer", "auditor"], ["finance", "legal"])
    assert (elsewhere.returncode, "is in the workspace Acme" in elsewhere.stderr) == (1, True)
    assert "intact" in server.command("audit", "verify").stdout


def test_a_chunked_body_is_read(server):
    ann = server.add_user("ann", "member")
    chunks = iter([b'{"name": ', b'"in pieces"}'])

    answer = ann.api.post("tokens/", content=chunks, headers={"Content-Type": "application/json"})

    assert answer.json()["name"] == "in pieces"


def test_audit_verify_fails_and_names_the_first_bad_record(make_server):
    installation = make_server()
    installation.add_user("ann", "admin")
    (installation.data_dir / "audit.key").write_text("another")
    verified = installation.command("audit", "verify")

    assert (verified.returncode, "Audit record 1 of the workspace default" in verified.stdout) == (1, True)


def test_a_port_in_use_is_explained(fresh):
    with socket.create_server(("127.0.0.1", fresh.port)):
        refused = fresh.command("serve", "--port", str(fresh.port))

    assert refused.stderr == f"flowstudio: Port {fresh.port} is already in use. Choose another with --port.\n"


@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({}, "No history could be read"),
        ({"DATABASE_URL": "nonsense"}, "DATABASE_URL must look like"),
        ({"FLOWSTUDIO_DATA_DIR": __file__}, "cannot be used"),
        ({"FLOWSTUDIO_PUBLIC_URL": "flows.test"}, "FLOWSTUDIO_PUBLIC_URL must look like"),
    ],
)
def test_a_bad_setting_is_explained(fresh, environment, cause):
    fresh.environment |= environment
    refused = fresh.command("audit", "verify")

    assert (refused.returncode, cause in refused.stderr, "Traceback" in refused.stderr) == (1, True, False)


@pytest.mark.parametrize("arguments", ["serve", "check flow.json", "check --json flow", "audit verify"])
def test_manage_py_offers_our_commands(arguments):
    assert manage.is_ours(arguments.split())


@pytest.mark.parametrize(
    "arguments", ["", "migrate", "check", "check --deploy", "check auth", "check -t urls"]
)
def test_manage_py_leaves_django_its_own(arguments):
    assert not manage.is_ours(arguments.split())


def test_manage_py_checks_a_flow_with_no_data_folder(fresh, tmp_path):
    (tmp_path / "flow.json").write_text("{}")
    command = [sys.executable, manage.__file__, "check", tmp_path / "flow.json", "--json"]
    checked = subprocess.run(command, env=fresh.environment, capture_output=True, text=True)

    assert (checked.returncode, '"faults"' in checked.stdout, fresh.data_dir.exists()) == (1, True, False)


def test_the_command_says_which_release_it_is(fresh):
    said = fresh.command("--version")

    assert (said.returncode, said.stdout) == (0, f"flowstudio {version('flowstudio')}\n")
