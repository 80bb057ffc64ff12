"""Compares a database's migrations with this release's, by name: loading them would slow every start."""

from functools import cache
from importlib.util import find_spec
from pkgutil import iter_modules

from django.apps import apps
from django.db import connection

from flowstudio.project.cli import CommandError

Migrations = set[tuple[str, str]]

TABLE = "django_migrations"
APPLIED = f"SELECT app, name FROM {TABLE}"


def applied() -> Migrations:
    if TABLE not in connection.introspection.table_names():
        return set()
    with connection.cursor() as cursor:
        cursor.execute(APPLIED)
        return set(cursor.fetchall())


@cache
def shipped() -> Migrations:
    found = set()
    for app in apps.get_app_configs():
        if package := find_spec(f"{app.name}.migrations"):
            modules = iter_modules(package.submodule_search_locations or ())
            found |= {
                (app.label, name) for _, name, is_package in modules if not is_package and name[0] not in "_~"
            }
    return found


def unknown_among(migrations: Migrations) -> str | None:
    """Names a migration that only a newer release can have made."""
    if unknown := migrations - shipped():
        from django.db.migrations.loader import MigrationLoader

        # A library may have squashed some, and dropped their files.
        unknown -= {
            key for squashed in MigrationLoader(None).replacements.values() for key in squashed.replaces
        }
    return ".".join(min(unknown)) if unknown else None


def refuse_newer(migrations: Migrations, subject: str) -> None:
    if unknown := unknown_among(migrations):
        raise CommandError(
            f"{subject} from a newer release of Flowstudio: this one does not know the migration {unknown}. "
            "Nothing was changed. Use that release, or restore a backup from before the upgrade."
        )
