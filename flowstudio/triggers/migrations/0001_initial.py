import django.db.models.deletion
import flowstudio.web.columns
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('files', '0001_initial'),
        ('flows', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Trigger',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('kind', models.CharField(max_length=10)),
                ('created_at', models.BigIntegerField()),
                ('paused', models.BooleanField(default=False)),
                ('address_digest', models.CharField(max_length=64, null=True, unique=True)),
                ('sealed_address', models.TextField(default='')),
                ('sealed_signing_secret', models.TextField(default='')),
                ('key_header', models.TextField(null=True)),
                ('key_field', models.TextField(null=True)),
                ('wait_seconds', models.IntegerField(default=0)),
                ('cron', models.TextField(default='')),
                ('timezone', models.TextField(default='')),
                ('input', flowstudio.web.columns.JsonTextField(default=dict)),
                ('next_at', models.BigIntegerField(null=True)),
                ('fired_at', models.BigIntegerField(null=True)),
                ('last_run', models.UUIDField(null=True)),
                ('refused_at', models.BigIntegerField(null=True)),
                ('refusal', models.TextField(default='')),
                ('refusals', models.BigIntegerField(default=0)),
                ('told_at', models.BigIntegerField(default=0)),
                ('flow', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='triggers', to='flows.flow')),
                ('keeper', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='ScheduleFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='files.file')),
                ('trigger', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='triggers.trigger')),
            ],
        ),
        migrations.CreateModel(
            name='FormCount',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('sender', models.CharField(max_length=64)),
                ('until', models.BigIntegerField()),
                ('count', models.IntegerField(default=0)),
                ('trigger', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='counts', to='triggers.trigger')),
            ],
        ),
        migrations.AddIndex(
            model_name='trigger',
            index=models.Index(condition=models.Q(('next_at__isnull', False)), fields=['next_at'], name='schedules_by_due'),
        ),
        migrations.AddConstraint(
            model_name='trigger',
            constraint=models.UniqueConstraint(condition=models.Q(('kind', 'form')), fields=('flow',), name='one_public_form'),
        ),
        migrations.AddConstraint(
            model_name='formcount',
            constraint=models.UniqueConstraint(fields=('trigger', 'sender'), name='one_count_a_sender'),
        ),
    ]
