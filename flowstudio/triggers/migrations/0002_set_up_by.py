from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("triggers", "0001_initial")]
    operations = [migrations.RenameField("trigger", "keeper", "set_up_by")]
