"""Loads the providers' libraries while a lease runs out, so that an agent resumes as soon as it has."""

from flowstudio.agents.providers import asking
from flowstudio.agents.providers.kinds import MODEL_KINDS
from flowstudio.connections.models import Connection
from flowstudio.runs import clock
from flowstudio.runs.driving import LEASE_MS
from flowstudio.runs.models import OpenEffect


def preload_if_needed() -> None:
    """Not always: they double an idle server's memory."""
    if OpenEffect.objects.filter(due_at__lte=clock.now() + LEASE_MS, kind__in=("model", "when")).exists():
        for kind in Connection.objects.filter(kind__in=MODEL_KINDS).values_list("kind", flat=True).distinct():
            asking.load_libraries(kind)
