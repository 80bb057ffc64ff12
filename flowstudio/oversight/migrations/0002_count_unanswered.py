from django.db import migrations


class Migration(migrations.Migration):
    """The stored totals do not count unanswered questions. A background job adds the days up again."""

    dependencies = [("oversight", "0001_initial")]

    operations = [migrations.RunSQL("DELETE FROM oversight_settledday", migrations.RunSQL.noop)]
