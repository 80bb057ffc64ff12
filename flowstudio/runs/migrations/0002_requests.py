from typing import Any

import django.db.models.deletion
from django.db import migrations, models

_NUMBER_FIRST_RUNS = """
UPDATE runs_run SET number = ranked.place, request_id = runs_run.id
FROM (
    SELECT id, ROW_NUMBER() OVER (PARTITION BY flow_id ORDER BY started_at, id) AS place
    FROM runs_run WHERE retry_of IS NULL
) AS ranked
WHERE ranked.id = runs_run.id
"""
_NUMBER_RETRIES = """
UPDATE runs_run SET number = origin.number, request_id = origin.request_id
FROM runs_run AS origin
WHERE origin.id = runs_run.retry_of AND runs_run.number = 0 AND origin.number > 0
"""


def number_requests(apps: Any, schema_editor: Any) -> None:
    with schema_editor.connection.cursor() as cursor:
        cursor.execute(_NUMBER_FIRST_RUNS)
        while cursor.rowcount:  # each round reaches one retry further
            cursor.execute(_NUMBER_RETRIES)
        cursor.execute("UPDATE runs_run SET continuation = 'retry' WHERE continued_as IS NOT NULL")
        cursor.execute(
            "INSERT INTO runs_requestcounter (flow_id, last) "
            "SELECT flow_id, MAX(number) FROM runs_run GROUP BY flow_id"
        )
    if schema_editor.connection.vendor == "postgresql":
        # PostgreSQL alters no table whose foreign keys are still to be checked.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    # The checkpoints' migrations read `retried_as`, which this one renames.
    dependencies = [("runs", "0001_initial"), ("checkpoints", "0003_managers_and_seats")]

    operations = [
        migrations.CreateModel(
            name="RequestCounter",
            fields=[
                (
                    "flow",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="flows.flow",
                    ),
                ),
                ("last", models.BigIntegerField()),
            ],
        ),
        migrations.RenameField("run", "retried_as", "continued_as"),
        migrations.AddField("run", "continuation", models.CharField(max_length=16, null=True)),
        migrations.AddField("run", "request_id", models.UUIDField(null=True)),
        migrations.AddField("run", "number", models.BigIntegerField(default=0), preserve_default=False),
        migrations.RunPython(number_requests, migrations.RunPython.noop),
        migrations.AlterField("run", "request_id", models.UUIDField()),
        migrations.AddConstraint(
            "run",
            models.UniqueConstraint(
                fields=["flow", "number"],
                condition=models.Q(continued_as__isnull=True),
                name="one_newest_run_a_number",
            ),
        ),
    ]
