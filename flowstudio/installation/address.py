"""Where people reach this installation, for links. Never a request's Host, which its sender chooses."""

from django.conf import settings

from flowstudio.installation.models import Fact


def address() -> str:
    """A worker listens nowhere, so it goes by the web process that started last."""
    known: str = settings.PUBLIC_URL or settings.LOCAL_URL
    return known or Fact.objects.filter(name="address").values_list("value", flat=True).first() or ""


def announce_address() -> None:
    Fact.objects.update_or_create(name="address", defaults={"value": address()})
