from django.db import models


class Fact(models.Model):
    name = models.CharField(max_length=32, primary_key=True)  # "address", or the name of a key file
    value = models.TextField()
