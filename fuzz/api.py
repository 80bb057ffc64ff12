"""python -m fuzz.api [EXAMPLES] [PATTERN]: schemathesis against a server of its own. No 5xx, and no hang.

Nothing that is generated is ever run or connected to: only a member starts runs, and only of the seeded flow.
"""

import multiprocessing
import os
import re
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis.core.errors import SerializationNotPossible

from tests.support.definitions import an_agent
from tests.support.flows import create, expense
from tests.support.server import PostgresDatabases, Server

# These would call an address, a program or a model that a request named.
LEFT_OUT = re.compile(r"(POST|PATCH) connection|GET connections/.*/models/|POST flow-proposals/|POST .*/try/")
STARTS_RUNS = re.compile(r"POST flows/\{id\}/(runs|batches)/")
HANG_SECONDS = 120
WORKERS = 4


def seed(admin, member):
    """Bodies that pass, by path; and the values of a path's parameters, by the first pattern that fits."""

    def made(client, path, body=None, **options):
        return client.post(path, body, **options).raise_for_status().json()

    def triggered(kind):
        return {"secret": made(admin, "flows/expense/triggers/", {"kind": kind})["url"].split("/")[-2]}

    create(admin, expense(), publish=True)
    create(admin, expense(id="scratch"))
    run, _ = (made(member, "flows/expense/runs/?wait=60", {"input": {"amount": 900}}) for _ in range(2))
    card = admin.get("checkpoints/").json()["results"]
    table = made(member, "files/", files={"file": ("claims.csv", b"amount\n700\n")})["id"]
    schedule = {"kind": "schedule", "cron": "0 0 1 1 *", "timezone": "UTC", "input": {"amount": 1}}
    team = {"id": "crew", "name": "Crew", "process": "sequential", "members": [], "budget": {"maxSteps": 9}}
    made(admin, "people/", {"name": "cy", "roles": ["member"], "password": "nothing to guess"})
    made(admin, "agents/", {"definition": an_agent("writer")})
    made(admin, "teams/", {"definition": team})
    bodies = {
        "flows/{id}/runs/": {"input": {"amount": 1}},
        "flows/{id}/batches/": {"file": table},
        "flows/{id}/batches/preview/": {"file": table},
        "flows/{id}/triggers/": schedule,
        "flows/{id}/versions/": {"definition": expense(id="scratch"), "baseVersion": 1},
        "flows/{id}/replay/": {"version": 1},
        "flows/": {"definition": expense(id="new")},
        "agents/": {"definition": an_agent("new")},
        "imports/": admin.get("flows/scratch/export/").json(),
        "checkpoints/{id}/answer/": {"value": "Approve"},
        "checkpoints/{id}/reassign/": {"people": ["ann"]},
        "hooks/{secret}/": {"amount": 1},
        "forms/{secret}/": {"input": {"amount": 1}},
    }
    return bodies, {
        r"flows/\{id\}/(runs|batches|triggers|replay)": {"id": "expense"},
        "flows/": {"id": "scratch"},
        "runs/": {"id": run["id"]},
        "checkpoints/": {"id": next(one["id"] for one in card if one["runId"] != run["id"])},
        "files/": {"id": made(admin, "files/", files={"file": ("bill.png", b"\x89PNG\r\n\x1a\n")})["id"]},
        "batches/": {"id": made(member, "flows/expense/batches/", {"file": table})["id"]},
        "triggers/": {"id": made(admin, "flows/expense/triggers/", schedule)["id"]},
        "hooks/": triggered("webhook"),
        "forms/": triggered("form"),
        "agents/": {"id": "writer"},
        "teams/": {"id": "crew"},
        "people/": {"name": "cy"},
        "groups/": {"id": made(admin, "groups/", {"name": "finance"})["id"]},
        "invitations/": {"id": made(admin, "invitations/", {"name": "di", "roles": ["member"]})["id"]},
        "tokens/": {"id": made(admin, "tokens/", {"name": "spare"})["id"]},
    }


def fuzz(url, tokens, bodies, parameters, examples, label):
    method, path = label.split()
    operation = SCHEMA[f"/api/v1/{path}"][method]
    known = next((values for start, values in parameters.items() if re.match(start, path)), {})
    headers = {"Authorization": f"Bearer {tokens['member' if STARTS_RUNS.match(label) else 'admin']}"}
    session, statuses, findings = requests.Session(), Counter(), []
    session.trust_env = False
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @settings(
        max_examples=examples, phases=[Phase.generate], deadline=None, suppress_health_check=HealthCheck
    )
    @given(modes[0] | modes[1], strategies.integers(0, 9))
    def send(case, kept):
        if method == "POST" and path in bodies and isinstance(case.body, dict) and kept:
            # A body that is all made up seldom names anything that exists.
            case.body = bodies[path] | dict(list(case.body.items())[kept // 2 : kept // 2 + 1])
        case.path_parameters |= {key: value for key, value in known.items() if f"{{{key}}}" in path}
        (case.query or {}).pop("wait", None)  # it holds the reply on purpose
        try:
            reply = case.call(url, session, headers, timeout=HANG_SECONDS, allow_redirects=False)
            status = reply.status_code
        except (requests.Timeout, requests.ConnectionError) as error:
            status = type(error).__name__
        except (ValueError, SerializationNotPossible):  # not every case can be put on the wire
            return
        statuses[status] += 1
        if isinstance(status, str) or status >= 500:
            findings.append(f"{status} {label} {case.path_parameters} {case.query} {case.body!r:.500}")

    send()
    print(label, dict(statuses), *findings[:3], sep="\n  " if findings else " ", flush=True)
    return statuses.total(), len(findings)


def main(examples="25", pattern=""):
    global SCHEMA  # the workers inherit it
    postgres = PostgresDatabases(os.environ.get("DATABASE_URL"))
    database = {"DATABASE_URL": postgres.create()} if os.environ.get("DATABASE_URL") else {}
    for name in [
        name for name in os.environ if name.startswith(("FLOWSTUDIO_", "DATABASE_URL", "REDIS_URL"))
    ]:
        del os.environ[name]
    server = Server(Path(tempfile.mkdtemp(prefix="fuzz-api-")), database)
    try:
        admin, member = server.add_user("ann", "admin"), server.add_user("bob", "member")
        server.start()
        seeded, description = seed(admin.api, member.api), admin.api.get("schema/").text
        SCHEMA = schemathesis.openapi.from_file(description)
        SCHEMA.config.generation.update(with_security_parameters=False)
        labels = [
            f"{method.upper()} {path.removeprefix('/api/v1/')}" for path in SCHEMA for method in SCHEMA[path]
        ]
        labels = [label for label in labels if re.search(pattern, label) and not LEFT_OUT.match(label)]
        labels.sort(
            key=lambda label: bool(re.search("DELETE|erase|cancel|withdraw|retention|workspace/", label))
        )
        work = partial(
            fuzz, server.url, {"admin": admin.token, "member": member.token}, *seeded, int(examples)
        )
        with multiprocessing.get_context("fork").Pool(WORKERS) as pool:
            sent, found = map(sum, zip(*pool.map(work, labels, 1), strict=True))
    finally:
        server.close()
        postgres.drop_all()
    found += server.log.count("Traceback")
    print(f"{sent:,} requests to {len(labels)} operations, {found} findings. The log is {server.log_path}.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
