import django.db.models.deletion
import flowstudio.web.columns
import uuid
from django.conf import settings
from django.db import migrations, models

from flowstudio.audit.append_only import AppendOnly


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('workspaces', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Flow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(default='flow', max_length=8)),
                ('key', models.CharField(max_length=100)),
                ('archived', models.BooleanField(default=False)),
                ('updated_at', models.DateTimeField()),
                ('last_run_at', models.DateTimeField(null=True)),
                ('start_limit', models.CharField(default='anyone', max_length=10)),
                ('copied_from_work_of', flowstudio.web.columns.JsonTextField(default=list)),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('start_groups', models.ManyToManyField(related_name='+', to='workspaces.group')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='flows', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='FlowVersion',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('number', models.IntegerField()),
                ('format', models.IntegerField()),
                ('author', models.TextField(null=True)),
                ('note', models.TextField()),
                ('created_at', models.DateTimeField()),
                ('name', models.TextField()),
                ('description', models.TextField()),
                ('folded_words', models.TextField()),
                ('salt', models.CharField(max_length=32)),
                ('digest', models.CharField(max_length=64)),
                ('hash', models.CharField(max_length=64)),
                ('text', models.TextField()),
                ('flow', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='versions', to='flows.flow')),
            ],
        ),
        migrations.AddField(
            model_name='flow',
            name='newest',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='flows.flowversion'),
        ),
        migrations.AddField(
            model_name='flow',
            name='published',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='flows.flowversion'),
        ),
        migrations.CreateModel(
            name='Publication',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('by', models.TextField(null=True)),
                ('approved_by', models.TextField(null=True)),
                ('at', models.DateTimeField()),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='publications', to='flows.flowversion')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='PublishRequest',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('note', models.TextField()),
                ('requested_at', models.DateTimeField()),
                ('status', models.CharField(default='open', max_length=10)),
                ('decided_at', models.DateTimeField(null=True)),
                ('comment', models.TextField(default='')),
                ('decider', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('flow', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='publish_requests', to='flows.flow')),
                ('replaces', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='flows.flowversion')),
                ('requester', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='flows.flowversion')),
            ],
        ),
        migrations.CreateModel(
            name='SavedTest',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('position', models.IntegerField()),
                ('name', models.TextField()),
                ('input', flowstudio.web.columns.JsonTextField()),
                ('outcomes', flowstudio.web.columns.JsonTextField()),
                ('expect', flowstudio.web.columns.JsonTextField()),
                ('kept_from', models.UUIDField(db_index=True, null=True)),
                ('flow', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tests', to='flows.flow')),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.AddConstraint(
            model_name='flowversion',
            constraint=models.UniqueConstraint(fields=('flow', 'number'), name='unique_flow_version'),
        ),
        migrations.AddConstraint(
            model_name='flow',
            constraint=models.UniqueConstraint(fields=('workspace', 'kind', 'key'), name='unique_flow_key'),
        ),
        migrations.AddConstraint(
            model_name='publishrequest',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'open')), fields=('flow',), name='one_open_publish_request'),
        ),
        AppendOnly("FlowVersion"),
        AppendOnly("Publication"),
    ]
