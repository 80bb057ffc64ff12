"""Who may call each route, by the roles as documented. A new route needs a line here.

A line is `who: route`, with a body after the route if an empty one would be refused before access is checked.
What the URL's parts stand for is in `world.py`.
"""

from tests.access.world import AGENT, PASSWORD, TABLE, TEAM, flow_named

ADMIN = {"admin"}
AUTHOR = {"author", *ADMIN}
AUDITOR = {"auditor", *ADMIN}
READER = AUTHOR | AUDITOR
ADDRESSEE = {"reviewer"}  # not the other reviewers, nor the admin
PAST_APPROVER = {"approver"}  # who answered the run's card before that one
REVIEWER = {"second-reviewer", *ADDRESSEE, *PAST_APPROVER, *ADMIN}
STARTER = {"member"}
TAKING_PART = READER | STARTER | ADDRESSEE | PAST_APPROVER
ANYONE = READER | REVIEWER | STARTER
GUEST = {"guest"}  # has no account, and sends the secret of their link as if it were a token
PUBLIC = {"stranger", *GUEST, "outsider", *ANYONE}
# Without a part in their URL, routes are about the caller's own workspace. These are about the installation.
MAIN_ADMIN = {"admin", "but no other workspace's"}


def versioned(kind, definition):
    return [
        (AUTHOR, f"POST {kind}/", {"definition": definition | {"id": "new"}}),
        (AUTHOR, f"PATCH {kind}/{{id}}/", {"archived": True}),
        (READER, f"GET {kind}/{{id}}/versions/"),
        (AUTHOR, f"POST {kind}/{{id}}/versions/", {"definition": definition, "baseVersion": 1}),
        (READER, f"GET {kind}/{{id}}/versions/{{number}}/"),
        (READER, f"GET {kind}/{{id}}/publish/?version=1"),
        (AUTHOR, f"POST {kind}/{{id}}/publish/", {"version": 1}),
    ]


def crew(kind, definition):
    return [
        *versioned(kind, definition),
        (READER, f"GET {kind}/"),
        (READER, f"GET {kind}/{{id}}/"),
        (AUTHOR, f"POST {kind}/{{id}}/try/", {"prompt": "Hello"}),
    ]


