from django.db import migrations

import flowstudio.web.columns


class Migration(migrations.Migration):
    dependencies = [("tables", "0001_initial")]

    operations = [migrations.AddField(model_name="table", name="rules", field=flowstudio.web.columns.JsonTextField(default=list))]
