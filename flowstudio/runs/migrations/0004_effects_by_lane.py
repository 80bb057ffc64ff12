from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("runs", "0003_totals_and_erasure")]

    operations = [
        migrations.AddField("openeffect", "flow_id", models.BigIntegerField(default=0), preserve_default=False),
        migrations.RunSQL(
            "UPDATE runs_openeffect SET flow_id = (SELECT flow_id FROM runs_run WHERE runs_run.id = run_id)",
            migrations.RunSQL.noop,
        ),
        migrations.AddIndex(
            "openeffect",
            models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["flow_id", "is_call", "due_at"],
                name="effects_by_lane",
            ),
        ),
    ]
