from uuid import UUID

from flowstudio.database.prepared import prepared
from flowstudio.runs.models import Run
from flowstudio.workspaces.models import User
from tests.support.flows import flow


def people(workspace_id, names, only_active):
    found = User.objects.filter(workspace_id=workspace_id, name__in=names).select_related("workspace")
    return (found.filter(is_active=True) if only_active else found).order_by("name")


def test_a_prepared_query_gives_what_the_orm_gives_for_every_shape_of_arguments(cast):
    User.objects.filter(name="member").update(is_active=False)
    ours, theirs, rows = cast.workspace.id, cast.outsider.workspace_id, prepared(people)
    many = ("author", *map(str, range(100)))
    for arguments, names in [
        ((ours, ("author", "member"), False), ["author", "member"]),
        ((ours, ("author", "member"), True), ["author"]),
        ((ours, ("admin", "' OR 1=1 -- %s"), True), ["admin"]),
        ((theirs, ("author", "member"), False), []),
        ((ours, (), False), []),
        ((ours, many, False), ["author"]),
    ]:
        found = rows(*arguments)
        assert [person.name for person in found] == names
        assert [(one.roles, one.workspace.name) for one in found] == [
            (one.roles, one.workspace.name) for one in people(*arguments)
        ]


def test_it_is_built_once_and_read_anew_each_time(cast):
    built = []

    @prepared
    def email_of(name):
        built.append(name)
        return User.objects.filter(name=name).values_list("email", flat=True)

    for email in ("one@example.com", "two@example.com"):
        User.objects.filter(name="author").update(email=email)
        assert email_of("author") == [email]
    assert email_of("nobody") == []
    assert len(built) == 1


def test_an_id_may_be_given_as_text(runs):
    @prepared
    def status_of(run_id: UUID):
        return Run.objects.filter(id=run_id).values_list("status", flat=True)

    run = runs.start(flow("empty"))
    assert status_of(run) == status_of(UUID(run)) == ["completed"]
