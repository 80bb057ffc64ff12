"""n8n as a peer of the benchmarks: on loopback, with its history saved and its own outbound calls off.

It runs with the legacy expression engine, the fastest setting known, at two to three times its default.
Install it first, with micromamba, 3 GB and five minutes: python -m benchmarks.n8n FOLDER
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.load import Job, posting, request
from tests.support.server import free_port

VERSION = "2.41.1"
_OFF = [
    "SECURE_COOKIE",
    "DIAGNOSTICS_ENABLED",
    "VERSION_NOTIFICATIONS_ENABLED",
    "VERSION_NOTIFICATIONS_WHATS_NEW_ENABLED",
    "TEMPLATES_ENABLED",
    "DYNAMIC_BANNERS_ENABLED",
    "LICENSE_AUTO_RENEW_ENABLED",
    "COMMUNITY_PACKAGES_ENABLED",
    "VERIFIED_PACKAGES_ENABLED",
    "PERSONALIZATION_ENABLED",
    "HIRING_BANNER_ENABLED",
]


def _with_node(home: Path) -> dict[str, str]:
    return {**os.environ, "PATH": f"{home}/node/bin:{os.environ['PATH']}"}


def install(home: Path) -> None:
    def run(folder: Path, *command: str) -> None:
        subprocess.run(command, check=True, cwd=folder, env=_with_node(home))

    app, runtime = home / "app", home / "node"
    app.mkdir(parents=True)
    run(home, "micromamba", "create", "-qy", "-p", "./node", "-c", "conda-forge", "nodejs=24")
    run(home, "ln", "-s", "../uv.h", "../uv", "node/include/node/")
    (app / "package.json").write_text("{}")
    # Install scripts are off because the Kafka add-on does not build. Only sqlite3 needs compiling.
    run(app, "npm", "install", f"n8n@{VERSION}", "--ignore-scripts", "--no-audit", "--no-fund")
    gyp = runtime / "lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js"
    run(app / "node_modules/sqlite3", "node", str(gyp), "rebuild", f"--nodedir={runtime}", "-j", "2")


def node(name: str, kind: str, version: float, **parameters: Any) -> dict[str, Any]:
    what = {"type": f"n8n-nodes-base.{kind}", "typeVersion": version, "parameters": parameters}
    return {"id": str(uuid.uuid4()), "webhookId": str(uuid.uuid4()), "name": name, "position": [0, 0], **what}


def _step(number: int) -> dict[str, Any]:
    value = "={{ $json.body.n }}" if number == 1 else "={{ $json.n }}"
    if number % 5:
        assignments = {"assignments": [{"name": "n", "type": "number", "value": value}]}
        return node(f"s{number}", "set", 3.4, options={}, assignments=assignments)
    test = {"leftValue": value, "rightValue": 0, "operator": {"type": "number", "operation": "gt"}}
    options = {"caseSensitive": True, "typeValidation": "strict", "version": 2}
    conditions = {"combinator": "and", "conditions": [test], "options": options}
    return node(f"s{number}", "if", 2.2, options={}, conditions=conditions)


def _chain(size: int) -> dict[str, Any]:
    hook = node("Hook", "webhook", 2, httpMethod="POST", path=f"b{size}", responseMode="lastNode", options={})
    return workflow(f"b{size}", [hook, *map(_step, range(1, size + 1))])


def workflow(name: str, nodes: list[dict[str, Any]]) -> dict[str, Any]:
    """Each node leads to the next."""
    links = {
        first["name"]: {"main": [[{"node": following["name"], "type": "main", "index": 0}]]}
        for first, following in pairwise(nodes)
    }
    return {"name": name, "nodes": nodes, "connections": links, "settings": {"executionOrder": "v1"}}


def _call(port: int, method: str, path: str, body: Any = None, headers: dict[str, str] | None = None) -> Any:
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        return request(connection, method, path, body, headers)


def _publish(port: int, workflows: list[dict[str, Any]]) -> None:
    for _ in range(600):
        with suppress(OSError, ValueError):
            _call(port, "GET", "/healthz/readiness")
            break
        time.sleep(0.2)
    owner = {
        "email": "owner@example.com",
        "firstName": "Bench",
        "lastName": "Owner",
        "password": "Bench-12345",
    }
    _, reply = _call(port, "POST", "/rest/owner/setup", owner)
    cookie = {"Cookie": reply.getheader("Set-Cookie").split(";")[0]}
    for definition in workflows:
        made = _call(port, "POST", "/rest/workflows", definition, cookie)[0]["data"]
        _call(
            port, "POST", f"/rest/workflows/{made['id']}/activate", {"versionId": made["versionId"]}, cookie
        )
    time.sleep(5)


@contextmanager
def serving(home: Path, workflows: list[dict[str, Any]]) -> Iterator[tuple[int, int]]:
    """Gives its port and its process id."""
    port = free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data:
        settings = dict.fromkeys(_OFF, "false") | {
            "USER_FOLDER": data,
            "LISTEN_ADDRESS": "127.0.0.1",
            "HOST": "127.0.0.1",
            "PORT": str(port),
            "RUNNERS_BROKER_PORT": str(free_port()),  # or a second n8n on this machine could not start
            "DISABLED_MODULES": "mcp-registry,community-packages",
            "EXPRESSION_ENGINE": "legacy",
        }
        environment = _with_node(home) | {f"N8N_{name}": value for name, value in settings.items()}
        environment["EXTERNAL_FRONTEND_HOOKS_URLS"] = ""
        command = ["node", f"{home}/app/node_modules/n8n/bin/n8n", "start"]
        server = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, process_group=0)
        try:
            _publish(port, workflows)
            yield port, server.pid
        finally:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()


@contextmanager
def chains(home: Path, sizes: list[int]) -> Iterator[dict[int, Job]]:
    with serving(home, [_chain(size) for size in sizes]) as (port, pid):
        yield {
            size: Job([port], [pid], posting(f"/webhook/b{size}", {"n": 1}, lambda got: got == {"n": 1}))
            for size in sizes
        }


if __name__ == "__main__":
    install(Path(sys.argv[1]).resolve())
