from django.db import migrations

import flowstudio.web.columns


class Migration(migrations.Migration):
    dependencies = [("connections", "0002_keep_database_encryption")]

    operations = [migrations.AddField(model_name="connection", name="rules", field=flowstudio.web.columns.JsonTextField(default=list))]
