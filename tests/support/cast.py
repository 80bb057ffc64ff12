"""One cast of people for every test, and a client that calls the API as one of them."""

from dataclasses import dataclass

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from flowstudio.language import codec
from flowstudio.workspaces.actions import add_person
from flowstudio.workspaces.models import User, Workspace
from flowstudio.workspaces.profiles import NewPerson
from flowstudio.workspaces.tokens import create_token
from tests.support.server import PASSWORD


@dataclass
class Cast:
    workspace: Workspace
    admin: User
    author: User
    reviewer: User
    second_reviewer: User
    auditor: User
    member: User
    outsider: User  # the admin of another workspace


@pytest.fixture
def cast(db):
    """Their workspaces have no example flows. Both reviewers are in the group `finance`."""
    ours = Workspace.objects.create(name="Acme", is_main=True)
    theirs = Workspace.objects.create(name="Elsewhere")

    def person(name, role, workspace=ours, **more):
        new = NewPerson(name=name, email=f"{name}@example.com", password=PASSWORD, roles=[role], **more)
        return add_person(workspace, new, actor=None)

    return Cast(
        workspace=ours,
        admin=person("admin", "admin"),
        author=person("author", "author"),
        reviewer=person("reviewer", "reviewer", groups=["finance"]),
        second_reviewer=person("second-reviewer", "reviewer", groups=["finance"]),
        auditor=person("auditor", "auditor"),
        member=person("member", "member", manager="reviewer"),
        outsider=person("outsider", "admin", theirs),
    )


class ApiClient:
    """Paths are relative to /api/v1/. Bodies and `response.json()` go through the exact codec."""

    def __init__(self, token=None):
        self.token = token
        self.django = Client(headers={"Authorization": f"Bearer {token}"} if token else {})

    def call(self, method, path, body=None, *, content_type="application/json", headers=None):
        content = b"" if body is None else body if isinstance(body, bytes) else codec.dumps(body)
        url = path if path.startswith(("/", "http:")) else f"/api/v1/{path}"
        response = self.django.generic(method, url, content, content_type, headers=headers)
        response.json = lambda: codec.loads(response.content)
        return response

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def patch(self, path, body=None, **options):
        return self.call("PATCH", path, body, **options)

    def delete(self, path, **options):
        return self.call("DELETE", path, **options)

    def upload(self, name, content, media_type="application/octet-stream"):
        body = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile(name, content, media_type)})
        return self.post("files/", body, content_type=MULTIPART_CONTENT)


@pytest.fixture
def api(db):
    """`api(cast.author).post("flows/", {...})`. `api(None)` is not logged in."""
    clients = {None: ApiClient()}

    def client_of(person):
        if person not in clients:
            clients[person] = ApiClient(create_token(person, "Tests", actor=person)[1])
        return clients[person]

    return client_of