FLOW = flow_named("ours")
API = [
    (PUBLIC - GUEST, "GET schema/"),
    # Oneself
    (ANYONE, "GET me/"),
    (ANYONE, "GET me/security/"),
    (ANYONE, "POST me/password/", {"current": PASSWORD, "new": "another long password"}),
    (ANYONE, "POST me/totp/setup/", {"password": PASSWORD}),
    (ANYONE, "POST me/totp/activate/", {"ticket": "t", "code": "1"}),
    (ANYONE, "POST me/totp/deactivate/", {"password": PASSWORD}),
    (ANYONE, "POST me/totp/recovery-codes/", {"password": PASSWORD}),
    (ANYONE, "GET directory/"),
    (ANYONE, "GET notices/"),
    (ANYONE, "POST notices/dismiss/", {"seen": []}),
    (ANYONE, "GET tokens/"),
    (ADMIN, "GET tokens/?everyone=true"),
    (ANYONE, "POST tokens/", {"name": "New"}),
    (STARTER | ADMIN, "DELETE tokens/{id}/"),
    # Batches
    (ANYONE, "GET flows/{id}/batches/"),
    (ANYONE, "POST flows/{id}/batches/", {"file": "none"}),
    (ANYONE, "POST flows/{id}/batches/preview/", {"file": "none"}),
    (READER | STARTER, "GET batches/{id}/"),
    (READER | STARTER, "GET batches/{id}/results/"),
    (AUTHOR | STARTER, "POST batches/{id}/stop/"),
    (AUTHOR | STARTER, "POST batches/{id}/cancel/"),
    # People and settings
    (AUTHOR, "GET people/"),
    (ADMIN, "POST people/", {"name": "new", "roles": ["admin"], "password": PASSWORD}),
    (ADMIN, "PATCH people/{name}/", {"roles": ["admin"]}),
    (ADMIN, "GET people/{name}/security/"),
    (ADMIN, "POST people/{name}/reset-link/"),
    (ADMIN, "DELETE people/{name}/totp/"),
    (ADMIN, "DELETE people/{name}/sign-on/"),
    (AUTHOR, "GET groups/"),  # as people/, which names their groups
    (ADMIN, "POST groups/", {"name": "new"}),
    (ADMIN, "PATCH groups/{id}/", {"members": ["member"]}),
    (ADMIN, "DELETE groups/{id}/"),
    (ADMIN, "GET invitations/"),
    (ADMIN, "POST invitations/", {"name": "new", "roles": ["admin"]}),
    (ADMIN, "GET deliveries/{id}/"),
    (ADMIN, "DELETE invitations/{id}/"),
    (ADMIN, "POST invitations/{id}/renew/"),
    (ADMIN, "PATCH workspace/", {"timezone": "Europe/Berlin"}),
    (MAIN_ADMIN, "GET workspace/sign-on/"),
    (MAIN_ADMIN, "PATCH workspace/sign-on/", {"mappings": []}),
    (MAIN_ADMIN, "GET workspaces/"),
    (MAIN_ADMIN, "POST workspaces/", {"name": "New", "admin": {"name": "new"}}),
    (MAIN_ADMIN, "POST workspaces/{id}/invitation/", {"name": "new"}),
    # Tables. Another author owns it, and the group of both reviewers may edit it.
    (ANYONE, "GET tables/"),
    (AUTHOR, "POST tables/", TABLE | {"id": "new", "name": "New"}),
    (READER | REVIEWER, "GET tables/{id}/"),
    (ADMIN, "PATCH tables/{id}/"),
    (ADMIN, "DELETE tables/{id}/"),
    (ADMIN, "PATCH tables/{id}/access/"),
    (AUDITOR | REVIEWER, "GET tables/{id}/imports/{import_id}/"),
    (REVIEWER, "POST tables/{id}/imports/", {"file": "none"}),
    (REVIEWER, "POST tables/{id}/imports/preview/", {"file": "none"}),
    (AUDITOR | REVIEWER, "GET tables/{id}/export/"),
    (AUDITOR | REVIEWER, "GET tables/{id}/rows/"),
    (REVIEWER, "POST tables/{id}/rows/", {"values": {"name": "new"}}),
    (REVIEWER, "POST tables/{id}/edits/", {"edits": [{"values": {"name": "new"}}]}),
    (AUDITOR | REVIEWER, "GET tables/{id}/rows/{key}/"),
    (REVIEWER, "PATCH tables/{id}/rows/{key}/", {"values": {}, "revision": 1}),
    (REVIEWER, "DELETE tables/{id}/rows/{key}/"),
    (AUDITOR | REVIEWER, "GET tables/{id}/rows/{key}/history/"),
    (ADMIN, "POST tables/{id}/rows/{key}/erase/", {"reason": "Asked for"}),
    (READER, "GET runs/{id}/holds/"),
    (AUTHOR, "DELETE runs/{id}/holds/"),
    # Connections. Authors choose among them, and auditors read the flows that name them.
    (READER, "GET connections/"),
    (AUDITOR, "GET rules/"),
    (ADMIN, "GET rules/parts/?connection=ours"),
    (READER, "GET connection-kinds/"),
    (ADMIN, "GET connections/{name}/"),
    (AUTHOR, "GET connections/{name}/models/"),
    (ADMIN, "POST connections/", {"name": "new", "kind": "http"}),
    (ADMIN, "PATCH connections/{name}/"),
    (ADMIN, "DELETE connections/{name}/"),
    (ADMIN, "POST connections/{name}/test/"),
    (ADMIN, "POST connections/{name}/refresh/"),
    (ADMIN, "POST connections/{name}/sign-in/"),
    (ADMIN, "POST connection-sign-ins/", {"state": "s", "code": "c"}),
    # Flows, agents and teams. What changes nothing is open to auditors too.
    *versioned("flows", FLOW),
    *crew("agents", AGENT),
    *crew("teams", TEAM),
    (ANYONE, "GET flows/"),
    (ANYONE, "GET flows/{id}/"),
    (ANYONE, "GET flow-schema/"),
    (ADMIN, "PATCH flows/{id}/access/"),  # and its owner, who is another author
    (READER, "GET flows/{id}/export/"),
    (AUTHOR, "POST flows/{id}/duplicate/"),
    (AUTHOR, "POST imports/", FLOW),
    (READER, "GET flows/{id}/tests/"),
    (AUTHOR, "POST flows/{id}/tests/", {"name": "New"}),
    (AUTHOR, "PATCH flows/{id}/tests/{test}/", {"name": "New"}),
    (AUTHOR, "DELETE flows/{id}/tests/{test}/"),
    (READER, "POST flows/{id}/tests/run/"),
    (AUTHOR, "POST documents/preview/", {"definition": {}, "step": "order"}),
    (READER, "POST flows/{id}/replay/", {"version": 1}),
    (READER, "GET tools/"),
    (READER, "POST check/", {"definition": FLOW}),
    (READER, "POST simulate/", {"definition": FLOW}),
    (READER, "POST safeguards/", {"definition": FLOW}),
    (READER, "POST compare/", {"before": FLOW, "after": FLOW}),
    (AUTHOR, "POST flow-proposals/", {"description": "Pay", "connection": "none", "model": "m"}),
    (READER, "GET publish-requests/"),
    (AUTHOR, "POST publish-requests/", {"subject": "ours", "version": 1}),
    (READER, "GET publish-requests/{id}/"),
    (AUTHOR, "POST publish-requests/{id}/approve/"),
    (AUTHOR, "POST publish-requests/{id}/decline/"),
    # The register. Its viewers are in test_flow_groups.py.
    (READER, "GET flows/{id}/register/"),
    (READER, "GET flows/{id}/register/groups/?groupBy=$status"),
    (READER, "GET flows/{id}/register/export/?format=csv"),
    (AUTHOR, "GET flows/{id}/register/values/"),
    (AUTHOR, "PATCH flows/{id}/register/values/", {"picked": []}),
    (READER, "GET flows/{id}/register/views/"),
    (READER, "POST flows/{id}/register/views/", {"name": "Mine", "query": {}}),
    (AUTHOR, "DELETE flows/{id}/register/views/{saved}/"),
    # Triggers. The secret in an address is the permission to use it.
    (READER, "GET flows/{id}/triggers/"),
    (AUTHOR, "POST flows/{id}/triggers/", {"kind": "webhook"}),
    (READER, "GET triggers/{id}/"),
    (AUTHOR, "PATCH triggers/{id}/", {"paused": True}),
    (AUTHOR, "DELETE triggers/{id}/"),
    (AUTHOR, "POST triggers/{id}/renew/"),
    (READER, "GET triggers/{id}/upcoming/"),
    (READER, "GET schedule-preview/?cron=0+9+*+*+*&timezone=UTC"),
    (PUBLIC, "POST hooks/{secret}/"),
    (PUBLIC, "GET forms/{secret}/"),
    (PUBLIC, "POST forms/{secret}/"),
    (PUBLIC, "POST forms/{secret}/check/", {"input": {}}),
    # Runs
    (ANYONE, "POST flows/{id}/runs/", {"input": {"note": "Mine"}}),
    (ANYONE, "POST flows/{id}/form/check/"),
    (READER, "POST form-check/", {"fields": []}),
    (ANYONE, "GET runs/"),
    (READER | STARTER, "GET runs/{id}/"),
    (READER | STARTER, "GET runs/{id}/calls/"),
    (TAKING_PART, "GET runs/{id}/request/"),
    (TAKING_PART, "GET runs/{id}/comments/"),
    (TAKING_PART, "POST runs/{id}/comments/", {"text": "Why?"}),
    (READER, "GET runs/{id}/events/"),
    (READER, "GET runs/{id}/scenario/"),
    (READER, "GET runs/{id}/transcripts/"),
    (READER, "GET runs/{id}/report/"),
    (STARTER, "POST runs/{id}/withdraw/"),
    (STARTER, "POST runs/{id}/resubmit/", {"input": {}}),
    (AUTHOR, "POST runs/{id}/cancel/"),
    (AUTHOR, "POST runs/{id}/retry/"),
    (AUTHOR, "POST runs/{id}/release/"),
    (READER, "GET restored-runs/"),
    (ADMIN, "POST restored-runs/release/", {"ids": ["00000000-0000-0000-0000-000000000000"]}),
    (AUTHOR, "POST runs/{id}/signals/{name}/"),
    (AUTHOR, "POST runs/{id}/messages/", {"step": "ask", "mode": "stop"}),
    (ADMIN, "GET runs/{id}/erase/"),
    (ADMIN, "POST runs/{id}/erase/", {"reason": "Asked for"}),
    # Cards. A list is empty for whoever has none.
    (ANYONE, "GET checkpoints/"),
    (
        ANYONE,
        "POST checkpoints/answers/",
        lambda world: {"value": "yes", "ids": [world.parts["checkpoints"]]},
    ),
    (ADDRESSEE, "GET checkpoints/{id}/"),
    (ADDRESSEE, "POST checkpoints/{id}/form/check/"),
    (ADDRESSEE, "POST checkpoints/{id}/answer/", {"value": "yes"}),
    (ADDRESSEE, "POST checkpoints/{id}/comments/", {"text": "Why?"}),
    (ADDRESSEE, "POST checkpoints/{id}/send-back/", {"comment": "Why?"}),
    (ADDRESSEE | ADMIN, "POST checkpoints/{id}/reassign/", {"people": ["second-reviewer"]}),
    (ADDRESSEE | ADMIN, "GET checkpoints/{id}/candidates/"),
    (ADMIN, "POST checkpoints/{id}/guest-link/"),
    (ADMIN, "GET open-cards/"),
    (REVIEWER, "GET away/"),
    (REVIEWER, "POST away/", {"until": "2999-01-01", "standIn": "reviewer"}),
    (REVIEWER, "DELETE away/"),
    (ADMIN, "DELETE away/?person=colleague"),
    # A guest's link is the permission for its own card and that card's files, whoever holds it.
    (PUBLIC, "GET guest/{secret}/"),
    (PUBLIC, "POST guest/{secret}/form/check/"),
    (PUBLIC, "POST guest/{secret}/answer/", {"value": "yes"}),
    (PUBLIC, "GET guest/{secret}/files/{id}/"),
    (PUBLIC, "GET guest/{secret}/files/{id}/content/"),
    (PUBLIC, "GET guest/{secret}/files/{id}/preview/"),
    # Files. This one is the starter's, and the card shows it.
    (ANYONE, "POST files/"),
    (READER | STARTER | ADDRESSEE, "GET files/{id}/"),
    (READER | STARTER | ADDRESSEE, "GET files/{id}/content/"),
    (READER | STARTER | ADDRESSEE, "GET files/{id}/preview/"),
    # Oversight
    (AUDITOR, "GET audit/"),
    (AUDITOR, "GET audit/actions/"),
    (AUDITOR, "GET audit/people/"),
    (AUDITOR, "GET audit/export/"),
    (AUDITOR, "POST audit/verify/"),
    (AUDITOR, "GET retention/"),
    (ADMIN, "PATCH retention/", {"days": 30}),
    (READER, "GET dashboard/"),
]

# Outside the API. A secret in the link, or the form's own password, is what guards a public page.
PAGES = {
    "healthz": PUBLIC,
    "readyz": PUBLIC,
    "metrics": PUBLIC,  # it takes a token of its own, and no login
    "forms/{secret}/": PUBLIC,
    "guest/{secret}/": PUBLIC,
    "accounts/login/": PUBLIC,
    "accounts/code/": PUBLIC,
    "accounts/logout/": PUBLIC,
    "accounts/reset/": PUBLIC,
    "accounts/reset/{key}/": PUBLIC,
    "accounts/setup/{key}/": PUBLIC,
    "accounts/invitation/{key}/": PUBLIC,
    "accounts/sign-on/": PUBLIC,
    "accounts/sign-on/callback/": PUBLIC,
    "": ANYONE,  # every page of the app, which holds no data itself
}

# For each subscription, who is sent each type of message.
SOCKET = {
    "run": {"run": READER | STARTER, "event": READER, "text": READER},
    "request": {"request": TAKING_PART},
    "inbox": {"checkpoint": ADDRESSEE},
}
