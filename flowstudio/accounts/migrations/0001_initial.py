import django.db.models.deletion
import flowstudio.web.columns
import uuid
from django.conf import settings
from django.db import migrations, models
from django.core.management import call_command
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def create_attempts_table(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    call_command("createcachetable", database=editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('workspaces', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('profile', flowstudio.web.columns.JsonTextField()),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('expires_at', models.DateTimeField()),
                ('inviter', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='invitations', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='SignOnRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('outside_group', models.CharField(max_length=150)),
                ('roles', flowstudio.web.columns.JsonTextField()),
                ('groups', flowstudio.web.columns.JsonTextField()),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='sign_on_rules', to='workspaces.workspace')),
            ],
        ),
        migrations.RunPython(create_attempts_table, migrations.RunPython.noop),
    ]
