import django.db.models.deletion
import flowstudio.web.columns
from django.conf import settings
from django.db import migrations, models

from flowstudio.audit.append_only import AppendOnly


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('files', '0001_initial'),
        ('flows', '0001_initial'),
        ('workspaces', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('pins', flowstudio.web.columns.JsonTextField()),
                ('title', models.TextField()),
                ('folded_title', models.TextField()),
                ('folded_input', models.TextField(default='')),
                ('started_at', models.BigIntegerField()),
                ('finished_at', models.BigIntegerField(null=True)),
                ('status', models.CharField(max_length=16)),
                ('outcome', models.TextField(null=True)),
                ('cost_millionths', models.BigIntegerField(default=0)),
                ('erased_at', models.BigIntegerField(null=True)),
                ('needs_attention', models.BooleanField(default=False)),
                ('retry_of', models.UUIDField(null=True)),
                ('retried_as', models.UUIDField(null=True)),
                ('request_key', models.CharField(max_length=64, null=True)),
                ('unique_values', models.CharField(max_length=64, null=True)),
                ('holds_values', models.BooleanField(default=False)),
                ('doubted', models.BooleanField(default=False)),
                ('seq', models.BigIntegerField(default=0)),
                ('revision', models.BigIntegerField(default=0)),
                ('seal', models.CharField(default='', max_length=64)),
                ('head', models.TextField()),
                ('flow', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='runs', to='flows.flow')),
                ('starter', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('version', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='flows.flowversion')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='OpenEffect',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('flow_id', models.BigIntegerField()),
                ('key', models.CharField(max_length=100)),
                ('kind', models.CharField(max_length=16)),
                ('is_call', models.BooleanField()),
                ('due_at', models.BigIntegerField(null=True)),
                ('claims', models.IntegerField(default=0)),
                ('stopped', models.BooleanField(default=False)),
                ('shown', flowstudio.web.columns.JsonTextField(null=True)),
                ('text', models.TextField()),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='effects', to='runs.run')),
            ],
        ),
        migrations.CreateModel(
            name='Commit',
            fields=[
                ('pk', models.CompositePrimaryKey('run_id', 'last_seq', blank=True, editable=False, primary_key=True, serialize=False)),
                ('first_seq', models.BigIntegerField()),
                ('last_seq', models.BigIntegerField()),
                ('at', models.BigIntegerField()),
                ('salt', models.CharField(max_length=32)),
                ('digest', models.CharField(max_length=64)),
                ('hash', models.CharField(max_length=64)),
                ('events', models.TextField()),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='commits', to='runs.run')),
            ],
        ),
        migrations.CreateModel(
            name='RunFile',
            fields=[
                ('pk', models.CompositePrimaryKey('run_id', 'file_id', blank=True, editable=False, primary_key=True, serialize=False)),
                ('file', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='files.file')),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='files', to='runs.run')),
            ],
        ),
        migrations.CreateModel(
            name='RunPart',
            fields=[
                ('pk', models.CompositePrimaryKey('run_id', 'key', blank=True, editable=False, primary_key=True, serialize=False)),
                ('key', models.CharField(max_length=100)),
                ('text', models.TextField()),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='runs.run')),
            ],
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['workspace', 'started_at', 'folded_title', 'folded_input'], name='runs_by_workspace'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['workspace', 'status', 'started_at'], name='runs_by_status'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['flow', 'started_at'], name='runs_by_flow'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['starter', 'started_at'], name='runs_by_starter'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(condition=models.Q(('finished_at__isnull', False)), fields=['workspace', 'finished_at', 'status', 'outcome', 'flow', 'cost_millionths', 'erased_at'], name='ended_runs'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(condition=models.Q(('needs_attention', True)), fields=['workspace', 'started_at'], name='runs_to_attend_to'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('request_key__isnull', False)), fields=('flow', 'request_key'), name='one_run_a_request'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('holds_values', True)), fields=('flow', 'unique_values'), name='one_run_holds_values'),
        ),
        migrations.AddIndex(
            model_name='openeffect',
            index=models.Index(condition=models.Q(('due_at__isnull', False)), fields=['due_at'], name='effects_by_due'),
        ),
        migrations.AddIndex(
            model_name='openeffect',
            index=models.Index(fields=['run', 'due_at'], name='effects_by_run_and_due'),
        ),
        migrations.AddIndex(
            model_name='openeffect',
            index=models.Index(condition=models.Q(('due_at__isnull', False)), fields=['flow_id', 'is_call', 'due_at'], name='effects_by_lane'),
        ),
        migrations.AddConstraint(
            model_name='openeffect',
            constraint=models.UniqueConstraint(fields=('run', 'key'), name='unique_open_effect'),
        ),
        AppendOnly("Commit", blank={"events": "[]", "salt": ""}),
    ]
