from django.db import transaction
from django.dispatch import Signal

from flowstudio.workspaces.models import User

# Sent after commit, with `person_id`: some of that person's logins or tokens are no longer valid.
access_lost = Signal()
# Sent inside the transaction, with `person`, who has a new manager or none.
manager_changed = Signal()


def send_access_lost(person: User) -> None:
    transaction.on_commit(lambda: access_lost.send(User, person_id=person.id))
