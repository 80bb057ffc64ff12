"""So that rows which ran before the upgrade are known again in a later file."""

from typing import Any

from django.db import migrations

from flowstudio.batches.repeats import values_digest

_RESTORED = "Not started: it was restored"


def digest_rows(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("batches", "BatchRow").objects.using(schema_editor.connection.alias)
    last = 0
    while chunk := list(rows.filter(id__gt=last, cells__isnull=False).order_by("id")[:500]):
        for row in chunk:
            if row.problem is None or row.problem.startswith(_RESTORED):
                row.values_digest = values_digest(row.cells)
        rows.bulk_update(chunk, ["values_digest"])
        last = chunk[-1].id


class Migration(migrations.Migration):
    dependencies = [("batches", "0002_row_digests")]
    operations = [migrations.RunPython(digest_rows, migrations.RunPython.noop)]
