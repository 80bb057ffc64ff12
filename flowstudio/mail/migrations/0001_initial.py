import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Mail',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('to', models.TextField()),
                ('subject', models.TextField()),
                ('body', models.TextField()),
                ('run_id', models.UUIDField(db_index=True, null=True)),
                ('topic', models.CharField(default='', max_length=32)),
                ('stands_for', models.IntegerField(default=0)),
                ('send_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ('attempts', models.IntegerField(default=0)),
            ],
            options={
                'indexes': [models.Index(fields=['due_at'], name='mail_by_due'), models.Index(fields=['to', 'topic', 'send_at'], name='mail_by_topic')],
            },
        ),
    ]
