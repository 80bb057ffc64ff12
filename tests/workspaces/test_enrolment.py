from flowstudio.audit.models import AuditRecord
from flowstudio.workspaces import enrolment
from flowstudio.workspaces.enrolment import Enrolment, enrol
from flowstudio.workspaces.models import User
from tests.support.cast import PASSWORD


def test_only_a_new_workspace_is_furnished(cast, monkeypatch):
    founders = []
    monkeypatch.setattr(enrolment, "on_new_workspace", [founders.append])

    people = [
        enrol(Enrolment(name=name, roles=["member"], workspace=workspace))
        for name, workspace in [("ann", None), ("bo", "New"), ("cy", "New")]
    ]

    assert [person.workspace.name for person in people] == ["Acme", "New", "New"]
    assert founders == [people[1]]


def test_adding_someone_again_changes_nothing(cast):
    before = AuditRecord.objects.count()
    again = enrol(Enrolment(name="Reviewer", roles=["reviewer"], groups=["finance"], password=PASSWORD))

    assert (again.password, again.email) == (cast.reviewer.password, cast.reviewer.email)
    assert AuditRecord.objects.count() == before


def test_the_operator_can_let_someone_back_in(cast, client):
    User.objects.filter(name="author").update(is_active=False)
    enrol(Enrolment(name="author", roles=["author"], password="another way in"))

    assert client.login(username="author", password="another way in")
