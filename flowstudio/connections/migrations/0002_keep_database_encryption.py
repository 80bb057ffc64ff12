from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def write_out_encryption(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    connections = apps.get_model("connections", "Connection").objects.using(schema_editor.connection.alias)
    for row in connections.filter(kind="postgresql"):
        row.settings = {"encryption": "prefer"} | row.settings
        row.save(update_fields=["settings"])


class Migration(migrations.Migration):
    """The default now checks certificates. A stored connection keeps the old one, so that its runs finish."""

    dependencies = [("connections", "0001_initial")]

    operations = [migrations.RunPython(write_out_encryption, migrations.RunPython.noop)]
