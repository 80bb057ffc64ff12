import django.db.models.deletion
from django.db import migrations, models

from flowstudio.audit.append_only import AppendOnly


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('workspaces', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='AuditHead',
            fields=[
                ('workspace', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, primary_key=True, related_name='+', serialize=False, to='workspaces.workspace')),
                ('seq', models.BigIntegerField()),
                ('seal', models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name='AuditBlock',
            fields=[
                ('pk', models.CompositePrimaryKey('workspace_id', 'number', blank=True, editable=False, primary_key=True, serialize=False)),
                ('number', models.BigIntegerField()),
                ('earliest', models.BigIntegerField()),
                ('latest', models.BigIntegerField()),
                ('marks', models.TextField()),
                ('words', models.TextField()),
                ('places', models.TextField()),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='workspaces.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='AuditShelf',
            fields=[
                ('pk', models.CompositePrimaryKey('workspace_id', 'number', blank=True, editable=False, primary_key=True, serialize=False)),
                ('number', models.BigIntegerField()),
                ('earliest', models.BigIntegerField()),
                ('latest', models.BigIntegerField()),
                ('marks', models.TextField()),
                ('words', models.TextField()),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='workspaces.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='AuditRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seq', models.BigIntegerField()),
                ('at', models.BigIntegerField()),
                ('actor', models.TextField(null=True)),
                ('action', models.TextField()),
                ('target', models.TextField()),
                ('flow_id', models.TextField(null=True)),
                ('run_id', models.TextField(null=True)),
                ('details', models.TextField()),
                ('salt', models.CharField(max_length=32)),
                ('digest', models.CharField(max_length=64)),
                ('hash', models.CharField(max_length=64)),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='workspaces.workspace')),
            ],
            options={
                'indexes': [models.Index(fields=['run_id'], name='audit_by_run')],
                'constraints': [models.UniqueConstraint(fields=('workspace', 'seq'), name='unique_audit_seq')],
            },
        ),
        AppendOnly("AuditRecord", blank={"details": "{}", "salt": ""}),
    ]
