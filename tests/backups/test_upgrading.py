import sqlite3
from contextlib import closing

from django.apps import apps
from django.db.migrations.loader import MigrationLoader

from flowstudio.project import migrations_state

PORTABLE = {"Boolean", "Char", "DateTime", "File", "Float", "JSON", "Text", "UUID", "Auto", "BigAuto"}


def execute(server, script):
    with closing(sqlite3.connect(server.data_dir / "flowstudio.sqlite3")) as database:
        database.executescript(script)


def test_the_quick_check_knows_the_migrations_that_django_does():
    assert migrations_state.shipped() == MigrationLoader(None).disk_migrations.keys()


def test_every_column_is_of_a_type_that_a_backup_carries():
    models = apps.get_models(include_auto_created=True)
    fields = [one for model in models for one in model._meta.concrete_fields if not one.is_relation]
    types = {field.get_internal_type().removesuffix("Field") for field in fields}

    assert {one for one in types if not one.endswith("Integer")} <= PORTABLE


def test_an_older_database_is_copied_first_and_a_newer_one_is_refused(installation):
    old = installation(may_have_tables=True)
    token = old.add_user("ann", "admin").token
    execute(old, "DROP TABLE monitoring_tally; DELETE FROM django_migrations WHERE app = 'monitoring'")

    probe = old.start().client()
    [copy] = old.data_dir.glob("copies/*")
    assert (str(copy) in old.log, probe.get(f"{old.url}/readyz").json()["status"]) == (True, "ok")

    execute(
        old, "INSERT INTO django_migrations (app, name, applied) VALUES ('runs', '9999_later', '2099-01-01')"
    )
    unready = probe.get(f"{old.url}/readyz")
    assert (unready.status_code, unready.json()["database"]) == (503, "newer")
    old.kill()
    for refused in (old.command("serve", "--port", "0"), old.command("audit", "verify")):
        assert (refused.returncode, "from a newer release" in refused.stderr) == (1, True)

    new = installation(FLOWSTUDIO_METRICS_TOKEN="scraper")
    restored = new.command("restore", str(copy))
    assert restored.returncode == 0, restored.stderr
    assert new.start().client(token).get("me/").json()["name"] == "ann"
    assert new.client("scraper").get(f"{new.url}/metrics").status_code == 200  # it reads the newer table
