"""One of everything that a URL can name, in the cast's workspace."""

from flowstudio.mail.models import Mail
from flowstudio.tables.models import Import, Table
from flowstudio.workspaces.actions import add_person
from flowstudio.workspaces.models import Group, Workspace
from flowstudio.workspaces.profiles import NewPerson
from tests.support.cast import PASSWORD
from tests.support.flows import create, flow
from tests.support.mail import guest_secret
from tests.support.runs import ask

# Each marks text that only some may see.
OURS = "of-acme"  # nobody outside the workspace
STATE = "in-the-state"  # only those who may read runs
SENT = "in-the-input"  # those, and the starter
ON_THE_CARD = "on-the-card"  # all of those, and the card's addressee
NOTE = "for-other-reviewers"  # those who may read runs, and the card's addressee
IN_THE_THREAD = "in-the-thread"  # everyone who takes part
SECRET = "the-api-key"  # nobody

AGENT = {"id": "ours", "name": "Agent", "instructions": "Help.", "connection": "ours", "model": "m"}
TEAM = {
    "id": "ours",
    "name": "Team",
    "process": "sequential",
    "members": [{"name": "one", "agentId": "ours"}],
    "budget": {"maxSteps": 5},
}
TABLE = {"id": "ours", "name": OURS, "columns": [{"name": "name", "type": "text"}], "key": "name"}


def flow_named(id, kept="text"):
    fields = [{"name": name, "type": "text", "required": False} for name in ("note", "topic")]
    card = ask(question="Go on with {{$.topic}}?", reads=["$.file"], assignees={"users": ["reviewer"]})
    keep = {"name": "keep", "kind": "tool", "tool": "data.set", "input": {"text": kept}, "assignTo": "kept"}
    first = ask("first", assignees={"users": ["approver"]}, next="ask")
    return flow(
        id,
        keep | {"next": "first"},
        first,
        card | {"sendBack": True},
        input=[*fields, {"name": "file", "type": "file", "required": False}],
    )


class World:
    """Another author made it all, the member started the run, and its open card is for the reviewer alone."""

    def __init__(self, api, cast, service, mailbox):
        admin, member = api(cast.admin), api(cast.member)
        new = NewPerson(name="colleague", password=PASSWORD, roles=["author", "reviewer"])
        colleague = api(add_person(cast.workspace, new, actor=None))
        new = NewPerson(name="approver", password=PASSWORD, roles=["reviewer"], groups=["finance"])
        self.approver = add_person(cast.workspace, new, actor=None)

        def made(client, path, body=None, key="id"):
            response = client.post(path, body)
            assert response.status_code in (200, 201), (path, response.content)
            return response.json().get(key)

        model = {"settings": {"baseUrl": f"{service.url}/{OURS}"}, "secrets": {"apiKey": SECRET}}
        made(admin, "connections/", {"name": "ours", "kind": "openai-compatible", **model})
        for kind, definition in {"flows": flow_named("ours", STATE), "agents": AGENT, "teams": TEAM}.items():
            made(colleague, f"{kind}/", {"definition": definition | {"name": OURS}})
            made(colleague, f"{kind}/ours/publish/", {"version": 1})
        create(colleague, flow_named("proposed") | {"name": OURS})
        file = member.upload(f"{OURS}.txt", OURS.encode()).json()["id"]
        given = {"note": SENT, "topic": ON_THE_CARD, "file": file}
        sheet = member.upload(f"{OURS}.csv", f"note\n{SENT}\n".encode()).json()["id"]
        run = made(member, "flows/ours/runs/", {"input": given})
        (first,) = api(self.approver).get("checkpoints/").json()["results"]
        made(api(self.approver), f"checkpoints/{first['id']}/answer/", {"value": "yes"})
        (card,) = api(cast.reviewer).get("checkpoints/").json()["results"]
        made(api(cast.reviewer), f"checkpoints/{card['id']}/comments/", {"text": NOTE})
        made(member, f"runs/{run}/comments/", {"text": IN_THE_THREAD})
        self.parts = {
            "batches": made(member, "flows/ours/batches/", {"file": sheet}),
            **dict.fromkeys(["flows", "agents", "teams", "connections"], "ours"),
            "people": "colleague",
            "versions": 1,
            "signals": "go",
            "files": file,
            "runs": run,
            "checkpoints": card["id"],
            "tests": made(colleague, "flows/ours/tests/", {"name": OURS}),
            "views": made(
                colleague, "flows/ours/register/views/", {"name": OURS, "query": {}, "shared": True}
            ),
            "tokens": made(member, "tokens/", {"name": OURS}),
            "invitations": made(admin, "invitations/", {"name": OURS, "roles": ["member"]}),
            "deliveries": Mail.objects.create(to=cast.member.email, due_at=None).id,
            "groups": Group.objects.create(workspace=cast.workspace, name=OURS).id,
            "workspaces": Workspace.objects.create(name=OURS).id,
        }
        made(colleague, "tables/", TABLE)
        colleague.patch("tables/ours/access/", {"editorGroups": ["finance"]})
        self.parts |= {
            "tables": "ours",
            "rows": made(colleague, "tables/ours/rows/", {"values": {"name": OURS}}, "key"),
        }
        done = Import.objects.create(table=Table.objects.get(), actor=cast.admin, started_at=0, status="done")
        self.parts["imports"] = done.id
        create(colleague, flow("open", input=[]), publish=True)
        for part, kind in {"hooks": "webhook", "forms": "form"}.items():
            self.parts[part] = made(colleague, "flows/open/triggers/", {"kind": kind}, "url").split("/")[-2]
        webhook = colleague.post("flows/ours/triggers/", {"kind": "webhook"}).json()
        self.parts["triggers"], self.webhook_secret = webhook["id"], webhook["url"].split("/")[-2]
        self._ask_a_guest(colleague, api(cast.admin), mailbox)
        admin.patch("workspace/", {"secondPersonPublishes": True})
        self.parts["publish-requests"] = made(
            colleague, "publish-requests/", {"subject": "proposed", "version": 1}
        )
        admin.patch("workspace/", {"secondPersonPublishes": False})

    def _ask_a_guest(self, author, starter, mailbox):
        """In a run of its own, whose title and state the guest must not see."""
        fields = [
            {"name": "to", "type": "text"},
            {"name": "note", "type": "text"},
            {"name": "file", "type": "file"},
        ]
        card = ask(reads=["$.file"], assignees={"guest": "$.to"})
        create(author, flow("guests", card, input=fields, name=OURS, title=OURS), publish=True)
        self.guest_file = starter.upload("terms.txt", b"Terms").json()["id"]
        given = {"to": "sam@supplier.example", "note": STATE, "file": self.guest_file}
        assert starter.post("flows/guests/runs/", {"input": given}).status_code == 201
        (mail,) = (mail for mail in mailbox.deliver() if mail["To"] == given["to"])
        self.parts["guest"] = guest_secret(mail)

    def url(self, route):
        """A part of a URL stands for a thing of the kind named just before it."""
        route = route.replace("{secret}/files/{id}", f"{{secret}}/files/{self.guest_file}")
        pieces = route.split("/")
        return "/".join(
            str(self.parts.get(before, "unknown")) if piece.startswith("{") else piece
            for before, piece in zip(["", *pieces], pieces, strict=False)
        )
