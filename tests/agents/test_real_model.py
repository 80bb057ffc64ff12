"""Against a real llama-server. Its model is tiny and judges badly, so only the form of its answer is held."""

import os

import httpx
import pytest

from tests.support.flows import flow
from tests.support.waiting import eventually

URL = os.environ.get("LLAMA_SERVER_URL")

pytestmark = [
    pytest.mark.llama,
    pytest.mark.skipif(not URL, reason="Needs a real model server: run .ci/real-model, which starts one."),
]


def is_up():
    try:
        return httpx.get(f"{URL}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


def test_a_typed_agent_step_runs_on_a_real_model_server(make_server):
    ann = make_server().start().add_user("ann", "admin").api
    eventually(is_up, "llama-server")
    connection = {"name": "llama", "kind": "openai-compatible", "settings": {"baseUrl": f"{URL}/v1"}}
    ann.post("connections/", json=connection).raise_for_status()
    assert "smol" in ann.post("connections/llama/test/").json()["message"]
    agent = {
        "id": "sorter",
        "name": "Sorter",
        "instructions": "You sort support mail.",
        "connection": "llama",
        "model": "smol",
        "prices": {"inputPerMillion": 0, "outputPerMillion": 1_000_000},
    }
    output = [
        {"name": "topic", "type": "choice", "options": ["billing", "bug"]},
        {"name": "urgent", "type": "boolean"},
    ]
    step = {"name": "sort", "kind": "agent", "agentId": "sorter", "prompt": "{{$.mail}}", "output": output}
    for kind, definition in (("agents", agent), ("flows", flow("mail", step | {"assignTo": "sorted"}))):
        ann.post(f"{kind}/", json={"definition": definition}).raise_for_status()
        ann.post(f"{kind}/{definition['id']}/publish/", json={"version": 1}).raise_for_status()

    def run(mail):
        id = ann.post("flows/mail/runs/", json={"input": {"mail": mail}}).json()["id"]
        return eventually(lambda: (one := ann.get(f"runs/{id}/").json())["finishedAt"] and one, "the run")

    sorted_mail = run("You charged my card twice.")
    assert sorted_mail["status"] == "completed", sorted_mail["error"]
    assert sorted_mail["state"]["sorted"]["topic"] in ("billing", "bug")
    assert type(sorted_mail["state"]["sorted"]["urgent"]) is bool
    assert 5 < sorted_mail["spend"]["costMinorUnits"] < 300  # one for each token that the server counted

    assert run("Far more than it can hold. " * 1000)["error"]["kind"] == "too-large"
