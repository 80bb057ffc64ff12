from django.db import migrations

from flowstudio.audit.append_only import AppendOnly


class Migration(migrations.Migration):
    dependencies = [("checkpoints", "0001_initial")]
    operations = [AppendOnly("Answer")]
