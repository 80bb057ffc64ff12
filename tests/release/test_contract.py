import copy
import json

import pytest
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.settings import spectacular_settings

from flowstudio.language.flow_schema import flow_schema
from tests.release import breaking
from tests.release.waiting_runs import RELEASES


def promised(release, name):
    return json.loads((release / name).read_text())


def test_no_promise_of_any_release_is_broken():
    described = spectacular_settings.DEFAULT_GENERATOR_CLASS().get_schema(public=True)
    api, flow = json.loads(OpenApiJsonRenderer().render(described, renderer_context={})), flow_schema()

    assert RELEASES
    for release in RELEASES:
        assert breaking.in_api(promised(release, "openapi.json"), api) == []
        assert breaking.in_schema(promised(release, "flow.schema.json"), flow) == []


START, RUN, RUNS = "/api/v1/flows/{id}/runs/", "/api/v1/runs/{id}/", "/api/v1/runs/"


def target(root, schema):
    return root["components"]["schemas"][schema["$ref"].rpartition("/")[2]]


def start(api):
    return target(api, api["paths"][START]["post"]["requestBody"]["content"]["application/json"]["schema"])


def run(api):
    return target(api, api["paths"][RUN]["get"]["responses"]["200"]["content"]["application/json"]["schema"])


def statuses(api):
    status = run(api)["properties"]["status"]
    return (target(api, status) if "$ref" in status else status)["enum"]


def add_field(schema, *, required):
    schema["properties"]["extra"] = {"type": "string"}
    schema.setdefault("required", []).extend(["extra"] * required)


def add_parameter(api, *, required):
    parameter = {"in": "query", "name": "extra", "schema": {"type": "string"}, "required": required}
    api["paths"][RUNS]["get"]["parameters"].append(parameter)


def step(schema, kind):
    steps = schema["$defs"].values()
    return next(one for one in steps if one.get("properties", {}).get("kind", {}).get("const") == kind)


def compared(name, compare, change):
    old = promised(RELEASES[0], name)
    new = copy.deepcopy(old)
    change(new)
    return compare(old, new)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda api: api["paths"].pop(RUN), "GET /api/v1/runs/{}/ is gone"),
        (lambda api: api["paths"][START]["post"]["responses"].pop("201"), "no longer answers 201"),
        (lambda api: run(api)["properties"].pop("outcome"), "/outcome is gone"),
        (lambda api: run(api)["required"].remove("status"), "/status may now be left out"),
        (lambda api: run(api)["properties"]["flowId"].update(type=["string", "null"]), "may now be null"),
        (lambda api: statuses(api).remove("waiting"), "/status lost the value 'waiting'"),
        (lambda api: start(api)["properties"].pop("version"), "/version is gone"),
        (lambda api: start(api)["properties"].update(version={"type": "null"}), "can no longer be integer"),
        (lambda api: add_field(start(api), required=True), "/extra is now required"),
        (lambda api: add_parameter(api, required=True), "/?extra is now required"),
        (lambda api: api["paths"][RUNS]["get"]["parameters"].clear(), "/?status is gone"),
    ],
)
def test_a_breaking_change_to_the_api_is_named(change, named):
    assert any(named in fault for fault in compared("openapi.json", breaking.in_api, change))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda flow: step(flow, "wait")["properties"].pop("forSignal"), "/forSignal is gone"),
        (lambda flow: step(flow, "wait")["properties"]["kind"].update(const="pause"), "/steps/*"),
        (lambda flow: add_field(step(flow, "map"), required=True), "/extra is now required"),
        (lambda flow: flow["properties"]["name"].update(maxLength=10), "/name has a narrower maxLength"),
        (lambda flow: flow["properties"]["name"].update(enum=["Pay"]), "/name takes only listed values"),
    ],
)
def test_a_breaking_change_to_the_language_is_named(change, named):
    assert any(named in fault for fault in compared("flow.schema.json", breaking.in_schema, change))


def test_additions_break_nothing():
    def extend_api(api):
        api["paths"]["/api/v1/new/"] = api["paths"][RUN]
        add_field(run(api), required=True)
        add_field(start(api), required=False)
        add_parameter(api, required=False)
        statuses(api).append("paused")
        start(api)["properties"]["version"] = {"type": ["number", "string", "null"]}

    def extend_language(flow):
        add_field(step(flow, "wait"), required=False)
        flow["required"].remove("budget")
        flow["properties"]["name"].pop("maxLength")

    assert compared("openapi.json", breaking.in_api, extend_api) == []
    assert compared("flow.schema.json", breaking.in_schema, extend_language) == []
