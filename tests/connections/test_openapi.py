from decimal import Decimal
from pathlib import Path

import pytest

from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.tools.imported.documents import read_document
from flowstudio.tools.imported.openapi import operations_of
from flowstudio.tools.registry import signatures
from tests.support.flows import create, flow

SHOP = Path(__file__).with_name("shop.yaml").read_text(encoding="utf-8")
KEY = {"headers": {"X-Key": "shop-secret-key"}}


def tools_of(data):
    return {one["name"]: one for one in operations_of(read_document(data), only=set(), supplied=set())}


def test_operations_become_typed_tools_and_only_reads_are_repeatable():
    tools = tools_of(SHOP)
    assert {name: (one["title"], one["reads"]) for name, one in tools.items()} == {
        "getOrder": ("Look up an order", True),
        "delete_orders_id": ("Delete orders id", False),
        "placeOrder": ("Place order", False),
        "refund": ("Refund", False),
    }
    assert tools["getOrder"]["inputSchema"]["properties"]["country"]["enum"] == ["SE", "NO", "007"]
    sent, got = (tools["placeOrder"][side]["properties"]["body"] for side in ("inputSchema", "outputSchema"))
    assert (set(sent["properties"]), sent["required"]) == (
        {"totalAmount", "dueOn", "replaces"},
        ["totalAmount"],
    )
    assert sorted(got["required"]) == ["number", "totalAmount"]
    assert got["properties"]["totalAmount"] == {"title": "Total amount", "type": "number"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_description_reads_the_same_however_it_was_saved(encoding):
    as_json = codec.dumps(read_document(SHOP))
    assert tools_of(SHOP.replace("\n", "\r\n").encode(encoding)) == tools_of(SHOP)
    assert tools_of(f"```yaml\n{SHOP}```\n".encode(encoding)) == tools_of(SHOP)
    assert tools_of(as_json.encode(encoding)) == tools_of(SHOP)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no OpenAPI 3"),
        ("<html>Log in</html>", "no OpenAPI 3"),
        ('{"swagger": "2.0"}', "Swagger 2"),
        ('{"openapi": "3.1.0", "paths": {', "not valid JSON"),
        ("openapi: 3.1.0\npaths:\n\t/a: {}", "line 3: it is indented with a tab"),
        ("openapi: 3.1.0\npaths: [1]", "no operation"),
        ("openapi: 3.1.0\npaths: {/a: {get: {parameters: [{name: n, in: body}]}}}", "“n” of /a is in “body”"),
        ("a: " + "[" * 100_000, "nest"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_refused_by_its_cause(text, cause):
    with pytest.raises(StepError, match=cause):
        tools_of(text)


def test_a_schema_that_unfolds_without_end_stays_small():
    levels = (
        f"l{n}: &l{n} {{properties: {{{', '.join(f'p{m}: *l{n - 1}' for m in range(9))}}}}}"
        for n in range(1, 30)
    )
    operation = "paths: {/a: {post: {requestBody: {content: {application/json: {schema: *l29}}}}}}"
    text = "\n".join(["openapi: 3.1.0", "l0: &l0 {type: string}", *levels, operation])
    assert len(codec.dumps(tools_of(text))) < 50_000


def test_an_operation_is_sent_as_its_description_says(use, add, service):
    add("shop", f"{service.url}/v2", "openapi", secrets=KEY, description=SHOP)
    service.on("/v2/orders", 201, b'{"number": 7}', {"Content-Type": "application/json"})
    lists = {"tags": ["a", "b"], "fields": ["c", "d"], "filter": {"paid": True}}
    use("shop/getOrder", {"id": "a/b?c", "X-Shop": Decimal("4.0"), "country": None, **lists})
    placed = use("shop/placeOrder", {"body": {"totalAmount": Decimal("250.10")}})
    use("shop/refund", {"body": {"amount": Decimal("0.10"), "meta": {"why": "a&b"}}})
    got, post, form = service.received
    assert got.path == "/v2/orders/a%2Fb%3Fc?tags=a&tags=b&fields=c%2Cd&filter%5Bpaid%5D=true"
    assert (got.headers["X-Shop"], got.headers["X-Key"]) == ("4", "shop-secret-key")
    assert codec.loads(post.body) == {"totalAmount": Decimal("250.10"), "dueOn": None}
    assert (placed, post.headers["Idempotency-Key"]) == ({"status": 201, "body": {"number": 7}}, "key-1")
    assert form.body == b"amount=0.1&meta%5Bwhy%5D=a%26b"

    for given in ({"id": ""}, {"id": ".."}, {"id": "../x"}, {"id": 1}, {"id": "a", "other": 1}, {}):
        assert use.failure("shop/delete_orders_id", given).kind == "step-failed"
    assert len(service.received) == 3


def test_a_description_is_uploaded_or_fetched_and_a_refresh_reaches_new_runs(
    add, admin, api, cast, start_service
):
    service, docs = start_service(), start_service()
    body = {"name": "up", "kind": "openapi", "settings": {"baseUrl": service.url, "only": ["reading"]}}
    assert "Paste or upload" in admin.post("connections/", body).json()["detail"]
    admin.post("connections/", body | {"descriptionFile": admin.upload("a.yaml", SHOP.encode()).json()["id"]})
    assert [name for name in signatures(cast.workspace.id) if "/" in name] == ["up/getOrder"]
    assert admin.post("connections/up/refresh/").status_code == 409

    add("shop", service.url, "openapi", secrets=KEY, descriptionUrl=docs.on("/a.yaml", body=SHOP.encode()))
    assert docs.received[0].headers["X-Key"] is None
    author = api(cast.author)
    create(author, flow("buy", {"name": "a", "kind": "tool", "tool": "shop/refund"}), publish=True)
    assert author.post("flows/buy/runs/", {"input": {}}).status_code == 201
    assert len(docs.received) == 1

    docs.on("/a.yaml", 500)
    assert admin.post("connections/shop/refresh/").status_code == 422
    assert "shop/refund" in [one["name"] for one in author.get("tools/").json()["results"]]
    docs.on("/a.yaml", body=SHOP.replace("operationId: refund", "operationId: payBack").encode())
    assert admin.post("connections/shop/refresh/").status_code == 200
    assert author.post("flows/buy/runs/", {"input": {}}).json()["faults"][0]["code"] == "unknown-tool"
