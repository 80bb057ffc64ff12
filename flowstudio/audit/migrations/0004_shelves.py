from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def summary_fields() -> list[Any]:
    return [
        ('pk', models.CompositePrimaryKey('workspace_id', 'number', blank=True, editable=False, primary_key=True, serialize=False)),
        ('number', models.BigIntegerField()),
        ('earliest', models.BigIntegerField()),
        ('latest', models.BigIntegerField()),
        ('marks', models.TextField()),
        ('words', models.TextField()),
        ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='workspaces.workspace')),
    ]


class Migration(migrations.Migration):

    dependencies = [
        ('audit', '0003_search_and_erasure'),
    ]

    operations = [
        # The background job makes the blocks again.
        migrations.DeleteModel(name='AuditBlock'),
        migrations.CreateModel(name='AuditBlock', fields=[*summary_fields(), ('places', models.TextField())], options={'abstract': False}),
        migrations.CreateModel(name='AuditShelf', fields=summary_fields(), options={'abstract': False}),
    ]
