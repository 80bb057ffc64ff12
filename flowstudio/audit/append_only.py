from collections.abc import Mapping
from typing import Any

from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState

_REFUSAL = "This table is append-only: its rows cannot be changed or deleted."


class AppendOnly(Operation):
    """A migration operation after which the database itself refuses to change or delete a model's rows.

    It allows one change, for erasure: setting all the columns in `blank` to those values, and no other.
    Use `AppendOnlyAgain` after altering the model: the triggers name its columns, and SQLite
    drops them in a rebuild.
    """

    reversible = False

    def __init__(self, model_name: str, blank: Mapping[str, str | None] | None = None) -> None:
        self.model_name, self.blank = model_name, blank or {}

    def describe(self) -> str:
        return f"Make {self.model_name} append-only"

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        pass

    def database_forwards(
        self, app_label: str, schema_editor: BaseDatabaseSchemaEditor, from_state: Any, to_state: Any
    ) -> None:
        model = to_state.apps.get_model(app_label, self.model_name)._meta
        table, is_sqlite = model.db_table, schema_editor.connection.vendor == "sqlite"
        differs = "IS NOT" if is_sqlite else "IS DISTINCT FROM"
        allowed = {field.column: f'OLD."{field.column}"' for field in model.concrete_fields}
        allowed |= {column: "NULL" if text is None else f"'{text}'" for column, text in self.blank.items()}
        changes = " OR ".join(f'NEW."{column}" {differs} {value}' for column, value in allowed.items())
        refused = {"update": f"WHEN ({changes})" if self.blank else "", "delete": ""}
        if is_sqlite:
            for change, when in refused.items():
                schema_editor.execute(f"DROP TRIGGER IF EXISTS {table}_no_{change}")
                schema_editor.execute(
                    f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} {when} "
                    f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
                )
            return
        schema_editor.execute(
            "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{_REFUSAL}'; END $$"
        )
        for change, when in (refused | {"truncate": ""}).items():
            each = "STATEMENT" if change == "truncate" else "ROW"
            schema_editor.execute(
                f"CREATE OR REPLACE TRIGGER no_{change} BEFORE {change} ON {table} "
                f"FOR EACH {each} {when} EXECUTE FUNCTION refuse_change()"
            )


class AppendOnlyAgain(AppendOnly):
    """Reversing it drops the trigger on updates, so that the columns which that names can go."""

    reversible = True

    def database_backwards(
        self, app_label: str, schema_editor: BaseDatabaseSchemaEditor, from_state: Any, to_state: Any
    ) -> None:
        table = from_state.apps.get_model(app_label, self.model_name)._meta.db_table
        is_sqlite = schema_editor.connection.vendor == "sqlite"
        schema_editor.execute(
            f"DROP TRIGGER {f'{table}_no_update' if is_sqlite else f'no_update ON {table}'}"
        )
