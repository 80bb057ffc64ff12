import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from flowstudio.language.flow_schema import flow_schema
from tests.support.definitions import ask, done, each, flow, tool

ROOT = Path(__file__).parents[2]
PUBLISHED = json.loads((ROOT / "docs/flow.schema.json").read_text())
VALIDATOR = Draft202012Validator(PUBLISHED)


def test_the_published_schema_is_current():
    Draft202012Validator.check_schema(PUBLISHED)
    assert flow_schema() == PUBLISHED, "python scripts/npm.py run generate"


@pytest.mark.parametrize("name", ["language", "conformance"])
def test_the_schema_accepts_every_flow_that_runs(name):
    for line in (ROOT / f"tests/cases/{name}.jsonl").read_bytes().splitlines():
        VALIDATOR.validate(json.loads(line)["flow"])


def test_the_schema_accepts_null_for_any_optional_key():
    body = tool("t", None, onFailure={"action": "retry", "maxAttempts": None})
    VALIDATOR.validate(
        flow(each("m", body, max=None, failFast=None, **{"as": None}), strict=None, title=None)
    )


@pytest.mark.parametrize(
    "step", [ask("c", None), ask("c", asignTo="a"), ask("c", timeoutMs=0), done(kind="script")]
)
def test_the_schema_refuses_a_malformed_step(step):
    assert not VALIDATOR.is_valid(flow(step))
