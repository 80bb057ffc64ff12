from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("workspaces", "0003_full_name")]

    operations = [migrations.AddField(model_name="workspace", name="rules_stamp", field=models.CharField(max_length=32, null=True))]
