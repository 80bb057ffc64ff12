from django.db import migrations, models

import flowstudio.web.columns


class Migration(migrations.Migration):
    dependencies = [("batches", "0001_initial")]

    operations = [
        migrations.AddField("batch", "sheet", models.TextField(null=True)),
        migrations.AddField("batchrow", "cells", flowstudio.web.columns.JsonTextField(null=True)),
    ]
