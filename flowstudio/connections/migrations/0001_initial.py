import django.db.models.deletion
import django.utils.timezone
import flowstudio.web.columns
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('workspaces', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Toolset',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('declarations', flowstudio.web.columns.JsonTextField()),
                ('read_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Connection',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=64)),
                ('kind', models.CharField(max_length=100)),
                ('settings', flowstudio.web.columns.JsonTextField()),
                ('sealed_secrets', models.TextField()),
                ('sealed_grant', models.TextField(default='')),
                ('renewing_until', models.BigIntegerField(default=0)),
                ('revision', models.IntegerField(default=1)),
                ('flows', flowstudio.web.columns.JsonTextField(null=True)),
                ('agents', flowstudio.web.columns.JsonTextField(null=True)),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='connections', to='workspaces.workspace')),
                ('toolset', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='connection', to='connections.toolset')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('workspace', 'name'), name='one_connection_a_name')],
            },
        ),
    ]
