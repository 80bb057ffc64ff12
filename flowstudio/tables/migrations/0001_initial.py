import django.db.models.deletion
import flowstudio.tables.models
import flowstudio.web.columns
import uuid
from django.conf import settings
from django.db import migrations, models

from flowstudio.audit.append_only import AppendOnly

SLOTS = [f'c{number}' for number in range(100)]


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('files', '0001_initial'),
        ('workspaces', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Table',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=100, null=True)),
                ('text', models.TextField()),
                ('slots', flowstudio.web.columns.JsonTextField()),
                ('revision', models.IntegerField(default=1)),
                ('row_count', models.BigIntegerField(default=0)),
                ('change_count', models.BigIntegerField(default=0)),
                ('importing', models.BooleanField(default=False)),
                ('reader_flows', flowstudio.web.columns.JsonTextField(default=list)),
                ('editor_flows', flowstudio.web.columns.JsonTextField(default=list)),
                ('reader_agents', flowstudio.web.columns.JsonTextField(default=list)),
                ('editor_agents', flowstudio.web.columns.JsonTextField(default=list)),
                ('only_flows', models.BooleanField(default=False)),
                ('editor_groups', models.ManyToManyField(related_name='+', to='workspaces.group')),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('reader_groups', models.ManyToManyField(related_name='+', to='workspaces.group')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Row',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', flowstudio.tables.models.SortKeyField(null=True)),
                ('revision', models.BigIntegerField()),
                ('seal', models.CharField(max_length=64)),
                ('text', models.TextField(null=True)),
                *((slot, flowstudio.tables.models.SortKeyField(null=True)) for slot in SLOTS),
                ('table', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='rows', to='tables.table')),
            ],
            options={'indexes': [models.Index(condition=models.Q(('text__isnull', False)), fields=['table', 'id'], name='rows_by_id'), *(models.Index(condition=models.Q((f'{slot}__isnull', False)), fields=['table', slot, 'id'], name=f'rows_by_{slot}') for slot in SLOTS)], 'constraints': [models.UniqueConstraint(fields=('table', 'key'), name='unique_row_key')]},
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('name', models.TextField()),
                ('started_at', models.BigIntegerField()),
                ('status', models.CharField(db_index=True, default='staging', max_length=10)),
                ('total', models.IntegerField(default=0)),
                ('checked', models.IntegerField(default=0)),
                ('done', models.IntegerField(default=0)),
                ('added', models.IntegerField(default=0)),
                ('changed', models.IntegerField(default=0)),
                ('problem', models.TextField(null=True)),
                ('actor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='ImportChunk',
            fields=[
                ('pk', models.CompositePrimaryKey('batch_id', 'first', blank=True, editable=False, primary_key=True, serialize=False)),
                ('first', models.IntegerField()),
                ('rows', flowstudio.web.columns.JsonTextField()),
                ('batch', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='chunks', to='tables.import')),
            ],
        ),
        migrations.CreateModel(
            name='Hold',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('request_id', models.UUIDField(db_index=True)),
                ('column', models.TextField()),
                ('amount', flowstudio.web.columns.JsonTextField()),
                ('released', models.BooleanField(default=False)),
                ('row', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name='holds', to='tables.row')),
            ],
        ),
        migrations.CreateModel(
            name='RowFile',
            fields=[
                ('pk', models.CompositePrimaryKey('row_id', 'file_id', blank=True, editable=False, primary_key=True, serialize=False)),
                ('file', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='files.file')),
                ('row', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='files', to='tables.row')),
            ],
        ),
        migrations.AddField(
            model_name='import',
            name='table',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='imports', to='tables.table'),
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.BigIntegerField(null=True)),
                ('kind', models.CharField(max_length=10)),
                ('at', models.BigIntegerField()),
                ('actor', models.TextField(null=True)),
                ('run_id', models.UUIDField(null=True)),
                ('flow_id', models.TextField(null=True)),
                ('text', models.TextField()),
                ('salt', models.CharField(max_length=32)),
                ('digest', models.CharField(max_length=64)),
                ('hash', models.CharField(max_length=64)),
                ('row', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name='changes', to='tables.row')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('run_id__isnull', False)), fields=['run_id'], name='changes_by_run')],
            },
        ),
        migrations.AddConstraint(
            model_name='table',
            constraint=models.UniqueConstraint(fields=('workspace', 'key'), name='unique_table_key'),
        ),
        AppendOnly('Change', blank={'text': '{}', 'salt': ''}),
    ]
