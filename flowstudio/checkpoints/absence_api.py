from flowstudio.checkpoints import absences
from flowstudio.checkpoints.models import Absence
from flowstudio.checkpoints.roster import Roster
from flowstudio.language.moments import iso, parse_date, to_ms
from flowstudio.runs import clock
from flowstudio.web.bodies import Body, Name, Query, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User


class WhoseAbsence(Query):
    person: Name | None = None


class NewAbsence(Body):
    until: Name
    stand_in: Name
    person: Name | None = None


class AbsenceView(Reply):
    person: str
    stand_in: str
    until: str


class Absences(Reply):
    absences: list[AbsenceView]  # those that concern the caller; for an admin, all
    reviewers: list[str]  # who can stand in


@endpoint("GET", "away/")
def list_absences(actor: User) -> Absences:
    require(actor, Permission.ANSWER_CARDS)
    return _show(actor)


@endpoint("POST", "away/")
def go_away(actor: User, body: NewAbsence) -> Absences:
    person, until = _subject(actor, body.person), parse_date(body.until, actor.workspace.zone)
    if until is None:
        raise Problem(422, "“until” must be a date, such as 2027-03-15, or a date with a time.")
    absences.go_away(person, to_ms(until), body.stand_in, actor=actor)
    return _show(actor)


@endpoint("DELETE", "away/", 204)
def come_back(actor: User, query: WhoseAbsence) -> None:
    absences.come_back(_subject(actor, query.person), actor=actor)


def _subject(actor: User, login: str | None) -> User:
    require(actor, Permission.ANSWER_CARDS)
    if login in (None, actor.name):
        return actor
    require(actor, Permission.MANAGE_PEOPLE)
    return absences.reviewer_named(actor.workspace_id, login or "")


def _show(actor: User) -> Absences:
    roster, sees_all = Roster(actor.workspace_id), may(actor, Permission.MANAGE_PEOPLE)
    current = Absence.objects.filter(person__workspace_id=actor.workspace_id, until__gt=clock.now())
    return Absences(
        absences=[
            AbsenceView(person=absence.person.name, stand_in=absence.stand_in.name, until=iso(absence.until))
            for absence in current.select_related("person", "stand_in").order_by("until")
            if {absence.person_id, absence.stand_in_id} <= roster.people.keys()
            and (sees_all or actor.id in (absence.person_id, absence.stand_in_id))
        ],
        reviewers=roster.names(roster.people, most=None),
    )
