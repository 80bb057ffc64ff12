import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from flowstudio.audit.append_only import AppendOnlyAgain


class Migration(migrations.Migration):

    dependencies = [
        ('checkpoints', '0003_managers_and_seats'),
        ('workspaces', '0003_full_name'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='answer',
            name='guest',
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name='checkpoint',
            name='any_role',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='checkpoint',
            name='has_terms',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='answer',
            name='person',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        AppendOnlyAgain("Answer", blank={"value": "null", "comment": None, "guest": None}),
        migrations.CreateModel(
            name='Addressee',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('any_role', models.BooleanField()),
                ('checkpoint', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='addressees', to='checkpoints.checkpoint')),
                ('group', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.group')),
                ('manager_of', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('person', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('within', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.group')),
            ],
        ),
        migrations.CreateModel(
            name='GuestLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('address', models.TextField()),
                ('expires_at', models.BigIntegerField()),
                ('mail_id', models.UUIDField(db_index=True, null=True)),
                ('answer_key', models.CharField(default='', max_length=64)),
                ('checkpoint', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='guest_links', to='checkpoints.checkpoint')),
            ],
        ),
    ]
