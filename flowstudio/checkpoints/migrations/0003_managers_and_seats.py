import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('checkpoints', '0002_votes_in_the_execution'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RenameModel(old_name='Summons', new_name='PendingCardEmail'),
        migrations.RemoveIndex(
            model_name='checkpoint',
            name='cards_by_place',
        ),
        migrations.RenameField(
            model_name='pendingcardemail',
            old_name='passed_over',
            new_name='already_asked',
        ),
        migrations.RemoveField(
            model_name='checkpoint',
            name='flow_frame',
        ),
        migrations.RemoveField(
            model_name='checkpoint',
            name='items',
        ),
        migrations.RemoveField(
            model_name='checkpoint',
            name='step',
        ),
        migrations.AddField(
            model_name='checkpoint',
            name='manager_of',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='checkpoint',
            name='spare_seats',
            field=models.IntegerField(default=0),
        ),
        migrations.AlterField(
            model_name='absence',
            name='person',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='absence', serialize=False, to=settings.AUTH_USER_MODEL),
        ),
    ]
