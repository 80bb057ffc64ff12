import django.db.models.deletion
import flowstudio.web.columns
import uuid
from django.conf import settings
from django.db import migrations, models

from flowstudio.audit.append_only import AppendOnly


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('files', '0001_initial'),
        ('runs', '0001_initial'),
        ('workspaces', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Absence',
            fields=[
                ('person', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('since', models.BigIntegerField()),
                ('until', models.BigIntegerField()),
                ('stand_in', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Checkpoint',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('effect', models.CharField(max_length=100)),
                ('step', models.TextField(default='')),
                ('flow_frame', models.BigIntegerField(default=0)),
                ('items', models.TextField(default='')),
                ('status', models.CharField(default='open', max_length=16)),
                ('created_at', models.BigIntegerField()),
                ('number', models.BigIntegerField()),
                ('due_at', models.BigIntegerField(null=True)),
                ('closed_at', models.BigIntegerField(null=True)),
                ('overdue_at', models.BigIntegerField(null=True)),
                ('reminded_at', models.BigIntegerField(null=True)),
                ('escalated_at', models.BigIntegerField(null=True)),
                ('votes_needed', models.IntegerField(default=1)),
                ('for_everyone', models.BooleanField()),
                ('label', flowstudio.web.columns.JsonTextField()),
                ('folded_text', models.TextField()),
                ('text', models.TextField()),
                ('excluded', models.ManyToManyField(related_name='+', to=settings.AUTH_USER_MODEL)),
                ('files', models.ManyToManyField(related_name='+', to='files.file')),
                ('groups', models.ManyToManyField(related_name='+', to='workspaces.group')),
                ('people', models.ManyToManyField(related_name='+', to=settings.AUTH_USER_MODEL)),
                ('released', models.ManyToManyField(related_name='+', to=settings.AUTH_USER_MODEL)),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='checkpoints', to='runs.run')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('value', flowstudio.web.columns.JsonTextField()),
                ('comment', flowstudio.web.columns.JsonTextField(null=True)),
                ('at', models.BigIntegerField()),
                ('on_behalf_of', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('checkpoint', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='answers', to='checkpoints.checkpoint')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Note',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', flowstudio.web.columns.JsonTextField(null=True)),
                ('reassigned_to', flowstudio.web.columns.JsonTextField(null=True)),
                ('at', models.BigIntegerField()),
                ('checkpoint', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='notes', to='checkpoints.checkpoint')),
                ('person', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Summons',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_reminder', models.BooleanField(default=False)),
                ('passed_over', flowstudio.web.columns.JsonTextField(default=list)),
                ('checkpoint', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checkpoints.checkpoint')),
            ],
        ),
        migrations.AddIndex(
            model_name='checkpoint',
            index=models.Index(fields=['workspace', 'status', 'created_at'], name='cards_by_status'),
        ),
        migrations.AddIndex(
            model_name='checkpoint',
            index=models.Index(fields=['workspace', 'created_at'], name='cards_by_opening'),
        ),
        migrations.AddIndex(
            model_name='checkpoint',
            index=models.Index(fields=['workspace', 'closed_at'], name='cards_by_closing'),
        ),
        migrations.AddIndex(
            model_name='checkpoint',
            index=models.Index(fields=['run', 'flow_frame', 'items'], name='cards_by_place'),
        ),
        migrations.AddConstraint(
            model_name='checkpoint',
            constraint=models.UniqueConstraint(fields=('run', 'effect'), name='unique_checkpoint_effect'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('checkpoint', 'person'), name='one_answer_a_person'),
        ),
        AppendOnly("Answer", blank={"value": "null", "comment": None}),
    ]
