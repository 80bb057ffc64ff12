import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('workspaces', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Retention',
            fields=[
                ('workspace', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, primary_key=True, related_name='+', serialize=False, to='workspaces.workspace')),
                ('days', models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='SettledDay',
            fields=[
                ('pk', models.CompositePrimaryKey('workspace_id', 'since', blank=True, editable=False, primary_key=True, serialize=False)),
                ('since', models.BigIntegerField()),
                ('until', models.BigIntegerField()),
                ('totals', models.TextField()),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='workspaces.workspace')),
            ],
        ),
    ]
