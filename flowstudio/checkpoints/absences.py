"""Absences. The absent person can still answer, and a stand-in's own stand-in gets none of their cards."""

from flowstudio.audit.actions import record
from flowstudio.checkpoints.models import Absence
from flowstudio.checkpoints.reviewer import Reviewer
from flowstudio.checkpoints.wait_handler import announce
from flowstudio.database.transactions import writing
from flowstudio.language.moments import iso
from flowstudio.mail import outbox
from flowstudio.mail.outbox import EmailContent
from flowstudio.runs import clock
from flowstudio.runs.entry import person_named
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User

MAX_DAYS_AWAY = 731
_DAY_MS = 86_400_000


def go_away(person: User, until: int, stand_in_login: str, *, actor: User) -> None:
    stand_in = reviewer_named(person.workspace_id, stand_in_login)
    if stand_in == person:
        raise Problem(422, "Nobody can be their own stand-in.")
    if not 0 < until - clock.now() <= MAX_DAYS_AWAY * _DAY_MS:
        raise Problem(422, "The day of return must be in the future, and at most two years from now.")
    with writing():
        absence = {"stand_in": stand_in, "since": clock.now(), "until": until}
        Absence.objects.update_or_create(person=person, defaults=absence)
        _announce_cards(person)
        _email_stand_in(person, stand_in, until)
        details = {"standIn": stand_in.name, "until": iso(until)}
        record(person.workspace_id, "person.away", person.name, actor=actor, details=details)


def come_back(person: User, *, actor: User) -> None:
    with writing():
        if Absence.objects.filter(person=person, until__gt=clock.now()).delete()[0]:
            _announce_cards(person)
            record(person.workspace_id, "person.back", person.name, actor=actor)


def reviewer_named(workspace_id: int, login: str) -> User:
    person = person_named(workspace_id, login)
    if person is None or not may(person, Permission.ANSWER_CARDS):
        raise Problem(422, f"No reviewer is called “{login}”.")
    return person


def _announce_cards(person: User) -> None:
    for card_id in Reviewer(person).cards().filter(status="open").values_list("id", flat=True):
        announce(person.workspace_id, card_id)


def _email_stand_in(person: User, stand_in: User, until: int) -> None:
    inbox = f"Their questions are in your inbox meanwhile:\n{outbox.link('/inbox/')}"
    when = outbox.show_time(until, person.workspace.zone)
    name = person.shown_name
    email = EmailContent(f"You stand in for {name}", f"{name} is away until {when}.\n\n{inbox}")
    outbox.queue_notification(
        stand_in.email,
        "stand-ins",
        1,
        lambda: [email],
        lambda count: EmailContent(f"You were named as a stand-in {count:,} more times", inbox),
    )
