from django.db import models


class Tally(models.Model):
    """One counter of the metrics. All processes add to it, so any of them can give the whole."""

    series = models.TextField(primary_key=True)  # a JSON list: the counter's name, then its labels
    value = models.FloatField()
