from django.db import migrations


class Migration(migrations.Migration):
    """The search index holds the old wording of some records. A background job fills it again."""

    dependencies = [("audit", "0001_initial")]

    operations = [
        migrations.RunSQL("DELETE FROM audit_auditshelf", migrations.RunSQL.noop),
        migrations.RunSQL("DELETE FROM audit_auditblock", migrations.RunSQL.noop),
    ]
